//===- Tuning.cpp - Tile shapes -------------------------------------------===//

#include "Tuning.h"

#include "TileAccess.h"

#include <numeric>

using namespace mlir;
using namespace mlir::cccl;

namespace {

enum class Family { Map, Reduce, Scan };

struct Entry {
  Family family;
  unsigned minSm;
  int64_t maxAccumulatorBytes;
  int64_t maxLoadedBytes;

  int64_t threads;
  /// Divided by the bytes that an item occupies, this gives a thread's items.
  int64_t bytesPerThread;
  int64_t maxItemsPerThread;
  int64_t residentBlocks;
  int64_t prefetchBytes;
};

} // namespace

constexpr int64_t kAny = std::numeric_limits<int64_t>::max();
constexpr int64_t kMiB = int64_t{1} << 20;

/// The first entry that fits is used. Those for sm_90, and for maps and
/// reductions, were measured on an H200. There a scan gains from every byte
/// that waits in a register, so it takes as many as it can without spilling.
// clang-format off
constexpr Entry kTable[] = {
  // family        sm  accum. loaded  threads bytes items resident prefetch
  {Family::Map,     0, kAny,  kAny,   256,     32,  32,   0,       0},
  {Family::Reduce,  0, kAny,  kAny,   256,     64,  64,   0,       0},
  {Family::Scan,   90, 4,     16,     512,    160,  40,   2,       4 * kMiB},
  {Family::Scan,   90, 8,     16,     256,    320,  40,   2,       4 * kMiB},
  {Family::Scan,    0, 32,    kAny,   256,     64,  16,   0,       0},
  {Family::Scan,    0, kAny,  kAny,   128,     64,  16,   0,       0},
};
// clang-format on

constexpr int64_t kMaxReduceBlocks = 2048;

/// `cp.async.bulk.prefetch` came with Hopper.
constexpr unsigned kMinPrefetchSm = 90;

LogicalResult
cccl::verifyTuningOptions(Location loc,
                          const ConvertCCCLToGPUPassOptions &options) {
  if (options.blockThreads % kWarpSize != 0 || options.blockThreads > 1024)
    return emitError(loc, "block-threads must be a multiple of 32 up to 1024, "
                          "but is ")
           << options.blockThreads;
  if (options.itemsPerThread > 128)
    return emitError(loc, "items-per-thread must be at most 128, but is ")
           << options.itemsPerThread;
  if (!llvm::is_contained({0u, 2u, 4u, 8u, 16u, 32u}, options.treeRadix))
    return emitError(loc, "tree-radix must be 2, 4, 8, 16 or 32, but is ")
           << options.treeRadix;
  if (options.prefetchBytes < -1)
    return emitError(loc, "prefetch-bytes cannot be negative");
  return success();
}

static SmallVector<int64_t> getElementSizes(ValueRange arrays) {
  return llvm::map_to_vector(getElementTypes(arrays.getTypes()),
                             getElementSize);
}

/// The fewest items for which the widest array fills whole vectors, if a thread
/// can hold that many.
static int64_t getVectorRun(ArrayRef<int64_t> elementSizes) {
  if (elementSizes.empty())
    return 1;
  int64_t widest = *llvm::max_element(elementSizes);
  int64_t run = kMaxVectorBytes / std::gcd(kMaxVectorBytes, widest);
  return run * widest <= 4 * kMaxVectorBytes ? run : 1;
}

Tuning cccl::getTuning(AlgorithmOpInterface op,
                       const ConvertCCCLToGPUPassOptions &options) {
  Family family = isa<ScanOp>(op)     ? Family::Scan
                  : isa<ReduceOp>(op) ? Family::Reduce
                                      : Family::Map;
  SmallVector<int64_t> sizes = getElementSizes(getStreamedInputs(op));
  int64_t loadedBytes = llvm::sum_of(sizes);
  sizes.append(getElementSizes(getStreamedOutputs(op)));
  int64_t accumulatorBytes = 0;
  for (Type type : op.getStoredTypes())
    accumulatorBytes += std::max<int64_t>(getElementSize(type), 4);

  const Entry &entry = *llvm::find_if(kTable, [&](const Entry &candidate) {
    return candidate.family == family && options.sm >= candidate.minSm &&
           accumulatorBytes <= candidate.maxAccumulatorBytes &&
           loadedBytes <= candidate.maxLoadedBytes;
  });

  // A reduction folds its items as they arrive; the others hold their results.
  bool foldsOnArrival = family == Family::Reduce && loadedBytes != 0 &&
                        accumulatorBytes <= kMaxVectorBytes;
  int64_t itemBytes = std::max(
      {loadedBytes, foldsOnArrival ? 0 : accumulatorBytes, int64_t{1}});
  int64_t run = getVectorRun(sizes);
  int64_t fitting =
      std::min(entry.bytesPerThread / itemBytes, entry.maxItemsPerThread);
  bool holdsOneRun = itemBytes * run <= 2 * entry.bytesPerThread;
  int64_t items = std::max(fitting / run * run, holdsOneRun ? run : 1);

  auto choose = [](int64_t option, int64_t fromTable) {
    return option != 0 ? option : fromTable;
  };
  items = choose(options.itemsPerThread, items);
  run = std::gcd(choose(options.itemsPerRun, run), items);
  TileShape tile{choose(options.blockThreads, entry.threads), items / run, run};

  int64_t prefetchBytes =
      options.prefetchBytes >= 0 ? options.prefetchBytes : entry.prefetchBytes;
  bool canPrefetch = options.sm >= kMinPrefetchSm && loadedBytes != 0;
  return {.tile = tile,
          .residentBlocks =
              choose(options.residentBlocks,
                     entry.residentBlocks * entry.threads / tile.threads),
          .prefetchTiles =
              canPrefetch ? prefetchBytes / (tile.getItems() * loadedBytes) : 0,
          .maxBlocks = choose(options.maxBlocks, kMaxReduceBlocks),
          .treeRadix = choose(options.treeRadix, kWarpSize)};
}
