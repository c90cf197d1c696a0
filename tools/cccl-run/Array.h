//===- Array.h - A row-major array in host memory ---------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_ARRAY_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_ARRAY_H

#include "ElementType.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Memory.h"

namespace mlir::cccl::tools {

using Shape = llvm::SmallVector<int64_t>;

/// Fails unless an argument of `type` may have this shape.
llvm::Error checkShape(const CcclValueType *type,
                       llvm::ArrayRef<int64_t> shape);

/// Fails if the size in bytes, or any stride, would overflow.
llvm::Expected<size_t> countElements(llvm::ArrayRef<int64_t> shape,
                                     size_t elementSize);

/// An argument or a result. A scalar has rank 0.
class Array {
public:
  static llvm::Expected<Array> createZeroed(ElementType type,
                                            llvm::ArrayRef<int64_t> shape);

  const ElementType &getElementType() const { return type; }
  llvm::ArrayRef<int64_t> getShape() const { return shape; }
  size_t getNumElements() const { return numElements; }
  size_t getNumBytes() const { return numElements * type.size; }

  char *getData() const { return static_cast<char *>(memory.base()); }
  char *getElement(size_t index) const { return getData() + index * type.size; }

  CcclArray getView() const {
    return {.data = getData(),
            .elementSize = type.size,
            .rank = shape.size(),
            .shape = shape.data(),
            .memory = CcclMemoryHost};
  }

private:
  Array(ElementType type, llvm::ArrayRef<int64_t> shape, size_t numElements,
        llvm::sys::MemoryBlock memory)
      : type(std::move(type)), shape(shape), numElements(numElements),
        memory(memory) {}

  ElementType type;
  Shape shape;
  size_t numElements;
  llvm::sys::OwningMemoryBlock memory;
};

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_ARRAY_H
