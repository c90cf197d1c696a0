//===- Words.h - Elements as the words that hold them -----------*- C++ -*-===//
//
// Vector accesses, shuffles and structs all move elements as little-endian
// integers. An element may span several words, and a word several elements.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_WORDS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_WORDS_H

#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

namespace mlir::cccl {

/// The `size` bytes that have `elements` at `offsets` and zeros elsewhere, as
/// words of `wordSize` bytes.
Values packWords(Emitter &e, ValueRange elements, ArrayRef<int64_t> offsets,
                 int64_t size, int64_t wordSize);

/// The element at `offset` in `words`.
Value unpackElement(Emitter &e, ValueRange words, Type type, int64_t offset);

/// A C struct of `elements`, as `i32`s, without the padding at its end.
Values packItem(Emitter &e, ValueRange elements);
Values unpackItem(Emitter &e, ValueRange words, TypeRange types);
int64_t getNumItemWords(TypeRange types);

/// Elements whose bytes are all zero.
Values emitZeros(Emitter &e, TypeRange types);

/// Each value takes a register at least.
int64_t getRegisterBytes(TypeRange types);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_WORDS_H
