//===- CCCLTypes.h - Elements, operators and iterators ----------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_CCCLTYPES_H
#define CCCL_MLIR_DIALECT_CCCL_IR_CCCLTYPES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeRange.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

#define GET_TYPEDEF_CLASSES
#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.h.inc"

namespace mlir::cccl {

/// Elements live in registers, and each word of one costs code.
constexpr int64_t kMaxElementSize = 1024;

bool isElementType(Type type);
bool isArrayType(Type type);

/// Whether `type` exists only until `cccl-normalize` has run.
inline bool isOperatorOrIterator(Type type) {
  return isa<OperatorType, InputIteratorType, OutputIteratorType>(type);
}

inline bool hasOperatorOrIterator(FunctionType type) {
  return llvm::any_of(type.getInputs(), isOperatorOrIterator) ||
         llvm::any_of(type.getResults(), isOperatorOrIterator);
}

/// The bytes that an element takes in an array.
int64_t getElementSize(Type type);
int64_t getElementAlign(Type type);

/// The layout of a C struct with the given members.
struct CLayout {
  explicit CLayout(TypeRange members);

  SmallVector<int64_t> offsets;
  int64_t size = 0;
  int64_t align = 1;
};

/// The integers that `cccl.to_words` splits a struct or opaque element into.
SmallVector<Type> getWordTypes(Type aggregate);

/// The types of the elements that these arrays and iterators hold, in order.
SmallVector<Type> getElementTypes(TypeRange arraysOrIterators);

/// The types of the tensors that a write to these arrays and iterators updates.
SmallVector<Type> getTensorTypes(TypeRange sinks);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_IR_CCCLTYPES_H
