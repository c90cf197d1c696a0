//===- Encoding.h - Elements between a file and memory ----------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_ENCODING_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_ENCODING_H

#include "ElementType.h"
#include "PythonLiteral.h"

namespace mlir::cccl::tools {

/// How a .npy file stores the elements of a type, which may be at other offsets
/// and in another byte order. The values are never converted.
class Encoding {
public:
  /// A scalar, or half of a complex number.
  struct Piece {
    enum class Action : uint8_t { Copy, Swap, NormalizeBool };
    size_t fileOffset, memoryOffset, size;
    Action action;
  };

  /// Fails unless the dtype `descr` holds the same values as `type`.
  static llvm::Expected<Encoding> get(const PythonLiteral &descr,
                                      ElementType type);
  /// The encoding with the layout of `type`.
  static llvm::Expected<Encoding> getNative(const ElementType &type);

  llvm::StringRef getDescr() const { return descr; }
  /// Its integers are unsigned where the file's are.
  const ElementType &getElementType() const { return type; }
  size_t getStoredSize() const { return storedSize; }
  /// Whether a file and memory hold the same bytes.
  bool isVerbatim() const;

  /// These move one element, and leave the padding of the destination alone.
  void decode(const char *stored, char *element) const;
  void encode(const char *element, char *stored) const;

private:
  std::string descr;
  ElementType type;
  size_t storedSize = 0;
  std::vector<Piece> pieces;
};

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_ENCODING_H
