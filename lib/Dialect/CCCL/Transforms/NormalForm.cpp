//===- NormalForm.cpp - Putting one algorithm in normal form --------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/NormalForm.h"

#include "Checks.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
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

/// Reads an array or an iterator from inside a region. `readArray` may give an
/// element by other means.
static Values
read(Emitter &e, Value source, Value index,
     function_ref<Value(Value array, Value index)> readArray = nullptr) {
  if (auto iterator = source.getDefiningOp<IteratorOpInterface>())
    return iterator.read(e, index, [&](Value base, Value at) {
      return read(e, base, at, readArray);
    });
  if (Value element = readArray ? readArray(source, index) : Value())
    return {element};
  Values indices(cast<ShapedType>(source.getType()).getRank(), index);
  if (isa<TensorType>(source.getType()))
    return {tensor::ExtractOp::create(e, source, indices)};
  return {memref::LoadOp::create(e, source, indices)};
}

/// The number of elements in an array or an iterator, or null if it has no end.
static Value emitLength(Emitter &e, Value arrayOrIterator) {
  if (auto iterator = arrayOrIterator.getDefiningOp<IteratorOpInterface>())
    return iterator.emitLength(e,
                               [&](Value base) { return emitLength(e, base); });
  if (cast<ShapedType>(arrayOrIterator.getType()).getRank() == 0)
    return {};
  return e.val(getArraySize(e, arrayOrIterator, 0));
}

namespace {

/// An input or output whose iterator has an end.
struct BoundedIterator {
  std::string name;
  Value length;
};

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
        elements.append(
            read(e, input, indices.front(), [&](Value array, Value index) {
              return readAsInput(array, index);
            }));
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

  /// Null for a gather.
  Value readAsInput(Value array, Value index) {
    if (cast<ShapedType>(array.getType()).getRank() == 0)
      return addInput(array, AffineMap::get(1, 0, e.getContext()));
    return index == indices.front() ? addInput(array, e.getDimIdentityMap())
                                    : Value();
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
      const Write &first = *next;
      Values values(getElementTypes(output.getType()).size());
      for (Value &value : values)
        value = next++->value;
      Value index = first.indices.empty() ? resultIndex : first.indices.front();
      if (first.mask)
        writeIf(first.mask, output, index, values);
      else
        write(output, index, values);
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
      iterator.write(
          e, index, values,
          [&](Value base, Value at) { return read(e, base, at); },
          [&](Value base, Value at, ValueRange v) { write(base, at, v); });
    else if (index == resultIndex)
      addOutput(sink, {values.front()});
    else
      addOutput(sink, {values.front(), {index}});
  }

  /// The iterator's operators and gathers run only where `mask` is true.
  void writeIf(Value mask, Value sink, Value index, ValueRange values) {
    size_t first = writes.size();
    SmallVector<Value *> computed;
    auto getComputed = [&] {
      return llvm::map_to_vector(computed, [](Value *value) { return *value; });
    };
    auto writeAll = [&] {
      write(sink, index, values);
      for (Write &leaf : llvm::drop_begin(writes, first)) {
        leaf.mask = mask;
        computed.push_back(&leaf.value);
        llvm::append_range(computed, llvm::make_pointer_range(leaf.indices));
      }
      return getComputed();
    };
    // Both branches are needed even for a constant mask, to find the outputs.
    auto branch = scf::IfOp::create(
        e, mask,
        [&](OpBuilder &, Location) { scf::YieldOp::create(e, writeAll()); },
        [&](OpBuilder &, Location) {
          scf::YieldOp::create(
              e, emitZeros(e, ValueRange(getComputed()).getTypes()));
        });
    for (auto [value, result] : llvm::zip_equal(computed, branch.getResults()))
      *value = result;
  }

  AlgorithmOpInterface op;
  Emitter e;
  Region region;
  Value resultIndex;
  Values outputs;
  SmallVector<Write> writes;
};

} // namespace

/// Takes each size of the domain from the first array that has it, or else from
/// the first iterator that has an end.
static LogicalResult inferShape(AlgorithmOpInterface op,
                                ArrayRef<BoundedIterator> iterators) {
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
  if (shape.size() == 1 && !shape.front() && !iterators.empty())
    shape.front() = iterators.front().length;
  if (llvm::is_contained(shape, OpFoldResult()))
    return op.emitOpError(
        "has no array that gives its length; add 'shape(...)'");

  auto [staticSizes, sizes] = decomposeMixedValues(shape);
  op.getShapeMutable().assign(sizes);
  op.setStaticShapeAttr(b.getDenseI64ArrayAttr(staticSizes));
  return success();
}

static SmallVector<BoundedIterator>
findBoundedIterators(AlgorithmOpInterface op) {
  Emitter e(op);
  SmallVector<BoundedIterator> iterators;
  auto add = [&](OpOperand &operand, bool spansDomain) {
    if (isa<ShapedType>(operand.get().getType()))
      return;
    if (Value length = emitLength(e, operand.get()); length && spansDomain)
      iterators.push_back({describeOperand(operand), length});
  };
  for (OpOperand &input : op.getInputsMutable())
    add(input, /*spansDomain=*/true);
  for (auto [i, output] : llvm::enumerate(op.getOutputsMutable()))
    add(output, op.getResultRank() == 1 && !op.scattersOutput(i));
  return iterators;
}

/// Once it is folded, nothing else knows how far an iterator reaches.
static void checkLengths(AlgorithmOpInterface op,
                         ArrayRef<BoundedIterator> iterators) {
  Emitter e(op);
  for (const auto &[name, length] : iterators) {
    Val needed = e.val(op.getMixedShape().front());
    insertCheck(e, op, needed <= length,
                name + " has length {}, but the domain has {}",
                {length, needed});
  }
}

LogicalResult cccl::rewriteToNormalForm(AlgorithmOpInterface op) {
  Emitter e(op);
  SmallVector<BoundedIterator> iterators = findBoundedIterators(op);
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

  if (!statesShape && failed(inferShape(op, iterators)))
    return failure();
  checkLengths(op, iterators);
  // The arrays beneath iterators meet the domain here for the first time.
  return verify(op, /*verifyRecursively=*/false);
}
