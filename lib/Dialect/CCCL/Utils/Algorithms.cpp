//===- Algorithms.cpp - What the lowerings of algorithms share ------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::cccl;

void cccl::insertCheck(Emitter &e, Operation *op, Val condition,
                       const Twine &message, ValueRange values) {
  if (!matchPattern(condition, m_One()))
    AssertOp::create(
        e, condition,
        ("'" + op->getName().getStringRef() + "' op " + message).str(), values);
}

bool cccl::usesAny(Operation *op, const DenseSet<Value> &values) {
  auto visit = [&](Operation *nested) {
    return WalkResult(failure(llvm::any_of(
        nested->getOperands(), [&](Value v) { return values.contains(v); })));
  };
  return op->walk(visit).wasInterrupted();
}

DenseSet<Value> cccl::findDependents(Block &block, ValueRange sources) {
  DenseSet<Value> dependents(llvm::from_range, sources);
  for (Operation &op : block)
    if (usesAny(&op, dependents))
      dependents.insert_range(op.getResults());
  return dependents;
}

Operation *cccl::findOutermostAlgorithm(Operation *user, Value value) {
  Operation *outermost = user;
  for (Operation *op = user;
       op->getParentRegion() != value.getParentRegion();) {
    op = op->getParentOp();
    if (isa<AlgorithmOpInterface>(op))
      outermost = op;
  }
  return outermost;
}

LogicalResult cccl::verifyNormalForm(AlgorithmOpInterface op) {
  if (!op.isInNormalForm())
    return op.emitOpError("is not in normal form; run 'cccl-normalize' first");
  return success();
}

LogicalResult cccl::verifyLowerable(AlgorithmOpInterface op) {
  if (failed(verifyNormalForm(op)))
    return failure();
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
    return op.emitOpError("works on tensors; run 'one-shot-bufferize' first");
  return success();
}

bool cccl::hasSideEffects(Region &region) {
  return llvm::any_of(region.getOps(), [](Operation &op) {
    auto effects = getEffectsRecursively(&op);
    return !effects || llvm::any_of(*effects, [](const auto &effect) {
      return !isa<MemoryEffects::Read>(effect.getEffect());
    });
  });
}

/// Upstream takes some of these to be pure, but garbage can make a loop run for
/// years, and a division by zero is undefined.
static bool needsRealOperands(Operation *op) {
  using namespace arith;
  if (isa<CeilDivSIOp, CeilDivUIOp, DivSIOp, DivUIOp, FloorDivSIOp, RemSIOp,
          RemUIOp>(op))
    return !matchPattern(op->getOperand(1), m_NonZero());
  return isa<LoopLikeOpInterface, math::FPowIOp, math::IPowIOp>(op);
}

bool cccl::toleratesPadding(Region &region) {
  WalkResult result = region.walk([](Operation *op) {
    return WalkResult(success(isPure(op) && !needsRealOperands(op)));
  });
  return !result.wasInterrupted();
}

static SmallVector<OpOperand *> getTensorDestinations(Operation *algorithm) {
  return llvm::filter_to_vector(
      cast<AlgorithmOpInterface>(algorithm).getDestinations(),
      [](OpOperand *array) { return isa<TensorType>(array->get().getType()); });
}

Value cccl::getTiedResult(OpOperand &destination) {
  Operation *op = destination.getOwner();
  for (auto [tensor, result] :
       llvm::zip_equal(getTensorDestinations(op), op->getResults()))
    if (tensor == &destination)
      return result;
  return {};
}

OpOperand &cccl::getTiedDestination(OpResult result) {
  return *getTensorDestinations(result.getOwner())[result.getResultNumber()];
}

Value cccl::traceToLoad(TransformOp op, Value value) {
  auto passBack = [&](Region &region, unsigned numIndices, Region &source) {
    auto argument = dyn_cast<BlockArgument>(value);
    if (argument && argument.getParentRegion() == &region &&
        argument.getArgNumber() >= numIndices)
      value = source.front().getTerminator()->getOperand(
          argument.getArgNumber() - numIndices);
  };
  passBack(op.getStoreRegion(), AlgorithmOpInterface(op).getRank(),
           op.getOperatorRegion());
  passBack(op.getOperatorRegion(), /*numIndices=*/0, op.getLoadRegion());
  return value;
}

Value cccl::findSplatValue(Emitter &e, Value array) {
  array = stripViews(array);
  if (SplatElementsAttr splat; matchPattern(array, m_Constant(&splat))) {
    auto number = dyn_cast<TypedAttr>(splat.getSplatValue<Attribute>());
    return number ? arith::ConstantOp::create(e, number) : Value();
  }

  auto fill = array.getDefiningOp<TransformOp>();
  AlgorithmOpInterface op = fill;
  if (!op || !op.isInNormalForm() || op->getNumResults() != 1 ||
      op.getOutputs().size() != 1 || !op.overwritesOutput(0))
    return {};
  Value value = traceToLoad(
      fill, op.getStoreRegion().front().getTerminator()->getOperand(0));
  return op->isAncestor(value.getParentBlock()->getParentOp()) ? Value()
                                                               : value;
}

Values cccl::emitShape(Emitter &e, AlgorithmOpInterface op) {
  return llvm::map_to_vector(op.getMixedShape(), [&](OpFoldResult size) {
    return Value(e.val(size));
  });
}

Val cccl::emitCounted(Emitter &e, Value count, Val capacity) {
  if (!count)
    return capacity;
  Val number(e, memref::LoadOp::create(e, count));
  return number.signExtendTo(e.getIndexType()).clamp(0, capacity);
}

Values cccl::emitCountedShape(Emitter &e, AlgorithmOpInterface op) {
  Values shape = emitShape(e, op);
  if (op.getCount())
    shape.front() = emitCounted(e, op.getCount(), e.val(shape.front()));
  return shape;
}

Val cccl::emitProduct(Emitter &e, ValueRange sizes) {
  Val product = e.index(1);
  for (Value size : sizes)
    product = product * size;
  return product;
}

Values cccl::delinearize(Val position, ValueRange sizes) {
  Values indices(sizes.size());
  for (size_t dim : llvm::reverse(llvm::seq(sizes.size()))) {
    indices[dim] = dim == 0 ? position : position % sizes[dim];
    position = dim == 0 ? position : position / sizes[dim];
  }
  return indices;
}

Val cccl::linearize(Emitter &e, ValueRange indices, ValueRange sizes) {
  Val position = e.index(0);
  for (auto [index, size] : llvm::zip_equal(indices, sizes))
    position = position * size + index;
  return position;
}

Value cccl::emitInputRead(Emitter &e, Value input, AffineMap map,
                          ValueRange indices) {
  return emitRead(e, input, applyPermutationMap<Value>(map, Values(indices)));
}

Values cccl::emitLoadRegion(Emitter &e, AlgorithmOpInterface op,
                            ValueRange indices, ValueRange elements) {
  return cloneYieldingRegion(e, op.getLoadRegion(), concat(indices, elements));
}

Values cccl::emitLoad(Emitter &e, AlgorithmOpInterface op, ValueRange indices) {
  return emitLoad(e, op, indices, [&](Value input, AffineMap map) {
    return emitInputRead(e, input, map, indices);
  });
}

Values cccl::emitLoad(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
                      InputFn read) {
  Values elements;
  for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps()))
    elements.push_back(read(input, map));
  return emitLoadRegion(e, op, indices, elements);
}

SmallVector<Write> cccl::emitStoreRegion(Emitter &e, AlgorithmOpInterface op,
                                         ValueRange indices,
                                         ValueRange result) {
  if (op.getStoreRegion().empty())
    return {};
  return cloneStoreRegion(e, op.getStoreRegion(), concat(indices, result));
}

void cccl::emitOutputWrite(Emitter &e, Value output, const Write &write,
                           ValueRange indices) {
  if (!write.indices.empty() ||
      cast<ShapedType>(output.getType()).getRank() == 0)
    indices = write.indices;
  e.when(write.mask ? e.val(write.mask) : e.boolean(true),
         [&] { memref::StoreOp::create(e, write.value, output, indices); });
}

void cccl::emitStore(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
                     ValueRange result) {
  SmallVector<Write> writes = emitStoreRegion(e, op, indices, result);
  for (auto [output, write] : llvm::zip_equal(op.getOutputs(), writes))
    emitOutputWrite(e, output, write, indices);
}

void cccl::emitOutCounts(Emitter &e, CompactingOpInterface op,
                         ValueRange counts) {
  for (auto [array, count] : llvm::zip(op.getOutCounts(), counts))
    memref::StoreOp::create(e, e.val(count).to(getElementTypeOrSelf(array)),
                            array);
}

Choice cccl::emitPredicates(Emitter &e, AlgorithmOpInterface op,
                            ValueRange item) {
  if (op.getOperatorRegion().empty())
    return {{!e.val(item.back()).equals(0)}, item.drop_back()};
  Values flags = cloneYieldingRegion(e, op.getOperatorRegion(), item);
  if (flags.size() == 2)
    flags[1] = !e.val(flags[0]) && e.val(flags[1]);
  return {flags, item};
}

Values cccl::emitMapOperator(Emitter &e, AlgorithmOpInterface op,
                             ValueRange indices, ValueRange item) {
  return cloneYieldingRegion(
      e, op.getOperatorRegion(),
      concat(isa<ForEachOp>(op) ? indices : ValueRange(), item));
}

Partial Partial::unflatten(Emitter &e, ValueRange values) {
  return {e.val(values.front()), values.drop_front()};
}

Values Partial::flatten() const { return concat(exists, value); }

Combiner::Combiner(Emitter &e, Region &region)
    : Combiner(e, region.front().getTerminator()->getOperandTypes(),
               [&e, &region](ValueRange earlier, ValueRange later) {
                 return cloneYieldingRegion(e, region, concat(earlier, later));
               }) {}

Combiner Combiner::sum(Emitter &e, TypeRange integers) {
  return {e, integers, [&e](ValueRange earlier, ValueRange later) {
            Values sums;
            for (auto [a, b] : llvm::zip_equal(earlier, later))
              sums.push_back(e.val(a) + b);
            return sums;
          }};
}

Partial Combiner::none() const {
  return {e.boolean(false), emitZeros(e, types)};
}

Partial Combiner::fromInit(ValueRange init) const {
  if (init.empty())
    return none();
  return some(llvm::map_to_vector(init, [&](Value value) -> Value {
    return isa<ShapedType>(value.getType()) ? emitRead(e, value, {}) : value;
  }));
}

Partial Combiner::operator()(const Partial &earlier,
                             const Partial &later) const {
  auto extendLater = [&] {
    return e.when(
        earlier.exists, [&] { return (*this)(earlier.value, later.value); },
        later.value);
  };
  return {earlier.exists || later.exists,
          e.when(later.exists, extendLater, earlier.value)};
}
