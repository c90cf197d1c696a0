//===- Passes.h - Passes on the cccl dialect --------------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_PASSES_H
#define CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_PASSES_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::cccl {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_PASSES_H
