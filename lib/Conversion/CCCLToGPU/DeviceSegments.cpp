//===- DeviceSegments.cpp - The kernels for segmented reduce and scan -----===//
//
// A warp takes up to 32 segments, and gives each one lane, eight or all, by its
// length. A segment that is too long for that goes on a list of chunks. How a
// segment is cut depends on the offsets alone, so a float result does too.
//
//===----------------------------------------------------------------------===//

#include "ChunkList.h"
#include "DeviceAlgorithms.h"
#include "GroupFolder.h"
#include "Warp.h"

using namespace mlir;
using namespace mlir::cccl;

/// The shortest chunk lasts a warp this many loads of all its rows.
constexpr int64_t kStepsPerChunk = 8;
/// Segments that may overlap are measured, and planned for as if they held at
/// most this many of the shortest chunks. So their items may have no end.
constexpr int64_t kMostPlannedChunks = 1 << 17;

namespace {

class SegmentEmitter {
public:
  SegmentEmitter(Kernel &k, AlgorithmOpInterface op)
      : k(k), op(op), shape(k.getTuning().tile),
        bounds(k, op, /*ignoreCounts=*/true),
        minChunkLength(shape.getItemsPerWarp() * kStepsPerChunk),
        mayOverlap(isa<ReduceOp>(op) &&
                   !cast<TableOpInterface>(*op).sharesBounds()),
        plannedItems(mayOverlap ? bounds.getNumItems().min(kMostPlannedChunks *
                                                           minChunkLength)
                                : bounds.getNumItems()),
        hasLongSegments(plannedItems > minChunkLength),
        budget(plannedItems / minChunkLength +
               (mayOverlap ? k.getTuning().maxBlocks : 0)),
        list(k, k.select(hasLongSegments, budget * 2, k.index(0))),
        folder(k, op, list.getCapacity()) {}

  void emit();

private:
  Val getNumBlocks(Val numWarps) const {
    return numWarps.ceilDiv(shape.getWarps()).min(4 * k.getTuning().maxBlocks);
  }

  void measureSegments();
  Val getLongestWhole() const;
  Val getChunkLength(const Group &segment) const;

  void foldShortSegments();
  void foldInTeams(int64_t teamSize, const Group &segment, Val isChosen);
  void launchChunks(StringRef phase, function_ref<void(const Chunk &)> body);
  void totalChunk(const Chunk &chunk) const;

  Kernel &k;
  AlgorithmOpInterface op;
  TileShape shape;
  Groups bounds;
  int64_t minChunkLength;
  bool mayOverlap;
  Val plannedItems;
  Val hasLongSegments;
  /// The segments together are cut into no more than this many whole chunks.
  Val budget;
  ChunkList list;
  GroupFolder folder;
  /// The sum of the segments' lengths, or null if they cannot overlap.
  Value totalLength;
};

} // namespace

/// Overlapping segments may hold any number of items in all. The chunks grow
/// with that number, so that the list has room for them.
void SegmentEmitter::measureSegments() {
  totalLength = k.allocateZeros(k.getI64Type(), k.index(1));
  Val numWarps = bounds.size().ceilDiv(shape.getItemsPerWarp());
  k.launch("measure", getNumBlocks(numWarps), [&] {
    const Groups &segments = folder.enterKernel();
    Values own = k.loop(k.block() * shape.threads + k.thread(), segments.size(),
                        k.numBlocks() * shape.threads, k.index(0),
                        [&](Val i, ValueRange sum) {
                          return Values{segments.get(i).length + sum[0]};
                        });
    BlockScan scan(k, Combiner::sum(k, k.getIndexType()), own);
    k.when(k.thread().equals(0), [&] {
      k.add(totalLength, k.index(0), k.val(scan.total[0]).to(k.getI64Type()));
    });
  });
}

Val SegmentEmitter::getLongestWhole() const {
  if (!totalLength)
    return k.index(minChunkLength);
  Val total = k.load(totalLength, k.index(0)).toIndex();
  // The branch keeps a slow division off the usual path.
  return k.val(k.when(
      total > budget * minChunkLength,
      [&] { return Values{total.ceilDiv(budget)}; },
      k.index(minChunkLength))[0]);
}

/// One warp combines a segment's chunks, so there must not be too many.
Val SegmentEmitter::getChunkLength(const Group &segment) const {
  int64_t maxChunks = k.getTuning().maxBlocks * ((shape.getWarps() + 1) / 2);
  int64_t step = shape.getItemsPerWarp();
  return (segment.length.ceilDiv(maxChunks * step) * step)
      .max(getLongestWhole());
}

/// Each team folds the chosen segments of its own lanes, one after another.
void SegmentEmitter::foldInTeams(int64_t teamSize, const Group &segment,
                                 Val isChosen) {
  Team team = Team::ofSize(k, teamSize);
  Val chosen = k.ballot(isChosen), ranks = chosen;
  for (int64_t width = kWarpSize / 2; width >= teamSize; width /= 2)
    ranks = (ranks | ranks >> width) & ((1 << width) - 1);
  k.forEachBit(ranks, [&](Val rank) {
    Val lane = team.number * teamSize + rank;
    Group taken =
        teamSize == 1
            ? segment
            : Group::unflatten(k, k.broadcast(segment.flatten(), lane));
    folder.foldWhole(team, taken, (chosen >> lane & 1).equals(1));
  });
}

void SegmentEmitter::foldShortSegments() {
  Val meanLength = plannedItems / bounds.size().max(1);
  // A warp takes its segments one after another, so few items are spread thin.
  Val itemsPerWarp =
      (plannedItems / (k.getTuning().maxBlocks * shape.getWarps()))
          .clamp(shape.getItemsPerWarp(), 2 * minChunkLength);
  Val perWarp = (itemsPerWarp / meanLength.max(1)).clamp(1, kWarpSize);
  Val numWarps = bounds.size().ceilDiv(perWarp);
  k.launch("segments", numWarps.ceilDiv(shape.getWarps()), [&] {
    const Groups &segments = folder.enterKernel();
    Val number = k.warpInGrid() * perWarp + k.lane();
    Val exists = k.lane() < perWarp && number < segments.size();
    Group segment = segments.getIf(exists, number);

    Val isLong = segment.length > getLongestWhole();
    auto appendLong = [&] {
      return Values{list.append(
          isLong, number, segment.length.ceilDiv(getChunkLength(segment)))};
    };
    Val isListed = k.val(
        k.when(!k.ballot(isLong).equals(0), appendLong, k.boolean(false))[0]);

    bool reduces = isa<ReduceOp>(op);
    Val isTiny = segment.length <= (reduces ? 2 : 1) * shape.rows;
    Val isShort = segment.length <= 16 * shape.rows;
    if (reduces)
      k.when(exists && isTiny, [&] { folder.reduceAlone(segment); });
    else
      foldInTeams(1, segment, exists && isTiny);
    foldInTeams(8, segment, isShort && !isTiny);
    foldInTeams(kWarpSize, segment, !isShort && !isListed);
  });
}

/// Gives each listed chunk to a warp.
void SegmentEmitter::launchChunks(StringRef phase,
                                  function_ref<void(const Chunk &)> body) {
  k.launch(phase, getNumBlocks(list.getCapacity()), [&] {
    const Groups &segments = folder.enterKernel();
    k.loop(k.warpInGrid(), list.size(), k.numWarpsInGrid(), [&](Val slot) {
      list.visit(slot, [&](Val number, Val chunk) {
        Group segment = segments.get(number);
        Val length = getChunkLength(segment), offset = chunk * length;
        body({segment, offset, (segment.length - offset).min(length), slot});
      });
    });
  });
}

/// The last warp to finish a chunk of a segment combines all their totals.
void SegmentEmitter::totalChunk(const Chunk &chunk) const {
  Team warp = Team::ofSize(k, kWarpSize);
  folder.totalChunk(warp, chunk);

  Val length = getChunkLength(chunk.group);
  Val firstSlot = chunk.slot - chunk.offset / length;
  Val numChunks = chunk.group.length.ceilDiv(length);
  k.when(list.finishChunk(firstSlot).equals(numChunks), [&] {
    folder.combineChunks(warp, chunk.group, firstSlot, numChunks,
                         k.boolean(true));
  });
}

void SegmentEmitter::emit() {
  if (mayOverlap)
    measureSegments();
  foldShortSegments();
  launchChunks("chunks", [&](const Chunk &chunk) { totalChunk(chunk); });
  if (isa<ScanOp>(op))
    launchChunks("rescan", [&](const Chunk &chunk) {
      folder.scanChunk(Team::ofSize(k, kWarpSize), chunk);
    });
}

void cccl::emitSegmentFold(Kernel &k, AlgorithmOpInterface op) {
  SegmentEmitter(k, op).emit();
}
