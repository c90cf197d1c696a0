//===- CCCLToCUB.cpp - Algorithms as calls of CUB -------------------------===//

#include "Algorithms.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CONVERTCCCLTOCUBPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static LogicalResult lowerToCub(AlgorithmOpInterface op, CubNames &names) {
  if (failed(verifyLowerable(op)))
    return failure();
  if (op->getParentOfType<AlgorithmOpInterface>())
    return op.emitOpError("is inside another algorithm; run "
                          "'cccl-separate-device-code' first");
  if (!hasKernel(op))
    return op.emitOpError(
        "has no algorithm in CUB; run 'cccl-decompose' first");

  CubEmitter e(op, names);
  TypeSwitch<Operation *>(op)
      .Case<TransformOp, ForEachOp>([&](auto) { emitCubMap(e, op); })
      .Case<SelectOp, PartitionOp>([&](auto) { emitCubSelection(e, op); })
      .Case<MergeOp, ReduceByIndexOp, ReduceOp, ScanOp, SortOp, UniqueOp>(
          [&](auto concrete) { emitCub(e, concrete); });
  e.finish();
  op.erase();
  return success();
}

namespace {

struct ConvertCCCLToCUB
    : cccl::impl::ConvertCCCLToCUBPassBase<ConvertCCCLToCUB> {
  void runOnOperation() override {
    CubNames names{SymbolTable(getOperation())};
    SmallVector<AlgorithmOpInterface> ops;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      function.walk(
          [&](CubCallOp call) { names.calls.insert(call.getName()); });
      function.walk([&](AlgorithmOpInterface op) {
        if (op.getBackend() == Backend::Cub)
          ops.push_back(op);
      });
    }
    for (AlgorithmOpInterface op : ops)
      if (failed(lowerToCub(op, names)))
        return signalPassFailure();
  }
};

} // namespace
