//===- DeviceAlgorithms.h - The native kernels ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICEALGORITHMS_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICEALGORITHMS_H

#include "Kernel.h"

namespace mlir::cccl {

/// Each emits the launches for one op, and the scratch memory that they need.
void emitMap(Kernel &k, AlgorithmOpInterface transformOrForEach);
void emitLineTransform(Kernel &k, LineTransformOp op);
void emitReduce(Kernel &k, ReduceOp op);
void emitScan(Kernel &k, ScanOp op);
void emitPartition(Kernel &k, AlgorithmOpInterface selectOrPartition);
void emitUnique(Kernel &k, UniqueOp op);
void emitReduceByKey(Kernel &k, ReduceOp op);
void emitScanByKey(Kernel &k, ScanOp op);
void emitLineFold(Kernel &k, AlgorithmOpInterface reduceOrScan);
void emitSegmentFold(Kernel &k, AlgorithmOpInterface reduceOrScan);
void emitReduceByIndex(Kernel &k, ReduceByIndexOp op);
void emitRadixSort(Kernel &k, SortOp op);
void emitMergeSort(Kernel &k, SortOp op);
void emitMerge(Kernel &k, MergeOp op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICEALGORITHMS_H
