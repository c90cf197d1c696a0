//===- RadixItems.cpp - What a radix sort moves ---------------------------===//

#include "RadixItems.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

static unsigned getNumKeys(OrderedOpInterface op) { return op.getNumKeys(); }

static bool storesKeys(SortOp op) {
  return !llvm::all_of(op.getStoreRegion().getArguments().slice(
                           AlgorithmOpInterface(op).getRank(), getNumKeys(op)),
                       [](BlockArgument key) { return key.use_empty(); });
}

/// Whether `value` is the index of a 1-d sort's item, in 64 bits.
static bool isPosition(SortOp op, Value value) {
  if (AlgorithmOpInterface(op).getRank() != 1 ||
      getElementSize(value.getType()) != 8)
    return false;
  if (Operation *cast = value.getDefiningOp();
      isa_and_nonnull<arith::IndexCastOp, arith::IndexCastUIOp>(cast))
    value = cast->getOperand(0);
  return value == op.getLoadRegion().getArgument(0);
}

RadixLayout::RadixLayout(SortOp op)
    : types(op.getStoredTypes()), numKeys(getNumKeys(op)) {
  Builder b(op);
  OperandRange payload =
      op.getLoadRegion().front().getTerminator()->getOperands().drop_front(
          numKeys);

  auto numBits = static_cast<int64_t>(llvm::PowerOf2Ceil(
      std::max<int64_t>(OrderedOpInterface(op).getNumKeyBits(), 8)));
  keysAreBits = !storesKeys(op) && numBits <= 64 &&
                numBits <= 8 * CLayout(getKeys()).size;
  if (keysAreBits) {
    types.erase(types.begin() + 1, types.begin() + numKeys);
    types.front() = b.getIntegerType(numBits);
    numKeys = 1;
  }

  for (auto [i, value] : llvm::enumerate(payload)) {
    if (!position && isPosition(op, value)) {
      position = numKeys + i;
      types[numKeys + i] = b.getI32Type();
    }
  }
}

RadixItems::RadixItems(Kernel &k, SortOp op, Val capacity)
    : RadixLayout(op), k(k), op(op), ordering(k, op),
      twoRounds(position ? capacity > int64_t{1} << k.getTuning().positionBits
                         : k.boolean(false)) {
  if (position)
    upperBits.emplace(GlobalArray::allocate(
        k, k.getI32Type(), k.select(twoRounds, capacity, k.index(0))));
}

GlobalArray RadixItems::getFirstRoundTarget(GlobalArray spare) const {
  if (position && upperBits)
    spare.addresses[*position] = upperBits->addresses.front();
  return spare;
}

Values RadixItems::pack(ValueRange item, Val isLastRound) const {
  Values packed = item;
  if (keysAreBits)
    packed = concat(k.val(ordering.getBits(item).words.front()).to(types[0]),
                    item.drop_front(getNumKeys(op)));
  if (position) {
    int64_t numBits = k.getTuning().positionBits;
    Val whole = k.val(packed[*position]);
    packed[*position] =
        k.select(isLastRound, (whole & ((int64_t{1} << numBits) - 1)).toI32(),
                 (whole >> numBits).toI32());
  }
  return packed;
}

Values RadixItems::unpack(ValueRange packed, Val index) const {
  SmallVector<Type> stored = op.getStoredTypes();
  Values item = packed;
  if (position && upperBits) {
    Type type = stored[*position + getNumKeys(op) - numKeys];
    Values upper =
        k.when(twoRounds, [&] { return upperBits->load(index); }, k.i32(0));
    item[*position] = k.val(upper[0]).to(type) << k.getTuning().positionBits |
                      k.val(item[*position]).to(type);
  }
  if (!keysAreBits)
    return item;
  return concat(emitZeros(k, ArrayRef(stored).take_front(getNumKeys(op))),
                ValueRange(item).drop_front());
}

KeyBits RadixItems::getBits(ValueRange packed) const {
  if (!keysAreBits)
    return ordering.getBits(packed);
  Val bits = k.val(packed.front());
  return {k, {types[0].isInteger(64) ? bits : bits.toI32()}};
}

bool RadixItems::ordersByFloats() const {
  return !keysAreBits && llvm::any_of(OrderedOpInterface(op).getFieldTypes(),
                                      llvm::IsaPred<ComplexType, FloatType>);
}
