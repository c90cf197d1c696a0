//===- RadixLookBack.cpp - Where a tile's digits go -----------------------===//

#include "RadixLookBack.h"

using namespace mlir;
using namespace mlir::cccl;

// A tile's word is an `i32`: a count, below a stamp that says which launch
// wrote it. So nothing is cleared between passes.
constexpr int64_t kStampShift = 20;

// A group's word is an `i64` that only grows, and each launch has its own.
// Above a sum, it has how many tiles are in that, and whether all earlier
// groups are.
constexpr int64_t kArrivalShift = 48;
constexpr int64_t kIncludesEarlier = int64_t{1} << 56;

/// The groups that a thread asks at once.
constexpr int64_t kWindow = 3;

static Val getLowBits(Val word, int64_t numBits) {
  return word & ((int64_t{1} << numBits) - 1);
}

static Val getNumGroupWords(Kernel &k, Val numTiles) {
  return numTiles.ceilDiv(k.getTuning().treeRadix) + 1;
}

Val RadixLookBack::getWordsPerDigit(Kernel &k, Val numTiles, Val numLaunches) {
  return numTiles.ceilDiv(2) + getNumGroupWords(k, numTiles) * numLaunches;
}

RadixLookBack::RadixLookBack(Kernel &k, Val address, int64_t numDigits,
                             Val numTiles, Val launch)
    : k(k), numDigits(numDigits), groupSize(k.getTuning().treeRadix),
      stamp((launch.toI32() + 1) << kStampShift), tileWords(address),
      groupWords(address +
                 getWordsPerDigit(k, numTiles, launch) * (numDigits * 8)) {}

GlobalPointer RadixLookBack::getTileWord(Val tile) const {
  return GlobalPointer(k, tileWords) + (tile * numDigits + k.thread()) * 4;
}

GlobalPointer RadixLookBack::getGroupWord(Val group) const {
  return GlobalPointer(k, groupWords) + (group * numDigits + k.thread()) * 8;
}

void RadixLookBack::publishStart(Val position) const {
  getGroupWord(k.index(0))
      .storeRelaxed(position.to(k.getI64Type()) |
                    (groupSize << kArrivalShift | kIncludesEarlier));
}

void RadixLookBack::publish(Val count) const {
  getTileWord(k.block()).storeRelaxed(stamp | count);
  getGroupWord(getOwnGroup())
      .addRelaxed(count.to(k.getI64Type()) | int64_t{1} << kArrivalShift);
}

Values RadixLookBack::sumEarlierInGroup(ArrayRef<Val> words) const {
  Val sum = k.i32(0), strayBits = k.i32(0);
  for (Val word : words) {
    sum = sum + (word ^ stamp);
    strayBits = strayBits | (word ^ stamp);
  }
  return {(strayBits >> kStampShift).equals(0), sum};
}

/// How far a look-back over groups has come.
struct RadixLookBack::Groups {
  Val isDone, next, sum;
};

RadixLookBack::Groups RadixLookBack::addGroups(Groups seen,
                                               ArrayRef<Val> words) const {
  Val counts = k.boolean(true);
  for (Val word : words) {
    Val arrivals = getLowBits((word >> kArrivalShift).toI32(), 8);
    counts = counts && !seen.isDone && arrivals.equals(groupSize);
    seen = {seen.isDone || (counts && word >= kIncludesEarlier),
            seen.next - counts.toI32(),
            seen.sum +
                k.select(counts, getLowBits(word, kArrivalShift), k.index(0))};
  }
  return seen;
}

Val RadixLookBack::findDestination() const {
  auto step = [&](ValueRange state) {
    Groups seen{k.val(state[0]), k.val(state[1]), k.val(state[2])};
    SmallVector<Val> tiles, groups;
    for (int64_t distance : llvm::seq<int64_t>(1, groupSize)) {
      auto load = [&] {
        return Values{
            getTileWord(k.block() - distance).loadRelaxed(k.getI32Type())};
      };
      tiles.push_back(
          k.val(k.when(getRankInGroup() >= distance, load, stamp)[0]));
    }
    for (int64_t distance : llvm::seq(kWindow))
      groups.push_back(getGroupWord((seen.next - distance).max(0).toIndex())
                           .loadRelaxed(k.getI64Type())
                           .toIndex());
    seen = addGroups(seen, groups);
    return concat(seen.isDone, seen.next, seen.sum, sumEarlierInGroup(tiles));
  };
  Values last = k.loopWhile(
      {k.boolean(false), getOwnGroup().toI32() - 1, k.index(0),
       k.boolean(false), k.i32(0)},
      [&](ValueRange state) { return !(k.val(state[0]) && k.val(state[3])); },
      step);

  Val beforeGroup = k.val(last[2]);
  k.when(getRankInGroup().equals(0), [&] {
    getGroupWord(getOwnGroup())
        .addRelaxed(beforeGroup.to(k.getI64Type()) | kIncludesEarlier);
  });
  return beforeGroup + k.val(last[4]).toIndex();
}
