//===- NormalForm.cpp - Putting one algorithm in normal form --------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/NormalForm.h"

#include "Checks.h"
#include "FoldIterators.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

/// An array or an iterator that has an end.
struct Bounded {
  std::string name;
  Value length;
  bool isArray;
};

/// The lengths of an op's 1-d operands. Once an iterator is folded, nothing
/// else knows how far it reaches.
struct Lengths {
  explicit Lengths(AlgorithmOpInterface op);

  /// Of the iterators alone.
  SmallVector<Bounded> inputs;
  SmallVector<Bounded> table;
  /// Of those that are written at a result's index.
  SmallVector<Bounded> outputs;
};

} // namespace

Lengths::Lengths(AlgorithmOpInterface op) {
  Emitter e(op);
  auto add = [&](SmallVector<Bounded> &list, OpOperand &operand,
                 bool includeArray) {
    bool isArray = isa<ShapedType>(operand.get().getType());
    if (isArray && !includeArray)
      return;
    if (Value length = emitLength(e, operand.get()))
      list.push_back({describeOperand(operand), length, isArray});
  };
  for (OpOperand &input : op.getInputsMutable())
    add(inputs, input, /*includeArray=*/false);
  if (auto tableOp = dyn_cast<TableOpInterface>(*op))
    for (OpOperand &source : tableOp.getTableMutable())
      add(table, source, /*includeArray=*/true);

  SmallVector<Bounded> scattered;
  for (auto [i, output] : llvm::enumerate(op.getOutputsMutable())) {
    bool spansResults = op.getResultRank() == 1 && !op.scattersOutput(i);
    add(spansResults ? outputs : scattered, output,
        op.getResultSpace() == ResultSpace::OwnLength);
  }
}

/// Takes each size of the domain from the first array that has it, or else from
/// the first iterator that has an end.
static LogicalResult inferShape(AlgorithmOpInterface op,
                                const Lengths &lengths) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<OpFoldResult> shape(op.getRank());
  for (auto [operand, arrayDim, domainDim] : op.getExtents()) {
    Value array = operand->get();
    auto type = cast<ShapedType>(array.getType());
    // The verifier reports an array of the wrong rank.
    if (shape[domainDim] || arrayDim >= type.getRank())
      continue;
    shape[domainDim] = getArraySize(b, array, arrayDim);
  }
  if (shape.size() == 1 && !shape.front()) {
    if (!lengths.inputs.empty())
      shape.front() = lengths.inputs.front().length;
    else if (op.getResultSpace() == ResultSpace::Domain &&
             !lengths.outputs.empty())
      shape.front() = lengths.outputs.front().length;
  }
  if (llvm::is_contained(shape, OpFoldResult()))
    return op.emitOpError(
        "has no array that gives its length; add 'shape(...)'");

  auto [staticSizes, sizes] = decomposeMixedValues(shape);
  op.getShapeMutable().assign(sizes);
  op.setStaticShapeAttr(b.getDenseI64ArrayAttr(staticSizes));
  return success();
}

/// The length of the table's shortest operand. Its arrays must agree.
static Val getCommonLength(Emitter &e, Operation *op, ArrayRef<Bounded> table) {
  const Bounded *firstArray =
      llvm::find_if(table, [](const Bounded &b) { return b.isArray; });
  Val shortest = e.val(table.front().length);
  for (const Bounded &operand : table) {
    shortest = shortest.min(operand.length);
    if (operand.isArray)
      insertCheck(e, op, e.val(operand.length).equals(firstArray->length),
                  operand.name + " has length {}, but " + firstArray->name +
                      " has {}",
                  {operand.length, firstArray->length});
  }
  return shortest;
}

static LogicalResult inferTableLength(AlgorithmOpInterface op,
                                      const Lengths &lengths) {
  auto table = dyn_cast<TableOpInterface>(*op);
  if (!table || !table.hasTable() || table.getTableLength())
    return success();
  Emitter e(op);
  auto sized = dyn_cast<SizedOpInterface>(*op);
  Value length;
  if (!lengths.table.empty())
    length =
        (getCommonLength(e, op, lengths.table) - table.sharesBounds()).max(0);
  else if (sized && sized.getResultLength())
    length = sized.getResultLength();
  else if (isa<ReduceOp, HistogramOp>(op) && !lengths.outputs.empty())
    length = lengths.outputs.front().length;
  else
    return op.emitOpError("has no array that gives the length of its table; "
                          "add 'table_length(...)'");
  table.getTableLengthMutable().assign(length);
  return success();
}

static LogicalResult inferResultLength(AlgorithmOpInterface op,
                                       const Lengths &lengths) {
  auto sized = dyn_cast<SizedOpInterface>(*op);
  if (!sized || sized.getResultLength())
    return success();
  auto table = dyn_cast<TableOpInterface>(*op);
  if (table && table.hasTable())
    sized.getResultLengthMutable().assign(table.getTableLength());
  else if (!lengths.outputs.empty())
    sized.getResultLengthMutable().assign(lengths.outputs.front().length);
  else
    return op.emitOpError()
           << "has no array that gives the number of results; add '"
           << (isa<TopKOp>(op) ? "k" : "bins") << "(...)'";
  return success();
}

static void checkIteratorLengths(AlgorithmOpInterface op,
                                 const Lengths &lengths) {
  Emitter e(op);
  auto check = [&](ArrayRef<Bounded> operands, const Twine &needer,
                   function_ref<Val()> emitNeeded) {
    for (const auto &[name, length, isArray] : operands) {
      if (isArray)
        continue;
      Val needed = emitNeeded();
      insertCheck(e, op, needed <= length,
                  name + " has length {}, but " + needer, {length, needed});
    }
  };
  check(lengths.inputs, "the domain has {}",
        [&] { return e.val(op.getMixedShape().front()); });
  check(lengths.table, "the table has {} entries",
        [&] { return emitNumEntries(e, cast<TableOpInterface>(*op)); });
  check(lengths.outputs, describeResultLength(op),
        [&] { return emitResultCapacity(e, op); });
}

LogicalResult cccl::rewriteToNormalForm(AlgorithmOpInterface op) {
  Lengths lengths(op);
  std::optional<ConstantTable> constants = ConstantTable::match(op);
  bool statesShape = op.getStaticShape().has_value();
  // Fix the rank before the iterators that imply it are gone.
  if (!statesShape)
    op.setStaticShapeAttr(DenseI64ArrayAttr::get(
        op.getContext(),
        SmallVector<int64_t>(op.getRank(), ShapedType::kDynamic)));
  foldIterators(op);

  if ((!statesShape && failed(inferShape(op, lengths))) ||
      failed(inferTableLength(op, lengths)) ||
      failed(inferResultLength(op, lengths)))
    return failure();
  checkIteratorLengths(op, lengths);
  if (constants)
    constants->insertChecks(op);
  // The arrays beneath iterators meet the domain here for the first time.
  return verify(op, /*verifyRecursively=*/false);
}
