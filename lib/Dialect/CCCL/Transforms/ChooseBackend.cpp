//===- ChooseBackend.cpp - Native kernels or CUB, for each op -------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CHOOSEBACKENDPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

namespace {

struct ChooseBackend : cccl::impl::ChooseBackendPassBase<ChooseBackend> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](AlgorithmOpInterface op) {
      Backend chosen = op.getBackend().value_or(backend);
      op.setBackend(chosen == Backend::Auto ? Backend::Native : chosen);
    });
  }
};

} // namespace
