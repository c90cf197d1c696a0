//===- Recipe.h - What a program is made from, and stored as ----*- C++ -*-===//
//
// A serialized program holds its recipe, which every later release can compile,
// beside the artifacts, which only the same build can load. Format 1 is kMagic
// and then, encoded as Runtime/Encoding.h says: the number 1, the payload, and
// the payload's BLAKE3 hash in hexadecimal. The payload is the encoded recipe
// and the artifacts.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_COMPILER_RECIPE_H
#define CCCL_MLIR_LIB_COMPILER_RECIPE_H

#include "cccl-mlir/Compiler/Compile.h"

namespace mlir::cccl {

struct Recipe {
  Source getSource() const { return {name, source}; }
  std::string encode() const;

  std::string name, source;
  /// With a device and a back end, and nothing left to the environment.
  CompileOptions options;
};

struct StoredProgram {
  static runtime::Result<StoredProgram> deserialize(std::string_view bytes);
  std::string serialize() const;

  Recipe recipe;
  /// Encoded, and each named by its fingerprint.
  std::vector<runtime::NamedBytes> artifacts = {};
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_RECIPE_H
