//===- DeviceScan.cpp - The kernel for scan -------------------------------===//
//
// One pass over the data. Each warp scans its share in registers, the first
// warp learns from the tile tree what precedes the tile, and each item is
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

/// A warp's items, scanned as if nothing preceded it.
struct LocalScan {
  static LocalScan unflatten(ValueRange values, const TileShape &shape,
                             size_t itemSize) {
    Items all;
    for (; !values.empty(); values = values.drop_front(itemSize))
      all.emplace_back(values.take_front(itemSize));
    ArrayRef<Values> rest = all;
    return {Items(rest.take_front(shape.getItemsPerThread())),
            Items(rest.slice(shape.getItemsPerThread(), shape.rows)),
            all.back()};
  }
  Values flatten() const {
    Values values;
    for (const Values &item : llvm::concat<const Values>(withinRun, beforeRun))
      values.append(item);
    values.append(total);
    return values;
  }

  /// For each slot, the inclusive scan of its run.
  Items withinRun;
  /// For each row, what precedes the lane's run. The first run has nothing.
  Items beforeRun;
  /// Meaningful only if no slot is empty.
  Values total;
};

class ScanEmitter {
public:
  ScanEmitter(Kernel &k, ScanOp op)
      : k(k), op(op), shape(k.getTuning().tile), combine(k, op),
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
    tree.release();
  }

private:
  void scanTile(Val tileBegin);
  LocalScan scanLocally(const WarpTile &tile);
  Partial findWarpPrefix(Val tileBegin, ValueRange warpTotal);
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

/// A partial tile must have a single row.
LocalScan ScanEmitter::scanLocally(const WarpTile &tile) {
  LocalScan local{access.load(tile), {}, {}};
  Items &items = local.withinRun;
  for (int64_t row : llvm::seq(tile.getShape().rows)) {
    int64_t first = row * shape.run, last = first + shape.run - 1;
    for (int64_t slot : llvm::seq(first + 1, last + 1))
      items[slot] = k.when(
          tile.has(slot), [&] { return combine(items[slot - 1], items[slot]); },
          items[slot]);

    Values through = warpScan(k, combine, {tile.has(last), items[last]});
    Values before = k.shuffleUp(through, 1);
    Values total = k.broadcast(through, kWarpSize - 1);
    if (row != 0) {
      before = combine(combine.some(local.total), {k.lane() > 0, before}).value;
      total = combine(local.total, total);
    }
    local.beforeRun.push_back(before);
    local.total = total;
  }
  return local;
}

Partial ScanEmitter::findWarpPrefix(Val tileBegin, ValueRange warpTotal) {
  int64_t numWarps = shape.getWarps();
  SharedArray totals(k, combine.getTypes(), numWarps);
  SharedArray prefixes(k, combine.getTypes(), numWarps);
  k.when(k.lane().equals(0), [&] { totals.store(k.warp(), warpTotal); });
  k.barrier();

  k.when(k.warp().equals(0), [&] {
    Val remaining = access.getNumItems() - tileBegin;
    Val numFullWarps = (remaining / shape.getItemsPerWarp()).min(numWarps);
    Values through = warpScan(
        k, combine, {k.lane() < numFullWarps, totals.load(k.lane() % numWarps)},
        numWarps);
    Partial inTile{k.lane() > 0 && k.lane() <= numFullWarps,
                   k.shuffleUp(through, 1)};
    Partial beforeTile = tree.exchange(
        {remaining > shape.getItems(), k.broadcast(through, numWarps - 1)});
    k.when(k.lane() < numWarps, [&] {
      Partial init = combine.fromInit(op.getInit());
      prefixes.store(k.lane(),
                     combine(combine(init, beforeTile), inTile).value);
    });
  });
  k.barrier();

  Val exists =
      k.boolean(!op.getInit().empty()) || k.block() > 0 || k.warp() > 0;
  return {exists, prefixes.load(k.warp())};
}

void ScanEmitter::storeResults(const WarpTile &tile, const LocalScan &local,
                               const Partial &warpPrefix) {
  SmallVector<Partial> results;
  for (int64_t row : llvm::seq(tile.getShape().rows)) {
    int64_t first = row * shape.run;
    Val followsRun = row == 0 ? k.lane() > 0 : k.boolean(true);
    Partial prefix = combine(
        warpPrefix, {tile.has(first) && followsRun, local.beforeRun[row]});

    for (int64_t slot : llvm::seq(first, first + shape.run)) {
      int64_t through = op.getExclusive() ? slot - 1 : slot;
      if (through < first)
        results.push_back({tile.has(slot) && prefix.exists, prefix.value});
      else
        results.push_back(
            {tile.has(slot),
             combine(prefix, {tile.has(slot), local.withinRun[through]})
                 .value});
    }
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
  LocalScan nothing{Items(shape.getItemsPerThread(), zeros),
                    Items(shape.rows, zeros), zeros};
  Values scanned = k.when(
      isFull, [&] { return scanLocally(full).flatten(); }, nothing.flatten());
  LocalScan local = LocalScan::unflatten(scanned, shape, zeros.size());

  Partial prefix = findWarpPrefix(tileBegin, local.total);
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
