//===- Decompose.h - Algorithms as simpler ones -----------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_H
#define CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::cccl {

/// `Kernels` are those of each op's back end.
enum class DecomposeFor : uint8_t { Loops, Kernels };

/// Rewrites the algorithms inside `root` until the target has a lowering for
/// each. They must be bufferized and in normal form.
LogicalResult decomposeAlgorithms(Operation *root, DecomposeFor target);

/// Whether `cccl-decompose` would leave `op` as it is.
bool hasKernel(AlgorithmOpInterface op);

/// For each value of the accumulator, the atomic that combines it, if the
/// operator is nothing but those.
std::optional<SmallVector<arith::AtomicRMWKind>>
matchAtomics(ReduceByIndexOp op);

/// Whether the op adds a constant one to its bins, from zero.
bool isTally(ReduceByIndexOp op);

/// Whether a sort's kernels order by digits, and not by merging.
bool isRadixSort(SortOp op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_H
