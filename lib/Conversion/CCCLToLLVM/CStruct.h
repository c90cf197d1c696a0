//===- CStruct.h - Elements as the external ABI passes them -----*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOLLVM_CSTRUCT_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOLLVM_CSTRUCT_H

#include "Lowering.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.h"

namespace mlir::cccl {

/// Elements in memory, as the external ABI passes them.
class CStruct {
public:
  CStruct(OpBuilder &b, Location loc, TypeRange elementTypes, Value pointer)
      : b(b), loc(loc), layout(elementTypes), pointer(pointer) {}
  /// Makes one on the stack.
  CStruct(OpBuilder &b, Location loc, TypeRange elementTypes)
      : b(b), loc(loc), layout(elementTypes),
        pointer(
            createAlloca(b, loc, b.getI8Type(), layout.size, layout.align)) {}

  Value getPointer() const { return pointer; }

  void store(size_t member, Value value) const {
    LLVM::StoreOp::create(b, loc, widenBool(b, loc, value), getAddress(member));
  }

  Value load(size_t member, Type type) const {
    if (!type.isInteger(1))
      return LLVM::LoadOp::create(b, loc, type, getAddress(member));
    Value byte =
        LLVM::LoadOp::create(b, loc, b.getI8Type(), getAddress(member));
    return LLVM::ICmpOp::create(b, loc, LLVM::ICmpPredicate::ne, byte,
                                createConstant(b, loc, b.getI8Type(), 0));
  }

private:
  Value getAddress(size_t member) const {
    return LLVM::GEPOp::create(b, loc, pointer.getType(), b.getI8Type(),
                               pointer,
                               createI64(b, loc, layout.offsets[member]));
  }

  OpBuilder &b;
  Location loc;
  CLayout layout;
  Value pointer;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOLLVM_CSTRUCT_H
