//===- DeviceLines.cpp - The kernels for reduce and scan along axes -------===//
//
// Neighbouring lanes take neighbouring items, whether those are in one line or
// in adjacent ones. If there are too few lines to fill the device, each is cut
// into chunks. All of this depends on the shape alone, and not on the strides,
// so a float result does not either.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "GroupFolder.h"

using namespace mlir;
using namespace mlir::cccl;

/// A lane gets at least this many runs of a line that has them.
constexpr int64_t kMinRunsPerLane = 4;
/// A chunk lasts a team at least this many loads of all its rows.
constexpr int64_t kMinStepsPerChunk = 4;

/// The least power of two, from 1 to a warp, that is at least `number`.
static Val roundUpToLanes(Kernel &k, Val number) {
  return k.index(1) << k.getBitWidth(number.clamp(1, kWarpSize) - 1);
}

namespace {

/// How the lanes of a warp divide into teams, each with a line.
struct TeamLayout {
  TeamLayout(Kernel &k, Val numRuns, Val numAdjacentLines)
      : stride(roundUpToLanes(k, numAdjacentLines)),
        size(roundUpToLanes(k, numRuns.ceilDiv(kMinRunsPerLane))
                 .min(k.index(kWarpSize) / stride)),
        linesPerWarp(k.index(kWarpSize) / size) {}

  Val stride, size, linesPerWarp;
};

class LineEmitter {
public:
  LineEmitter(Kernel &k, AlgorithmOpInterface op)
      : k(k), op(op), lines(k, op, /*ignoreCounts=*/true),
        layout(k, lines.getLineLength().ceilDiv(k.getTuning().tile.run),
               lines.getNumAdjacentLines()),
        chunkLength(getChunkLength()),
        numChunks(lines.getLineLength().ceilDiv(chunkLength).max(1)),
        folder(k, op,
               k.select(numChunks > 1, numChunks * lines.size(), k.index(0))) {}

  void emit();

private:
  using LineFn =
      function_ref<void(const Team &, const Group &, Val isReal, Val round)>;

  Val getChunkLength() const;
  /// Gives each line to `numRounds` teams.
  void launchTeams(StringRef phase, const TeamLayout &teams, Val numRounds,
                   LineFn body);
  void launchChunks(StringRef phase, ChunkFn body);
  void launchShortRows();

  Kernel &k;
  AlgorithmOpInterface op;
  Groups lines;
  TeamLayout layout;
  Val chunkLength, numChunks;
  GroupFolder folder;
};

} // namespace

Val LineEmitter::getChunkLength() const {
  const Tuning &tuning = k.getTuning();
  int64_t enoughWarps = tuning.maxBlocks * tuning.tile.getWarps();
  Val numWarps = lines.size().ceilDiv(layout.linesPerWarp).max(1);
  // Chunks cost a scan a second read, and vectors keep more bytes in flight.
  bool needsFewer = isa<ScanOp>(op) || getFamily(op) == Family::Rows;
  Val hasEnough = numWarps * (needsFewer ? 4 : 1) >= enoughWarps;
  Val wanted =
      k.select(hasEnough, k.index(1),
               (k.index(2 * enoughWarps) / numWarps).min(enoughWarps / 2 + 1));
  Val step =
      layout.size * (tuning.tile.getItemsPerThread() * kMinStepsPerChunk);
  return lines.getLineLength().ceilDiv(wanted * step).max(1) * step;
}

void LineEmitter::launchTeams(StringRef phase, const TeamLayout &teams,
                              Val numRounds, LineFn body) {
  Val warpsPerRound = lines.size().ceilDiv(teams.linesPerWarp);
  Val numWarps = warpsPerRound * numRounds;
  k.launch(phase, numWarps.ceilDiv(k.getTuning().tile.getWarps()), [&] {
    const Groups &groups = folder.enterKernel();
    Team team(k, teams.size.toI32(), teams.stride.toI32());
    Val round = k.warpInGrid() / warpsPerRound;
    Val line = (k.warpInGrid() - round * warpsPerRound) * teams.linesPerWarp +
               team.number.toIndex();
    body(team, groups.get(line), round < numRounds && line < groups.size(),
         round);
  });
}

void LineEmitter::launchChunks(StringRef phase, ChunkFn body) {
  launchTeams(phase, layout, numChunks,
              [&](const Team &team, const Group &line, Val isReal, Val chunk) {
                Val offset = chunk * chunkLength;
                Val length = (line.length - offset).min(chunkLength);
                (folder.*body)(team, {line, offset,
                                      k.select(isReal, length, k.index(0)),
                                      line.number * numChunks + chunk});
              });
}

void LineEmitter::launchShortRows() {
  k.launchEach("short", lines.size(), [&](Val row) {
    const Groups &rows = folder.enterKernel();
    k.when(row < rows.size(), [&] { folder.reduceAlone(rows.get(row)); });
  });
}

void LineEmitter::emit() {
  Val isShort = k.boolean(false);
  if (getFamily(op) == Family::Rows) {
    isShort = lines.getLineLength() <= kMinRunsPerLane * k.getTuning().tile.run;
    k.when(isShort, [&] { launchShortRows(); });
  }
  k.when(!isShort && numChunks.equals(1), [&] {
    launchTeams("lines", layout, k.index(1),
                [&](const Team &team, const Group &line, Val isReal, Val) {
                  folder.foldWhole(team, line, isReal);
                });
  });
  k.when(numChunks > 1, [&] {
    launchChunks("chunks", &GroupFolder::totalChunk);
    launchTeams("totals", TeamLayout(k, numChunks, k.index(1)), k.index(1),
                [&](const Team &team, const Group &line, Val isReal, Val) {
                  folder.combineChunks(team, line, line.number * numChunks,
                                       numChunks, isReal);
                });
    if (isa<ScanOp>(op))
      launchChunks("rescan", &GroupFolder::scanChunk);
  });
}

void cccl::emitLineFold(Kernel &k, AlgorithmOpInterface op) {
  LineEmitter(k, op).emit();
}
