//===- NormalForm.cpp - Putting one algorithm in normal form --------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/NormalForm.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::cccl;

bool cccl::isFoldable(Value arrayOrIterator) {
  if (!isa<InputIteratorType, OutputIteratorType>(arrayOrIterator.getType()))
    return true;
  auto iterator = arrayOrIterator.getDefiningOp<IteratorOpInterface>();
  return iterator && llvm::all_of(iterator->getOperands(), isFoldable);
}

static Block *createBody(Emitter &e, Region &region, unsigned rank,
                         TypeRange valueTypes = {}) {
  SmallVector<Type> types(rank, e.getIndexType());
  llvm::append_range(types, valueTypes);
  return e.createBlock(&region, region.end(), types,
                       SmallVector<Location>(types.size(), e.getLoc()));
}

namespace {

/// Builds a load region in which each iterator is read down to its arrays.
class LoadFolder {
public:
  explicit LoadFolder(AlgorithmOpInterface op)
      : op(op), e(op), body(createBody(e, region, op.getRank())),
        indices(body->getArguments()) {}

  void run() {
    Values elements;
    for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps())) {
      if (isa<ShapedType>(input.getType()))
        elements.push_back(addInput(input, map));
      else
        elements.append(read(input, indices.front()));
    }
    YieldOp::create(e, op.getLoadRegion().empty()
                           ? elements
                           : emitLoadRegion(e, op, indices, elements));

    op.getLoadRegion().takeBody(region);
    op.getInputsMutable().assign(inputs);
    op.setMapsAttr(nullptr);
    if (op.getInputMaps() != maps)
      op.setMapsAttr(e.getAffineMapArrayAttr(maps));
  }

private:
  Value addInput(Value array, AffineMap map) {
    inputs.push_back(array);
    maps.push_back(map);
    return body->addArgument(getElementTypeOrSelf(array), array.getLoc());
  }

  Values read(Value source, Value index) {
    if (auto iterator = source.getDefiningOp<IteratorOpInterface>())
      return iterator.read(
          e, index, [&](Value base, Value at) { return read(base, at); });
    if (cast<ShapedType>(source.getType()).getRank() == 0)
      return {addInput(source, AffineMap::get(1, 0, e.getContext()))};
    if (index == indices.front())
      return {addInput(source, e.getDimIdentityMap())};
    if (isa<TensorType>(source.getType()))
      return {tensor::ExtractOp::create(e, source, index)};
    return {memref::LoadOp::create(e, source, index)};
  }

  AlgorithmOpInterface op;
  Emitter e;
  Region region;
  Block *body;
  Values indices, inputs;
  SmallVector<AffineMap> maps;
};

/// Builds a store region in which each iterator is written down to its arrays.
class StoreFolder {
public:
  explicit StoreFolder(AlgorithmOpInterface op) : op(op), e(op) {}

  void run() {
    unsigned rank = op.getResultRank();
    ValueRange arguments =
        createBody(e, region, rank, op.getStoredTypes())->getArguments();
    SmallVector<Write> given;
    if (op.getStoreRegion().empty())
      for (Value result : arguments.drop_front(rank))
        given.push_back({result});
    else
      given = cloneStoreRegion(e, op.getStoreRegion(), arguments);

    resultIndex = rank == 0 ? e.index(0) : arguments.front();
    const Write *next = given.begin();
    for (Value output : op.getOutputs()) {
      if (isa<ShapedType>(output.getType())) {
        addOutput(output, *next++);
        continue;
      }
      Values values(getElementTypes(output.getType()).size());
      for (Value &value : values)
        value = next++->value;
      write(output, resultIndex, values);
    }
    WriteOp::create(e, writes);

    op.getStoreRegion().takeBody(region);
    op.getOutputsMutable().assign(outputs);
  }

private:
  void addOutput(Value array, const Write &write) {
    outputs.push_back(array);
    writes.push_back(write);
  }

  void write(Value sink, Value index, ValueRange values) {
    if (auto iterator = sink.getDefiningOp<IteratorOpInterface>())
      iterator.write(e, index, values, [&](Value base, Value at, ValueRange v) {
        write(base, at, v);
      });
    else if (index == resultIndex)
      addOutput(sink, {values.front()});
    else
      addOutput(sink, {values.front(), {index}});
  }

  AlgorithmOpInterface op;
  Emitter e;
  Region region;
  Value resultIndex;
  Values outputs;
  SmallVector<Write> writes;
};

} // namespace

/// Takes each size of the domain from the first array that has it.
static LogicalResult inferShape(AlgorithmOpInterface op) {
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
  if (llvm::is_contained(shape, OpFoldResult()))
    return op.emitOpError(
        "has no array that gives its length; add 'shape(...)'");

  auto [staticSizes, sizes] = decomposeMixedValues(shape);
  op.getShapeMutable().assign(sizes);
  op.setStaticShapeAttr(b.getDenseI64ArrayAttr(staticSizes));
  return success();
}

LogicalResult cccl::rewriteToNormalForm(AlgorithmOpInterface op) {
  Emitter e(op);
  bool statesShape = op.getStaticShape().has_value();
  // Fix the rank before the iterators that imply it are gone.
  if (!statesShape)
    op.setStaticShapeAttr(e.getDenseI64ArrayAttr(
        SmallVector<int64_t>(op.getRank(), ShapedType::kDynamic)));

  if (op.getOperatorRegion().empty()) {
    Block *identity =
        createBody(e, op.getOperatorRegion(), /*rank=*/0, op.getItemTypes());
    YieldOp::create(e, identity->getArguments());
  }
  LoadFolder(op).run();
  if (!op.getStoredTypes().empty() || !op.getStoreRegion().empty())
    StoreFolder(op).run();

  if (!statesShape && failed(inferShape(op)))
    return failure();
  // The arrays beneath iterators meet the domain here for the first time.
  return verify(op, /*verifyRecursively=*/false);
}
