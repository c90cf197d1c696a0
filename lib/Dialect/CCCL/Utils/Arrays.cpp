//===- Arrays.cpp - Run-time facts about arrays ---------------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::cccl;

OpFoldResult cccl::getArraySize(ImplicitLocOpBuilder &b, Value array,
                                unsigned dim) {
  return isa<TensorType>(array.getType())
             ? tensor::getMixedSize(b, b.getLoc(), array, dim)
             : memref::getMixedSize(b, b.getLoc(), array, dim);
}

bool cccl::isView(Operation *op) {
  return isa_and_nonnull<tensor::CastOp, tensor::CollapseShapeOp,
                         tensor::ExpandShapeOp, tensor::ExtractSliceOp>(op);
}

Value cccl::stripViews(Value array) {
  while (isView(array.getDefiningOp()))
    array = array.getDefiningOp()->getOperand(0);
  return array;
}

std::optional<bool> cccl::getDeclaredWritable(BlockArgument argument) {
  Block *block = argument.getOwner();
  auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
  if (!function || !block->isEntryBlock())
    return std::nullopt;
  auto writable = function.getArgAttrOfType<BoolAttr>(
      argument.getArgNumber(),
      bufferization::BufferizationDialect::kWritableAttrName);
  return writable ? std::optional(writable.getValue()) : std::nullopt;
}

Value cccl::emitRead(Emitter &e, Value array, ValueRange indices) {
  if (isa<TensorType>(array.getType()))
    return e.createOrFold<tensor::ExtractOp>(array, indices);
  return memref::LoadOp::create(e, array, indices);
}

Value cccl::emitAsTensor(Emitter &e, Value buffer) {
  return bufferization::ToTensorOp::create(
      e, memref::getTensorTypeFromMemRefType(buffer.getType()), buffer,
      /*restrict=*/true, /*writable=*/true);
}

Footprint::Footprint(Emitter &e, Value memref)
    : address(e, memref::ExtractAlignedPointerAsIndexOp::create(e, memref)),
      numBytes(e.index(0)), isContiguous(e.boolean(true)) {
  auto type = cast<MemRefType>(memref.getType());
  int64_t elementSize = getElementSize(type.getElementType());
  auto metadata = memref::ExtractStridedMetadataOp::create(e, memref);
  address = address + e.val(metadata.getConstifiedMixedOffset()) * elementSize;

  SmallVector<OpFoldResult> sizes = metadata.getConstifiedMixedSizes();
  SmallVector<OpFoldResult> strides = metadata.getConstifiedMixedStrides();
  Val numElements = e.index(1);
  for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
    Val size = e.val(sizes[dim]);
    if (!type.getLayout().isIdentity())
      isContiguous = isContiguous &&
                     (size <= 1 || e.val(strides[dim]).equals(numElements));
    numElements = numElements * size;
  }
  numBytes = numElements * elementSize;
}
