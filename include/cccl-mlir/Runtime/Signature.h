//===- Signature.h - The types of an entry point, without MLIR --*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_SIGNATURE_H
#define CCCL_MLIR_RUNTIME_SIGNATURE_H

#include "cccl-mlir-c/Runtime.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mlir::cccl::runtime {

struct Field;

struct ElementType {
  CcclElementKind kind;
  size_t size;
  size_t alignment;
  std::vector<Field> fields;

  void visitFields(auto &visit) { visit(kind, size, alignment, fields); }
};

struct Field {
  std::string name;
  size_t offset;
  ElementType type;

  void visitFields(auto &visit) { visit(name, offset, type); }
};

/// A size, stride or offset, or nothing if it is dynamic.
using Extent = std::optional<int64_t>;

struct ValueType {
  std::string spelling;
  ElementType element;
  bool isArray = false;
  bool isWritten = false;
  /// The function may read it after it has written other arguments, so if it
  /// shares memory with one of those, the function must get a copy.
  bool mustKeepValues = false;
  /// Only row-major arrays are admitted, even where `strides` is dynamic.
  bool isRowMajor = false;
  std::vector<Extent> shape;
  /// In elements, as is the offset.
  std::vector<Extent> strides;
  Extent offset;

  void visitFields(auto &visit) {
    visit(spelling, element, isArray, isWritten, mustKeepValues, isRowMajor,
          shape, strides, offset);
  }
};

struct Signature {
  std::string name;
  std::vector<ValueType> arguments;
  std::vector<ValueType> results;

  void visitFields(auto &visit) { visit(name, arguments, results); }
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_SIGNATURE_H
