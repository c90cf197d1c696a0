//===- Printf.h - Matching gpu.printf's arguments to its format -*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_PRINTF_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_PRINTF_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::cccl {

/// Converts each argument to the `i32`, `i64` or `f64` that its conversion
/// reads. Reports a format that does not fit the arguments, which would
/// otherwise print garbage or crash.
LogicalResult promotePrintfArguments(gpu::PrintfOp op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_PRINTF_H
