//===- CCCLDialect.h - The dialect and its attributes -----------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_CCCLDIALECT_H
#define CCCL_MLIR_DIALECT_CCCL_IR_CCCLDIALECT_H

#include "mlir/IR/Dialect.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "cccl-mlir/Dialect/CCCL/IR/CCCLAttrs.h.inc"

#endif // CCCL_MLIR_DIALECT_CCCL_IR_CCCLDIALECT_H
