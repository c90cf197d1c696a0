//===- Analysis.cpp - Questions that the rules of fusion ask --------------===//

#include "Analysis.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

//===----------------------------------------------------------------------===//
// Work
//===----------------------------------------------------------------------===//

static int64_t getOwnCost(Operation *op) {
  using namespace arith;
  constexpr int64_t kSlow = kCheapCost + 4, kUnbounded = 1000;
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      op->hasTrait<OpTrait::IsTerminator>())
    return 0;
  if (isa<Algorithm, CallExternOp, CallOpInterface, LoopLikeOpInterface>(op))
    return kUnbounded;
  if (isa<CeilDivSIOp, CeilDivUIOp, DivSIOp, DivUIOp, FloorDivSIOp, RemSIOp,
          RemUIOp>(op))
    return matchPattern(op->getOperand(1), m_Constant()) ? 4 : kSlow;
  if (isa<memref::LoadOp, tensor::ExtractOp>(op))
    return op->getNumOperands() == 1 ? 1 : kSlow;
  if (isa<math::AbsFOp, math::AbsIOp, math::CeilOp, math::CopySignOp,
          math::FloorOp, math::FmaOp, math::IsNaNOp, complex::AddOp,
          complex::ConjOp, complex::CreateOp, complex::ImOp, complex::MulOp,
          complex::NegOp, complex::ReOp, complex::SubOp>(op))
    return 1;
  bool isSlow = isa<DivFOp, RemFOp>(op) ||
                isa_and_nonnull<complex::ComplexDialect, math::MathDialect>(
                    op->getDialect());
  return isSlow ? kSlow : 1;
}

int64_t fusion::getCost(Operation *op) {
  int64_t cost = 0;
  op->walk([&](Operation *nested) { cost += getOwnCost(nested); });
  return cost;
}

int64_t fusion::getItemCost(Algorithm op) {
  return getCost(op) - getOwnCost(op);
}

DenseSet<Value> fusion::findNeeded(Block &block, ValueRange roots) {
  DenseSet<Value> needed(llvm::from_range, roots);
  for (Operation &op : llvm::reverse(block.without_terminator()))
    if (!wouldOpBeTriviallyDead(&op) ||
        llvm::any_of(op.getResults(),
                     [&](Value v) { return needed.contains(v); }))
      op.walk([&](Operation *nested) {
        needed.insert_range(nested->getOperands());
      });
  return needed;
}

//===----------------------------------------------------------------------===//
// Operands and results
//===----------------------------------------------------------------------===//

WriteOp fusion::getWrite(Algorithm op) {
  return cast<WriteOp>(op.getStoreRegion().front().getTerminator());
}

bool fusion::isFlat(TransformOp op) {
  if (op->getNumResults() == 0 ||
      op->getNumResults() != op.getOutputs().size() ||
      hasSideEffects(op.getLoadRegion()))
    return false;
  Block &map = op.getOperatorRegion().front(),
        &store = op.getStoreRegion().front();
  return llvm::hasSingleElement(map) && llvm::hasSingleElement(store) &&
         llvm::equal(map.getTerminator()->getOperands(), map.getArguments()) &&
         llvm::all_of(store.getArguments().drop_back(map.getNumArguments()),
                      [](Value index) { return index.use_empty(); });
}

TransformOp fusion::getElementwiseProducer(Value array) {
  auto op = array.getDefiningOp<TransformOp>();
  bool isElementwise =
      op && isFlat(op) &&
      Algorithm(op).writesEachResult(cast<OpResult>(array).getResultNumber());
  return isElementwise ? op : nullptr;
}

bool fusion::isOutput(OpOperand &operand) {
  auto op = dyn_cast<Algorithm>(operand.getOwner());
  return op && llvm::is_contained(op.getDestinations(), &operand);
}

bool fusion::isInput(OpOperand &operand) {
  auto op = dyn_cast<Algorithm>(operand.getOwner());
  return op && operand.getOperandNumber() < op.getInputs().size();
}

bool fusion::readsAtOwnIndex(OpOperand &use) {
  return isInput(use) && cast<Algorithm>(use.getOwner())
                             .getInputMaps()[use.getOperandNumber()]
                             .isIdentity();
}

Value fusion::getFirstDestination(Value array) {
  while (array.getDefiningOp<Algorithm>())
    array = getTiedDestination(cast<OpResult>(array)).get();
  return array;
}

bool fusion::isUndefined(Value array) {
  while (auto cast = array.getDefiningOp<tensor::CastOp>())
    array = cast.getSource();
  return array.getDefiningOp<tensor::EmptyOp>();
}

bool fusion::isKnownSize(Value array, unsigned dim, OpFoldResult size) {
  array = getFirstDestination(array);
  auto type = cast<ShapedType>(array.getType());
  if (!type.isDynamicDim(dim))
    return isConstantIntValue(size, type.getDimSize(dim));
  if (auto cast = array.getDefiningOp<tensor::CastOp>())
    return isArrayType(cast.getSource().getType()) &&
           isKnownSize(cast.getSource(), dim, size);
  if (auto empty = array.getDefiningOp<tensor::EmptyOp>())
    return isEqualConstantIntOrValue(empty.getMixedSizes()[dim], size);
  auto value = dyn_cast<Value>(size);
  auto asked = value ? value.getDefiningOp<tensor::DimOp>() : nullptr;
  return asked && asked.getSource() == array && asked.getConstantIndex() == dim;
}

Algorithm fusion::getCounter(Value count) {
  auto op = count ? count.getDefiningOp<CompactingOpInterface>() : nullptr;
  bool counts =
      op && llvm::is_contained(op.getOutCountsMutable(),
                               getTiedDestination(cast<OpResult>(count)));
  return counts ? cast<Algorithm>(*op) : nullptr;
}

Value fusion::getCountOnDevice(OpFoldResult size) {
  auto value = dyn_cast<Value>(size);
  Operation *source = value ? value.getDefiningOp() : nullptr;
  // A cast to a narrow integer would change the number.
  if (isa_and_nonnull<arith::IndexCastOp, arith::IndexCastUIOp>(source) &&
      (value.getType().isIndex() || value.getType().isInteger(64)))
    source = source->getOperand(0).getDefiningOp();
  auto read = dyn_cast_or_null<tensor::ExtractOp>(source);
  bool isCount = read && read.getIndices().empty() &&
                 (read.getType().isIndex() || read.getType().isInteger(32) ||
                  read.getType().isInteger(64));
  return isCount ? read.getTensor() : Value();
}

//===----------------------------------------------------------------------===//
// Siblings
//===----------------------------------------------------------------------===//

bool fusion::isWholeFold(Algorithm op) {
  return isa<ReduceOp, ScanOp>(op) && op.getCrossDims().empty() &&
         !cast<TableOpInterface>(*op).hasTable() &&
         !(isa<ScanOp>(op) ? cast<ScanOp>(op).getKeys()
                           : cast<ReduceOp>(op).getKeys());
}

bool fusion::readSameItems(Algorithm a, Algorithm b) {
  if (a.getCount() != b.getCount() || a.getRank() == 0)
    return false;
  for (auto [i, input] : llvm::enumerate(a.getInputs())) {
    for (auto [j, other] : llvm::enumerate(b.getInputs())) {
      if (input != other || cast<ShapedType>(input.getType()).getRank() == 0)
        continue;
      AffineMap map = a.getInputMaps()[i];
      if (map.isPermutation() && map == b.getInputMaps()[j])
        return true;
    }
  }
  return false;
}

SmallVector<Algorithm> fusion::findSiblings(Algorithm op) {
  // All pairs of an array's readers would be too many in a long program.
  constexpr int kMaxDistance = 64;
  SmallVector<Algorithm> siblings;
  if (llvm::all_of(op.getInputs(), std::mem_fn(&Value::hasOneUse)))
    return siblings;
  auto search = [&](auto getNext) {
    int distance = 0;
    for (Operation *next = getNext(op); next && distance < kMaxDistance;
         next = getNext(next)) {
      auto other = dyn_cast<Algorithm>(next);
      distance += other ? 1 : 0;
      if (other && readSameItems(op, other))
        siblings.push_back(other);
    }
  };
  search([](Operation *from) { return from->getPrevNode(); });
  std::ranges::reverse(siblings);
  search([](Operation *from) { return from->getNextNode(); });
  return siblings;
}

/// The algorithm whose `region` takes `value`, or null.
static Algorithm getTaker(Value value, Region &(Algorithm::*region)()) {
  auto op = dyn_cast<Algorithm>(value.getParentBlock()->getParentOp());
  bool takes = op && isa<BlockArgument>(value) &&
               value.getParentRegion() == &(op.*region)();
  return takes ? op : nullptr;
}

static bool areSame(Value a, Value b,
                    DenseSet<std::pair<Value, Value>> &proven) {
  for (Value *value : {&a, &b})
    if (Algorithm op = getTaker(*value, &Algorithm::getOperatorRegion))
      *value = op.getLoadRegion().front().getTerminator()->getOperand(
          cast<BlockArgument>(*value).getArgNumber());
  if (a == b || proven.contains({a, b}))
    return true;

  Algorithm first = getTaker(a, &Algorithm::getLoadRegion);
  Algorithm second = getTaker(b, &Algorithm::getLoadRegion);
  if (first && second) {
    unsigned i = cast<BlockArgument>(a).getArgNumber();
    unsigned j = cast<BlockArgument>(b).getArgNumber(), rank = first.getRank();
    if (i < rank || j < rank)
      return i == j;
    return first.getInputs()[i - rank] == second.getInputs()[j - rank] &&
           first.getInputMaps()[i - rank] == second.getInputMaps()[j - rank];
  }

  auto x = dyn_cast<OpResult>(a), y = dyn_cast<OpResult>(b);
  return x && y && x.getResultNumber() == y.getResultNumber() &&
         x.getOwner()->getNumRegions() == 0 &&
         isMemoryEffectFree(x.getOwner()) &&
         OperationEquivalence::isEquivalentTo(
             x.getOwner(), y.getOwner(),
             [&](Value p, Value q) { return success(areSame(p, q, proven)); },
             /*markEquivalent=*/nullptr,
             OperationEquivalence::IgnoreLocations) &&
         proven.insert({a, b}).second;
}

bool fusion::areSameForEachItem(Value a, Value b) {
  DenseSet<std::pair<Value, Value>> proven;
  return areSame(a, b, proven);
}
