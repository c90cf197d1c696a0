//===- Dispatch.cpp - The host's side of each algorithm -------------------===//

#include "Cub/Dispatch.h"

#include "cccl-mlir/Runtime/Cub.h"

#include <algorithm>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::cub_abi;

using Kernel = CubCall::Kernel;

static_assert(kMaxTransformInputs == kMaxCubTransformInputs &&
              kMaxSharedBins == kMaxCubSharedBins);

const CubAlgorithm *CubAlgorithm::find(std::string_view name) {
  static const auto &algorithms = *new std::vector<CubAlgorithm>{
      {"for_each", "ForEach.cuh", {"Visit"}, dispatchForEach},
      {"transform", "Transform.cuh", {"Tiles"}, dispatchTransform},
      {"reduce", "Reduce.cuh", {"Tiles", "Totals"}, dispatchReduce},
      {"segmented_reduce",
       "SegmentedReduce.cuh",
       {"Segments", "WideSegments"},
       dispatchSegmentedReduce},
      {"scan", "Scan.cuh", {"Reset", "Tiles"}, dispatchScan},
      {"segmented_scan",
       "SegmentedScan.cuh",
       {"Segments"},
       dispatchSegmentedScan},
      {"scan_by_key", "ScanByKey.cuh", {"Reset", "Tiles"}, dispatchScan},
      {"reduce_by_key", "ReduceByKey.cuh", {"Reset", "Tiles"}, dispatchScan},
      {"unique_by_key",
       "UniqueByKey.cuh",
       {"Reset", "Tiles", "WideReset", "WideTiles"},
       dispatchUniqueByKey},
      {"select", "Select.cuh", {"Reset", "Tiles"}, dispatchSelection},
      {"three_way_partition",
       "ThreeWayPartition.cuh",
       {"Reset", "Tiles"},
       dispatchSelection},
      {"histogram",
       "Histogram.cuh",
       {"FewBins", "ManyBins", "Results"},
       dispatchHistogram},
      {"merge", "Merge.cuh", {"Partitions", "Tiles"}, dispatchMerge},
      {"merge_sort",
       "MergeSort.cuh",
       {"Blocks", "Partitions", "Tiles"},
       dispatchMergeSort},
      {"radix_sort",
       "RadixSort.cuh",
       {"CountDigits", "SumBins", "Tiles", "WideCountDigits", "WideSumBins",
        "WideTiles"},
       dispatchRadixSort},
      {"segmented_sort",
       "SegmentedSort.cuh",
       {"Reset", "List", "Large", "Medium", "Small"},
       dispatchSegmentedSort}};
  auto found = std::ranges::find(algorithms, name, &CubAlgorithm::name);
  return found == algorithms.end() ? nullptr : &*found;
}

//===----------------------------------------------------------------------===//
// Independent items
//===----------------------------------------------------------------------===//

void runtime::dispatchForEach(CubCall &call) {
  Kernel visit = call.getKernel("Visit");
  call.launch(visit, visit.countTiles(call.sizes[0]), TransformArguments{});
}

/// Like CUB, takes the smallest tile that keeps enough bytes in flight.
void runtime::dispatchTransform(CubCall &call) {
  constexpr int kMaxItemsPerThread = 32,
                kMaxSharedBytes = kDefaultSharedBytes - 128;
  Kernel tiles = call.getKernel("Tiles");
  auto getSharedBytes = [&](int items) {
    return tiles.sharedBytes == 0 ? 0
                                  : tiles.sharedBytes + items * tiles.tileBytes;
  };
  int64_t numRows = tiles.countTiles(call.sizes[0]);
  int items = 1;
  for (; items < kMaxItemsPerThread &&
         getSharedBytes(items + 1) <= kMaxSharedBytes;
       ++items) {
    int64_t blocks = call.getOccupancy(tiles, getSharedBytes(items));
    if (blocks * items * tiles.tileBytes >= tiles.bytesInFlight ||
        blocks * items * call.getNumMultiprocessors() >= numRows)
      break;
  }
  TransformArguments a{.itemsPerThread = items};
  std::copy_n(call.addresses, call.sizes[1], a.inputs);
  call.launch(tiles, (numRows + items - 1) / items, a, getSharedBytes(items));
}

//===----------------------------------------------------------------------===//
// Reductions and bins
//===----------------------------------------------------------------------===//

void runtime::dispatchReduce(CubCall &call) {
  constexpr int kSubscriptionFactor = 5;
  Kernel tiles = call.getKernel("Tiles");
  ReduceArguments a{call.getArrays()};
  a.numBlocks = static_cast<int>(
      std::min(tiles.countTiles(call.sizes[0]),
               kSubscriptionFactor * call.getResidentBlocks(tiles)));
  int64_t numPortions =
      call.sizes[0] / kReducePortion + (call.sizes[0] % kReducePortion != 0);
  call.allocate({{a.totals, numPortions * a.numBlocks, tiles.tileBytes}});
  for (; a.portion < numPortions; ++a.portion)
    call.launch(tiles, a.numBlocks, a);
  call.launch(call.getKernel("Totals"), 1, a);
}

/// Gives each segment a block.
static void launchSegments(CubCall &call, const Kernel &kernel) {
  for (int64_t first = 0; first < call.sizes[0]; first += kMaxInt)
    call.launch(kernel, std::min(call.sizes[0] - first, kMaxInt),
                SegmentArguments{call.getArrays(), first});
}

void runtime::dispatchSegmentedReduce(CubCall &call) {
  bool isWide = std::max(call.sizes[0], call.sizes[1]) > kMaxInt;
  launchSegments(call, call.getKernel(isWide ? "WideSegments" : "Segments"));
}

void runtime::dispatchSegmentedScan(CubCall &call) {
  launchSegments(call, call.getKernel("Segments"));
}

void runtime::dispatchHistogram(CubCall &call) {
  int64_t numItems = call.sizes[0], numBins = call.sizes[1];
  if (numBins == 0)
    return;
  bool areFew = numBins <= kMaxSharedBins;
  Kernel count = call.getKernel(areFew ? "FewBins" : "ManyBins");
  int64_t blocks =
      std::min(count.countTiles(numItems), call.getResidentBlocks(count));
  // CUB gives each block its own bins, even if they dwarf the items.
  bool sharesBins =
      !areFew && blocks * numBins > std::min<int64_t>(numItems, 1 << 26);

  HistogramArguments a{.arrays = call.getArrays(),
                       .numBins = static_cast<int>(numBins),
                       .numBlockBins =
                           sharesBins ? 0 : static_cast<int>(numBins)};
  call.allocate(
      {{a.queue, 2, sizeof(int)},
       {a.counts, numBins, count.tileBytes},
       {a.blockCounts, areFew ? 0 : blocks * a.numBlockBins, count.tileBytes}});
  call.zero(a.queue, static_cast<int64_t>(getAddress(a.blockCounts) -
                                          getAddress(a.queue)));
  if (sharesBins)
    a.blockCounts = a.counts;
  call.launch(count, blocks, a);
  Kernel results = call.getKernel("Results");
  call.launch(results, results.countBlocks(numBins), a);
}

//===----------------------------------------------------------------------===//
// Tiles that look back
//===----------------------------------------------------------------------===//

CubCall::Part runtime::getTileStates(void *&pointer, const Kernel &tiles,
                                     int64_t numTiles) {
  // A warp's worth comes before the first, and CUB aligns up to three arrays.
  constexpr int64_t kPaddingTiles = 32, kPaddingBytes = 1024;
  return {pointer,
          numTiles + kPaddingTiles + kPaddingBytes / tiles.tileBytes + 1,
          tiles.tileBytes};
}

static void sweep(CubCall &call, const Kernel &reset, const Kernel &tiles,
                  const SweepArguments &a) {
  call.launch(reset, std::max<int64_t>(reset.countBlocks(a.numTiles), 1), a);
  call.launch(tiles, a.numTiles, a);
}

static void sweepOnce(CubCall &call, const Kernel &reset, const Kernel &tiles) {
  SweepArguments a{.arrays = call.getArrays(),
                   .numTiles = tiles.countTiles(call.sizes[0])};
  call.allocate({getTileStates(a.tileStates, tiles, a.numTiles),
                 {a.edgeKeys, a.numTiles, reset.tileBytes}});
  sweep(call, reset, tiles, a);
}

void runtime::dispatchScan(CubCall &call) {
  sweepOnce(call, call.getKernel("Reset"), call.getKernel("Tiles"));
}

void runtime::dispatchUniqueByKey(CubCall &call) {
  if (call.sizes[0] <= kMaxInt)
    return dispatchScan(call);
  sweepOnce(call, call.getKernel("WideReset"), call.getKernel("WideTiles"));
}

void runtime::dispatchSelection(CubCall &call) {
  Kernel tiles = call.getKernel("Tiles");
  int64_t numItems = call.sizes[0];
  int64_t portion = getPortionSize(tiles, int64_t{1} << 30);
  SweepArguments a{call.getArrays()};
  call.allocate({getTileStates(a.tileStates, tiles,
                               tiles.countTiles(std::min(numItems, portion))),
                 {a.countsBefore, 2},
                 {a.countsAfter, 2}});
  do {
    a.begin = a.end;
    a.end = a.begin + std::min<int64_t>(numItems - a.begin, portion);
    a.numTiles = tiles.countTiles(a.end - a.begin);
    sweep(call, call.getKernel("Reset"), tiles, a);
    std::swap(a.countsBefore, a.countsAfter);
  } while (a.end < numItems);
}
