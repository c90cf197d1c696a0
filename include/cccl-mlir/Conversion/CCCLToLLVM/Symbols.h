//===- Symbols.h - The symbols of lowered code ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_CONVERSION_CCCLTOLLVM_SYMBOLS_H
#define CCCL_MLIR_CONVERSION_CCCLTOLLVM_SYMBOLS_H

#include "llvm/ADT/Twine.h"

namespace mlir::cccl {

/// Marks the `llvm.func` of a `cccl.extern`.
constexpr llvm::StringLiteral kExternAttrName = "cccl.extern";

/// The wrapper of an entry point or a simulated kernel, which takes an array of
/// pointers. The dot keeps it apart from every C identifier.
inline std::string getPackedName(llvm::StringRef function) {
  return ("packed." + function).str();
}

} // namespace mlir::cccl

#endif // CCCL_MLIR_CONVERSION_CCCLTOLLVM_SYMBOLS_H
