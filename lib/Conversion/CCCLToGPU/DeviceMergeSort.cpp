//===- DeviceMergeSort.cpp - The kernels for merge sort -------------------===//
//
// Sorts by a comparator, and any sort of segments or lines. Short groups share
// blocks. A long one is cut into tiles, which a first pass sorts. Each later
// pass merges pairs of sorted runs, a block for each tile of the result. A
// group takes part in only as many passes as its own length needs.
//
//===----------------------------------------------------------------------===//

#include "BlockMerger.h"
#include "DeviceAlgorithms.h"
#include "GroupFolder.h"
#include "PackedSort.h"
#include "SortBuffers.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

/// One tile of a long group, in one pass.
struct Tile {
  const Groups &groups;
  Group group;
  /// Its number among all tiles.
  Val slot;
  /// Where it starts in its group, and its items as an `i32`.
  Val offset, count;
  Val pass, numLaterPasses;
};

using TileFn = function_ref<void(const Tile &)>;

class MergeSortEmitter {
public:
  MergeSortEmitter(Kernel &k, SortOp op);
  void emit();

private:
  Val getNumPasses(Val length) const {
    return k.getBitWidth((length - 1).max(0) / shape.getItems()) + 1;
  }

  void visitTile(const Groups &groups, Val pass, Val slot, Val number,
                 Val tileInGroup, TileFn body) const;
  /// Whether any listed segment takes part in `pass`.
  Val isNeeded(Val pass) const {
    return k.getBitWidth((list->getMostChunks() - 1).max(0)) >= pass;
  }
  void visitListedTiles(Val pass, Val first, Val step, bool takesBlock,
                        TileFn body) const;
  /// Gives each tile that takes part in `pass` to a block, or to a thread.
  void launchTiles(StringRef phase, Val pass, bool takesBlock, TileFn body);
  void launchListedMerges(Val firstPass, Val count);

  void storeTile(const Tile &tile, const BlockMerger &merger) const;
  void sortTile(const Tile &tile) const;

  /// The two runs that are merged into the tile, and where in their merge it
  /// starts.
  std::pair<SortedPair, Val> getRuns(const Tile &tile) const;
  void prefetchAhead(const Tile &tile) const;
  void mergeTile(const Tile &tile) const;

  Kernel &k;
  SortOp op;
  TileShape shape;
  Groups bounds;
  /// A sort of everything is not worth a kernel for when it is short.
  bool packsShortGroups;
  Val hasLongGroups;
  /// Lines have the same number of tiles, and segments list theirs.
  Val tilesPerLine, numSlots;
  std::optional<ChunkList> list;
  Val numPasses;
  SortBuffers buffers;
  /// A few blocks find their own splits sooner than a launch would. Many would
  /// read too much.
  Val searchesInBlocks;
  Value splits;
};

} // namespace

/// The buffers number the items group by group. Unless the outputs do the same,
/// writing a tile there could overwrite another's input.
static Val mayUseOutputs(Kernel &k, AlgorithmOpInterface op) {
  return linesAreRows(op) ? k.boolean(true) : !mayBeInPlace(k, op);
}

MergeSortEmitter::MergeSortEmitter(Kernel &k, SortOp op)
    : k(k), op(op), shape(k.getTuning().tile),
      bounds(k, op, /*ignoreCounts=*/true),
      packsShortGroups(op.hasTable() ||
                       !AlgorithmOpInterface(op).getCrossDims().empty()),
      hasLongGroups(bounds.getLineLength() >
                    (packsShortGroups ? getLongestPacked(k.getTuning()) : 0)),
      tilesPerLine(bounds.getLineLength().ceilDiv(shape.getItems())),
      numSlots(k.select(
          hasLongGroups,
          op.hasTable() ? tilesPerLine +
                              bounds.size().min(bounds.getNumItems() /
                                                getLongestPacked(k.getTuning()))
                        : tilesPerLine * bounds.size(),
          k.index(0))),
      numPasses(getNumPasses(bounds.getLineLength())),
      buffers(k, op, op.getStoredTypes(), numPasses, mayUseOutputs(k, op)),
      searchesInBlocks(numSlots <= k.getTuning().maxBlocks / 2),
      splits(k.allocate(k.getIndexType(), numSlots)) {
  if (op.hasTable())
    list.emplace(k, numSlots);
}

void MergeSortEmitter::visitTile(const Groups &groups, Val pass, Val slot,
                                 Val number, Val tileInGroup,
                                 TileFn body) const {
  Group group = groups.get(number);
  Val offset = tileInGroup * shape.getItems();
  Val numLater = getNumPasses(group.length) - 1 - pass;
  k.when(offset < group.length && numLater >= 0, [&] {
    body({groups, group, slot, offset,
          (group.length - offset).min(shape.getItems()).toI32(), pass,
          numLater});
  });
}

void MergeSortEmitter::visitListedTiles(Val pass, Val first, Val step,
                                        bool takesBlock, TileFn body) const {
  Groups groups(k, op);
  k.loop(first, list->size(), step, [&](Val slot) {
    list->visit(slot, [&](Val segment, Val tileInGroup) {
      visitTile(groups, pass, slot, segment, tileInGroup, body);
    });
    if (takesBlock)
      k.barrier();
  });
}

void MergeSortEmitter::launchTiles(StringRef phase, Val pass, bool takesBlock,
                                   TileFn body) {
  int64_t perBlock = takesBlock ? 1 : shape.threads;
  Val numBlocks = numSlots.ceilDiv(perBlock);
  // The list may well be empty, and then a small grid ends sooner.
  if (list)
    numBlocks = numBlocks.min(4 * k.getTuning().maxBlocks);
  k.launch(phase, numBlocks, [&] {
    Val first = takesBlock ? k.block() : k.block() * perBlock + k.thread();
    if (list)
      return k.when(isNeeded(pass), [&] {
        visitListedTiles(pass, first, k.numBlocks() * perBlock, takesBlock,
                         body);
      });
    Groups groups(k, op);
    Val line = packsShortGroups ? first / tilesPerLine : k.index(0);
    k.when(first < numSlots, [&] {
      visitTile(groups, pass, first, line, first - line * tilesPerLine, body);
    });
  });
}

/// Runs `count` passes in one grid, whose blocks wait for those of the earlier
/// passes. A pass that no segment needs then costs no launch.
void MergeSortEmitter::launchListedMerges(Val firstPass, Val count) {
  // A segment that is merged has at least one full tile.
  Val perPass = numSlots.min(tilesPerLine * 2).min(4 * k.getTuning().maxBlocks);
  k.launch("merge", perPass * count, [&] {
    Val numEarlier = (k.block().toI32() / perPass.toI32()).toIndex();
    Val pass = firstPass + numEarlier, firstBlock = numEarlier * perPass;
    k.when(isNeeded(pass), [&] {
      k.when(numEarlier > 0, [&] { list->awaitBlocks(firstBlock); });
      visitListedTiles(pass, k.block() - firstBlock, perPass,
                       /*takesBlock=*/true,
                       [&](const Tile &tile) { mergeTile(tile); });
      k.when(numEarlier + 1 < count, [&] { list->finishBlock(); });
    });
  });
}

void MergeSortEmitter::storeTile(const Tile &tile,
                                 const BlockMerger &merger) const {
  auto storeRows = [&](function_ref<void(Val, ValueRange)> store) {
    for (int64_t row : merger.rows()) {
      Values item = merger.getItem(row);
      k.when(merger.getPlace(row) < tile.count, [&] {
        store(tile.offset + k.thread() + row * shape.threads, item);
      });
    }
    return Values();
  };
  auto storeOutputs = [&] {
    return storeRows([&](Val position, ValueRange item) {
      emitStore(k, op, tile.groups.getItemIndices(tile.group, position), item);
    });
  };
  auto storeBuffer = [&] {
    GlobalArray target = buffers.get(tile.numLaterPasses);
    return storeRows([&](Val position, ValueRange item) {
      target.store(tile.group.begin + position, item);
    });
  };
  k.choose(tile.numLaterPasses.equals(0), storeOutputs, storeBuffer);
}

void MergeSortEmitter::sortTile(const Tile &tile) const {
  BlockMerger merger(k, op, shape.rows);
  SmallVector<Values> indices;
  SmallVector<Val> has;
  for (int64_t row : merger.rows()) {
    has.push_back(merger.getPlace(row) < tile.count);
    indices.push_back(tile.groups.getItemIndices(
        tile.group, tile.offset + k.thread() + row * shape.threads));
  }
  merger.place(loadAll(k, op, indices, has));
  merger.sort(k.thread().toI32(), tile.count, tile.count.ceilDiv(shape.rows));
  storeTile(tile, merger);
}

std::pair<SortedPair, Val> MergeSortEmitter::getRuns(const Tile &tile) const {
  Val runLength = k.index(shape.getItems()) << (tile.pass - 1);
  Val offset = (tile.offset / shape.getItems() >> tile.pass) * runLength * 2;
  Val remaining = tile.group.length - offset;
  Val first = tile.group.begin + offset, second = first + runLength;
  GlobalArray source = buffers.get(tile.numLaterPasses + 1);
  return {
      {remaining.min(runLength), (remaining - runLength).clamp(0, runLength),
       [=, this](Val isFirst, Val inFirst, Val inSecond, int64_t offset) {
         GlobalArray run = source + (first + inFirst);
         run.addresses = k.selectEach(isFirst, run.addresses,
                                      (source + (second + inSecond)).addresses);
         return run.load(k.index(offset));
       }},
      tile.offset - offset};
}

/// Takes a later tile to read equally much of each run from its split. What
/// that misses of one, its neighbours mostly bring.
void MergeSortEmitter::prefetchAhead(const Tile &tile) const {
  int64_t distance = k.getTuning().prefetchTiles;
  int64_t length = shape.getItems() * 5 / 8;
  if (distance == 0)
    return;
  Val offset = tile.offset + distance * shape.getItems();
  k.when(k.thread().equals(0) && offset < tile.group.length, [&] {
    Val runLength = k.index(shape.getItems()) << (tile.pass - 1);
    Val pairBegin = (offset / shape.getItems() >> tile.pass) * runLength * 2;
    Val split = k.load(splits, tile.slot + distance);
    for (Val begin : {pairBegin + split, offset + runLength - split})
      k.when(begin + length <= tile.group.length, [&] {
        buffers.get(tile.numLaterPasses + 1)
            .prefetchToL2(tile.group.begin + begin, length);
      });
  });
}

void MergeSortEmitter::mergeTile(const Tile &tile) const {
  auto [runs, begin] = getRuns(tile);
  auto search = [&, &runs = runs, &begin = begin] {
    Value found = k.allocateShared(k.getIndexType(), 2);
    k.loop(k.warp(), k.index(2), shape.getWarps(), [&](Val end) {
      Val split =
          runs.findSplit(k, KeyOrdering(k, op),
                         begin + end * tile.count.toIndex(), /*together=*/true);
      k.when(k.lane().equals(0), [&] { k.store(found, end, split); });
    });
    k.barrier();
    return Values{k.load(found, k.index(0)), k.load(found, k.index(1))};
  };
  auto lookUp = [&, &runs = runs, &begin = begin] {
    prefetchAhead(tile);
    Val isFollowed =
        begin + shape.getItems() < runs.firstLength + runs.secondLength;
    Val first = k.load(splits, tile.slot);
    return concat(first,
                  k.when(
                      isFollowed,
                      [&] { return Values{k.load(splits, tile.slot + 1)}; },
                      runs.firstLength));
  };
  Values ends = k.choose(searchesInBlocks, search, lookUp);
  BlockMerger merger(k, op, shape.rows);
  merger.merge(runs, begin, tile.count, k.val(ends[0]), k.val(ends[1]));
  storeTile(tile, merger);
}

void MergeSortEmitter::emit() {
  if (list)
    emitPackedSort(k, op, &*list);
  else if (packsShortGroups)
    k.when(!hasLongGroups, [&] { emitPackedSort(k, op, nullptr); });

  launchTiles("tiles", /*pass=*/k.index(0), /*takesBlock=*/true,
              [&](const Tile &tile) { sortTile(tile); });
  Val passesAtOnce =
      list ? k.select(searchesInBlocks, (numPasses - 1).max(1), k.index(1))
           : k.index(1);
  k.loop(k.index(1), numPasses, passesAtOnce, [&](Val pass) {
    k.when(!searchesInBlocks, [&] {
      launchTiles("split", pass, /*takesBlock=*/false, [&](const Tile &tile) {
        auto [runs, begin] = getRuns(tile);
        k.store(splits, tile.slot,
                runs.findSplit(k, KeyOrdering(k, op), begin));
      });
    });
    if (list)
      return launchListedMerges(pass, passesAtOnce);
    launchTiles("merge", pass, /*takesBlock=*/true,
                [&](const Tile &tile) { mergeTile(tile); });
  });
}

void cccl::emitMergeSort(Kernel &k, SortOp op) {
  MergeSortEmitter(k, op).emit();
}
