//===- CCCLDialect.cpp - The dialect --------------------------------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"

#include "CCCLBytecode.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::cccl;

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.cpp.inc"

namespace {

struct CCCLInlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }

  /// Each of our regions is a single block.
  bool isLegalToInline(Region *, Region *source, bool,
                       IRMapping &) const final {
    return source->hasOneBlock();
  }
};

} // namespace

void CCCLDialect::initialize() {
  registerAttributes();
  registerTypes();
  addOperations<
#define GET_OP_LIST
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.cpp.inc"
      >();
  addInterfaces<CCCLBytecodeInterface, CCCLInlinerInterface>();
}
