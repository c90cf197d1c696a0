//===- ReindexingIteratorOps.cpp - Reordering iterators -------------------===//

#include "OpSupport.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

static LogicalResult verifyHasElementsOf(Operation *op, Value base) {
  Type type = base.getType();
  return verifyAdaptor(op, type, getElementTypes(type));
}

/// Asserts that `size` is from 0 to `limit`, which is null for no limit.
static void checkRange(Emitter &e, Operation *op, StringRef name, Value size,
                       Value limit) {
  std::string subject =
      ("'" + op->getName().getStringRef() + "' op " + name).str();
  AssertOp::create(e, e.val(size) >= 0, subject + " {} is negative", size);
  if (limit)
    AssertOp::create(e, e.val(size) <= limit,
                     subject + " {} is more than the base's length of {}",
                     ValueRange{size, limit});
}

//===----------------------------------------------------------------------===//
// OffsetIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult OffsetIteratorOp::verify() {
  return verifyHasElementsOf(*this, getBase());
}

Value OffsetIteratorOp::mapIndex(OpBuilder &b, Value index, ReadFn) {
  return arith::AddIOp::create(b, getLoc(), index, getOffset());
}

Value OffsetIteratorOp::emitLength(OpBuilder &b, LengthFn getBaseLength) {
  Emitter e(getLoc(), b);
  Value length = getBaseLength(getBase());
  checkRange(e, *this, "offset", getOffset(), length);
  return length ? e.val(length) - getOffset() : Value();
}

//===----------------------------------------------------------------------===//
// StridedIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult StridedIteratorOp::verify() {
  return verifyHasElementsOf(*this, getBase());
}

Value StridedIteratorOp::mapIndex(OpBuilder &b, Value index, ReadFn) {
  return arith::MulIOp::create(b, getLoc(), index, getStride());
}

Value StridedIteratorOp::emitLength(OpBuilder &b, LengthFn getBaseLength) {
  Emitter e(getLoc(), b);
  Value length = getBaseLength(getBase());
  Val stride = e.val(getStride());
  AssertOp::create(e, stride > 0,
                   "'cccl.strided_iterator' op stride {} is not positive",
                   stride);
  // The division may be moved above the check.
  return length ? e.val(length).ceilDiv(stride.max(1)) : Value();
}

//===----------------------------------------------------------------------===//
// ReverseIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult ReverseIteratorOp::verify() {
  return verifyHasElementsOf(*this, getBase());
}

Value ReverseIteratorOp::mapIndex(OpBuilder &b, Value index, ReadFn) {
  Emitter e(getLoc(), b);
  return e.val(getLength()) - 1 - index;
}

Value ReverseIteratorOp::emitLength(OpBuilder &b, LengthFn getBaseLength) {
  Emitter e(getLoc(), b);
  checkRange(e, *this, "length", getLength(), getBaseLength(getBase()));
  return getLength();
}

//===----------------------------------------------------------------------===//
// PermutationIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult PermutationIteratorOp::verify() {
  Type type = getIndices().getType();
  SmallVector<Type> held = getElementTypes(type);
  auto array = dyn_cast<ShapedType>(type);
  if (held.size() != 1 || !held[0].isIntOrIndex() || held[0].isInteger(1) ||
      (array && array.getRank() > 1))
    return emitOpError()
           << "indices must give one integer at each index, but are " << type;
  return verifyHasElementsOf(*this, getBase());
}

Value PermutationIteratorOp::mapIndex(OpBuilder &b, Value index,
                                      ReadFn readBase) {
  Value mapped = readBase(getIndices(), index).front();
  if (mapped.getType().isIndex())
    return mapped;
  return arith::IndexCastOp::create(b, getLoc(), b.getIndexType(), mapped);
}

Value PermutationIteratorOp::emitLength(OpBuilder &, LengthFn getBaseLength) {
  // This emits the base's checks.
  getBaseLength(getBase());
  return getBaseLength(getIndices());
}

//===----------------------------------------------------------------------===//
// ShuffleIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult
ShuffleIteratorOp::inferReturnTypes(MLIRContext *context,
                                    std::optional<Location>, Adaptor,
                                    SmallVectorImpl<Type> &types) {
  types.push_back(
      InputIteratorType::get(context, Type(IndexType::get(context))));
  return success();
}

Value ShuffleIteratorOp::emitLength(OpBuilder &b, LengthFn) {
  Emitter e(getLoc(), b);
  checkRange(e, *this, "length", getLength(), /*limit=*/{});
  return getLength();
}

/// SplitMix64's finalizer, in which each bit depends on every other.
static Val mix(Val x) {
  x = (x ^ (x >> 30)) * static_cast<int64_t>(0xbf58476d1ce4e5b9);
  x = (x ^ (x >> 27)) * static_cast<int64_t>(0x94d049bb133111eb);
  return x ^ (x >> 31);
}

/// A Feistel network permutes a power of four. Applying it until the result is
/// in range permutes the range, in at most four steps on average unless the
/// range is tiny.
SmallVector<Value> ShuffleIteratorOp::read(OpBuilder &b, Value index, ReadFn) {
  // With narrower halves or fewer rounds, short ranges are visibly uneven.
  constexpr int64_t kMinHalfBits = 3, kRounds = 8;
  Emitter e(getLoc(), b);
  Type i64 = e.getI64Type();
  Val length = e.val(getLength()).to(i64), one = e.integer(i64, 1);
  Val half = e.val(e.loopWhile(
      e.integer(i64, kMinHalfBits),
      [&](ValueRange bits) { return ((length - 1) >> bits[0] >> bits[0]) > 0; },
      [&](ValueRange bits) { return Values{e.val(bits[0]) + 1}; })[0]);
  Val mask = (one << half) - 1, key = mix(e.val(getSeed()));

  auto permute = [&](ValueRange halves) {
    Val left = e.val(halves[0]), right = e.val(halves[1]);
    for (int64_t round : llvm::seq(kRounds))
      left = std::exchange(
          right, (left ^ mix(key + (right * kRounds + round))) & mask);
    return Values{left, right};
  };
  auto join = [&](ValueRange halves) {
    return e.val(halves[0]) << half | halves[1];
  };
  // The loop carries the halves. If it carried the index, ptxas 13.0 could use
  // the last value for an `index + constant` from before the loop.
  Val start = e.val(index).to(i64);
  Values inside = e.loopWhile(
      permute({start >> half, start & mask}),
      [&](ValueRange halves) { return !join(halves).isBelow(length); },
      permute);
  return {join(inside).toIndex()};
}
