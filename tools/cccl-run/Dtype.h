//===- Dtype.h - NumPy's description of an element --------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_DTYPE_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_DTYPE_H

#include "Array.h"
#include "PythonLiteral.h"

namespace mlir::cccl::tools {

struct DtypeField;

struct Dtype {
  enum class Kind : uint8_t {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
    Void,
    Record,
    /// One dimension of a sub-array, whose only field is its first item.
    Subarray,
  };

  /// Parses the `descr` of a .npy header.
  static llvm::Expected<Dtype> parse(const PythonLiteral &descr);

  /// For messages, in the words of the IR where it has them.
  std::string getSpelling() const;

  Kind kind = Kind::Record;
  size_t size = 0;
  /// Whether its byte order is not this machine's.
  bool isSwapped = false;
  /// Without the padding.
  std::vector<DtypeField> fields;
  /// The length of a sub-array.
  size_t count = 0;
};

struct DtypeField {
  std::string name;
  size_t offset;
  Dtype type;
};

/// The name that NumPy gives to a field that has none.
std::string getDefaultFieldName(size_t index);

/// The `descr` that NumPy writes for elements with the layout of `type`.
std::string getDescr(const ElementType &type);

llvm::Expected<Shape> parseShape(const PythonLiteral &tuple);

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_DTYPE_H
