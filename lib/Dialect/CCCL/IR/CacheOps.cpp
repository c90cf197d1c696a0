//===- CacheOps.cpp - Hints for a GPU's caches ----------------------------===//

#include "OpSupport.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

LogicalResult CacheModifiedIteratorOp::verify() {
  if (isa<OutputIteratorType>(getType()) &&
      getModifier() == CacheModifier::ReadOnly)
    return emitOpError("cannot write with 'read_only'");
  Type base = getBase().getType();
  return verifyAdaptor(*this, base, getElementTypes(base));
}

/// The view goes beside the iterator, so that it can be an algorithm's operand.
static Value emitHintedBase(CacheModifiedIteratorOp op) {
  OpBuilder b(op);
  return CacheHintOp::create(b, op.getLoc(), op.getModifier(), op.getBase());
}

SmallVector<Value> CacheModifiedIteratorOp::read(OpBuilder &, Value index,
                                                 ReadFn readBase) {
  return readBase(emitHintedBase(*this), index);
}

void CacheModifiedIteratorOp::write(OpBuilder &, Value index, ValueRange values,
                                    ReadFn, WriteFn writeBase) {
  writeBase(emitHintedBase(*this), index, values);
}

Value CacheModifiedIteratorOp::emitLength(OpBuilder &, LengthFn getBaseLength) {
  return getBaseLength(getBase());
}
