//===- SelectionOps.cpp - Algorithms that compact -------------------------===//

#include "OpSupport.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

/// The item, without the flag that stands in for an operator.
static SmallVector<Type> getKeptTypes(AlgorithmOpInterface op) {
  SmallVector<Type> item = op.getItemTypes();
  if (op.getOperatorRegion().empty())
    item.pop_back();
  return item;
}

static LogicalResult verifyPredicates(AlgorithmOpInterface op,
                                      size_t maxPredicates) {
  if (failed(verifyWithItems(op)))
    return failure();
  SmallVector<Type> item = op.getItemTypes();
  if (op.getOperatorRegion().empty()) {
    if (item.size() < 2 || !item.back().isIntOrIndex())
      return op.emitOpError()
             << "needs an operator, or an integer flag after the item's other "
             << "values, but the item is " << spell(item);
    return verifyStore(op);
  }
  if (failed(verifyOperatorArguments(op, item, "the item")))
    return failure();
  SmallVector<Type> yielded = getYieldedTypes(op.getOperatorRegion());
  if (yielded.empty() || yielded.size() > maxPredicates ||
      !llvm::all_of(yielded, [](Type type) { return type.isInteger(1); }))
    return op.emitOpError() << "operator must yield "
                            << (maxPredicates == 1 ? "i1" : "i1 or (i1, i1)")
                            << ", but yields " << spell(yielded);
  return verifyStore(op);
}

LogicalResult SelectOp::verifyRegions() { return verifyPredicates(*this, 1); }

SmallVector<Type> SelectOp::getStoredTypes() { return getKeptTypes(*this); }

LogicalResult PartitionOp::verifyRegions() {
  return verifyPredicates(*this, 2);
}

SmallVector<Type> PartitionOp::getStoredTypes() {
  SmallVector<Type> types = getKeptTypes(*this);
  types.insert(types.begin(), IndexType::get(getContext()));
  return types;
}

unsigned PartitionOp::getNumParts() {
  return getOperatorRegion().empty()
             ? 2
             : getYieldedTypes(getOperatorRegion()).size() + 1;
}

LogicalResult UniqueOp::verifyRegions() {
  if (failed(verifyWithItems(*this)) ||
      failed(verifyNumKeys(*this, getKeys().value_or(0))))
    return failure();
  SmallVector<Type> keys = getItemTypes(*this);
  keys.truncate(getNumKeys());
  if (failed(verifyOperatorArguments(*this, twice(keys), "two items' keys")) ||
      failed(verifyOperatorResults(*this, IntegerType::get(getContext(), 1),
                                   "an equality")))
    return failure();
  return verifyStore(*this);
}

LogicalResult RunLengthEncodeOp::verifyRegions() {
  if (!getOperatorRegion().empty())
    return emitOpError("takes no operator");
  if (failed(verifyWithItems(*this)))
    return failure();
  return verifyStore(*this);
}

SmallVector<Type> RunLengthEncodeOp::getStoredTypes() {
  SmallVector<Type> types = getItemTypes(*this);
  types.push_back(IndexType::get(getContext()));
  return types;
}
