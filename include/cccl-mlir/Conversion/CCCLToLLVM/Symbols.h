//===- Symbols.h - The symbols of lowered code ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_CONVERSION_CCCLTOLLVM_SYMBOLS_H
#define CCCL_MLIR_CONVERSION_CCCLTOLLVM_SYMBOLS_H

#include "llvm/ADT/Twine.h"

namespace mlir::cccl {

/// Marks the `llvm.func` of a `cccl.extern`.
constexpr llvm::StringLiteral kExternAttrName = "cccl.extern";

/// On a lowered module: a dictionary for each `cccl.cub_call`, with the fields
/// of a `runtime::CubRequest` and a location.
constexpr llvm::StringLiteral kCubRequestsAttrName = "cccl.cub_requests";

/// The wrapper of an entry point or a simulated kernel, which takes an array of
/// pointers. The dot keeps it apart from every C identifier.
inline std::string getPackedName(llvm::StringRef function) {
  return ("packed." + function).str();
}

} // namespace mlir::cccl

#endif // CCCL_MLIR_CONVERSION_CCCLTOLLVM_SYMBOLS_H
