//===- Arrays.h - Run-time facts about arrays -------------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_ARRAYS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_ARRAYS_H

#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

namespace mlir::cccl {

/// One size of a tensor or a memref.
OpFoldResult getArraySize(ImplicitLocOpBuilder &b, Value array, unsigned dim);

/// Whether `op` casts, slices or reshapes the tensor that is its first operand.
bool isView(Operation *op);
/// The tensor of which `array` is such a view, or else `array`.
Value stripViews(Value array);

/// The `bufferization.writable` of a function's argument, if it has one.
std::optional<bool> getDeclaredWritable(BlockArgument argument);

/// An element of a tensor or a memref.
Value emitRead(Emitter &e, Value array, ValueRange indices);

/// A new memref, which is never written again, as a tensor.
Value emitAsTensor(Emitter &e, Value buffer);

/// Where a memref lies in memory.
struct Footprint {
  Footprint(Emitter &e, Value memref);

  /// Whether two contiguous arrays share a byte.
  Val meets(const Footprint &other) const {
    return address.max(other.address) <
           (address + numBytes).min(other.address + other.numBytes);
  }

  /// The address of the element whose indices are all zero.
  Val address;
  Val numBytes;
  /// Whether the elements are in row-major order with no gaps.
  Val isContiguous;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_ARRAYS_H
