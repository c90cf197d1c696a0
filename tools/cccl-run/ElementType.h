//===- ElementType.h - The type of an array's elements ----------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_ELEMENTTYPE_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_ELEMENTTYPE_H

#include "cccl-mlir-c/Runtime.h"

#include <cstdint>
#include <string>
#include <vector>

namespace mlir::cccl::tools {

/// The IR's integers are signless, but a literal or a file may give one a sign.
enum class Signedness : uint8_t { Signless, Signed, Unsigned };

struct Field;

struct ElementType {
  static ElementType get(const CcclElementType *type);

  /// The type of the real and the imaginary part of a complex number.
  ElementType getPartType() const;
  /// As in a literal: "ui8", "complex<f32>", "struct<i32,f32>", "opaque<24>".
  std::string getSpelling() const;

  CcclElementKind kind;
  size_t size;
  Signedness signedness = Signedness::Signless;
  std::vector<Field> fields;
};

struct Field {
  /// Empty if the struct does not name its fields.
  std::string name;
  size_t offset;
  ElementType type;
};

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_ELEMENTTYPE_H
