//===- CCCLDialect.h - The dialect and its attributes -----------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_CCCLDIALECT_H
#define CCCL_MLIR_DIALECT_CCCL_IR_CCCLDIALECT_H

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h.inc"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLEnums.h.inc"

namespace mlir::cccl {

/// On an `llvm.load` or `llvm.store` in a kernel: its cache modifier.
constexpr StringLiteral kCacheAttrName = "cccl.cache";
/// On an `nvvm.match.sync`: how many low bits of the value can be set.
constexpr StringLiteral kMatchBitsAttrName = "cccl.match_bits";

/// On a device function that CUB calls; see `cccl.cub_call`.
constexpr StringLiteral kExportAttrName = "cccl.export";

/// One entry of a `#cccl.ordering`.
struct KeyOrder {
  enum Kind : uint8_t { Signed, Unsigned, Float, Total };

  bool operator==(const KeyOrder &) const = default;
  // NOLINTNEXTLINE(readability-identifier-naming)
  friend llvm::hash_code hash_value(KeyOrder order) {
    return llvm::hash_combine(order.kind, order.isDescending);
  }

  StringRef getKindName() const;
  bool admits(Type key) const;

  Kind kind;
  bool isDescending = false;
};

} // namespace mlir::cccl

#define GET_ATTRDEF_CLASSES
#include "cccl-mlir/Dialect/CCCL/IR/CCCLAttrs.h.inc"

#endif // CCCL_MLIR_DIALECT_CCCL_IR_CCCLDIALECT_H
