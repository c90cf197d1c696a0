//===- Decompose.h - Algorithms as simpler ones -----------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_H
#define CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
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

/// Converts a sample or a bound to a `type` that holds all its values.
Value emitWidened(Emitter &e, HistogramOp op, Value number, Type type);

/// Gives the bin of a sample, or a number that is no bin. An even bin fits in
/// an `i32`.
using Binner = std::function<Val(Value sample)>;
/// Emits what all the samples share.
Binner emitBinner(Emitter &e, HistogramOp op);

/// Whether the op adds a constant one to its bins, from zero.
bool isTally(ReduceByIndexOp op);

/// Marks a `line_transform` whose lines are known to fit in one block, of at
/// most `kMaxLineThreads` that each hold `getLineItemsPerThread`.
constexpr StringLiteral kFitsOnChipAttrName = "cccl.fits_on_chip";
constexpr int64_t kMaxLineThreads = 1024;
int64_t getLineItemsPerThread(LineTransformOp op);

/// Whether a sort's kernels order by digits, and not by merging.
bool isRadixSort(SortOp op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_H
