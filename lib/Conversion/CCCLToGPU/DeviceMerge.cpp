//===- DeviceMerge.cpp - The kernels for merge ----------------------------===//

#include "BlockMerger.h"
#include "DeviceAlgorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

using namespace mlir;
using namespace mlir::cccl;

void cccl::emitMerge(Kernel &k, MergeOp op) {
  const TileShape &shape = k.getTuning().tile;
  Val numTiles = k.val(op.emitResultLength(k)).ceilDiv(shape.getItems());
  Value splits = k.allocate(k.getIndexType(), numTiles + 1);
  auto getPair = [&] {
    return SortedPair{
        k.val(emitCountedShape(k, op).front()), emitTableLength(k, op),
        [&](Val isFirst, Val i, Val j, int64_t offset) {
          return k.choose(
              isFirst, [&] { return emitLoad(k, op, i + offset); },
              [&] { return emitTableEntry(k, op, j + offset); });
        }};
  };

  k.launchEach("split", numTiles + 1, [&](Val tile) {
    SortedPair pair = getPair();
    Val begin =
        (tile * shape.getItems()).min(pair.firstLength + pair.secondLength);
    k.store(splits, tile, pair.findSplit(k, KeyOrdering(k, op), begin));
  });

  k.launch(numTiles, [&] {
    SortedPair pair = getPair();
    Val begin = k.block() * shape.getItems();
    Val remaining = pair.firstLength + pair.secondLength - begin;
    k.when(remaining > 0, [&] {
      Val count = remaining.min(shape.getItems()).toI32();
      BlockMerger merger(k, op, shape.rows);
      merger.merge(pair, begin, count, k.load(splits, k.block()),
                   k.load(splits, k.block() + 1));
      for (int64_t row : merger.rows()) {
        Val place = merger.getPlace(row);
        k.when(place < count, [&] {
          emitStore(k, op, begin + place.toIndex(), merger.getItem(row));
        });
      }
    });
  });
}
