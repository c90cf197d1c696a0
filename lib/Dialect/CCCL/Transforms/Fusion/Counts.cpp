//===- Counts.cpp - Counts that stay on the device ------------------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// A check of a size against what is known of a count needs no wait.
bool fusion::foldBoundOfCount(Fuser &f, arith::CmpIOp op) {
  Value low = op.getLhs(), high = op.getRhs();
  if (op.getPredicate() == arith::CmpIPredicate::sge)
    std::swap(low, high);
  else if (op.getPredicate() != arith::CmpIPredicate::sle)
    return false;

  bool holds = isZeroInteger(low) && getCounter(getCountOnDevice(high));
  Value count = getCountOnDevice(low);
  if (Algorithm counter = getCounter(count)) {
    std::optional<int64_t> limit = getConstantIntValue(high);
    holds = limit && *limit >= std::numeric_limits<int32_t>::max() &&
            getElementTypeOrSelf(count).isInteger(32);
    if (counter.getRank() == 1) {
      OpFoldResult capacity = counter.getMixedShape().front();
      std::optional<int64_t> known = getConstantIntValue(capacity);
      holds |= capacity == OpFoldResult(high) ||
               (limit && known && *known <= *limit);
    }
  }
  if (!holds)
    return false;
  op.replaceAllUsesWith(Value(Emitter(op).boolean(true)));
  f.erase(op);
  return true;
}

/// The normal form clamps the length of a table so.
bool fusion::foldClampOfCount(Fuser &f, arith::MaxSIOp op) {
  if (!isZeroInteger(op.getRhs()) || !getCounter(getCountOnDevice(op.getLhs())))
    return false;
  op.replaceAllUsesWith(op.getLhs());
  f.erase(op);
  return true;
}

/// The array of which `array` is the first `length` elements, or null.
static Value getWhole(Value array, OpFoldResult length) {
  auto slice = array.getDefiningOp<tensor::ExtractSliceOp>();
  bool isPrefix = slice && slice.getSourceType().getRank() == 1 &&
                  slice.hasZeroOffset() && slice.hasUnitStride() &&
                  slice.getMixedSizes().front() == length;
  return isPrefix ? slice.getSource() : Value();
}

/// Outputs that are only ever cut to their count all get the same length, so
/// that the next op can take them whole.
bool fusion::fitOutputsToItems(Fuser &, Algorithm op) {
  if (op.getResultSpace() != ResultSpace::Compacted || op.getRank() != 1)
    return false;
  auto isCutToCount = [&](Operation *user) {
    auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
    OpFoldResult n = slice ? slice.getMixedSizes().front() : OpFoldResult();
    return slice && getWhole(slice, n) && getCounter(getCountOnDevice(n)) == op;
  };
  OpFoldResult capacity = op.getMixedShape().front();
  bool changed = false;
  for (auto [i, output] : llvm::enumerate(op.getOutputsMutable())) {
    Value result = getTiedResult(output);
    if (!result || cast<ShapedType>(result.getType()).hasStaticShape() ||
        !op.writesEachResult(i) || isLeftInArgument(result) ||
        isKnownSize(output.get(), 0, capacity) ||
        !llvm::all_of(result.getUsers(), isCutToCount))
      continue;
    Emitter e(op);
    output.set(e.createOrFold<tensor::CastOp>(
        result.getType(),
        tensor::EmptyOp::create(e, capacity, getElementTypeOrSelf(result))));
    changed = true;
  }
  return changed;
}

/// The lengths of `arrays` may themselves be counts, which must go first.
static bool followsUncountedOp(ValueRange arrays) {
  return llvm::any_of(arrays, [](Value array) {
    auto source = stripViews(array).getDefiningOp<Algorithm>();
    return source && source.getRank() == 1 &&
           getCountOnDevice(source.getMixedShape().front());
  });
}

/// Makes the prefixes of length `n` as long as they can all be, which it gives.
static Val lengthenPrefixes(Emitter &e, ArrayRef<OpOperand *> prefixes,
                            OpFoldResult n) {
  auto getRoom = [&](OpOperand *prefix) {
    return e.val(getArraySize(e, getWhole(prefix->get(), n), 0));
  };
  Val capacity = getRoom(prefixes.front());
  for (OpOperand *prefix : prefixes)
    capacity = capacity.min(getRoom(prefix));
  for (OpOperand *prefix : prefixes)
    prefix->set(emitPrefix(e, getWhole(prefix->get(), n), Value(capacity)));
  return capacity;
}

static bool arePrefixes(ArrayRef<OpOperand *> arrays, OpFoldResult n) {
  return llvm::all_of(
      arrays, [&](OpOperand *array) { return getWhole(array->get(), n); });
}

bool fusion::useTableCountOnDevice(Fuser &f, SearchOp op) {
  Value n = op.getTableLength(), count = getCountOnDevice(n);
  SmallVector<OpOperand *> columns;
  for (OpOperand &column : op.getTableMutable())
    if (cast<ShapedType>(column.get().getType()).getRank() != 0)
      columns.push_back(&column);
  if (!count || op.getTableCount() || columns.empty() ||
      !arePrefixes(columns, n) || f.mixesTensorsAndMemory() ||
      followsUncountedOp(concat(count, op.getTable())))
    return false;
  remarkPassed(op.getLoc(), "Wait", "reads its table's count on the device");
  Emitter e(op);
  Value capacity = lengthenPrefixes(e, columns, n);
  op.getTableLengthMutable().assign(capacity);
  op.getTableCountMutable().assign(count);
  return true;
}

/// An op over the first `n` items, where the host has read `n` from a count,
/// takes that count instead, and as many items as its arrays can hold.
bool fusion::useCountOnDevice(Fuser &f, Algorithm op) {
  if (op.getRank() != 1 || op.getCount() || isa<LineTransformOp, MergeOp>(op) ||
      f.mixesTensorsAndMemory())
    return false;
  OpFoldResult n = op.getMixedShape().front();
  Value count = getCountOnDevice(n);
  if (!count || followsUncountedOp(concat(count, op.getInputs())))
    return false;

  SmallVector<OpOperand *> sliced, renewed;
  for (auto [input, map] : llvm::zip(op.getInputsMutable(), op.getInputMaps()))
    if (map.getNumResults() != 0)
      sliced.push_back(&input);
  bool isCompacted = op.getResultSpace() == ResultSpace::Compacted;
  bool followsDomain =
      op.getResultSpace() != ResultSpace::OwnLength && op.getResultRank() != 0;
  for (auto [i, output] : llvm::enumerate(op.getOutputsMutable())) {
    if (!followsDomain || op.scattersOutput(i))
      continue;
    Value result = getTiedResult(output);
    if (!result || isLeftInArgument(result))
      return false;
    bool losesValues = isUndefined(output.get()) || op.overwritesOutput(i) ||
                       (isCompacted && op.writesEachResult(i));
    if (!losesValues && isCompacted)
      return false;
    (losesValues ? renewed : sliced).push_back(&output);
  }
  Algorithm counter = getCounter(count);
  if ((sliced.empty() && !counter) || !arePrefixes(sliced, n))
    return false;

  remarkPassed(op.getLoc(), "Wait", "reads its count on the device");
  Emitter e(op);
  Val capacity = sliced.empty() ? emitProduct(e, emitShape(e, counter))
                                : lengthenPrefixes(e, sliced, n);
  Values outputs = op.getOutputs();
  DenseMap<OpOperand *, OpFoldResult> oldLengths;
  for (OpOperand *output : renewed) {
    Value &array = outputs[output->getOperandNumber() - op.getInputs().size()];
    OpFoldResult length = !isCompacted || isKnownSize(array, 0, n)
                              ? n
                              : getArraySize(e, array, 0);
    Value room = length == n ? capacity : capacity.max(e.val(length));
    array = tensor::EmptyOp::create(e, OpFoldResult(room),
                                    getElementTypeOrSelf(array));
    oldLengths[output] = length;
  }
  Algorithm made = AlgorithmBuilder::like(e, op)
                       .loadAs(op)
                       .applyAs(op)
                       .storeAs(op)
                       .over(ValueRange(capacity), count)
                       .outs(outputs)
                       .finish();

  for (auto [old, result] :
       llvm::zip_equal(op->getResults(), made->getResults())) {
    OpOperand *output = &getTiedDestination(old);
    if (llvm::is_contained(sliced, output) || oldLengths.contains(output))
      replaceWithCast(e, old,
                      emitPrefix(e, result, oldLengths.lookup_or(output, n)));
    else
      old.replaceAllUsesWith(result);
  }
  f.erase(op);
  return true;
}

/// Moves `op`, and the casts and slices that it leads to, down to their users.
static void delay(Operation *op) {
  Block *block = op->getBlock();
  for (Operation *user : SmallVector<Operation *>(op->getUsers()))
    if (user->getBlock() == block &&
        isa<arith::IndexCastOp, arith::IndexCastUIOp, tensor::CastOp,
            tensor::ExtractSliceOp>(user))
      delay(user);
  Operation *first = block->getTerminator();
  for (Operation *user : op->getUsers()) {
    Operation *outer = block->findAncestorOpInBlock(*user);
    if (outer && outer->isBeforeInBlock(first))
      first = outer;
  }
  op->moveBefore(first);
}

/// The device then has all the other work while the host waits.
void fusion::delayReadOfCount(tensor::ExtractOp op) {
  if (getCounter(op.getTensor()))
    delay(op);
}
