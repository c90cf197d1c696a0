//===- Reshapes.cpp - Reshapes and casts of tensors -----------------------===//

#include "Conversions.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"

using namespace mlir;
using namespace mlir::cccl;

/// Upstream bufferizes the op with its shape in an array, which the host would
/// read from the device.
Values cccl::emitAlgorithms(Emitter &e, tensor::ReshapeOp op) {
  auto type = cast<RankedTensorType>(op.getType());
  auto asOneGroup = [](ShapedType array) {
    SmallVector<ReassociationIndices> groups;
    if (array.getRank() != 0)
      groups.push_back(llvm::to_vector<2>(llvm::seq(array.getRank())));
    return groups;
  };
  SmallVector<OpFoldResult> sizes;
  for (auto [dim, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size))
      sizes.push_back(e.getIndexAttr(size));
    else
      sizes.push_back(e.val(emitRead(e, op.getShape(), e.index(dim)))
                          .signExtendTo(e.getIndexType()));
  }

  Value flat = op.getSource();
  auto source = cast<RankedTensorType>(flat.getType());
  auto one = RankedTensorType::get(1, type.getElementType());
  if (source.getRank() == 0)
    flat = tensor::ExpandShapeOp::create(e, one, flat, asOneGroup(source));
  else
    flat = e.createOrFold<tensor::CollapseShapeOp>(flat, asOneGroup(source));
  if (type.getRank() == 0)
    return {tensor::CollapseShapeOp::create(
        e, type, e.createOrFold<tensor::CastOp>(one, flat), asOneGroup(type))};
  flat = e.createOrFold<tensor::CastOp>(
      tensor::CollapseShapeOp::inferCollapsedType(type, asOneGroup(type)),
      flat);
  return {
      tensor::ExpandShapeOp::create(e, type, flat, asOneGroup(type), sizes)};
}

void cccl::insertSizeChecks(tensor::CastOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (!type || !op.getSource().getType().hasRank())
    return;
  Emitter e(op);
  for (auto [dim, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isDynamic(size) ||
        !op.getSource().getType().isDynamicDim(dim))
      continue;
    Val length = e.val(getArraySize(e, op.getSource(), dim));
    insertCheck(e, op, length.equals(size),
                "needs length " + Twine(size) + " in dimension " + Twine(dim) +
                    ", but has {}",
                length);
  }
}

void cccl::insertSizeChecks(tensor::ExpandShapeOp op) {
  Emitter e(op);
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  for (auto [dim, group] : llvm::enumerate(op.getReassociationIndices())) {
    if (!op.getSrcType().isDynamicDim(dim))
      continue;
    Val length = e.val(getArraySize(e, op.getSrc(), dim)), product = e.index(1);
    Val areValid = e.boolean(true);
    for (int64_t part : group) {
      product = product * e.val(sizes[part]);
      areValid = areValid && e.val(sizes[part]) >= 0;
    }
    insertCheck(e, op, areValid && length.equals(product),
                "splits dimension " + Twine(dim) +
                    ", of length {}, into sizes whose product is {}",
                {length, product});
  }
}
