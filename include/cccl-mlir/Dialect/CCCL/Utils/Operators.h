//===- Operators.h - Recognising well-known operators -----------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_OPERATORS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_OPERATORS_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::cccl {

/// Names `op` if it is associative and commutative.
std::optional<arith::AtomicRMWKind> getReductionKind(Operation *op);

/// For each value of the accumulator, the op that combines it, if the operator
/// is nothing but those.
std::optional<SmallVector<arith::AtomicRMWKind>>
matchReductionKinds(Region &combiner);

/// The value that changes nothing, not even the sign of a zero.
Value emitIdentity(ImplicitLocOpBuilder &b, arith::AtomicRMWKind kind,
                   Type type);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_OPERATORS_H
