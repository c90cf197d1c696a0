//===- RadixPlan.cpp - Counting a radix sort's digits ---------------------===//

#include "RadixPlan.h"

#include "SortBuffers.h"

using namespace mlir;
using namespace mlir::cccl;

// A pass's word has 16 bits for its shift, 16 for its mask, and then where its
// totals are. All zeros make a pass that only copies.
constexpr int64_t kMaskShift = 16, kTotalsShift = 32;

RadixPlan::RadixPlan(Kernel &k, SortOp op)
    : k(k), op(op), ordering(k, op),
      digitBits(std::min<int64_t>(kMaxDigitBits,
                                  llvm::Log2_64(k.getTuning().tile.threads))),
      numDigits(int64_t{1} << digitBits),
      numKeyBits(OrderedOpInterface(op).getNumKeyBits()),
      numFields(llvm::divideCeilSigned(numKeyBits, digitBits)),
      beginBit(op.getBits().empty() ? k.index(0) : k.val(op.getBits()[0])),
      endBit(op.getBits().empty() ? k.index(numKeyBits)
                                  : k.val(op.getBits()[1])),
      isInPlace(mayBeInPlace(k, op)),
      mostPasses(getNumPassesFor((endBit - beginBit).ceilDiv(digitBits))) {}

/// In place, the first pass must not write the outputs. If it would, one more
/// pass with no bits changes the turns.
Val RadixPlan::getNumPassesFor(Val numUsedFields) const {
  Val needed = numUsedFields.max(1);
  return needed + (needed & isInPlace.toIndex());
}

DigitField RadixPlan::getFieldAt(int64_t field) const {
  Val shift = beginBit + field * digitBits;
  Val width = (endBit - shift).clamp(0, digitBits).toI32();
  return {shift.min(numKeyBits - 1).toI32(), (k.i32(1) << width) - 1};
}

void RadixPlan::countDigits(const TileAccess &access) const {
  const TileShape &shape = k.getTuning().tile;
  Val numCounters = k.index(numFields * numDigits);
  Value counters = k.allocateShared(k.getI32Type(), numFields * numDigits);
  k.loop(k.thread(), numCounters, shape.threads,
         [&](Val i) { k.store(counters, i, k.i32(0)); });
  k.barrier();

  auto countTile = [&](const WarpTile &tile, ValueRange) {
    Items items = access.load(tile);
    for (int64_t number : llvm::seq(numFields)) {
      DigitField field = getFieldAt(number);
      k.when(field.mask > 0, [&] {
        for (int64_t slot : tile.slots())
          k.when(tile.has(slot), [&] {
            Val digit = field.getDigit(ordering.getBits(items[slot]));
            k.add(counters, digit + number * numDigits, k.i32(1));
          });
      });
    }
    return Values();
  };
  TileShape rows{shape.threads, std::min<int64_t>(shape.rows, 8), /*run=*/1};
  int64_t share = rows.getItemsPerWarp();
  Val numFull = access.getNumItems() / share;
  k.loop(k.warpInGrid(), numFull, k.numWarpsInGrid(),
         [&](Val i) { countTile(WarpTile::full(k, rows, i * share), {}); });
  k.when(k.warpInGrid().equals(k.numWarpsInGrid() - 1), [&] {
    WarpTile::forEachPartial(k, rows.getOneRow(), numFull * share,
                             access.getNumItems(), {}, countTile);
  });
  k.barrier();

  k.loop(k.thread(), numCounters, shape.threads, [&](Val i) {
    Val count = k.load(counters, i).to(k.getI64Type());
    k.when(count > 0, [&] { k.add(words, i + getTotalsBegin(0), count); });
  });
}

/// A field needs no pass if all items have the first one's digit.
void RadixPlan::choosePasses(const TileAccess &access, Val address) const {
  KeyBits first =
      ordering.getBits(emitLoad(k, op, access.getIndices(k.index(0))));
  SmallVector<Val> numAlike;
  for (int64_t number : llvm::seq(numFields)) {
    Val word =
        getFieldAt(number).getDigit(first).toIndex() + getTotalsBegin(number);
    numAlike.push_back(
        (GlobalPointer(k, address) + word * 8).loadRelaxed(k.getI64Type()));
  }

  auto store = [&](Val word, Val value) {
    k.store(words, word, value.to(k.getI64Type()));
  };
  Val pass = k.index(0);
  for (int64_t number : llvm::seq(numFields)) {
    DigitField field = getFieldAt(number);
    Val varies =
        field.mask > 0 && numAlike[number].toIndex() < access.getNumItems();
    k.when(varies, [&] {
      store(pass + getWord(NumWords),
            (field.shift | field.mask << kMaskShift).toIndex() |
                getTotalsBegin(number) << kTotalsShift);
    });
    pass = pass + varies.toIndex();
  }
  store(k.index(getWord(NumPasses)), getNumPassesFor(pass));
}

Val RadixPlan::launch(TileAccess &access, Val numTiles, Val numSpareWords) {
  words = k.allocateZeros(k.getI64Type(), numSpareWords + getNumWords());
  Val address = Footprint(k, words).address;
  // A small input is spread over more blocks than it has tiles.
  Val numBlocks = (numTiles * 4)
                      .min(k.getTuning().maxBlocks)
                      .max(access.getCapacity().ceilDiv(kMaxItemsPerBlock));
  k.launch("count", numBlocks, [&] {
    access.enterKernel();
    countDigits(access);
    k.barrier();
    k.when(k.thread().equals(0) && access.getNumItems() > 0, [&] {
      GlobalPointer numDone(k, address + 8 * getWord(NumBlocksDone));
      Val isLast =
          numDone.incrementAcquireRelease().toIndex().equals(numBlocks - 1);
      k.when(isLast, [&] { choosePasses(access, address); });
    });
  });
  return address + 8 * getNumWords();
}

PlannedPass RadixPlan::getPass(Val number) const {
  Val numPasses = k.load(words, k.index(getWord(NumPasses))).toI32();
  Val word = k.load(words, number + getWord(NumWords));
  return {numPasses - 1 - number.toI32(),
          {word.toI32() & ((1 << kMaskShift) - 1), word.toI32() >> kMaskShift},
          (word >> kTotalsShift).toIndex()};
}
