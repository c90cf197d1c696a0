//===- Passes.h - Lowerings of the cccl dialect -----------------*- C++ -*-===//

#ifndef CCCL_MLIR_CONVERSION_PASSES_H
#define CCCL_MLIR_CONVERSION_PASSES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::cccl {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "cccl-mlir/Conversion/Passes.h.inc"

} // namespace mlir::cccl

#endif // CCCL_MLIR_CONVERSION_PASSES_H
