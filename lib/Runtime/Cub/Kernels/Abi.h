//===- Abi.h - What the host tells CUB's kernels ----------------*- C++ -*-===//
//
// Both the host's compiler and NVRTC read this, so it includes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_ABI_H
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_ABI_H

/// The functions that a call may supply.
#define CCCL_CUB_FUNCTIONS(X)                                                  \
  X(count)                                                                     \
  X(bounds)                                                                    \
  X(init)                                                                      \
  X(load)                                                                      \
  X(load2)                                                                     \
  X(convert)                                                                   \
  X(combine)                                                                   \
  X(compare)                                                                   \
  X(test)                                                                      \
  X(test2)                                                                     \
  X(store)                                                                     \
  X(store2)                                                                    \
  X(finish)

namespace mlir::cccl::runtime::cub_abi {

using Offset = long long;

/// What the host must know of a kernel's tuning.
struct Shape {
  int threads;
  /// The items, or segments, that a block takes at once.
  int tileItems = 0;
  int sharedBytes = 0;
  /// The bytes that the host must provide for each unit of work: a tile's
  /// state, total or edge key, a bin, or a row of a transform's shared memory.
  int tileBytes = 0;
  /// The bits of a radix sort's digit.
  int digitBits = 0;
  /// The bytes that a transform wants in flight on each multiprocessor.
  int bytesInFlight = 0;
  /// The blocks that must fit on a multiprocessor, or zero. One sets no limit,
  /// but makes ptxas generous with registers.
  int residentBlocks = 0;
};

/// The sequences that are plain arrays: keys and values, or two to merge. One
/// that goes through a function is null.
struct Arrays {
  void *input, *input2, *output, *output2;
};

constexpr int kMaxTransformInputs = 8;
/// The most that a function takes: the state, an index, and those inputs.
constexpr int kMaxPointers = 2 + kMaxTransformInputs;

struct TransformArguments {
  void *inputs[kMaxTransformInputs];
  int itemsPerThread;
};

/// The items that one launch reduces, with 32-bit offsets.
constexpr Offset kReducePortion = Offset{1} << 31;

struct ReduceArguments {
  Arrays arrays;
  void *totals;
  Offset portion;
  /// For each portion.
  int numBlocks;
};

/// For the algorithms whose tiles look back at earlier ones.
struct SweepArguments {
  Arrays arrays;
  void *tileStates;
  Offset numTiles;
  /// A selection takes a portion at a time, and carries its counts over.
  Offset begin, end;
  Offset *countsBefore, *countsAfter;
  /// The key before each tile of a scan by key.
  void *edgeKeys;
};

struct SegmentArguments {
  Arrays arrays;
  Offset firstSegment;
};

/// The most bins that CUB keeps in shared memory.
constexpr int kMaxSharedBins = 256;

struct HistogramArguments {
  Arrays arrays;
  void *counts, *blockCounts, *queue;
  int numBins;
  /// Zero if all blocks count into the same bins.
  int numBlockBins;
};

struct MergeArguments {
  Arrays arrays;
  void *spareKeys, *spareValues;
  Offset *partitions;
  /// The tiles in each sorted run that this pass makes.
  Offset tilesPerRun;
  /// Whether the items are in the output, and not in the spare arrays.
  bool isInOutput;
};

struct RadixArguments {
  Arrays arrays;
  void *bins, *nextBins;
  int *lookback, *ticket;
  Offset begin, end;
  int beginBit, endBit;
};

/// The most segments that CUB sorts in one launch, with a block for each.
constexpr int kMaxUnlistedSegments = 500;

struct SegmentedSortArguments {
  Arrays arrays;
  void *spareKeys, *spareValues;
  void *tileStates;
  /// Large segments are listed from the front, and medium ones from the back.
  unsigned *largeAndMedium, *small;
  /// How many are large, and how many small. Null if there are no lists.
  Offset *counts;
  Offset numTiles, begin, end;
};

/// Every kernel takes this many bytes of arguments, and then the state.
constexpr int kArgumentBytes = 112;

} // namespace mlir::cccl::runtime::cub_abi

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_ABI_H
