//===- SortingOps.cpp - Algorithms that compare keys ----------------------===//

#include "OpSupport.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

static LogicalResult verifyOrdering(OrderedOpInterface op) {
  ArrayRef<KeyOrder> orders = op.getOrderingAttr().getKeys();
  SmallVector<Type> fields = op.getFieldTypes();
  if (fields.size() != orders.size())
    return op.emitOpError()
           << "orders " << orders.size() << " keys, but its decomposer yields "
           << spell(fields);
  for (auto [i, order, field] : llvm::enumerate(orders, fields)) {
    if (order.admits(field))
      continue;
    InFlightDiagnostic error = op.emitOpError();
    error << "cannot order key " << i << " of type " << field << " as '"
          << order.getKindName() << "'";
    if (isa<StructType, cccl::OpaqueType>(field))
      error << "; add an operator that decomposes it";
    return error;
  }
  return success();
}

static LogicalResult verifyComparison(AlgorithmOpInterface op) {
  auto ordered = cast<OrderedOpInterface>(*op);
  if (!ordered.getOrderingAttr() && op.getOperatorRegion().empty())
    return op.emitOpError("needs an ordering, such as 'by [signed]', or a "
                          "comparator");
  if (failed(verifyWithItems(op)))
    return failure();
  if (ordered.getOrderingAttr() && !op.getOperatorRegion().empty() &&
      ordered.getNumKeys() > op.getItemTypes().size())
    return op.emitOpError()
           << "has " << ordered.getNumKeys() << " keys, but the item is "
           << spell(op.getItemTypes())
           << "; with 'by', the operator is a decomposer and not a comparator";
  if (failed(verifyNumKeys(op, ordered.getNumKeys())))
    return failure();

  SmallVector<Type> keys = op.getItemTypes();
  keys.truncate(std::max(ordered.getNumKeys(), 1u));
  if (ordered.getOrderingAttr()) {
    if (failed(verifyOperatorArguments(op, keys, "the keys")))
      return failure();
    return verifyOrdering(ordered);
  }
  if (failed(verifyOperatorArguments(op, twice(keys), "two items' keys")))
    return failure();
  return verifyOperatorResults(op, IntegerType::get(op->getContext(), 1),
                               "a comparison");
}

/// Checks an op that compares its items with the entries of its table.
static LogicalResult verifyTwoSequences(AlgorithmOpInterface op,
                                        StringRef clause) {
  auto table = cast<TableOpInterface>(*op);
  if (!table.hasTable())
    return op.emitOpError() << "needs '" << clause << "(...)'";
  if (failed(verifyComparison(op)))
    return failure();
  if (table.getEntryTypes() != op.getItemTypes())
    return op.emitOpError() << "has entries of " << spell(table.getEntryTypes())
                            << ", but items of " << spell(op.getItemTypes());
  return verifyStore(op);
}

//===----------------------------------------------------------------------===//
// SortOp
//===----------------------------------------------------------------------===//

LogicalResult SortOp::verifyRegions() {
  if (failed(verifyComparison(*this)) ||
      failed(verifyGroups(*this, /*hasKeys=*/false)))
    return failure();
  if (!getBits().empty() && (getBits().size() != 2 || !getOrdering()))
    return emitOpError("'bits' needs a begin, an end and an ordering");
  return verifyStore(*this);
}

/// The order in which `comparison` says that its left operand comes first.
static std::optional<KeyOrder> getOrderOf(Operation *comparison) {
  using Int = arith::CmpIPredicate;
  using Float = arith::CmpFPredicate;
  if (auto integers = dyn_cast<arith::CmpIOp>(comparison)) {
    Int predicate = integers.getPredicate();
    if (predicate == Int::slt || predicate == Int::sgt)
      return KeyOrder{KeyOrder::Signed, predicate == Int::sgt};
    if (predicate == Int::ult || predicate == Int::ugt)
      return KeyOrder{KeyOrder::Unsigned, predicate == Int::ugt};
  }
  // These differ from the ordering only on NaN, which leaves them no strict
  // weak order.
  if (auto floats = dyn_cast<arith::CmpFOp>(comparison)) {
    Float predicate = floats.getPredicate();
    if (predicate == Float::OLT || predicate == Float::OGT)
      return KeyOrder{KeyOrder::Float, predicate == Float::OGT};
  }
  return std::nullopt;
}

LogicalResult cccl::detail::recognizeComparator(SortOp op,
                                                PatternRewriter &rewriter) {
  if (op.getOrdering())
    return failure();
  Block &body = op.getOperatorRegion().front();
  Operation *comparison = &body.front();
  if (body.getNumArguments() != 2 || !llvm::hasNItems(body, 2) ||
      body.getTerminator()->getOperand(0).getDefiningOp() != comparison)
    return failure();
  std::optional<KeyOrder> order = getOrderOf(comparison);
  if (!order || !std::ranges::is_permutation(
                    llvm::to_vector(comparison->getOperands()),
                    llvm::to_vector_of<Value>(body.getArguments())))
    return failure();

  order->isDescending ^= comparison->getOperand(0) != body.getArgument(0);
  rewriter.modifyOpInPlace(op, [&] {
    op.setOrderingAttr(OrderingAttr::get(op.getContext(), *order));
    rewriter.eraseBlock(&body);
  });
  return success();
}

//===----------------------------------------------------------------------===//
// TopKOp, MergeOp and SearchOp
//===----------------------------------------------------------------------===//

LogicalResult TopKOp::verifyRegions() {
  if (!getOrdering())
    return emitOpError("needs an ordering, such as 'by [float descending]'");
  if (failed(verifyComparison(*this)))
    return failure();
  return verifyStore(*this);
}

LogicalResult MergeOp::verifyRegions() {
  if (failed(verifyTwoSequences(*this, "with")))
    return failure();
  if (unsigned rank = AlgorithmOpInterface(*this).getRank(); rank != 1)
    return emitOpError() << "needs a 1-d domain, but has rank " << rank;
  return success();
}

Value MergeOp::emitResultLength(OpBuilder &b) {
  Value numItems =
      getShape().empty()
          ? arith::ConstantIndexOp::create(b, getLoc(), getStaticShapeAttr()[0])
          : getShape().front();
  return b.createOrFold<arith::AddIOp>(getLoc(), numItems, getTableLength());
}

LogicalResult SearchOp::verifyRegions() {
  return verifyTwoSequences(*this, "within");
}
