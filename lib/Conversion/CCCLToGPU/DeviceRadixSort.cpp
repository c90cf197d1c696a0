//===- DeviceRadixSort.cpp - The kernels for radix sort -------------------===//
//
// The one-sweep sort of Adinets and Merrill. Once the digits are counted,
// each pass, from the least significant digit, reads and writes
// the items once: a block orders its tile by the digit in shared memory, looks
// back at earlier tiles to learn where each digit's items go, and stores them.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "RadixItems.h"
#include "RadixLookBack.h"
#include "RadixPlan.h"
#include "SortBuffers.h"
#include "Warp.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

struct RadixPass : PlannedPass {
  /// Its number within its round.
  Val number;
  Val isLastRound;
};

/// A block's tile. A place past `count` gets another copy of the last item.
struct RadixTile {
  Val begin;
  /// An `i32`.
  Val count;
};

/// A thread's digits, several to a register. An integer's digit is cheaper to
/// take again than to hold, but a float's is not.
class PackedDigits {
public:
  void append(Val digit) {
    if (int64_t shift = getShift(size++))
      words.back() = words.back() + (digit << shift);
    else
      words.push_back(digit);
  }
  Val operator[](size_t i) const {
    return (words[i / kPerWord] >> getShift(i)) & ((1 << kMaxDigitBits) - 1);
  }

private:
  static constexpr size_t kPerWord = 32 / kMaxDigitBits;
  static int64_t getShift(size_t i) {
    return static_cast<int64_t>(i % kPerWord) * kMaxDigitBits;
  }

  SmallVector<Val> words;
  size_t size = 0;
};

class RadixEmitter {
public:
  RadixEmitter(Kernel &k, SortOp op);
  void emit();

private:
  Val getDigit(ValueRange item, const DigitField &field) const {
    return field.getDigit(items.getBits(item));
  }
  /// A thread for each digit does the work that goes by digit.
  Val ownsDigit() const { return k.thread() < numDigits; }

  /// The place in its tile of the item that a thread loads into `row`.
  Val getPlace(int64_t row) const {
    return (k.warp() * shape.getItemsPerWarp() + k.lane()).toI32() +
           row * kWarpSize;
  }
  void prefetchAhead(const RadixPass &pass) const;
  /// Loads `numValues` values of each item, from the `first`.
  Items loadTile(const RadixPass &pass, const RadixTile &tile, size_t first,
                 size_t numValues) const;
  Val takePlace(Value cursors, Val digit) const;

  void publishStarts(const RadixPass &pass,
                     const RadixLookBack &lookBack) const;
  void storeTile(const RadixPass &pass, function_ref<Values(Val)> loadSorted,
                 Value shifts, Val lastCopy, Val numCopies) const;
  void sortTile(const RadixPass &pass, const RadixTile &tile,
                const RadixLookBack &lookBack);

  Kernel &k;
  SortOp op;
  TileShape shape;
  TileAccess access;
  Val numTiles;
  RadixItems items;
  RadixPlan plan;
  int64_t numDigits;
  SortBuffers buffers;
};

} // namespace

// The first of two rounds ends in the second buffer, and must spare the inputs.
RadixEmitter::RadixEmitter(Kernel &k, SortOp op)
    : k(k), op(op), shape(k.getTuning().tile),
      access(k, op, TileAccess::FullTiles::HaveAnyLayout),
      numTiles(access.getCapacity().ceilDiv(shape.getItems())),
      items(k, op, access.getCapacity()), plan(k, op),
      numDigits(plan.getNumDigits()),
      buffers(k, op, items.types,
              plan.getMostPasses() + items.needsTwoRounds().toIndex() * 2,
              /*mayUseOutputs=*/!items.needsTwoRounds()) {}

//===----------------------------------------------------------------------===//
// Within a tile
//===----------------------------------------------------------------------===//

/// A later tile's keys, and this one's payload.
void RadixEmitter::prefetchAhead(const RadixPass &pass) const {
  k.when(pass.number.equals(0), [&] { access.prefetchAhead(); });
  k.when(pass.number > 0, [&] {
    GlobalArray source = buffers.get(pass.numLater + 1);
    size_t numValues = items.getPayload().size();
    k.withTileAhead(access.getNumItems(), [&](Val begin) {
      source.getColumns(0, items.numKeys).prefetchToL2(begin, shape.getItems());
      source.getColumns(items.numKeys, numValues)
          .prefetchToL2(k.block() * shape.getItems(), shape.getItems());
    });
  });
}

Items RadixEmitter::loadTile(const RadixPass &pass, const RadixTile &tile,
                             size_t first, size_t numValues) const {
  auto loadRows = [&](function_ref<Values(int64_t row)> load) {
    return llvm::map_to_vector(llvm::seq(shape.rows), load);
  };
  auto getPosition = [&](int64_t row) {
    return tile.begin + getPlace(row).min(tile.count - 1).toIndex();
  };
  auto loadInputs = [&] {
    return loadRows([&](int64_t row) {
      Values item =
          items.pack(emitLoad(k, op, access.getIndices(getPosition(row))),
                     pass.isLastRound);
      return Values(ValueRange(item).slice(first, numValues));
    });
  };
  auto loadBuffer = [&] {
    GlobalArray source =
        buffers.get(pass.numLater + 1).getColumns(first, numValues);
    auto loadFull = [&] {
      // The modifier also keeps the optimizer from merging these loads with the
      // others, which would cost an address for each.
      auto once = k.getAttr<CacheModifierAttr>(CacheModifier::Global);
      GlobalArray own = source + (tile.begin + getPlace(0).toIndex());
      return loadRows([&](int64_t row) {
        return own.load(k.index(row * kWarpSize), once);
      });
    };
    return chooseItems(k, tile.count.equals(shape.getItems()), loadFull, [&] {
      return loadRows(
          [&](int64_t row) { return source.load(getPosition(row)); });
    });
  };
  return chooseItems(k, pass.number.equals(0), loadInputs, loadBuffer);
}

/// Gives each lane the next free place for its digit, in lane order.
Val RadixEmitter::takePlace(Value cursors, Val digit) const {
  Val peers = k.findPeers(digit, plan.getDigitBits()), lane = k.lane().toI32();
  Val cursor = k.warp() * numDigits + digit.toIndex();
  Val place =
      k.load(cursors, cursor) + k.countOnes(peers & ((k.i32(1) << lane) - 1));
  k.syncWarp();
  k.when((peers & (k.i32(-2) << lane)).equals(0),
         [&] { k.store(cursors, cursor, place + 1); });
  k.syncWarp();
  return place;
}

//===----------------------------------------------------------------------===//
// A pass
//===----------------------------------------------------------------------===//

void RadixEmitter::publishStarts(const RadixPass &pass,
                                 const RadixLookBack &lookBack) const {
  Val total = plan.getTotal(pass, k.thread() % numDigits);
  BlockScan scan(k, Combiner::sum(k, k.getIndexType()), total);
  k.when(ownsDigit(),
         [&] { lookBack.publishStart(k.val(scan.through[0]) - total); });
}

void RadixEmitter::storeTile(const RadixPass &pass,
                             function_ref<Values(Val)> loadSorted, Value shifts,
                             Val lastCopy, Val numCopies) const {
  // `store` gets a position less the thread's number.
  auto storeRows = [&](function_ref<void(Val, ValueRange)> store) {
    auto storeRow = [&](Val rowBegin) {
      Values item = loadSorted(k.thread() + rowBegin);
      store(k.load(shifts, getDigit(item, pass.field)) + rowBegin, item);
    };
    k.when(numCopies.equals(0), [&] {
      for (int64_t row : llvm::seq(shape.rows))
        storeRow(k.index(row * shape.threads));
    });
    k.when(!numCopies.equals(0), [&] {
      k.loop(k.index(0), k.index(shape.getItems()), shape.threads,
             [&](Val rowBegin) {
               Val place = (k.thread() + rowBegin).toI32();
               k.when(!(lastCopy - place).isBelow(numCopies),
                      [&] { storeRow(rowBegin); });
             });
    });
    return Values();
  };
  auto storeOutputs = [&] {
    return storeRows([&](Val offset, ValueRange item) {
      Val position = offset + k.thread();
      emitStore(k, op, access.getIndices(position),
                items.unpack(item, position));
    });
  };
  Val isLast = pass.numLater.equals(0);
  auto storeBuffer = [&] {
    GlobalArray target = buffers.get(pass.numLater);
    target.addresses = k.selectEach(
        isLast, items.getFirstRoundTarget(target).addresses, target.addresses);
    GlobalArray own = target + k.thread();
    return storeRows(
        [&](Val offset, ValueRange item) { own.store(offset, item); });
  };
  k.choose(isLast && pass.isLastRound, storeOutputs, storeBuffer);
}

void RadixEmitter::sortTile(const RadixPass &pass, const RadixTile &tile,
                            const RadixLookBack &lookBack) {
  // For each warp and digit: first a count, and then the next place to fill.
  Value cursors =
      k.allocateShared(k.getI32Type(), shape.getWarps() * numDigits);
  // For each digit, from a place in the tile to a position in the whole.
  Value shifts = k.allocateShared(k.getIndexType(), numDigits);
  SharedArray sortedKeys(k, items.getKeys(), shape.getItems());
  std::optional<SharedArray> sortedPayload;

  Items keys = loadTile(pass, tile, /*first=*/0, items.numKeys);
  prefetchAhead(pass);
  Val ownCursors = k.warp() * numDigits;
  for (int64_t first = 0; first < numDigits; first += kWarpSize)
    k.store(cursors, ownCursors + k.lane() + first, k.i32(0));
  // Reading these anew keeps the optimizer from holding a register for each
  // digit since it was counted, and each position since it was loaded from.
  SharedArray hidden(k, SmallVector<Type>(2, k.getI32Type()), 1);
  k.when(k.thread().equals(0),
         [&] { hidden.store(k.index(0), {pass.field.shift, tile.count}); });
  k.barrier();

  // No later tile asks how many items there were, so copies can count too.
  PackedDigits counted;
  for (const Values &key : keys) {
    Val digit = getDigit(key, pass.field);
    k.add(cursors, ownCursors + digit.toIndex(), k.i32(1));
    if (items.ordersByFloats())
      counted.append(digit);
  }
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
  k.when(ownsDigit(), [&] { lookBack.publish(inTile); });
  BlockScan scan(k, Combiner::sum(k, k.getI32Type()), inTile);
  Val firstPlace = k.val(scan.through[0]) - inTile;
  forEachWarp(firstPlace, /*writesSums=*/true);
  k.barrier();

  Values reread = hidden.load(k.index(0));
  DigitField again{k.val(reread[0]), pass.field.mask};
  SmallVector<Val> places;
  for (auto [row, key] : llvm::enumerate(keys)) {
    Val digit = items.ordersByFloats() ? counted[row] : getDigit(key, again);
    places.push_back(takePlace(cursors, digit));
    sortedKeys.store(places.back(), key);
  }
  // Loaded only now, the payload can have the keys' registers.
  if (size_t numValues = items.getPayload().size()) {
    sortedPayload.emplace(k, items.getPayload(), shape.getItems());
    Items payloads = loadTile(pass, {tile.begin, k.val(reread[1])},
                              items.numKeys, numValues);
    for (auto [place, payload] : llvm::zip_equal(places, payloads))
      sortedPayload->store(place, payload);
  }
  // The copies lie together, and end with the last thread's last item.
  SharedArray lastPlace(k, k.getI32Type(), 1);
  k.when(k.thread().equals(shape.threads - 1),
         [&] { lastPlace.store(k.index(0), places.back()); });

  k.when(ownsDigit(), [&] {
    k.store(shifts, k.thread(),
            lookBack.findDestination() - firstPlace.toIndex());
  });
  k.barrier();
  auto loadSorted = [&](Val place) {
    Values key = sortedKeys.load(place);
    return sortedPayload ? concat(key, sortedPayload->load(place)) : key;
  };
  storeTile(pass, loadSorted, shifts, k.val(lastPlace.load(k.index(0))[0]),
            k.i32(shape.getItems()) - tile.count);
}

void RadixEmitter::emit() {
  Val mostPasses = plan.getMostPasses();
  Val lastRoundBegin = items.needsTwoRounds().toIndex() * mostPasses;
  Val numLaunches = lastRoundBegin + mostPasses;
  Val zeros = plan.launch(
      access, numTiles,
      RadixLookBack::getWordsPerDigit(k, numTiles, numLaunches) * numDigits);

  k.loop(k.index(0), numLaunches, 1, [&](Val launch) {
    RadixLookBack lookBack(k, zeros, numDigits, numTiles, launch);
    Val number = launch % mostPasses;
    Val isLastRound =
        items.position ? launch >= lastRoundBegin : k.boolean(true);
    k.launch("pass", numTiles, [&] {
      access.enterKernel();
      RadixPass pass{plan.getPass(number), number, isLastRound};
      Val begin = k.block() * shape.getItems();
      Val remaining = access.getNumItems() - begin;
      k.when(remaining > 0 && pass.numLater >= 0, [&] {
        k.when(k.block().equals(0), [&] { publishStarts(pass, lookBack); });
        sortTile(pass, {begin, remaining.min(shape.getItems()).toI32()},
                 lookBack);
      });
    });
  });
}

void cccl::emitRadixSort(Kernel &k, SortOp op) { RadixEmitter(k, op).emit(); }
