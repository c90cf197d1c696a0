//===- DeviceCode.h - What both GPU back ends share -------------*- C++ -*-===//

#ifndef CCCL_MLIR_CONVERSION_CCCLTOGPU_DEVICECODE_H
#define CCCL_MLIR_CONVERSION_CCCLTOGPU_DEVICECODE_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::cccl {

/// Marks a function that only kernels call.
constexpr StringLiteral kDeviceFunctionAttrName = "cccl.device";

inline bool isDeviceFunction(Operation *op) {
  return isa<func::FuncOp>(op) && op->hasAttr(kDeviceFunctionAttrName);
}

/// The modifier that `array` was given by a `cccl.cache_hint`, or null.
CacheModifierAttr getCacheHint(Value array);

/// Gives each load and store of such an array in `deviceCode` its modifier.
void applyCacheHints(Operation *deviceCode);

} // namespace mlir::cccl

#endif // CCCL_MLIR_CONVERSION_CCCLTOGPU_DEVICECODE_H
