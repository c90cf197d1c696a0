//===- LowerCopies.cpp - Copies as transforms -----------------------------===//

#include "Checks.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/NormalForm.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_LOWERCOPIESPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static LogicalResult emitCopy(Emitter &e, Value source, Value target) {
  if (!isArrayType(source.getType()) || !isArrayType(target.getType()))
    return e.emitError("cannot copy ")
           << source.getType() << ", which is not a ranked array of elements";
  auto copy = TransformOp::create(e, source, target);
  if (failed(rewriteToNormalForm(copy)))
    return failure();
  insertLengthChecks(copy);
  return success();
}

/// Allocates a memref with the type and sizes of `model`. It is row-major as
/// far as the type leaves the layout open.
static Value allocateLike(Emitter &e, TypedValue<MemRefType> model) {
  MemRefType type = model.getType();
  SmallVector<OpFoldResult> sizes = memref::getMixedSizes(e, e.getLoc(), model);
  auto rowMajor = MemRefType::get(type.getShape(), type.getElementType());
  if (memref::CastOp::areCastCompatible(rowMajor, type)) {
    Value buffer = memref::AllocOp::create(e, sizes, type.getElementType());
    return e.createOrFold<memref::CastOp>(type, buffer);
  }

  // The static strides span a range around the first element, and the dynamic
  // ones step over that range.
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  SmallVector<OpFoldResult> strides(type.getRank());
  Val before = e.index(0), span = e.index(1);
  for (auto [dim, stride] : llvm::enumerate(staticStrides)) {
    if (ShapedType::isDynamic(stride))
      continue;
    strides[dim] = e.getIndexAttr(stride);
    Val reach = (e.val(sizes[dim]) - 1).max(0) * std::abs(stride);
    span = span + reach;
    before = stride < 0 ? before + reach : before;
  }
  for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
    if (strides[dim])
      continue;
    strides[dim] = Value(span);
    span = span * e.val(sizes[dim]);
  }
  OpFoldResult offset = Value(before);
  if (ShapedType::isStatic(staticOffset))
    offset = e.getIndexAttr(staticOffset);
  Value buffer = memref::AllocOp::create(
      e, OpFoldResult(Value(e.val(offset) + span)), type.getElementType());
  return memref::ReinterpretCastOp::create(e, type, buffer, offset, sizes,
                                           strides);
}

static LogicalResult lower(Operation *op) {
  Emitter e(op);
  Value source = op->getOperand(0);
  Value target = source;
  if (auto copy = dyn_cast<memref::CopyOp>(op)) {
    target = copy.getTarget();
  } else if (isArrayType(source.getType())) {
    target = allocateLike(e, cast<TypedValue<MemRefType>>(source));
    op->getResult(0).replaceAllUsesWith(
        e.createOrFold<memref::CastOp>(op->getResultTypes().front(), target));
  }
  if (failed(emitCopy(e, source, target)))
    return failure();
  op->erase();
  return success();
}

namespace {

struct LowerCopies : cccl::impl::LowerCopiesPassBase<LowerCopies> {
  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (isa<memref::CopyOp, bufferization::CloneOp>(op) && failed(lower(op)))
        signalPassFailure();
    });
  }
};

} // namespace
