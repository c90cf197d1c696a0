//===- Arguments.h - Updates of writable arguments --------------*- C++ -*-===//
//
// Bufferization updates a writable tensor in place unless its old values are
// read afterwards. The caller can see which, so fusion must not change that.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_ARGUMENTS_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_ARGUMENTS_H

#include "Fuser.h"

namespace mlir::cccl::fusion {

/// The writable argument in which `array` would lie if all that led to it ran
/// in place, or null.
Value getWritableArgument(Value array);

/// Whether the caller may look for `result` in a writable argument.
bool isLeftInArgument(Value result);

/// Whether one op reads a writable argument that the other updates.
bool clashOverArgument(Operation *a, Operation *b);

/// Whether one op that does the work of both could still run in place.
bool canUpdateInPlaceTogether(Operation *early, Operation *late);

} // namespace mlir::cccl::fusion

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_ARGUMENTS_H
