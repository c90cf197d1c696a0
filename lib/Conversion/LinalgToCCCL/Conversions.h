//===- Conversions.h - Upstream ops as algorithms ---------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_LINALGTOCCCL_CONVERSIONS_H
#define CCCL_MLIR_LIB_CONVERSION_LINALGTOCCCL_CONVERSIONS_H

#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::cccl {

/// Asserts that the operands' sizes agree with the loops'.
void insertSizeChecks(linalg::LinalgOp op);
/// Assert that the source has the sizes that the op states.
void insertSizeChecks(tensor::CastOp op);
void insertSizeChecks(tensor::ExpandShapeOp op);

// Each of these emits what an op does, and gives its results.

/// Leaves `op` fit only to be erased.
Values emitAlgorithms(Emitter &e, linalg::LinalgOp op);
Values emitAlgorithms(Emitter &e, tensor::ConcatOp op);
Values emitAlgorithms(Emitter &e, tensor::GenerateOp op);
Values emitAlgorithms(Emitter &e, tensor::PadOp op);
Values emitAlgorithms(Emitter &e, tensor::ReshapeOp op);
Values emitAlgorithms(Emitter &e, tensor::SplatOp op);
/// For a scalar op whose operands are tensors.
Values emitElementwise(Emitter &e, Operation *op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_LINALGTOCCCL_CONVERSIONS_H
