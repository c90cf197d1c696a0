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

void ForEachOp::build(OpBuilder &b, OperationState &state,
                      ArrayRef<OpFoldResult> shape) {
  auto [staticSizes, sizes] = decomposeMixedValues(shape);
  build(b, state, /*results=*/TypeRange(), /*inputs=*/{}, /*outputs=*/{}, sizes,
        /*count=*/{}, b.getDenseI64ArrayAttr(staticSizes), /*maps=*/{});
}

LogicalResult ForEachOp::verifyRegions() {
  auto op = cast<AlgorithmOpInterface>(getOperation());
  if (!getOutputs().empty() || !getStoreRegion().empty())
    return emitOpError("takes no outputs and no store; use 'cccl.transform'");
  if (getOperatorRegion().empty())
    return emitOpError("needs an operator");
  if (getInputs().empty() && !getStaticShape())
    return emitOpError("needs an input or a shape");
  if (failed(verifyAlgorithm(op)))
    return failure();

  SmallVector<Type> arguments(op.getRank(), IndexType::get(getContext()));
  llvm::append_range(arguments, op.getItemTypes());
  if (failed(
          verifyOperatorArguments(op, arguments, "the indices and the item")))
    return failure();
  if (SmallVector<Type> yielded = op.getStoredTypes(); !yielded.empty())
    return emitOpError() << "operator must yield nothing, but yields "
                         << spell(yielded);
  return verifyStore(op);
}
