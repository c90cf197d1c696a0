//===- Tuning.h - Tile shapes -----------------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TUNING_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TUNING_H

#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"

namespace mlir::cccl {

constexpr int64_t kWarpSize = 32;

/// The widest access that a thread can make, in bytes.
constexpr int64_t kMaxVectorBytes = 16;

/// Keeps what a block counts within 32 bits.
constexpr int64_t kMaxItemsPerBlock = int64_t{1} << 31;

/// A block takes a tile of consecutive items, and each warp a consecutive share
/// of the tile. The share is a number of rows, in each of which the lanes hold
/// one run after another. So a row is one coalesced access of vectors.
struct TileShape {
  int64_t threads;
  int64_t rows;
  /// The consecutive items that a lane holds in a row.
  int64_t run;

  TileShape getOneRow() const { return {threads, /*rows=*/1, run}; }

  int64_t getWarps() const { return threads / kWarpSize; }
  int64_t getItemsPerThread() const { return rows * run; }
  int64_t getItemsPerWarp() const { return kWarpSize * rows * run; }
  int64_t getItems() const { return threads * rows * run; }
};

/// The algorithms that share kernels.
enum class Family : uint8_t {
  Map,
  Reduce,
  Scan,
  /// Selections, and reductions and scans by key.
  Staged,
  /// Reductions along the last dimensions.
  Rows,
  /// Other reductions and scans of segments or lines.
  Groups,
  Bins,
  Radix,
  /// Sorts of everything by a comparator.
  MergeSort,
  /// Merges, and sorts of segments or lines.
  Merge,
};

Family getFamily(AlgorithmOpInterface op);

struct Tuning {
  TileShape tile;
  /// The blocks that must fit on a multiprocessor, which caps the registers of
  /// a thread. 0 leaves that to the compiler.
  int64_t residentBlocks;
  /// How far ahead a block prefetches into L2, or 0.
  int64_t prefetchTiles;
  /// Enough blocks to fill the device a few times over.
  int64_t maxBlocks;
  int64_t treeRadix;
  /// The bits of an item's position that a radix sort moves in one round.
  int64_t positionBits;
  int64_t maxSharedBytes;
};

LogicalResult verifyTuningOptions(Location loc,
                                  const ConvertCCCLToGPUPassOptions &options);

Tuning getTuning(AlgorithmOpInterface op,
                 const ConvertCCCLToGPUPassOptions &options);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TUNING_H
