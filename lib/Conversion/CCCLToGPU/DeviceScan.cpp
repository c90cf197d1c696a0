//===- DeviceScan.cpp - The kernel for scan -------------------------------===//
//
// One pass over the data. Each warp scans its share in registers, two
// warps learn from the tile tree what precedes the tile, and each item is
// combined with its prefix on the way out.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "TileAccess.h"
#include "TileTree.h"
#include "Warp.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

/// A warp's items, scanned as if nothing preceded them.
struct LocalScan {
  /// For each slot. In an exclusive scan, the warp's first holds nothing.
  Items results;
  /// Meaningful only if no slot is empty.
  Values total;
};

class ScanEmitter {
public:
  ScanEmitter(Kernel &k, ScanOp op)
      : k(k), op(op), shape(k.getTuning().tile),
        combine(k, op.getOperatorRegion()),
        access(k, op, TileAccess::FullTiles::HaveAnyLayout, op.getReverse()),
        numTiles(access.getCapacity().ceilDiv(shape.getItems())),
        tree(k, combine, numTiles) {}

  void emit() {
    k.launch(numTiles, [&] {
      access.enterKernel();
      Val begin = k.block() * shape.getItems();
      // The grid is sized for the capacity, and a count may be less.
      Val hasItems =
          op.getCount() ? begin < access.getNumItems() : k.boolean(true);
      k.when(hasItems, [&] { scanTile(begin); });
    });
  }

private:
  void scanTile(Val tileBegin);
  LocalScan scanLocally(const WarpTile &tile);
  void storeResults(const WarpTile &tile, const LocalScan &local,
                    const Partial &warpPrefix);

  Kernel &k;
  ScanOp op;
  TileShape shape;
  Combiner combine;
  TileAccess access;
  Val numTiles;
  TileTree tree;
};

} // namespace

/// A partial tile must have a single row. Each result takes the place of its
/// item, since the speed of a scan follows how many items wait in registers.
LocalScan ScanEmitter::scanLocally(const WarpTile &tile) {
  Items items = access.load(tile);
  SmallVector<Partial> runs;
  for (int64_t slot : tile.slots()) {
    if (slot % shape.run != 0)
      items[slot] = k.when(
          tile.has(slot), [&] { return combine(items[slot - 1], items[slot]); },
          items[slot]);
    if (slot % shape.run == shape.run - 1)
      runs.push_back({tile.has(slot), items[slot]});
  }

  RowScan rows = warpScanRows(k, combine, runs);
  Items results;
  for (int64_t slot : tile.slots()) {
    const Partial &earlierRuns = rows.before[slot / shape.run];
    if (op.getExclusive() && slot % shape.run == 0)
      results.push_back(earlierRuns.value);
    else
      results.push_back(combine(earlierRuns, {tile.has(slot),
                                              items[slot - op.getExclusive()]})
                            .value);
  }
  return {results, rows.total};
}

void ScanEmitter::storeResults(const WarpTile &tile, const LocalScan &local,
                               const Partial &warpPrefix) {
  SmallVector<Partial> results;
  for (int64_t slot : tile.slots()) {
    Val hasLocal =
        op.getExclusive() && slot == 0 ? k.lane() > 0 : k.boolean(true);
    Partial result =
        combine(warpPrefix, {tile.has(slot) && hasLocal, local.results[slot]});
    results.push_back({tile.has(slot) && result.exists, result.value});
  }
  access.store(tile, results);
}

void ScanEmitter::scanTile(Val tileBegin) {
  access.prefetchAhead();
  Val begin = tileBegin + k.warp() * shape.getItemsPerWarp();
  Val end = access.getNumItems();

  Val isFull = begin + shape.getItemsPerWarp() <= end;
  WarpTile full = WarpTile::full(k, shape, begin);

  Values zeros = combine.none().value;
  auto scanFull = [&] {
    LocalScan local = scanLocally(full);
    local.results.push_back(local.total);
    return local.results;
  };
  Items scanned = chooseItems(k, isFull, scanFull, [&] {
    return Items(shape.getItemsPerThread() + 1, zeros);
  });
  Values total = scanned.pop_back_val();
  LocalScan local{scanned, total};

  Partial prefix = tree.findWarpPrefix(end, local.total, op.getInit());
  k.when(isFull, [&] { storeResults(full, local, prefix); });

  // Nothing follows a partial share, so it can wait for its prefix.
  k.when(!isFull, [&] {
    WarpTile::forEachPartial(
        k, shape.getOneRow(), begin, end, prefix.flatten(),
        [&](const WarpTile &row, ValueRange state) {
          Partial before = Partial::unflatten(k, state);
          LocalScan inRow = scanLocally(row);
          storeResults(row, inRow, before);
          return combine(before, {row.hasAll(), inRow.total}).flatten();
        });
  });
}

void cccl::emitScan(Kernel &k, ScanOp op) { ScanEmitter(k, op).emit(); }
