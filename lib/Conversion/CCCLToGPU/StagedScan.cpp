//===- StagedScan.cpp - Scans whose results wait in shared memory ---------===//

#include "StagedScan.h"

#include "TileTree.h"
#include "Warp.h"

using namespace mlir;
using namespace mlir::cccl;

/// A warp scans two rows for little more than the price of one.
constexpr int64_t kRowsPerBatch = 2;

BatchScan::BatchScan(Kernel &k, const Combiner &combine, const Batch &batch,
                     ArrayRef<Values> values, const Partial &earlier) {
  SmallVector<Partial> runs;
  for (int64_t slot : batch.slots()) {
    if (batch.startsRun(slot))
      runs.push_back({batch.has, values[slot]});
    else
      runs.back().value = combine(runs.back().value, values[slot]);
  }
  RowScan rows = warpScanRows(k, combine, runs, batch.lastLane);

  for (int64_t slot : batch.slots()) {
    if (!batch.startsRun(slot)) {
      before.push_back(combine(before.back(), combine.some(values[slot - 1])));
      continue;
    }
    const Partial &inBatch = rows.before[slot / batch.run];
    before.push_back(
        combine(earlier, {batch.has && inBatch.exists, inBatch.value}));
  }
  total = combine(earlier, combine.some(rows.total)).value;
}

void cccl::emitStagedScan(Kernel &k, AlgorithmOpInterface op,
                          const Stager &stager, bool reverse) {
  const TileShape &shape = k.getTuning().tile;
  Combiner combine = stager.getCombiner();
  TileAccess access(k, op, TileAccess::FullTiles::HaveAnyLayout, reverse);
  Val numTiles = access.getCapacity().ceilDiv(shape.getItems());
  Combiner treeCombine = stager.getTreeCombiner();
  TileTree tree(k, treeCombine, numTiles);

  auto processTile = [&](Val numItems) {
    access.prefetchAhead();
    int64_t places = shape.getItemsPerWarp() * stager.getPlacesPerItem();
    Stage stage{
        SharedArray(k, stager.getStagedTypes(), shape.getWarps() * places),
        k.warp().toI32() * places};
    Val begin = k.warpInGrid() * shape.getItemsPerWarp();
    Val end = numItems.min(begin + shape.getItemsPerWarp());
    Partial behind = stager.lookBehind(access, begin, begin < end);

    auto stageTile = [&](const WarpTile &tile, ValueRange state) {
      int64_t run = tile.getShape().run;
      Items items = access.load(tile);
      Partial summary = Partial::unflatten(k, state);
      Val first = (tile.getBegin() - begin).toI32() + k.lane().toI32() * run;
      Val lastLane = (tile.getCount() - 1).min(kWarpSize - 1);
      for (int64_t slot = 0; slot < std::ssize(items);
           slot += kRowsPerBatch * run) {
        Batch batch{
            ArrayRef(items).drop_front(slot).take_front(kRowsPerBatch * run),
            run, tile.has(0), lastLane, first + slot * kWarpSize};
        summary = combine.some(stager.stage(stage, batch, summary));
      }
      return summary.flatten();
    };
    Values none = combine.none().flatten();
    Partial own = Partial::unflatten(
        k, k.choose(
               (end - begin).equals(shape.getItemsPerWarp()),
               [&] { return stageTile(WarpTile::full(k, shape, begin), none); },
               [&] {
                 TileShape row{shape.threads, /*rows=*/1, /*run=*/1};
                 return WarpTile::forEachPartial(k, row, begin, end, none,
                                                 stageTile);
               }));

    Partial prefix =
        tree.findWarpPrefix(numItems, stager.shorten(own.value, behind));
    prefix.value = stager.lengthen(prefix.value, behind);
    k.when(begin < end, [&] {
      stager.drain(
          {stage, access, begin, (end - begin).toI32(), prefix, own.value});
      k.when(end.equals(numItems) && k.lane().equals(0), [&] {
        stager.finish(numItems, combine(prefix, combine.some(own.value)).value);
      });
    });
  };

  k.launch(numTiles.max(1), [&] {
    access.enterKernel();
    Val numItems = access.getNumItems();
    // The grid is sized for the capacity, and a count may be less.
    k.when(k.block() * shape.getItems() < numItems,
           [&] { processTile(numItems); });
    k.when(numItems.equals(0) && k.block().equals(0) && k.thread().equals(0),
           [&] { stager.finish(k.index(0), combine.none().value); });
  });
}
