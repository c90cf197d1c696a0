//===- Loops.h - The meaning of each algorithm ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOLOOPS_LOOPS_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOLOOPS_LOOPS_H

#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

namespace mlir::cccl {

using ItemFn =
    function_ref<Values(ValueRange indices, ValueRange item, ValueRange state)>;

/// Loads each item in row-major order, or its reverse, and threads `state`
/// through `body`.
Values forEachItem(Emitter &e, AlgorithmOpInterface op, bool reverse,
                   ValueRange state, ItemFn body);

void emitLoops(Emitter &e, ReduceOp op);
void emitLoops(Emitter &e, ScanOp op);
void emitLoops(Emitter &e, ReduceByIndexOp op);
void emitLoops(Emitter &e, UniqueOp op);
void emitPartitionLoops(Emitter &e, AlgorithmOpInterface selectOrPartition);
void emitSortLoops(Emitter &e, AlgorithmOpInterface sortOrTopK);
void emitLoops(Emitter &e, MergeOp op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOLOOPS_LOOPS_H
