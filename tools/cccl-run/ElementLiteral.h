//===- ElementLiteral.h - One element as text -------------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_ELEMENTLITERAL_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_ELEMENTLITERAL_H

#include "ElementType.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::cccl::tools {

/// Parses an element at the front of `text` into `element`, and consumes it.
llvm::Error parseElement(llvm::StringRef &text, const ElementType &type,
                         char *element);

/// Consumes what may stand between two values: spaces, and at most one comma.
void skipSeparator(llvm::StringRef &text);

/// Prints text that parses to the same element, but for the payload of a NaN.
void printElement(llvm::raw_ostream &os, const ElementType &type,
                  const char *element);

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_ELEMENTLITERAL_H
