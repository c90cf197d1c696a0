//===- DeviceReduce.cpp - The kernel for reduce ---------------------------===//
//
// Each warp reduces a consecutive range of items, and each block its warps. The
// block that finishes last reduces the blocks, so there is only one launch. The
// order of combining depends on the length alone.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "Memory.h"
#include "TileAccess.h"
#include "Warp.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

#include <numeric>

using namespace mlir;
using namespace mlir::cccl;

namespace {

/// Reduces ranges of the items that `load` gives.
struct RangeReducer {
  /// Thread 0 gets the total of the items from `begin`, `warpSpan` for each
  /// warp, that lie before `end`.
  Partial reduceInBlock(Val begin, Val end, Val warpSpan) const;

  Kernel &k;
  const Combiner &combine;
  bool isCommutative;
  TileShape shape;
  /// For the items after the last full tile. It has the same runs.
  TileShape partialShape;
  function_ref<Items(const WarpTile &)> load;

private:
  Partial reduceInWarp(Val begin, Val end) const;
  Partial reduceTile(const WarpTile &tile) const;
};

/// The memory in which the blocks meet: a count of those that have finished,
/// and then the total of each.
class Rendezvous {
public:
  Rendezvous(Kernel &k, TypeRange types, Val numBlocks)
      : k(k), types(types), numWords(getNumItemWords(types)),
        workspace(WorkspaceOp::create(
            k, MemRefType::get(ShapedType::kDynamic, k.getI8Type()),
            numBlocks * (4 * numWords) + kCounterBytes)),
        address(Footprint(k, workspace).address) {}

  /// Hands in thread 0's `total`, and says whether all other blocks have done
  /// so.
  Val arrive(const Partial &total) const;

  Values loadTotal(Val block) const {
    return unpackItem(
        k, getTotalAddress(block).loadWords(numWords, 4, getWidth()), types);
  }

  void release() const {
    gpu::DeallocOp::create(k, /*asyncToken=*/Type(), ValueRange(), workspace);
  }

private:
  static constexpr int64_t kCounterBytes = 16;

  int64_t getWidth() const { return std::gcd(4 * numWords, kCounterBytes); }

  GlobalPointer getTotalAddress(Val block) const {
    return GlobalPointer(k, address) + (block * (4 * numWords) + kCounterBytes);
  }

  Kernel &k;
  SmallVector<Type> types;
  int64_t numWords;
  Value workspace;
  Val address;
};

} // namespace

/// If the operator commutes, each lane gets the total of its own items, and the
/// warp meets only once. Otherwise it meets in each row, and lane 0 gets all.
Partial RangeReducer::reduceTile(const WarpTile &tile) const {
  Items items = load(tile);
  Partial total = combine.none();
  for (int64_t row : llvm::seq(tile.getShape().rows)) {
    int64_t first = row * shape.run;
    Partial run{tile.has(first), items[first]};
    for (int64_t slot : llvm::seq(first + 1, first + shape.run))
      run.value = k.when(
          tile.has(slot), [&] { return combine(run.value, items[slot]); },
          run.value);
    if (!isCommutative)
      run = warpReduce(k, combine, run.value, tile.getNumLanes(row));
    total = combine(total, run);
  }
  return total;
}

Partial RangeReducer::reduceInWarp(Val begin, Val end) const {
  int64_t tileItems = shape.getItemsPerWarp();
  Val length = (end - begin).max(0);
  Val fullEnd = begin + length / tileItems * tileItems;
  auto extend = [&](const WarpTile &tile, ValueRange total) {
    return combine(Partial::unflatten(k, total), reduceTile(tile)).flatten();
  };

  Values total =
      k.loop(begin, fullEnd, tileItems, combine.none().flatten(),
             [&](Val position, ValueRange before) {
               return extend(WarpTile::full(k, shape, position), before);
             });
  total =
      WarpTile::forEachPartial(k, partialShape, fullEnd, end, total, extend);

  Partial result = Partial::unflatten(k, total);
  if (!isCommutative)
    return result;
  return warpReduce(k, combine, result.value, length.ceilDiv(shape.run));
}

Partial RangeReducer::reduceInBlock(Val begin, Val end, Val warpSpan) const {
  Val warpBegin = begin + k.warp() * warpSpan;
  Partial warpTotal = reduceInWarp(warpBegin, end.min(warpBegin + warpSpan));

  SharedArray warpTotals(k, combine.getTypes(), shape.getWarps());
  k.when(warpTotal.exists,
         [&] { warpTotals.store(k.warp(), warpTotal.value); });
  k.barrier();

  Val numWarps = (end - begin).max(0).ceilDiv(warpSpan).min(shape.getWarps());
  Partial none = combine.none();
  auto reduceWarps = [&] {
    Values item = k.when(
        k.lane() < numWarps, [&] { return warpTotals.load(k.lane()); },
        none.value);
    return warpReduce(k, combine, item, numWarps, shape.getWarps()).flatten();
  };
  return Partial::unflatten(
      k, k.when(k.warp().equals(0), reduceWarps, none.flatten()));
}

Val Rendezvous::arrive(const Partial &total) const {
  SharedArray verdict(k, k.getI1Type(), 1);
  k.when(k.thread().equals(0), [&] {
    k.when(total.exists, [&] {
      getTotalAddress(k.block()).storeWords(packItem(k, total.value),
                                            getWidth());
    });
    GlobalPointer counter(k, address);
    Val arrived = counter.incrementAcquireRelease().to(k.getIndexType()) + 1;
    Val isLast = arrived.equals(k.numBlocks());
    k.when(isLast, [&] { counter.storeRelaxed(k.integer(k.getI32Type(), 0)); });
    verdict.store(k.index(0), isLast);
  });
  k.barrier();
  return k.val(verdict.load(k.index(0)).front());
}

/// The items for each warp, in whole tiles, if `numBlocks` share `numItems`.
static Val getWarpSpan(const TileShape &shape, Val numItems, Val numBlocks) {
  return numItems.ceilDiv(numBlocks * shape.getItems()).max(1) *
         shape.getItemsPerWarp();
}

void cccl::emitReduce(Kernel &k, ReduceOp op) {
  const TileShape &shape = k.getTuning().tile;
  Combiner combine(k, op.getOperatorRegion());
  TileAccess access(k, op, TileAccess::FullTiles::HaveAnyLayout);

  Val warpSpan = getWarpSpan(shape, access.getCapacity(),
                             k.index(k.getTuning().maxBlocks));
  Val blockSpan = warpSpan * shape.getWarps();
  Val numBlocks = access.getCapacity().ceilDiv(blockSpan).max(1);
  Rendezvous rendezvous(k, combine.getTypes(), numBlocks);

  auto loadItems = [&](const WarpTile &tile) { return access.load(tile); };
  auto loadTotals = [&](const WarpTile &tile) {
    return llvm::map_to_vector(tile.slots(), [&](int64_t slot) {
      return rendezvous.loadTotal(tile.getPosition(slot));
    });
  };
  // The registers that the last block needs are taken from every block.
  int64_t mostTotals =
      std::clamp<int64_t>(16 / getNumItemWords(combine.getTypes()), 1, 8);
  TileShape totalsShape{shape.threads,
                        std::min(shape.getItemsPerThread(), mostTotals),
                        /*run=*/1};
  RangeReducer items{k,     combine,           op.isCommutative(),
                     shape, shape.getOneRow(), loadItems};
  RangeReducer totals{k,           combine,     op.isCommutative(),
                      totalsShape, totalsShape, loadTotals};

  k.launch(numBlocks, [&] {
    access.enterKernel();
    Val numItems = access.getNumItems();
    Partial total =
        items.reduceInBlock(k.block() * blockSpan, numItems, warpSpan);

    Val hasPeers = k.numBlocks() > 1;
    auto arrive = [&] { return Values{rendezvous.arrive(total)}; };
    Val isLast = k.val(k.when(hasPeers, arrive, k.boolean(true)).front());
    k.when(isLast, [&] {
      auto reduceTotals = [&] {
        Val numTotals = numItems.ceilDiv(blockSpan);
        Val span = getWarpSpan(totalsShape, numTotals, k.index(1));
        return totals.reduceInBlock(k.index(0), numTotals, span).flatten();
      };
      Partial all = Partial::unflatten(
          k, k.when(hasPeers, reduceTotals, total.flatten()));
      k.when(k.thread().equals(0), [&] {
        Partial result = combine(combine.fromInit(op.getInit()), all);
        k.when(result.exists,
               [&] { emitStore(k, op, /*indices=*/{}, result.value); });
      });
    });
  });
  rendezvous.release();
}
