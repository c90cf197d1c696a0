//===- Literal.h - Arrays as text, such as 2x2xi32=[1 2][3 4] ---*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_LITERAL_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_LITERAL_H

#include "Array.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::cccl::tools {

/// Parses an argument of `type`.
llvm::Expected<Array> parseLiteral(llvm::StringRef text,
                                   const CcclValueType *type);

/// Prints only the ends of an array with more than `limit` elements.
void printLiteral(llvm::raw_ostream &os, const Array &array, size_t limit);

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_LITERAL_H
