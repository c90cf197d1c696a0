//===- PackedSort.h - Sorting many short groups -----------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_PACKEDSORT_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_PACKEDSORT_H

#include "ChunkList.h"

namespace mlir::cccl {

/// The most items in a group that `emitPackedSort` sorts.
int64_t getLongestPacked(const Tuning &tuning);

/// Launches a kernel that sorts the op's short groups, several in each block.
/// It gives each longer one to `longGroups`, in tiles, unless that is null.
void emitPackedSort(Kernel &k, SortOp op, const ChunkList *longGroups);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_PACKEDSORT_H
