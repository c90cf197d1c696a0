//===- MapOps.cpp - Algorithms on independent items -----------------------===//

#include "OpSupport.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

LogicalResult TransformOp::verifyRegions() {
  auto op = cast<AlgorithmOpInterface>(getOperation());
  if (failed(verifyAlgorithm(op)) ||
      failed(verifyOperatorArguments(op, op.getItemTypes(), "the item")))
    return failure();
  return verifyStore(op);
}

SmallVector<Type> TransformOp::getStoredTypes() {
  return getOperatorRegion().empty() ? getItemTypes(*this)
                                     : getYieldedTypes(getOperatorRegion());
}

void ForEachOp::build(OpBuilder &b, OperationState &state,
                      ArrayRef<OpFoldResult> shape) {
  auto [staticSizes, sizes] = decomposeMixedValues(shape);
  build(b, state, /*results=*/TypeRange(), /*inputs=*/{}, /*outputs=*/{}, sizes,
        /*count=*/{}, b.getDenseI64ArrayAttr(staticSizes), /*maps=*/{},
        /*backend=*/{});
}

LogicalResult ForEachOp::verifyRegions() {
  auto op = cast<AlgorithmOpInterface>(getOperation());
  if (!getOutputs().empty() || !getStoreRegion().empty())
    return emitOpError("takes no outputs and no store; use 'cccl.transform'");
  if (getOperatorRegion().empty())
    return emitOpError("needs an operator");
  if (getInputs().empty() && !getStaticShape())
    return emitOpError("needs an input or a shape");
  if (failed(verifyAlgorithm(op)) || failed(verifyTakesIndicesAndItem(op)))
    return failure();
  if (SmallVector<Type> yielded = getYieldedTypes(getOperatorRegion());
      !yielded.empty())
    return emitOpError() << "operator must yield nothing, but yields "
                         << spell(yielded);
  return verifyStore(op);
}

LogicalResult AdjacentDifferenceOp::verifyRegions() {
  auto op = cast<AlgorithmOpInterface>(getOperation());
  if (getOperatorRegion().empty())
    return emitOpError("needs an operator");
  if (failed(verifyWithItems(op)))
    return failure();
  if (op.getRank() != 1)
    return emitOpError() << "needs a 1-d domain, but has rank " << op.getRank();
  SmallVector<Type> item = op.getItemTypes();
  if (failed(verifyOperatorArguments(op, twice(item), "two items")) ||
      failed(verifyOperatorResults(op, item, "the item")))
    return failure();
  return verifyStore(op);
}
