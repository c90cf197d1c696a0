//===- PythonLiteral.h - The Python in a .npy header ------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_PYTHONLITERAL_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_PYTHONLITERAL_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::cccl::tools {

struct PythonLiteral {
  /// An atom is a word such as `42` or `True`.
  enum class Kind : uint8_t { Atom, String, Tuple, List, Dict };

  /// Parses UTF-8 text, which must outlive the result.
  static llvm::Expected<PythonLiteral> parse(llvm::StringRef text);

  /// The value of a dictionary at a key, or null.
  const PythonLiteral *lookup(llvm::StringRef key) const;

  Kind kind = Kind::Atom;
  llvm::StringRef spelling;
  /// The characters of a string, in UTF-8.
  std::string string;
  /// In a dictionary, keys and values alternate.
  std::vector<PythonLiteral> items;
};

/// Spells UTF-8 text as a Python string.
std::string quoteForPython(llvm::StringRef text);

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_PYTHONLITERAL_H
