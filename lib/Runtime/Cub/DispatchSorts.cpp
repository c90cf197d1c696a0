//===- DispatchSorts.cpp - The host's side of sorts and merges ------------===//

#include "Cub/Dispatch.h"

#include <algorithm>
#include <bit>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::cub_abi;

using Kernel = CubCall::Kernel;

namespace {
/// The arrays that a sort's passes go to and fro between.
struct DoubleBuffer {
  explicit DoubleBuffer(CubCall &call)
      : call(call), numItems(call.sizes[0]), keyBytes(call.sizes[1]),
        valueBytes(call.sizes[2]), arrays(call.getArrays()) {}

  bool isInPlace() const {
    return arrays.input == arrays.output ||
           (valueBytes != 0 && arrays.input2 == arrays.output2);
  }

  CubCall::Part getKeyPart(bool isNeeded) {
    return {spareKeys, isNeeded ? numItems : 0, keyBytes};
  }
  CubCall::Part getValuePart(bool isNeeded) {
    return {spareValues, isNeeded ? numItems : 0, valueBytes};
  }

  /// The first of an odd number of passes writes the output, so it must not
  /// read there.
  void prepare(int64_t numPasses) {
    if (numPasses % 2 == 0 || !isInPlace())
      return;
    call.copy(spareKeys, arrays.input, numItems * keyBytes);
    call.copy(spareValues, arrays.input2, numItems * valueBytes);
    arrays.input = spareKeys;
    arrays.input2 = spareValues;
  }

  CubCall &call;
  int64_t numItems, keyBytes, valueBytes;
  Arrays arrays;
  void *spareKeys = nullptr, *spareValues = nullptr;
};
} // namespace

/// Each thread searches on its own, so a block's loads queue up behind each
/// other. Short inputs end sooner if every multiprocessor has some.
static Kernel getPartitionKernel(const CubCall &call, int64_t numPartitions) {
  Kernel kernel = call.getKernel("Partitions");
  kernel.threads = static_cast<int>(std::min<int64_t>(
      kernel.threads, (numPartitions - 1) / call.getNumMultiprocessors() + 1));
  return kernel;
}

void runtime::dispatchMerge(CubCall &call) {
  Kernel tiles = call.getKernel("Tiles");
  int64_t numTiles = tiles.countTiles(call.sizes[0]);
  if (numTiles == 0)
    return;
  Kernel partitions = getPartitionKernel(call, numTiles + 1);
  MergeArguments a{call.getArrays()};
  call.allocate({{a.partitions, numTiles + 1}});
  call.launch(partitions, partitions.countBlocks(numTiles + 1), a);
  call.launch(tiles, numTiles, a);
}

void runtime::dispatchMergeSort(CubCall &call) {
  Kernel tiles = call.getKernel("Tiles");
  DoubleBuffer items(call);
  int64_t numTiles = tiles.countTiles(items.numItems);
  if (numTiles == 0)
    return;
  Kernel partitions = getPartitionKernel(call, numTiles + 1);
  partitions.startsEarly = tiles.startsEarly = true;
  auto numPasses = std::bit_width(static_cast<uint64_t>(numTiles - 1));
  MergeArguments a{.arrays = items.arrays, .isInOutput = numPasses % 2 == 0};
  call.allocate({{a.partitions, numTiles + 1},
                 items.getKeyPart(numPasses != 0),
                 items.getValuePart(numPasses != 0)});
  a.spareKeys = items.spareKeys;
  a.spareValues = items.spareValues;

  call.launch(call.getKernel("Blocks"), numTiles, a);
  for (a.tilesPerRun = 2; a.tilesPerRun < 2 * numTiles; a.tilesPerRun *= 2) {
    call.launch(partitions, partitions.countBlocks(numTiles + 1), a);
    call.launch(tiles, numTiles, a);
    a.isInOutput = !a.isInOutput;
  }
}

void runtime::dispatchRadixSort(CubCall &call) {
  /// Up to this, each pass has its own tile states, which spares it a memset.
  constexpr int64_t kMostStateBytesAtOnce = 1 << 20;
  DoubleBuffer items(call);
  if (items.numItems == 0)
    return;
  bool isWide = items.numItems > kMaxInt;
  Kernel tiles = call.getKernel(isWide ? "WideTiles" : "Tiles");
  // With no bits, one pass copies the items.
  bool hasBits = call.sizes[3] < call.sizes[4];
  int beginBit = hasBits ? static_cast<int>(call.sizes[3]) : 0;
  int endBit = hasBits ? static_cast<int>(call.sizes[4]) : 0;
  int64_t numPasses = (endBit - beginBit - 1) / tiles.digitBits + 1;
  int64_t binBytes = int64_t{isWide ? 8 : 4} << tiles.digitBits;
  // A tile's counts share 32 bits with its status.
  int64_t portion = getPortionSize(tiles, int64_t{1} << 28);
  int64_t numPortions = (items.numItems - 1) / portion + 1;
  int64_t stateBytes =
      tiles.countTiles(std::min(items.numItems, portion)) * tiles.tileBytes;
  // A longer input never takes less, so that its scratch serves shorter ones.
  int64_t allStateBytes = std::max(
      stateBytes, std::min(numPasses * stateBytes, kMostStateBytesAtOnce));
  bool sharesStates = numPortions > 1 || allStateBytes < numPasses * stateBytes;

  char *bins = nullptr;
  int *tickets = nullptr, *lookback = nullptr;
  bool needsSpare = numPasses > 1 || items.isInPlace();
  call.allocate({{bins, numPortions * numPasses, binBytes},
                 {tickets, numPortions * numPasses},
                 {lookback, 1, allStateBytes},
                 items.getKeyPart(needsSpare),
                 items.getValuePart(needsSpare)});
  call.zero(bins,
            static_cast<int64_t>(getAddress(lookback) - getAddress(bins)) +
                (sharesStates ? 0 : allStateBytes));
  items.prepare(numPasses);

  RadixArguments a{.arrays = items.arrays,
                   .bins = bins,
                   .lookback = lookback,
                   .beginBit = beginBit,
                   .endBit = endBit};
  if (hasBits) {
    Kernel count = call.getKernel(isWide ? "WideCountDigits" : "CountDigits");
    call.launch(count,
                std::min(count.countTiles(items.numItems),
                         call.getResidentBlocks(count)),
                a);
    call.launch(call.getKernel(isWide ? "WideSumBins" : "SumBins"), numPasses,
                a);
  }
  for (int64_t pass = 0; pass < numPasses; ++pass) {
    Arrays from = a.arrays;
    bool writesOutput = (numPasses - pass) % 2 == 1;
    a.arrays.output = writesOutput ? items.arrays.output : items.spareKeys;
    a.arrays.output2 = writesOutput ? items.arrays.output2 : items.spareValues;
    a.endBit = std::min(a.beginBit + tiles.digitBits, endBit);
    for (int64_t i = 0; i < numPortions; ++i) {
      a.begin = i * portion;
      a.end = std::min<int64_t>(a.begin + portion, items.numItems);
      a.arrays.input = addBytes(from.input, a.begin * items.keyBytes);
      a.arrays.input2 = addBytes(from.input2, a.begin * items.valueBytes);
      a.ticket = tickets + i * numPasses + pass;
      a.bins = bins + (i * numPasses + pass) * binBytes;
      a.nextBins = i + 1 < numPortions ? addBytes(a.bins, numPasses * binBytes)
                                       : nullptr;
      int64_t numTiles = tiles.countTiles(a.end - a.begin);
      if (sharesStates)
        call.zero(lookback, numTiles * tiles.tileBytes);
      else
        a.lookback = static_cast<int *>(addBytes(lookback, pass * stateBytes));
      call.launch(tiles, numTiles, a);
    }
    a.arrays.input = a.arrays.output;
    a.arrays.input2 = a.arrays.output2;
    a.beginBit = a.endBit;
  }
}

void runtime::dispatchSegmentedSort(CubCall &call) {
  /// Enough that the last blocks to end leave the device idle only briefly.
  constexpr int64_t kWaves = 16;
  Kernel reset = call.getKernel("Reset"), list = call.getKernel("List");
  Kernel large = call.getKernel("Large");
  DoubleBuffer items(call);
  int64_t numSegments = call.sizes[3];
  if (items.numItems == 0 || numSegments == 0)
    return;
  int64_t portion =
      std::min(numSegments, getPortionSize(list, int64_t{1} << 30));

  SegmentedSortArguments a{};
  call.allocate({getTileStates(a.tileStates, list, list.countTiles(portion)),
                 {a.largeAndMedium, portion},
                 {a.small, portion},
                 {a.counts, 2},
                 items.getKeyPart(true),
                 items.getValuePart(true)});
  items.prepare((8 * items.keyBytes - 1) / large.digitBits + 1);
  a.arrays = items.arrays;
  a.spareKeys = items.spareKeys;
  a.spareValues = items.spareValues;

  if (numSegments <= kMaxUnlistedSegments) {
    a.counts = nullptr;
    a.end = numSegments;
    return call.launch(large, numSegments, a);
  }
  for (; a.begin < numSegments; a.begin = a.end) {
    a.end = std::min<int64_t>(a.begin + portion, numSegments);
    a.numTiles = list.countTiles(a.end - a.begin);
    call.launch(reset, reset.countBlocks(a.numTiles), a);
    call.launch(list, a.numTiles, a);
    for (const Kernel &sort :
         {large, call.getKernel("Medium"), call.getKernel("Small")})
      call.launch(sort,
                  std::min(sort.countTiles(a.end - a.begin),
                           kWaves * call.getResidentBlocks(sort)),
                  a);
  }
}
