//===- TileAccess.h - An algorithm's loads and stores, by tile --*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TILEACCESS_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TILEACCESS_H

#include "Memory.h"
#include "WarpTile.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::cccl {

/// The arrays of which each item reads, or surely writes, its own element. When
/// they are contiguous and aligned, they move as vectors.
Values getStreamedInputs(AlgorithmOpInterface op);
Values getStreamedOutputs(AlgorithmOpInterface op);

/// A run of consecutive items in each of a thread's rows.
struct LaneRuns {
  SmallVector<Val> positions;
  /// Whether the thread has each run, which is all there or not at all.
  SmallVector<Val> has;
  /// Whether every position is a multiple of the run.
  Val areAligned;
  std::function<Values(int64_t slot)> getIndices;
};

/// Numbers an algorithm's items by position, in the order in which it visits
/// them, and moves tiles of them through its load and store regions.
class TileAccess {
public:
  enum class FullTiles {
    /// Layout and alignment choose only how memory is accessed. The items of a
    /// thread and the code that computes on them stay the same, and so do the
    /// bits of a float result.
    HaveAnyLayout,
    /// The kernel makes a full tile only if `canUseVectors`.
    AreVectors,
  };

  /// Emits what the host works out about the arrays.
  TileAccess(Kernel &k, AlgorithmOpInterface op, FullTiles fullTiles,
             bool reverse = false);

  /// The most items that there can be, which the host knows.
  Val getCapacity() const { return capacity; }

  /// Reads the count. A kernel calls this before what follows.
  void enterKernel();

  Val getNumItems() const;
  /// Whether all streamed arrays are contiguous and aligned.
  Val canUseVectors() const;

  Values getIndices(Val position) const;
  Values getIndices(const WarpTile &tile, int64_t slot) const {
    return getIndices(tile.getPosition(slot));
  }

  /// An empty slot holds zeros.
  Items load(const WarpTile &tile) const;

  /// For each slot, the elements that the load region takes.
  Items readInputs(const LaneRuns &runs) const;

  /// Stores the results that exist. The whole warp calls this.
  void store(const WarpTile &tile, ArrayRef<Partial> results) const;

  /// Prefetches the inputs of a later block, if the tuning asks for that.
  void prefetchAhead() const;

private:
  struct Vectors;
  Vectors getVectors(Value array) const;
  Val areVectorizable(ValueRange arrays) const;
  /// The same, or true if the kernel has made sure.
  Val useVectors(ValueRange arrays) const;
  /// The offset in an array of the lowest of `length` items from `position`.
  Val getOffset(Val position, int64_t length) const;

  GlobalPointer getRunAddress(Value array, Val position) const;

  Values readRun(const LaneRuns &runs, size_t row, Value array,
                 AffineMap map) const;
  DenseMap<Value, Values> readStreams(const LaneRuns &runs) const;
  Items readInputs(const WarpTile &tile) const;
  Items loadWithCopies(const WarpTile &tile, ArrayRef<Values> elements) const;
  void writeElements(const WarpTile &tile, Value array,
                     ValueRange elements) const;
  void writeStreams(const WarpTile &tile, ValueRange arrays,
                    ArrayRef<Values> columns) const;
  void storeFull(const WarpTile &tile, ArrayRef<Partial> results) const;

  Kernel &k;
  mutable AlgorithmOpInterface op;
  FullTiles fullTiles;
  bool reverse;
  Values shape;
  Val capacity;
  /// The stores with which the load fills new arrays, which it streams too.
  SmallVector<memref::StoreOp> copies;
  Values copiedArrays;
  DenseMap<Value, Footprint> footprints;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TILEACCESS_H
