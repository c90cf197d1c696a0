//===- Keys.cpp - Comparing keys ------------------------------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;

using FloatPredicate = arith::CmpFPredicate;

static Val compare(Emitter &e, FloatPredicate predicate, Value a, Value b) {
  return {e, arith::CmpFOp::create(e, predicate, a, b)};
}

static Values getParts(Emitter &e, Value complex) {
  return {complex::ReOp::create(e, complex), complex::ImOp::create(e, complex)};
}

//===----------------------------------------------------------------------===//
// KeyEquality
//===----------------------------------------------------------------------===//

/// The integers and floats that an element is made of, without padding.
static Values getScalars(Emitter &e, Value element) {
  Type type = element.getType();
  if (isa<ComplexType>(type))
    return getParts(e, element);
  if (isa<cccl::OpaqueType>(type))
    return ToWordsOp::create(e, element).getWords();
  auto record = dyn_cast<StructType>(type);
  if (!record)
    return {element};
  Values scalars;
  for (size_t field : llvm::seq(record.getFieldTypes().size()))
    scalars.append(getScalars(e, GetFieldOp::create(e, element, field)));
  return scalars;
}

KeyEquality::KeyEquality(Emitter &e, AlgorithmOpInterface op)
    : e(e), types(op.getItemTypes()) {
  TypeSwitch<Operation *>(op).Case<ReduceOp, ScanOp, UniqueOp>(
      [&](auto keyed) { types.truncate(keyed.getNumKeys()); });
  if (isa<UniqueOp>(op) && !op.getOperatorRegion().empty())
    equality = &op.getOperatorRegion();
}

Val KeyEquality::operator()(ValueRange earlier, ValueRange later) const {
  if (equality)
    return e.val(cloneYieldingRegion(e, *equality, concat(earlier, later))[0]);
  Val isEqual = e.boolean(true);
  for (auto [first, second] : llvm::zip_equal(earlier, later)) {
    Values scalars = getScalars(e, first);
    for (auto [a, b] : llvm::zip_equal(scalars, getScalars(e, second)))
      isEqual = isEqual && (isa<FloatType>(a.getType())
                                ? compare(e, FloatPredicate::OEQ, a, b)
                                : e.val(a).equals(b));
  }
  return isEqual;
}

//===----------------------------------------------------------------------===//
// KeyBits
//===----------------------------------------------------------------------===//

static int64_t getWordWidth(int64_t numBits) { return numBits <= 32 ? 32 : 64; }

KeyBits KeyBits::getMask(Emitter &e, int64_t numBits, Val begin, Val end) {
  int64_t width = getWordWidth(numBits);
  Type type = e.getIntegerType(width);
  auto getBitsBelow = [&](Val bit) {
    Val shift = bit.clamp(0, width - 1).to(type);
    return e.select(bit >= width, e.integer(type, -1),
                    (e.integer(type, 1) << shift) - 1);
  };
  Values words;
  for (int64_t first = 0; first < numBits; first += width) {
    Val belowEnd = getBitsBelow(end - first);
    words.push_back(belowEnd ^ getBitsBelow(begin - first));
  }
  return {e, words};
}

Val KeyBits::extract(Val shift) const {
  Type type = words.front().getType();
  if (words.size() == 1)
    return (e.val(words.front()) >> shift.to(type)).toI32();
  Val low = e.integer(type, 0), high = low;
  for (auto [i, word] : llvm::enumerate(words)) {
    auto number = static_cast<int64_t>(i);
    low = e.select((shift / 64).equals(number), word, low);
    high = e.select((shift / 64).equals(number - 1), word, high);
  }
  Val within = (shift % 64).to(type);
  return ((low >> within) | (high << 1 << (within ^ 63))).toI32();
}

KeyBits KeyBits::insert(Val digit, Val shift) const {
  Type type = words.front().getType();
  int64_t width = type.getIntOrFloatBitWidth();
  Val wide = digit.to(type), within = (shift % width).to(type);
  Val low = wide << within, high = wide >> 1 >> (within ^ (width - 1));
  Values result;
  for (auto [i, word] : llvm::enumerate(words)) {
    Val distance = e.index(static_cast<int64_t>(i)) - shift / width;
    Val spilled = e.select(distance.equals(1), high, e.integer(type, 0));
    result.push_back(e.select(distance.equals(0), low, spilled) | word);
  }
  return {e, result};
}

KeyBits KeyBits::operator&(const KeyBits &other) const {
  Values common;
  for (auto [a, b] : llvm::zip_equal(words, other.words))
    common.push_back(e.val(a) & b);
  return {e, common};
}

Val KeyBits::operator<(const KeyBits &other) const {
  Val isLess = e.val(words.front()).isBelow(other.words.front());
  for (auto [a, b] : llvm::drop_begin(llvm::zip_equal(words, other.words)))
    isLess = e.select(e.val(a).equals(b), isLess, e.val(a).isBelow(b));
  return isLess;
}

Val KeyBits::equals(const KeyBits &other) const {
  Val isEqual = e.boolean(true);
  for (auto [a, b] : llvm::zip_equal(words, other.words))
    isEqual = isEqual && e.val(a).equals(b);
  return isEqual;
}

//===----------------------------------------------------------------------===//
// KeyOrdering
//===----------------------------------------------------------------------===//

static Val getSignBit(Emitter &e, Type type) {
  APInt bit = APInt::getSignMask(type.getIntOrFloatBitWidth());
  return e.integer(type, bit.getSExtValue());
}

static Val getFloatBits(Emitter &e, Value key, KeyOrder::Kind kind) {
  auto type = cast<FloatType>(key.getType());
  Type integer = e.getIntegerType(type.getWidth());
  Val bits(e, arith::BitcastOp::create(e, integer, key));
  Val sign = getSignBit(e, integer), ones = e.integer(integer, -1);
  if (kind == KeyOrder::Total)
    return bits ^ e.select(bits < 0, ones, sign);
  // -0.0 is the sign alone, and so joins 0.0.
  Val ordered = e.select(sign.isBelow(bits), bits ^ ones, bits | sign);
  return e.select(compare(e, FloatPredicate::UNO, key, key), ones, ordered);
}

/// Unsigned integers that order as `key` does, from the most significant.
static Values getAscendingBits(Emitter &e, Value key, KeyOrder::Kind kind) {
  if (isa<FloatType>(key.getType()))
    return {getFloatBits(e, key, kind)};
  if (isa<ComplexType>(key.getType())) {
    Values parts = getParts(e, key), bits;
    for (Value part : parts)
      bits.push_back(compare(e, FloatPredicate::UNO, part, part));
    for (Value part : parts)
      bits.push_back(getFloatBits(e, part, kind));
    return bits;
  }
  Val bits =
      key.getType().isIndex() ? e.val(key).to(e.getI64Type()) : e.val(key);
  return {kind == KeyOrder::Signed ? bits ^ getSignBit(e, bits.getType())
                                   : bits};
}

Values KeyOrdering::getFields(ValueRange item) const {
  Region &decomposer = op.getOperatorRegion();
  ValueRange keys = item.take_front(op.getNumKeys());
  return decomposer.empty() ? Values(keys)
                            : cloneYieldingRegion(e, decomposer, keys);
}

KeyBits KeyOrdering::getBits(ValueRange item) const {
  int64_t end = op.getNumKeyBits(), width = getWordWidth(end);
  Type type = e.getIntegerType(width);
  Values words(llvm::divideCeil(end, width), e.integer(type, 0));
  for (auto [field, order] :
       llvm::zip_equal(getFields(item), op.getOrderingAttr().getKeys())) {
    for (Value ascending : getAscendingBits(e, field, order.kind)) {
      Val bits = order.isDescending ? e.val(ascending) ^ -1 : e.val(ascending);
      int64_t begin = end - bits.getType().getIntOrFloatBitWidth();
      int64_t word = begin / width, shift = begin % width;
      words[word] = (bits.to(type) << shift) | words[word];
      if (end > (word + 1) * width)
        words[word + 1] = (bits.to(type) >> (width - shift)) | words[word + 1];
      end = begin;
    }
  }
  return {e, words};
}

Val KeyOrdering::isLess(ValueRange a, ValueRange b) const {
  OrderingAttr ordering = op.getOrderingAttr();
  if (!ordering) {
    unsigned numKeys = op.getNumKeys();
    return e.val(cloneYieldingRegion(
        e, op.getOperatorRegion(),
        concat(a.take_front(numKeys), b.take_front(numKeys)))[0]);
  }

  auto sort = dyn_cast<SortOp>(*op);
  if (sort && !sort.getBits().empty()) {
    KeyBits mask =
        KeyBits::getMask(e, op.getNumKeyBits(), e.val(sort.getBits()[0]),
                         e.val(sort.getBits()[1]));
    KeyBits first = getBits(a) & mask;
    return first < (getBits(b) & mask);
  }

  // One float is cheaper to compare than to turn into bits.
  KeyOrder order = ordering.getKeys().front();
  if (ordering.getKeys().size() == 1 && order.kind == KeyOrder::Float &&
      isa<FloatType>(op.getFieldTypes().front())) {
    Value first = getFields(a).front(), second = getFields(b).front();
    if (order.isDescending)
      std::swap(first, second);
    Val isNumber = compare(e, FloatPredicate::ORD, first, first);
    return isNumber && compare(e, FloatPredicate::ULT, first, second);
  }
  KeyBits first = getBits(a);
  return first < getBits(b);
}
