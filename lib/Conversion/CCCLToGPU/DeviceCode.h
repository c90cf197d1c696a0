//===- DeviceCode.h - Telling device code from host code --------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICECODE_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICECODE_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::cccl {

/// Marks a function that only kernels call.
constexpr StringLiteral kDeviceFunctionAttrName = "cccl.device";

inline bool isDeviceFunction(Operation *op) {
  return isa<func::FuncOp>(op) && op->hasAttr(kDeviceFunctionAttrName);
}

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_DEVICECODE_H
