//===- DeviceAlgorithms.h - The native kernels ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICEALGORITHMS_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICEALGORITHMS_H

#include "Kernel.h"

namespace mlir::cccl {

/// Each emits the launch for one op, and the scratch memory around it.
void emitMap(Kernel &k, AlgorithmOpInterface transformOrForEach);
void emitReduce(Kernel &k, ReduceOp op);
void emitScan(Kernel &k, ScanOp op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICEALGORITHMS_H
