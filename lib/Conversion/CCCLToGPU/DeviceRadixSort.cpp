//===- DeviceRadixSort.cpp - The kernels for radix sort -------------------===//
//
// The one-sweep sort of Adinets and Merrill. One kernel counts every digit of
// every key. Then each pass, from the least significant digit, reads and writes
// the items once: a block orders its tile by the digit in shared memory, looks
// back at earlier tiles to learn where each digit's items go, and stores them.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "SortBuffers.h"
#include "TileAccess.h"
#include "Warp.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

using namespace mlir;
using namespace mlir::cccl;

constexpr int64_t kMaxDigitBits = 8;

// A tile's status for a digit is a count, below a stamp. The stamp says which
// pass wrote it, so nothing is cleared between passes, and whether the count
// includes all earlier tiles.
constexpr int64_t kStampShift = 48;
constexpr int64_t kCountMask = (int64_t{1} << kStampShift) - 1;

/// The earlier tiles that a thread asks at once.
constexpr int64_t kLookBackWindow = 4;

namespace {

/// The bits that one pass orders by, as `i32`s.
struct DigitField {
  Val shift, mask;
};

class RadixEmitter {
public:
  RadixEmitter(Kernel &k, SortOp op);
  void emit();

private:
  DigitField getField(Val pass) const;
  Val getDigit(ValueRange item, const DigitField &field) const {
    return ordering.getBits(item).extract(field.shift) & field.mask;
  }
  /// A thread for each digit does the work that goes by digit.
  Val ownsDigit() const { return k.thread() < numDigits; }
  Val getOwnDigit() const { return k.thread() % numDigits; }

  void countDigits();

  /// The place in its tile of the item that a thread loads into `row`.
  Val getPlace(int64_t row) const {
    return (k.warp() * shape.getItemsPerWarp() + k.lane()).toI32() +
           row * kWarpSize;
  }
  Items loadTile(Val pass, Val begin, Val count) const;
  Val takePlace(Value cursors, Val digit) const;

  GlobalPointer getStatus(Val tile) const;
  void publish(Val pass, Val count, bool includesEarlier) const;
  Val lookBack(Val pass) const;
  Val findFirstDestination(Val pass, Val count) const;

  void storeTile(Val pass, const DigitField &field, const SharedArray &sorted,
                 Value shifts, Val lastCopy, Val numCopies) const;
  void sortTile(Val pass, const DigitField &field);

  Kernel &k;
  SortOp op;
  TileShape shape;
  KeyOrdering ordering;
  TileAccess access;
  int64_t digitBits, numDigits, numKeyBits, maxPasses;
  Val beginBit, endBit, numPasses, numTiles;
  SortBuffers buffers;
  /// For each pass and digit, its items in all.
  Value totals;
  Val statuses;
};

} // namespace

/// In place, the first pass must not write the outputs. If it would, one more
/// pass with no bits changes the turns.
static Val getNumPasses(Kernel &k, SortOp op, Val numBits, int64_t digitBits) {
  Val needed = numBits.ceilDiv(digitBits).max(1);
  return needed + (needed & mayBeInPlace(k, op).toIndex());
}

RadixEmitter::RadixEmitter(Kernel &k, SortOp op)
    : k(k), op(op), shape(k.getTuning().tile), ordering(k, op),
      access(k, op, TileAccess::FullTiles::HaveAnyLayout),
      digitBits(std::min<int64_t>(kMaxDigitBits, llvm::Log2_64(shape.threads))),
      numDigits(int64_t{1} << digitBits),
      numKeyBits(OrderedOpInterface(op).getNumKeyBits()),
      maxPasses(llvm::divideCeilSigned(numKeyBits, digitBits)),
      beginBit(op.getBits().empty() ? k.index(0) : k.val(op.getBits()[0])),
      endBit(op.getBits().empty() ? k.index(numKeyBits)
                                  : k.val(op.getBits()[1])),
      numPasses(getNumPasses(k, op, endBit - beginBit, digitBits)),
      numTiles(access.getCapacity().ceilDiv(shape.getItems())),
      buffers(k, op, numPasses, /*mayUseOutputs=*/k.boolean(true)),
      totals(k.allocateZeros(k.getI64Type(),
                             (numTiles + (maxPasses + 1)) * numDigits)),
      statuses(Footprint(k, totals).address + (maxPasses + 1) * numDigits * 8) {
}

DigitField RadixEmitter::getField(Val pass) const {
  Val shift = beginBit + pass * digitBits;
  Val width = (endBit - shift).clamp(0, digitBits).toI32();
  return {shift.min(numKeyBits - 1).toI32(), (k.i32(1) << width) - 1};
}

void RadixEmitter::countDigits() {
  Val numBlocks = numTiles.min(k.getTuning().maxBlocks)
                      .max(access.getCapacity().ceilDiv(kMaxItemsPerBlock));
  k.launch("count", numBlocks, [&] {
    access.enterKernel();
    Val numCounters = k.index(maxPasses * numDigits);
    Value counters = k.allocateShared(k.getI32Type(), maxPasses * numDigits);
    k.loop(k.thread(), numCounters, shape.threads,
           [&](Val i) { k.store(counters, i, k.i32(0)); });
    k.barrier();

    auto countTile = [&](const WarpTile &tile, ValueRange) {
      Items items = access.load(tile);
      for (int64_t pass : llvm::seq(maxPasses)) {
        DigitField field = getField(k.index(pass));
        k.when(field.mask > 0, [&] {
          for (int64_t slot : tile.slots())
            k.when(tile.has(slot), [&] {
              k.add(counters, getDigit(items[slot], field) + pass * numDigits,
                    k.i32(1));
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
    k.when(k.warpInGrid().equals(0), [&] {
      WarpTile::forEachPartial(k, rows.getOneRow(), numFull * share,
                               access.getNumItems(), {}, countTile);
    });
    k.barrier();

    k.loop(k.thread(), numCounters, shape.threads, [&](Val i) {
      Val count = k.load(counters, i).to(k.getI64Type());
      k.when(count > 0, [&] { k.add(totals, i, count); });
    });
  });
}

//===----------------------------------------------------------------------===//
// Within a tile
//===----------------------------------------------------------------------===//

/// A place past the end gets another copy of the last item.
Items RadixEmitter::loadTile(Val pass, Val begin, Val count) const {
  auto loadRows = [&](bool isFull, function_ref<Values(Val)> load) {
    return llvm::map_to_vector(llvm::seq(shape.rows), [&](int64_t row) {
      return load(isFull ? begin + getPlace(0).toIndex() + row * kWarpSize
                         : begin + getPlace(row).min(count - 1).toIndex());
    });
  };
  auto loadInputs = [&] {
    return loadRows(/*isFull=*/false, [&](Val position) {
      return emitLoad(k, op, access.getIndices(position));
    });
  };
  auto loadBuffer = [&] {
    GlobalArray source = buffers.get(numPasses - pass);
    auto load = [&](Val position) { return source.load(position); };
    return chooseItems(
        k, count.equals(shape.getItems()), [&] { return loadRows(true, load); },
        [&] { return loadRows(false, load); });
  };
  return chooseItems(k, pass.equals(0), loadInputs, loadBuffer);
}

/// Gives each lane the next free place for its digit, in lane order.
Val RadixEmitter::takePlace(Value cursors, Val digit) const {
  Val peers = k.findPeers(digit, digitBits), lane = k.lane().toI32();
  Val leader = k.getBitWidth(peers) - 1;
  Val numThrough = k.countOnes(peers & ((k.i32(2) << lane) - 1));
  auto advance = [&] {
    return Values{
        k.add(cursors, k.warp().toI32() * numDigits + digit, numThrough)};
  };
  Values first = k.when(lane.equals(leader), advance, numThrough);
  return numThrough + k.broadcast(first, leader)[0] - 1;
}

//===----------------------------------------------------------------------===//
// Between tiles
//===----------------------------------------------------------------------===//

GlobalPointer RadixEmitter::getStatus(Val tile) const {
  return GlobalPointer(k, statuses) + (tile * numDigits + k.thread()) * 8;
}

void RadixEmitter::publish(Val pass, Val count, bool includesEarlier) const {
  Val stamp = pass * 2 + (includesEarlier ? 2 : 1);
  getStatus(k.block()).storeRelaxed(
      (stamp << kStampShift | count.toIndex()).to(k.getI64Type()));
}

/// Adds up earlier tiles until one includes all before it, as the first always
/// does.
Val RadixEmitter::lookBack(Val pass) const {
  auto step = [&](ValueRange state) -> Values {
    Val isDone = k.boolean(false), tile = k.val(state[1]),
        sum = k.val(state[2]);
    SmallVector<Val> window;
    for (int64_t distance : llvm::seq(kLookBackWindow))
      window.push_back(getStatus((tile - distance).max(0))
                           .loadRelaxed(k.getI64Type())
                           .toIndex());
    Val counts = k.boolean(true);
    for (Val status : window) {
      Val progress = (status >> kStampShift).toI32() - pass.toI32() * 2;
      counts = counts && !isDone && progress > 0;
      sum = sum + k.select(counts, status & kCountMask, k.index(0));
      tile = tile - counts.toIndex();
      isDone = isDone || (counts && progress > 1);
    }
    return {isDone, tile, sum};
  };
  return k.val(k.loopWhile(
      {k.boolean(false), k.block() - 1, k.index(0)},
      [&](ValueRange state) { return !k.val(state[0]); }, step)[2]);
}

/// Where the first of the tile's `count` items with the thread's digit goes.
Val RadixEmitter::findFirstDestination(Val pass, Val count) const {
  auto sumSmallerDigits = [&] {
    Val total = k.load(totals, pass * numDigits + getOwnDigit()).toIndex();
    BlockScan scan(k, Combiner::sum(k, k.getIndexType()), total);
    return Values{k.val(scan.through[0]) - total};
  };
  auto sumEarlierTiles = [&] {
    return k.when(
        ownsDigit(), [&] { return Values{lookBack(pass)}; }, k.index(0));
  };
  Val first = k.val(
      k.choose(k.block().equals(0), sumSmallerDigits, sumEarlierTiles)[0]);
  k.when(ownsDigit(), [&] {
    publish(pass, first + count.toIndex(), /*includesEarlier=*/true);
  });
  return first;
}

//===----------------------------------------------------------------------===//
// A pass
//===----------------------------------------------------------------------===//

void RadixEmitter::storeTile(Val pass, const DigitField &field,
                             const SharedArray &sorted, Value shifts,
                             Val lastCopy, Val numCopies) const {
  auto storeRows = [&](function_ref<void(Val, ValueRange)> store) {
    for (int64_t row : llvm::seq(shape.rows)) {
      Val place = k.thread() + row * shape.threads;
      Values item = sorted.load(place);
      Val position = k.load(shifts, getDigit(item, field)) + place;
      k.when(!(lastCopy - place.toI32()).isBelow(numCopies),
             [&] { store(position, item); });
    }
    return Values();
  };
  auto storeOutputs = [&] {
    return storeRows([&](Val position, ValueRange item) {
      emitStore(k, op, access.getIndices(position), item);
    });
  };
  auto storeBuffer = [&] {
    GlobalArray target = buffers.get(numPasses - pass - 1);
    return storeRows(
        [&](Val position, ValueRange item) { target.store(position, item); });
  };
  k.choose(pass.equals(numPasses - 1), storeOutputs, storeBuffer);
}

void RadixEmitter::sortTile(Val pass, const DigitField &field) {
  Val begin = k.block() * shape.getItems();
  Val count = (access.getNumItems() - begin).min(shape.getItems()).toI32();
  // For each warp and digit: first a count, and then the next place to fill.
  Value cursors =
      k.allocateShared(k.getI32Type(), shape.getWarps() * numDigits);
  // For each digit, from a place in the tile to a position in the whole.
  Value shifts = k.allocateShared(k.getIndexType(), numDigits);
  SharedArray sorted(k, op.getStoredTypes(), shape.getItems());

  Items items = loadTile(pass, begin, count);
  Val ownCursors = k.warp().toI32() * numDigits;
  for (int64_t first = 0; first < numDigits; first += kWarpSize)
    k.store(cursors, ownCursors + k.lane().toI32() + first, k.i32(0));
  k.barrier();

  // No later tile asks how many items there were, so copies can count too.
  for (const Values &item : items)
    k.add(cursors, ownCursors + getDigit(item, field), k.i32(1));
  k.barrier();

  auto forEachWarp = [&](Val sum, bool writesSums) {
    return k.val(k.when(
        ownsDigit(),
        [&] {
          for (int64_t warp : llvm::seq(shape.getWarps())) {
            Val cursor = k.thread() + warp * numDigits;
            Val inWarp = k.load(cursors, cursor);
            if (writesSums)
              k.store(cursors, cursor, sum);
            sum = sum + inWarp;
          }
          return Values{sum};
        },
        k.i32(0))[0]);
  };
  Val inTile = forEachWarp(k.i32(0), /*writesSums=*/false);
  k.when(ownsDigit() && k.block() > 0,
         [&] { publish(pass, inTile, /*includesEarlier=*/false); });
  BlockScan scan(k, Combiner::sum(k, k.getI32Type()), inTile);
  Val firstPlace = k.val(scan.through[0]) - inTile;
  forEachWarp(firstPlace, /*writesSums=*/true);
  k.barrier();

  // The shuffle keeps the optimizer from holding each digit in a register since
  // it was counted.
  DigitField again{k.val(k.broadcast(field.shift, 0)[0]), field.mask};
  Val place = k.i32(0);
  for (const Values &item : items) {
    place = takePlace(cursors, getDigit(item, again));
    sorted.store(place, item);
  }
  // The copies lie together, and end with the last thread's last item.
  SharedArray lastPlace(k, k.getI32Type(), 1);
  k.when(k.thread().equals(shape.threads - 1),
         [&] { lastPlace.store(k.index(0), place); });

  Val first = findFirstDestination(pass, inTile);
  k.when(ownsDigit(),
         [&] { k.store(shifts, k.thread(), first - firstPlace.toIndex()); });
  k.barrier();
  storeTile(pass, field, sorted, shifts, k.val(lastPlace.load(k.index(0))[0]),
            k.i32(shape.getItems()) - count);
}

void RadixEmitter::emit() {
  countDigits();
  k.loop(k.index(0), numPasses, 1, [&](Val pass) {
    DigitField field = getField(pass);
    k.launch("pass", numTiles, [&] {
      access.enterKernel();
      k.when(k.block() * shape.getItems() < access.getNumItems(),
             [&] { sortTile(pass, field); });
    });
  });
}

void cccl::emitRadixSort(Kernel &k, SortOp op) { RadixEmitter(k, op).emit(); }
