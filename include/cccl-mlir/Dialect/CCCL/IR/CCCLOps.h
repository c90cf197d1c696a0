//===- CCCLOps.h - The ops of the cccl dialect ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_CCCLOPS_H
#define CCCL_MLIR_DIALECT_CCCL_IR_CCCLOPS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#define GET_OP_CLASSES
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h.inc"

namespace mlir::cccl {

/// Clones the body of a lambda, load or operator region at the insertion point,
/// and returns what it yields.
SmallVector<Value> cloneYieldingRegion(OpBuilder &b, Region &region,
                                       ValueRange arguments);

/// Clones the body of a store region at the insertion point, and returns what
/// it would write.
SmallVector<Write> cloneStoreRegion(OpBuilder &b, Region &region,
                                    ValueRange arguments);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_IR_CCCLOPS_H
