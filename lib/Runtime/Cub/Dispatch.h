//===- Dispatch.h - The host's side of each algorithm -----------*- C++ -*-===//
//
// The first size is an upper bound on what the `count` function gives on the
// device, so grids and scratch memory are sized for that.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_DISPATCH_H
#define CCCL_MLIR_LIB_RUNTIME_CUB_DISPATCH_H

#include "Cub/CubCall.h"

namespace mlir::cccl::runtime {

void dispatchForEach(CubCall &call);
/// The second size is the number of addresses, which are all inputs.
void dispatchTransform(CubCall &call);
void dispatchReduce(CubCall &call);
/// These count segments. The second size of a reduction bounds its items.
void dispatchSegmentedReduce(CubCall &call);
void dispatchSegmentedScan(CubCall &call);
void dispatchScan(CubCall &call);
void dispatchUniqueByKey(CubCall &call);
void dispatchSelection(CubCall &call);
/// The second size is the number of bins.
void dispatchHistogram(CubCall &call);
void dispatchMerge(CubCall &call);

// A sort's sizes go on with the bytes of a key and of a value. Each input is
// either its own output, or apart from all outputs.

void dispatchMergeSort(CubCall &call);
/// The last sizes are the range of bits.
void dispatchRadixSort(CubCall &call);
/// The last size is the number of segments, which is what `count` gives.
void dispatchSegmentedSort(CubCall &call);

/// The part of the scratch memory that holds the states of `numTiles`.
CubCall::Part getTileStates(void *&pointer, const CubCall::Kernel &tiles,
                            int64_t numTiles);

/// The items in one launch of a kernel that has 32-bit offsets.
inline int64_t getPortionSize(const CubCall::Kernel &tiles, int64_t limit) {
  return (limit - 1) / tiles.tileItems * tiles.tileItems;
}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_DISPATCH_H
