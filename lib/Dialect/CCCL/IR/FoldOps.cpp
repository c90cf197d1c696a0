//===- FoldOps.cpp - Reduce and scan --------------------------------------===//

#include "OpSupport.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

static LogicalResult verifyInit(Operation *op, ValueRange init,
                                TypeRange accumulator) {
  SmallVector<Type> types;
  for (Type type : init.getTypes()) {
    if (auto array = dyn_cast<ShapedType>(type); array && array.getRank() != 0)
      return op->emitOpError()
             << "init must be scalars or 0-d arrays, but has " << type;
    types.push_back(getElementTypeOrSelf(type));
  }
  if (!types.empty() && TypeRange(types) != accumulator)
    return op->emitOpError()
           << "init is " << spell(types) << ", but the accumulator is "
           << spell(accumulator);
  return success();
}

static LogicalResult verifyFold(AlgorithmOpInterface op, ValueRange init) {
  if (op.getOperatorRegion().empty())
    return op.emitOpError("needs an operator");
  if (failed(verifyAlgorithm(op)))
    return failure();

  SmallVector<Type> accumulator = op.getItemTypes();
  if (accumulator.empty())
    return op.emitOpError("needs an input, or a load that yields an item");
  SmallVector<Type> arguments = accumulator;
  arguments.append(accumulator);
  if (failed(verifyOperatorArguments(op, arguments, "two accumulators")))
    return failure();
  if (SmallVector<Type> yielded = op.getStoredTypes(); yielded != accumulator)
    return op.emitOpError()
           << "operator yields " << spell(yielded)
           << ", but the accumulator is " << spell(accumulator);
  if (failed(verifyInit(op, init, accumulator)))
    return failure();
  return verifyStore(op);
}

LogicalResult ReduceOp::verifyRegions() { return verifyFold(*this, getInit()); }

LogicalResult ScanOp::verifyRegions() { return verifyFold(*this, getInit()); }

bool ReduceOp::isCommutative() {
  if (getCommutative())
    return true;
  Block &body = getOperatorRegion().front();
  OperandRange results = body.getTerminator()->getOperands();
  return llvm::all_of(results, [&](Value result) {
    Operation *op = result.getDefiningOp();
    if (!op || !op->hasTrait<OpTrait::IsCommutative>() ||
        op->getNumOperands() != 2)
      return false;
    return llvm::any_of(llvm::seq(results.size()), [&](size_t i) {
      return llvm::is_contained(op->getOperands(), body.getArgument(i)) &&
             llvm::is_contained(op->getOperands(),
                                body.getArgument(results.size() + i));
    });
  });
}
