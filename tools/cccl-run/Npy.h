//===- Npy.h - NumPy's file format ------------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_NPY_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_NPY_H

#include "Array.h"
#include "Encoding.h"

#include <optional>

namespace mlir::cccl::tools {

/// An array, and the dtype of the file that it came from, if any.
struct Value {
  Array array;
  std::optional<Encoding> encoding;
};

/// Reads an argument of `type` from the contents of a .npy file.
llvm::Expected<Value> readNpy(llvm::StringRef contents,
                              const CcclValueType *type);

/// Writes a value in row-major order, with the dtype that it was read with.
llvm::Error writeNpy(llvm::raw_ostream &os, const Value &value);

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_NPY_H
