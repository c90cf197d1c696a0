//===- Spelling.h - Types, constants and symbols in LLVM 7 ------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_TARGET_NVVM_SPELLING_H
#define CCCL_MLIR_LIB_TARGET_NVVM_SPELLING_H

#include "cccl-mlir/Runtime/LineTable.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <set>

namespace mlir::cccl {

/// Whether `spellType` can spell `type`.
bool isSpellable(Type type);

/// Every pointer is an `i8*`, and `f16` and `bf16` are `i16`.
std::string spellType(Type type);

/// A pointer to `pointee`, in the address space of `pointerType`.
std::string spellPointerTo(Type pointee, Type pointerType);

/// A scalar, string, complex or dense constant, or nothing if it is another
/// kind.
std::optional<std::string> spellConstant(Attribute value, Type type);

/// The text of a quoted string.
std::string spellString(StringRef text);

/// Whether the linker sees a function under its own name.
bool isVisible(LLVM::LLVMFuncOp function);

/// What the functions of one module share.
struct ModuleScope {
  explicit ModuleScope(Operation *module) : symbols(module) {}

  /// A name with its `@`. What other modules cannot see gets a number, since
  /// PTX allows few characters.
  std::string spellSymbol(StringAttr name);

  SymbolTable symbols;
  /// The oldest architecture that the module is for, or 0.
  unsigned sm = 0;
  /// Declarations of the intrinsics in use.
  std::set<std::string> intrinsics;
  DenseMap<StringAttr, unsigned> numbers;
  /// Only on request.
  std::optional<runtime::LineTable> lines;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_TARGET_NVVM_SPELLING_H
