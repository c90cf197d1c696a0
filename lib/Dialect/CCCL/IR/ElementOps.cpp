//===- ElementOps.cpp - Structs and opaque storage ------------------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"

using namespace mlir;
using namespace mlir::cccl;

LogicalResult GetFieldOp::inferReturnTypes(MLIRContext *,
                                           std::optional<Location> loc,
                                           Adaptor adaptor,
                                           SmallVectorImpl<Type> &types) {
  auto type = dyn_cast<StructType>(adaptor.getSource().getType());
  if (!type)
    return emitOptionalError(loc, "expected a struct");
  ArrayRef<Type> fields = type.getFieldTypes();
  if (adaptor.getPosition() >= fields.size())
    return emitOptionalError(loc, "the struct has ", fields.size(),
                             " fields, and none at position ",
                             adaptor.getPositionAttr().getInt());
  types.push_back(fields[adaptor.getPosition()]);
  return success();
}

OpFoldResult GetFieldOp::fold(FoldAdaptor) {
  if (auto make = getSource().getDefiningOp<MakeStructOp>())
    return make.getFields()[getPosition()];
  return {};
}

LogicalResult ToWordsOp::fold(FoldAdaptor,
                              SmallVectorImpl<OpFoldResult> &results) {
  auto inverse = getSource().getDefiningOp<FromWordsOp>();
  if (!inverse)
    return failure();
  llvm::append_range(results, inverse.getWords());
  return success();
}

OpFoldResult FromWordsOp::fold(FoldAdaptor) {
  auto inverse = getWords().front().getDefiningOp<ToWordsOp>();
  if (inverse && inverse.getSource().getType() == getType() &&
      llvm::equal(inverse.getWords(), getWords()))
    return inverse.getSource();
  return {};
}
