//===- DeviceMap.cpp - The kernel for transform and for_each --------------===//

#include "DeviceAlgorithms.h"
#include "TileAccess.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

void cccl::emitMap(Kernel &k, AlgorithmOpInterface op) {
  const TileShape &shape = k.getTuning().tile;
  TileAccess access(k, op, TileAccess::FullTiles::AreVectors);

  auto mapTile = [&](const WarpTile &tile, ValueRange) {
    Items items = access.load(tile);
    Values zeros = emitZeros(k, op.getStoredTypes());
    SmallVector<Partial> results;
    for (int64_t slot : tile.slots()) {
      auto apply = [&] {
        return emitMapOperator(k, op, access.getIndices(tile, slot),
                               items[slot]);
      };
      results.push_back({tile.has(slot), k.when(tile.has(slot), apply, zeros)});
    }
    access.store(tile, results);
    return Values();
  };

  // With runs of one item, accesses coalesce at any alignment.
  TileShape scalarShape{shape.threads,
                        std::min<int64_t>(shape.getItemsPerThread(), 4),
                        /*run=*/1};

  k.launch(access.getCapacity().ceilDiv(shape.getItems()), [&] {
    access.enterKernel();
    access.prefetchAhead();
    Val begin =
        k.block() * shape.getItems() + k.warp() * shape.getItemsPerWarp();
    Val end = begin + shape.getItemsPerWarp();
    k.choose(
        end <= access.getNumItems() && access.canUseVectors(),
        [&] { return mapTile(WarpTile::full(k, shape, begin), {}); },
        [&] {
          return WarpTile::forEachPartial(k, scalarShape, begin,
                                          end.min(access.getNumItems()), {},
                                          mapTile);
        });
  });
}
