//===- Accumulation.cpp - Proving that a reduction is associative ---------===//

#include "Accumulation.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Operators.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::cccl;

using Kind = arith::AtomicRMWKind;

//===----------------------------------------------------------------------===//
// Sums, products and their kin
//===----------------------------------------------------------------------===//

/// Complex numbers share the kinds of floats.
static Value emitStep(Emitter &e, Kind kind, Value a, Value b) {
  if (!isa<ComplexType>(a.getType()))
    return arith::getReductionOp(kind, e, e.getLoc(), a, b);
  if (kind == Kind::addf)
    return complex::AddOp::create(e, a, b);
  return complex::MulOp::create(e, a, b);
}

static Value emitNegation(Emitter &e, Value number) {
  if (isa<ComplexType>(number.getType()))
    return complex::NegOp::create(e, number);
  if (isa<FloatType>(number.getType()))
    return arith::NegFOp::create(e, number);
  return e.integer(number.getType(), 0) - number;
}

static bool isSubtraction(Operation *op) {
  return isa<arith::SubFOp, arith::SubIOp, complex::SubOp>(op);
}

static std::optional<Kind> getStepKind(Operation *op) {
  if (isa<arith::SubFOp, complex::AddOp, complex::SubOp, math::FmaOp>(op))
    return Kind::addf;
  if (isa<arith::SubIOp>(op))
    return Kind::addi;
  return isa<complex::MulOp>(op) ? Kind::mulf : getReductionKind(op);
}

namespace {

/// A value that is one accumulator combined with others, all by one kind of op,
/// and perhaps only under a condition.
struct Chain {
  /// The operand of a step through which the accumulator flows, or null.
  Value getCarried(Operation *step) const;
  bool match(Value value);
  /// What `value` adds to the accumulator, or null for nothing.
  Value emitAddend(Emitter &e, Value value, const IRMapping &copy,
                   DenseMap<Value, Value> &known) const;

  Value accumulator;
  DenseSet<Value> dependents;
  std::optional<Kind> kind = std::nullopt;
  /// Both sides of a select may lead to the same step.
  DenseSet<Value> visited = DenseSet<Value>();
};

} // namespace

Value Chain::getCarried(Operation *step) const {
  auto isCarried = [&](Value operand) { return dependents.contains(operand); };
  OperandRange operands = step->getOperands();
  if (llvm::count_if(operands, isCarried) != 1)
    return {};
  Value carried = *llvm::find_if(operands, isCarried);
  if (isSubtraction(step))
    return carried == operands.front() ? carried : Value();
  return !isa<math::FmaOp>(step) || carried == operands.back() ? carried
                                                               : Value();
}

bool Chain::match(Value value) {
  Operation *step = value.getDefiningOp();
  if (!step)
    return value == accumulator;
  if (!visited.insert(value).second)
    return true;
  if (auto select = dyn_cast<arith::SelectOp>(step))
    return !dependents.contains(select.getCondition()) &&
           !isa<ComplexType>(value.getType()) && match(select.getTrueValue()) &&
           match(select.getFalseValue());
  std::optional<Kind> own = getStepKind(step);
  if (!own || kind.value_or(*own) != *own || !getCarried(step))
    return false;
  kind = own;
  return match(getCarried(step));
}

Value Chain::emitAddend(Emitter &e, Value value, const IRMapping &copy,
                        DenseMap<Value, Value> &known) const {
  Operation *step = value.getDefiningOp();
  if (!step || !kind || known.contains(value))
    return known.lookup(value);
  auto get = [&](unsigned i) {
    return copy.lookupOrDefault(step->getOperand(i));
  };
  if (isa<arith::SelectOp>(step)) {
    Value identity = emitIdentity(e, *kind, value.getType());
    Value ifTrue = emitAddend(e, step->getOperand(1), copy, known);
    Value ifFalse = emitAddend(e, step->getOperand(2), copy, known);
    return known[value] = e.select(e.val(get(0)), ifTrue ? ifTrue : identity,
                                   ifFalse ? ifFalse : identity);
  }
  Value carried = getCarried(step);
  Value addend = isa<math::FmaOp>(step)
                     ? arith::MulFOp::create(e, get(0), get(1))
                     : get(carried == step->getOperand(0));
  if (isSubtraction(step))
    addend = emitNegation(e, addend);
  Value earlier = emitAddend(e, carried, copy, known);
  return known[value] = earlier ? emitStep(e, *kind, earlier, addend) : addend;
}

static std::optional<Accumulation>
matchChains(Emitter &e, const DenseSet<Value> &dependents,
            ValueRange accumulators, Values updated) {
  SmallVector<Chain> chains;
  SmallVector<Kind> kinds;
  for (auto [accumulator, value] : llvm::zip_equal(accumulators, updated)) {
    Chain chain{accumulator, dependents};
    if (!chain.match(value) || !chain.kind)
      return std::nullopt;
    kinds.push_back(*chain.kind);
    chains.push_back(chain);
  }
  auto emitItem = [=, &e](const IRMapping &copy) {
    Values item;
    for (auto [chain, value] : llvm::zip_equal(chains, updated)) {
      DenseMap<Value, Value> known;
      item.push_back(chain.emitAddend(e, value, copy, known));
    }
    return item;
  };
  auto combine = [=, &e](ValueRange earlier, ValueRange later) {
    Values totals;
    for (auto [kind, a, b] : llvm::zip_equal(kinds, earlier, later))
      totals.push_back(emitStep(e, kind, a, b));
    return totals;
  };
  return Accumulation{emitItem, combine};
}

//===----------------------------------------------------------------------===//
// The best item, as in an argmax
//===----------------------------------------------------------------------===//

/// Whether an item replaces the best so far by a strict or a loose order, and
/// never when either is NaN.
static bool ranksItems(Operation *comparison, bool replacesIfTrue) {
  using namespace arith;
  if (auto integers = dyn_cast<CmpIOp>(comparison))
    return !llvm::is_contained({CmpIPredicate::eq, CmpIPredicate::ne},
                               integers.getPredicate());
  auto floats = dyn_cast<CmpFOp>(comparison);
  if (!floats)
    return false;
  using P = CmpFPredicate;
  bool isOrdered = llvm::is_contained({P::OGT, P::OGE, P::OLT, P::OLE},
                                      floats.getPredicate());
  bool isUnordered = llvm::is_contained({P::UGT, P::UGE, P::ULT, P::ULE},
                                        floats.getPredicate());
  if (bitEnumContainsAll(floats.getFastmath(), FastMathFlags::nnan))
    return isOrdered || isUnordered;
  return replacesIfTrue ? isOrdered : isUnordered;
}

static std::optional<Accumulation> matchBest(Emitter &e,
                                             const DenseSet<Value> &dependents,
                                             Values accumulators,
                                             ValueRange updated) {
  auto first = updated.front().getDefiningOp<arith::SelectOp>();
  Operation *comparison =
      first ? first.getCondition().getDefiningOp() : nullptr;
  if (!comparison)
    return std::nullopt;
  bool replacesIfTrue = first.getFalseValue() == accumulators.front();
  if (!ranksItems(comparison, replacesIfTrue))
    return std::nullopt;

  Values item;
  std::optional<size_t> found;
  for (auto [i, best, value] : llvm::enumerate(accumulators, updated)) {
    auto select = value.getDefiningOp<arith::SelectOp>();
    if (!select || select.getCondition() != first.getCondition() ||
        select->getOperand(replacesIfTrue ? 2 : 1) != best)
      return std::nullopt;
    item.push_back(select->getOperand(replacesIfTrue ? 1 : 2));
    if (dependents.contains(item.back()))
      return std::nullopt;
    if (llvm::is_contained(comparison->getOperands(), best) &&
        llvm::is_contained(comparison->getOperands(), item.back()))
      found = i;
  }
  if (!found)
    return std::nullopt;

  size_t key = *found;
  auto replaces = [=, &e](ValueRange earlier, ValueRange later) {
    IRMapping operands;
    operands.map(accumulators[key], earlier[key]);
    operands.map(item[key], later[key]);
    Val holds = e.val(e.clone(*comparison, operands)->getResult(0));
    return replacesIfTrue ? holds : !holds;
  };
  auto emitItem = [=](const IRMapping &copy) {
    return llvm::map_to_vector(
        item, [&](Value v) { return copy.lookupOrDefault(v); });
  };
  // A NaN among the items never becomes the best, but an initial one stays so.
  auto combine = [=, &e](ValueRange earlier, ValueRange later) {
    Val isBetter = replaces(earlier, later);
    if (isa<arith::CmpFOp>(comparison))
      isBetter =
          isBetter || Val(e, arith::CmpFOp::create(e, arith::CmpFPredicate::UNO,
                                                   earlier[key], earlier[key]));
    return e.selectEach(isBetter, later, earlier);
  };
  auto applyInit = [=, &e](ValueRange init, ValueRange total) {
    return e.selectEach(replaces(init, total), total, init);
  };
  return Accumulation{emitItem, combine, applyInit};
}

std::optional<Accumulation> Accumulation::match(Emitter &e, Block &body,
                                                ValueRange accumulators,
                                                ValueRange updated) {
  if (hasSideEffects(*body.getParent()))
    return std::nullopt;
  DenseSet<Value> dependents = findDependents(body, accumulators);
  if (auto chains = matchChains(e, dependents, accumulators, updated))
    return chains;
  return matchBest(e, dependents, accumulators, updated);
}
