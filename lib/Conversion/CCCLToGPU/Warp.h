//===- Warp.h - Reducing and scanning across a warp -------------*- C++ -*-===//
//
// These combine in lane order, so the operator need not commute. Every lane
// must call them, and only lanes that hold an item reach the operator.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARP_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARP_H

#include "Kernel.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

namespace mlir::cccl {

/// Combines the items of the first `numLanes` lanes, of which there are at most
/// `maxLanes`. Only lane 0 gets the total.
Partial warpReduce(Kernel &k, const Combiner &combine, Values item,
                   Val numLanes, int64_t maxLanes = kWarpSize);

/// Inclusive scan. The lanes that hold an item must come first.
Values warpScan(Kernel &k, const Combiner &combine, Partial item,
                int64_t maxLanes = kWarpSize);

/// `Emitter::bisect` with a probe in each lane, so that it takes a fifth of the
/// steps.
Val warpBisect(Kernel &k, Val begin, Val end, function_ref<Val(Val)> isBefore);

/// Exclusive scan of rows that have an item in each lane, one row after
/// another.
struct RowScan {
  /// For each row, what precedes this lane's item.
  SmallVector<Partial> before;
  /// Through the last lane's item.
  Values total;
};

/// Only a single row may have lanes with no item, and they must come last.
RowScan warpScanRows(Kernel &k, const Combiner &combine, ArrayRef<Partial> rows,
                     Val::Operand lastLane = kWarpSize - 1);

/// Scans an item from each thread of the block. A barrier must come between two
/// runs of the same call.
struct BlockScan {
  BlockScan(Kernel &k, const Combiner &combine, ValueRange item);

  Values through;
  Values total;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARP_H
