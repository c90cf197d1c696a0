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

LogicalResult cccl::detail::verifyCombiner(AlgorithmOpInterface op,
                                           ArrayRef<Type> accumulator,
                                           ValueRange init) {
  if (op.getOperatorRegion().empty())
    return op.emitOpError("needs an operator");
  if (accumulator.empty())
    return op.emitOpError()
           << "has nothing to combine in the item " << spell(op.getItemTypes());
  if (failed(verifyOperatorArguments(op, twice(accumulator),
                                     "two accumulators")) ||
      failed(verifyOperatorResults(op, accumulator, "the accumulator")))
    return failure();
  return verifyInit(op, init, accumulator);
}

template <typename FoldOp>
static LogicalResult verifyFold(FoldOp op) {
  if (failed(verifyWithItems(op)) ||
      failed(verifyGroups(op, op.getKeys().has_value())) ||
      failed(verifyNumKeys(op, op.getKeys().value_or(0))) ||
      failed(verifyCombiner(op, op.getAccumulatorTypes(), op.getInit())))
    return failure();
  return verifyStore(op);
}

LogicalResult ReduceOp::verifyRegions() { return verifyFold(*this); }

LogicalResult ScanOp::verifyRegions() { return verifyFold(*this); }

ResultSpace ReduceOp::getResultSpace() {
  if (getKeys())
    return ResultSpace::Compacted;
  return hasTable() ? ResultSpace::OwnLength : ResultSpace::Lines;
}

/// Whether `a` is to one accumulator of `body` as `b` is to the other.
static bool areCounterparts(Block &body, Value a, Value b) {
  auto fieldA = a.getDefiningOp<GetFieldOp>();
  auto fieldB = b.getDefiningOp<GetFieldOp>();
  if (fieldA && fieldB)
    return fieldA.getPosition() == fieldB.getPosition() &&
           areCounterparts(body, fieldA.getSource(), fieldB.getSource());
  unsigned size = body.getNumArguments() / 2;
  auto argument = dyn_cast<BlockArgument>(a);
  return argument && argument.getOwner() == &body &&
         b == body.getArgument((argument.getArgNumber() + size) % (2 * size));
}

/// Whether `value` stays the same if the accumulators of `body` are swapped.
static bool isSymmetric(Block &body, Value value) {
  if (auto record = value.getDefiningOp<MakeStructOp>())
    return llvm::all_of(record.getFields(),
                        [&](Value field) { return isSymmetric(body, field); });
  Operation *op = value.getDefiningOp();
  return op && op->hasTrait<OpTrait::IsCommutative>() &&
         op->getNumOperands() == 2 &&
         areCounterparts(body, op->getOperand(0), op->getOperand(1));
}

bool ReduceOp::isCommutative() {
  Block &body = getOperatorRegion().front();
  return getCommutative() ||
         llvm::all_of(body.getTerminator()->getOperands(),
                      [&](Value result) { return isSymmetric(body, result); });
}
