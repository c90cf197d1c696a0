//===- Algorithms.cpp - What the lowerings of algorithms share ------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AffineMap.h"

using namespace mlir;
using namespace mlir::cccl;

static Values concat(ValueRange first, ValueRange second) {
  Values values(first);
  llvm::append_range(values, second);
  return values;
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

Values cccl::emitCountedShape(Emitter &e, AlgorithmOpInterface op) {
  Values shape;
  for (OpFoldResult size : op.getMixedShape())
    shape.push_back(e.val(size));
  if (Value array = op.getCount()) {
    Value count = memref::LoadOp::create(e, array);
    if (!count.getType().isIndex())
      count = arith::IndexCastOp::create(e, e.getIndexType(), count);
    shape.front() = e.val(count).max(0).min(shape.front());
  }
  return shape;
}

Value cccl::emitInputRead(Emitter &e, Value input, AffineMap map,
                          ValueRange indices) {
  return memref::LoadOp::create(
      e, input, applyPermutationMap<Value>(map, Values(indices)));
}

Values cccl::emitLoadRegion(Emitter &e, AlgorithmOpInterface op,
                            ValueRange indices, ValueRange elements) {
  return cloneYieldingRegion(e, op.getLoadRegion(), concat(indices, elements));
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

Partial Combiner::none() const {
  return {e.boolean(false), emitZeros(e, types)};
}

Partial Combiner::fromInit(ValueRange init) const {
  if (init.empty())
    return none();
  return some(llvm::map_to_vector(init, [&](Value value) -> Value {
    return isa<MemRefType>(value.getType()) ? memref::LoadOp::create(e, value)
                                            : value;
  }));
}

Values Combiner::operator()(ValueRange earlier, ValueRange later) const {
  return cloneYieldingRegion(e, region, concat(earlier, later));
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
