//===- Carrier.h - The C++ type that CUB holds an item in -------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_CARRIER_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_CARRIER_H

#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

namespace mlir::cccl {

/// Holds a C struct of some elements. Items of like size share one, and with it
/// their compiled kernels.
struct Carrier {
  /// The type that CUB moves fastest, which may be larger than the struct.
  explicit Carrier(TypeRange elements);
  /// One that is zero wherever CUB has put no item.
  static Carrier getGuarded(TypeRange elements);
  /// One that is laid out exactly as an array's element.
  static Carrier getExact(Type element);

  Carrier asSigned() const;
  bool isScalar() const { return !StringRef(name).contains('<'); }
  /// Whether an array of `element` is also an array of this.
  bool matches(Type element) const;

  /// An element for arrays of this, and conversions to and from that.
  Type getStorageType(MLIRContext *context) const;
  Value pack(Emitter &e, ValueRange values) const;
  Values unpack(Emitter &e, Value stored) const;

  SmallVector<Type> types;
  int64_t size = 0, align = 1;
  /// As a descriptor spells it.
  std::string name;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_CARRIER_H
