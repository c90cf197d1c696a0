//===- Tuning.cpp - Tile shapes -------------------------------------------===//

#include "Tuning.h"

#include "RadixItems.h"
#include "TileAccess.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

using namespace mlir;
using namespace mlir::cccl;

namespace {

struct Entry {
  Family family;
  unsigned sm;
  int64_t maxHeldBytes;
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
constexpr unsigned kAnySm = 0;

/// The first entry that fits is used. An architecture or an item that was not
/// measured gets a small tile, no cap on its registers, and no prefetch.
// clang-format off
constexpr Entry kTable[] = {
#include "MeasuredTunings.inc"
  // family           sm      held  loaded threads bytes items resident prefetch
  {Family::Map,       kAnySm, kAny, kAny,  256,    32,   32,   0,       0},
  {Family::Reduce,    kAnySm, kAny, kAny,  256,    64,   64,   0,       0},
  {Family::Scan,      kAnySm, 32,   kAny,  256,    64,   16,   0,       0},
  {Family::Scan,      kAnySm, kAny, kAny,  128,    64,   16,   0,       0},
  {Family::Staged,    kAnySm, kAny, kAny,  256,    64,   16,   0,       0},
  {Family::Rows,      kAnySm, kAny, kAny,  256,    64,   64,   0,       0},
  {Family::Groups,    kAnySm, kAny, kAny,  128,    32,   8,    0,       0},
  {Family::Bins,      kAnySm, kAny, kAny,  512,    64,   16,   0,       0},
  {Family::Radix,     kAnySm, kAny, kAny,  256,    96,   16,   0,       0},
  {Family::MergeSort, kAnySm, kAny, kAny,  256,    96,   23,   0,       0},
  {Family::Merge,     kAnySm, kAny, kAny,  256,    96,   23,   0,       0},
};
// clang-format on

static int64_t getMaxBlocks(Family family) {
  // More blocks even out the last wave, but each has its own bins to hand in.
  return family == Family::Bins ? 1024 : family == Family::Reduce ? 4096 : 2048;
}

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
  if (options.positionBits > 32)
    return emitError(loc, "position-bits must be at most 32, but is ")
           << options.positionBits;
  return success();
}

static int64_t choose(int64_t option, int64_t fromTable) {
  return option != 0 ? option : fromTable;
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

static bool merges(Family family) {
  return family == Family::MergeSort || family == Family::Merge;
}

Family cccl::getFamily(AlgorithmOpInterface op) {
  return TypeSwitch<Operation *, Family>(op)
      .Case<ForEachOp, LineTransformOp, TransformOp>(
          [](auto) { return Family::Map; })
      .Case<ReduceOp, ScanOp>([&](auto fold) {
        if (fold.getKeys())
          return Family::Staged;
        if (fold.hasTable())
          return Family::Groups;
        if (!op.getCrossDims().empty())
          return isa<ReduceOp>(op) && linesAreRows(op) ? Family::Rows
                                                       : Family::Groups;
        return isa<ScanOp>(op) ? Family::Scan : Family::Reduce;
      })
      .Case<PartitionOp, SelectOp, UniqueOp>(
          [](auto) { return Family::Staged; })
      .Case([](ReduceByIndexOp) { return Family::Bins; })
      .Case([&](SortOp sort) {
        if (sort.hasTable() || !op.getCrossDims().empty())
          return Family::Merge;
        return isRadixSort(sort) ? Family::Radix : Family::MergeSort;
      })
      .Case([](MergeOp) { return Family::Merge; })
      .DefaultUnreachable("algorithm with no native kernel");
}

static int64_t getMaxSharedBytes(unsigned sm) {
  int64_t kibibytes = sm < 80                ? 64
                      : sm == 80 || sm == 87 ? 163
                      : sm >= 90 && sm < 120 ? 227
                                             : 99;
  return kibibytes << 10;
}

/// The bytes that a thread holds for each item, in registers or, for a staged
/// one, in shared memory.
static int64_t getHeldBytes(AlgorithmOpInterface op, Family family) {
  SmallVector<Type> types = op.getStoredTypes();
  if (auto partition = dyn_cast<PartitionOp>(*op))
    return 4 * getNumItemWords(ArrayRef(types).drop_front()) *
           (partition.getNumParts() - 1);
  // A scan by key also stages where each item is in its run.
  if (family == Family::Staged)
    return 4 * (getNumItemWords(types) + isa<ScanOp>(op));
  if (family == Family::Radix)
    return getRegisterBytes(RadixLayout(cast<SortOp>(op)).getKeys());
  return getRegisterBytes(types);
}

/// The bytes that a tile reads for each item. For a sort, those are what all
/// passes but the first read, with a whole word for a small value.
static int64_t getLoadedBytes(AlgorithmOpInterface op, Family family) {
  if (family == Family::Radix)
    return getRegisterBytes(RadixLayout(cast<SortOp>(op)).types);
  if (merges(family))
    return getRegisterBytes(op.getItemTypes());
  return llvm::sum_of(getElementSizes(getStreamedInputs(op)));
}

/// A kernel has a copy of the regions for each item of a thread. A long body
/// gains nothing from that, and takes long to compile.
static int64_t getMostMapItems(AlgorithmOpInterface op, bool streamsArrays) {
  constexpr uint64_t kMostOps = 1024;
  uint64_t numOps = 0;
  op->walk([&](Operation *) { ++numOps; });
  auto items = static_cast<int64_t>(
      llvm::bit_floor(std::max<uint64_t>(kMostOps / numOps, 1)));
  return streamsArrays ? items : std::min<int64_t>(items, 4);
}

static TileShape getTileShape(AlgorithmOpInterface op, const Entry &entry,
                              int64_t heldBytes, int64_t loadedBytes,
                              const ConvertCCCLToGPUPassOptions &options) {
  Family family = entry.family;
  bool sorts = family == Family::Radix || merges(family);
  // A reduction folds its items as they arrive; the others hold their results.
  // Its code still grows with both the items and the accumulator.
  bool foldsOnArrival = (family == Family::Reduce || family == Family::Rows) &&
                        loadedBytes != 0 && heldBytes <= 4 * kMaxVectorBytes;
  int64_t foldedBytes = heldBytes <= kMaxVectorBytes
                            ? 0
                            : 4 * llvm::divideCeilSigned(heldBytes, 32);
  int64_t itemBytes = std::max<int64_t>(
      {loadedBytes, foldsOnArrival ? foldedBytes : heldBytes, 1});

  SmallVector<int64_t> sizes = getElementSizes(getStreamedInputs(op));
  sizes.append(getElementSizes(getStreamedOutputs(op)));
  bool usesVectors = !sorts && family != Family::Groups;
  int64_t run = usesVectors ? getVectorRun(sizes) : 1;
  int64_t fitting =
      std::min(entry.bytesPerThread / itemBytes, entry.maxItemsPerThread);
  bool holdsOneRun = itemBytes * run <= 2 * entry.bytesPerThread;
  int64_t items = std::max(fitting / run * run, holdsOneRun ? run : 1);
  if (isa<ForEachOp, TransformOp>(op))
    items = std::min(items, getMostMapItems(op, !sizes.empty()));
  // Threads that each take consecutive items then use different banks.
  if (merges(family))
    items = (items - 1) | 1;

  // Two blocks should fit on a multiprocessor.
  int64_t threads = entry.threads;
  while (family == Family::Staged && threads > kWarpSize &&
         threads * items * heldBytes > getMaxSharedBytes(options.sm) * 9 / 20)
    threads = static_cast<int64_t>(llvm::bit_floor<uint64_t>(threads - 1));

  items = choose(options.itemsPerThread, items);
  if (usesVectors)
    run = std::gcd(choose(options.itemsPerRun, run), items);
  return {choose(options.blockThreads, threads), items / run, run};
}

Tuning cccl::getTuning(AlgorithmOpInterface op,
                       const ConvertCCCLToGPUPassOptions &options) {
  Family family = getFamily(op);
  int64_t heldBytes = getHeldBytes(op, family);
  int64_t loadedBytes = getLoadedBytes(op, family);
  const Entry &entry = *llvm::find_if(kTable, [&](const Entry &candidate) {
    return candidate.family == family &&
           (candidate.sm == options.sm || candidate.sm == kAnySm) &&
           heldBytes <= candidate.maxHeldBytes &&
           loadedBytes <= candidate.maxLoadedBytes;
  });
  TileShape tile = getTileShape(op, entry, heldBytes, loadedBytes, options);

  int64_t prefetchBytes =
      options.prefetchBytes >= 0 ? options.prefetchBytes : entry.prefetchBytes;
  bool canPrefetch = options.sm >= kMinPrefetchSm && loadedBytes != 0;
  return {.tile = tile,
          .residentBlocks =
              choose(options.residentBlocks,
                     entry.residentBlocks * entry.threads / tile.threads),
          .prefetchTiles =
              canPrefetch ? prefetchBytes / (tile.getItems() * loadedBytes) : 0,
          .maxBlocks = choose(options.maxBlocks, getMaxBlocks(family)),
          .treeRadix = choose(options.treeRadix,
                              family == Family::Radix ? 8 : kWarpSize),
          .positionBits = choose(options.positionBits, 32),
          .maxSharedBytes = getMaxSharedBytes(options.sm)};
}
