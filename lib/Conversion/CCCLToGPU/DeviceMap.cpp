//===- DeviceMap.cpp - The kernel for transform and for_each --------------===//

#include "DeviceAlgorithms.h"
#include "TileAccess.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

void cccl::emitMap(Kernel &k, AlgorithmOpInterface op) {
  const TileShape &shape = k.getTuning().tile;
  TileAccess access(k, op);

  auto mapTile = [&](const WarpTile &tile) {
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

  k.launch(access.getCapacity().ceilDiv(shape.getItems()), [&] {
    access.enterKernel();
    access.prefetchAhead();
    Val begin =
        k.block() * shape.getItems() + k.warp() * shape.getItemsPerWarp();
    WarpTile::specialize(k, begin, access.getNumItems(),
                         /*mayBeFull=*/k.boolean(true), mapTile);
  });
}
