//===- DeviceBins.cpp - The kernels for reduce_by_index -------------------===//
//
// Atomics on one address run one after another, so three things stand between
// an item and the device's bins. A thread combines its consecutive items of one
// bin. If the bins fit in shared memory, a block keeps its own there, in as
// many copies as fit. If not, shared memory caches the first bins to ask for a
// slot, which the crowded ones are likely to be.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "TileAccess.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Operators.h"
#include "mlir/IR/Matchers.h"

#include <bit>

using namespace mlir;
using namespace mlir::cccl;

using Kind = arith::AtomicRMWKind;

constexpr int64_t kSharedBytes = int64_t{64} << 10;

namespace {

/// One value of the accumulator.
struct Column {
  Kind kind;
  /// Its type within a block, which for a count may be narrower.
  Type localType;
  Value global;
  Value shared;
};

class BinEmitter {
public:
  BinEmitter(Kernel &k, ReduceByIndexOp op);
  void emit();

private:
  Values getIdentities() const;
  Values getAddends(ValueRange item) const;
  Values combineAll(ValueRange a, ValueRange b) const;
  void addToShared(Val slot, ValueRange values) const;
  void addToGlobal(Val bin, ValueRange values) const;
  Values loadShared(Val slot) const;

  void clearShared(Val numUsed, Value tags = {}) const;
  void forEachRun(Type binType, bool combinesRuns,
                  function_ref<void(Val bin, ValueRange total)> body) const;
  void accumulateInCopies() const;
  void accumulateThroughCache() const;
  void storeBin(Val bin) const;

  Kernel &k;
  mutable ReduceByIndexOp op;
  TileShape shape;
  TileAccess access;
  Val numBins;
  /// Without `init`, a last column says whether a bin has an item.
  SmallVector<Column> columns;
  bool onlyCounts = true;
  int64_t numSlots = 0;
};

} // namespace

BinEmitter::BinEmitter(Kernel &k, ReduceByIndexOp op)
    : k(k), op(op), shape(k.getTuning().tile),
      access(k, op, TileAccess::FullTiles::HaveAnyLayout),
      numBins(k.val(op.getResultLength())) {
  OperandRange item = op.getLoadRegion().front().getTerminator()->getOperands();
  for (auto [kind, value] : llvm::zip_equal(
           matchAtomics(op).value_or(SmallVector<Kind>()), item.drop_front())) {
    Type type = value.getType().isIndex() ? k.getI64Type() : value.getType();
    bool isCount = kind == Kind::addi && matchPattern(value, m_One());
    onlyCounts &= isCount;
    columns.push_back(
        {kind, isCount ? k.getI32Type() : type, k.allocate(type, numBins)});
  }
  onlyCounts &= !op.getInit().empty();
  if (op.getInit().empty())
    columns.push_back(
        {Kind::ori, k.getI32Type(), k.allocate(k.getI32Type(), numBins)});

  // A slot of the cache also has a tag.
  int64_t slotBytes = 4;
  for (const Column &column : columns)
    slotBytes += getElementSize(column.localType);
  int64_t sharedBytes =
      std::min(kSharedBytes, k.getTuning().maxSharedBytes / 2);
  // Small tiles get few slots, so that small inputs reach both kernels.
  numSlots = static_cast<int64_t>(std::bit_floor<uint64_t>(
      std::min(sharedBytes / slotBytes, 2 * shape.getItems())));
}

Values BinEmitter::getIdentities() const {
  return llvm::map_to_vector(columns, [&](const Column &column) {
    return emitIdentity(k, column.kind, column.localType);
  });
}

static Value convert(Kernel &k, Value value, Type type) {
  return isa<FloatType>(type) ? value : k.val(value).to(type);
}

Values BinEmitter::getAddends(ValueRange item) const {
  Values values = concat(item.drop_front(), k.i32(1));
  values.truncate(columns.size());
  for (auto [value, column] : llvm::zip_equal(values, columns))
    value = convert(k, value, column.localType);
  return values;
}

Values BinEmitter::combineAll(ValueRange a, ValueRange b) const {
  Values values;
  for (auto [column, first, second] : llvm::zip_equal(columns, a, b))
    values.push_back(
        arith::getReductionOp(column.kind, k, k.getLoc(), first, second));
  return values;
}

void BinEmitter::addToShared(Val slot, ValueRange values) const {
  for (auto [column, value] : llvm::zip_equal(columns, values))
    k.update(column.kind, column.shared, slot, value);
}

void BinEmitter::addToGlobal(Val bin, ValueRange values) const {
  for (auto [column, value] : llvm::zip_equal(columns, values))
    k.update(column.kind, column.global, bin,
             convert(k, value, getElementTypeOrSelf(column.global)));
}

Values BinEmitter::loadShared(Val slot) const {
  return llvm::map_to_vector(columns, [&](const Column &column) {
    return Value(k.load(column.shared, slot));
  });
}

void BinEmitter::clearShared(Val numUsed, Value tags) const {
  k.loop(k.thread().toI32(), numUsed, shape.threads, [&](Val slot) {
    for (auto [column, identity] : llvm::zip_equal(columns, getIdentities()))
      k.store(column.shared, slot, identity);
    if (tags)
      k.store(tags, slot, k.i32(0));
  });
  k.barrier();
}

/// Runs `body` on each stretch of a thread's items that have the same bin, or
/// else on each item. To save a branch, one that is ignored then gets the bin
/// after the last.
void BinEmitter::forEachRun(Type binType, bool combinesRuns,
                            function_ref<void(Val, ValueRange)> body) const {
  Val noBin = k.integer(binType, -1);
  auto flush = [&](Val isOver, ValueRange run) {
    k.when(isOver && k.val(run[0]) >= 0,
           [&] { body(k.val(run[0]), run.drop_front()); });
  };
  auto addTile = [&](const WarpTile &tile, ValueRange state) {
    Values run = state;
    for (auto [slot, item] : llvm::enumerate(access.load(tile))) {
      Type type =
          getElementSize(item[0].getType()) <= 4 ? binType : k.getIndexType();
      Val named = k.val(item[0]).signExtendTo(type);
      Val counts = tile.has(static_cast<int64_t>(slot)) &&
                   named.isBelow(numBins.to(type));
      Values addends = getAddends(item);
      if (!combinesRuns) {
        body(k.select(counts, named.to(binType), numBins.to(binType)), addends);
        continue;
      }
      Val bin = k.select(counts, named.to(binType), noBin);
      Val continues = bin.equals(run[0]);
      flush(!continues, run);
      run = concat(
          bin, k.selectEach(continues,
                            combineAll(ValueRange(run).drop_front(), addends),
                            addends));
    }
    return run;
  };

  int64_t share = shape.getItemsPerWarp();
  Val numItems = access.getNumItems(), numFull = numItems / share;
  Values run =
      k.loop(k.warpInGrid(), numFull, k.numWarpsInGrid(),
             concat(noBin, getIdentities()), [&](Val i, ValueRange state) {
               return addTile(WarpTile::full(k, shape, i * share), state);
             });
  Val isLast = k.warpInGrid().equals(k.numWarpsInGrid() - 1);
  run = WarpTile::forEachPartial(k, shape.getOneRow(), numFull * share,
                                 k.select(isLast, numItems, k.index(0)), run,
                                 addTile);
  flush(k.boolean(true), run);
  k.barrier();
}

/// The copies of a bin lie side by side, so that with one for each lane no two
/// lanes use the same bank.
void BinEmitter::accumulateInCopies() const {
  Val bins = numBins.toI32();
  Val logCopies =
      k.getBitWidth((k.i32(numSlots) / bins.max(1)).min(kWarpSize)) - 1;
  Val lastCopy = (k.i32(1) << logCopies) - 1;
  clearShared(bins << logCopies);
  Val ownCopy = k.lane().toI32() & lastCopy;
  // The hardware adds up the lanes that increment one word of shared memory.
  forEachRun(k.getI32Type(), /*combinesRuns=*/!onlyCounts,
             [&](Val bin, ValueRange total) {
               addToShared((bin << logCopies) + ownCopy, total);
             });

  k.loop(k.thread().toI32(), bins, shape.threads, [&](Val bin) {
    addToGlobal(bin, k.loop(k.i32(0), lastCopy + 1, 1, getIdentities(),
                            [&](Val copy, ValueRange total) {
                              Val slot = (bin << logCopies) + (copy ^ ownCopy);
                              return combineAll(total, loadShared(slot));
                            }));
  });
}

/// A slot's tag is 0 while it is free, and then tells which bin has it.
void BinEmitter::accumulateThroughCache() const {
  Value tags = k.allocateShared(k.getI32Type(), numSlots);
  clearShared(k.i32(numSlots), tags);
  // Bins that are a power of two apart must not all want one slot.
  auto getSlot = [&](Val low, Val tag) { return (low ^ tag * 37) % numSlots; };
  forEachRun(k.getIndexType(), /*combinesRuns=*/true,
             [&](Val bin, ValueRange total) {
               Val tag = (bin / numSlots + 1).toI32(),
                   slot = getSlot(bin.toI32(), tag);
               Val owner = claimShared(k, tags, slot, tag);
               Val isCached = owner.equals(0) || owner.equals(tag);
               k.when(isCached, [&] { addToShared(slot, total); });
               k.when(!isCached, [&] { addToGlobal(bin, total); });
             });

  k.loop(k.thread().toI32(), k.i32(numSlots), shape.threads, [&](Val slot) {
    Val tag = k.load(tags, slot);
    k.when(!tag.equals(0), [&] {
      addToGlobal((tag.toIndex() - 1) * numSlots + getSlot(slot, tag).toIndex(),
                  loadShared(slot));
    });
  });
}

void BinEmitter::storeBin(Val bin) const {
  Combiner combine(k, op.getOperatorRegion());
  Partial total{k.boolean(true), {}};
  for (auto [column, type] : llvm::zip(columns, combine.getTypes()))
    total.value.push_back(convert(k, k.load(column.global, bin), type));
  if (op.getInit().empty())
    total.exists = k.load(columns.back().global, bin) > 0;
  Partial result = combine(combine.fromInit(op.getInit()), total);
  k.when(result.exists, [&] { emitStore(k, op, bin, result.value); });
}

void BinEmitter::emit() {
  k.launchEach("clear", numBins, [&](Val bin) {
    for (const Column &column : columns)
      k.store(
          column.global, bin,
          emitIdentity(k, column.kind, getElementTypeOrSelf(column.global)));
  });

  // A block's bins cost about as much to clear and hand in as a few tiles,
  // which matters only once every multiprocessor has a block.
  Val capacity = access.getCapacity();
  int64_t maxBlocks = k.getTuning().maxBlocks;
  Val numBlocks =
      capacity.ceilDiv(4 * shape.getItems())
          .max(capacity.ceilDiv(shape.getItems()).min(maxBlocks / 8))
          .min(maxBlocks)
          .max(capacity.ceilDiv(kMaxItemsPerBlock));
  auto launch = [&](StringRef phase, void (BinEmitter::*body)() const) {
    k.launch(phase, numBlocks, [&] {
      access.enterKernel();
      for (Column &column : columns)
        column.shared =
            k.allocateShared(column.localType, numSlots + kWarpSize);
      (this->*body)();
    });
  };
  k.when(numBins <= numSlots,
         [&] { launch("few", &BinEmitter::accumulateInCopies); });
  k.when(numBins > numSlots,
         [&] { launch("many", &BinEmitter::accumulateThroughCache); });

  k.launchEach("store", numBins, [&](Val bin) { storeBin(bin); });
}

void cccl::emitReduceByIndex(Kernel &k, ReduceByIndexOp op) {
  BinEmitter(k, op).emit();
}
