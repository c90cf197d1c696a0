//===- FoldIterators.cpp - Iterators as code in regions -------------------===//

#include "FoldIterators.h"

#include "cccl-mlir/Dialect/CCCL/Transforms/NormalForm.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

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

Value cccl::emitLength(Emitter &e, Value arrayOrIterator) {
  if (auto iterator = arrayOrIterator.getDefiningOp<IteratorOpInterface>())
    return iterator.emitLength(e,
                               [&](Value base) { return emitLength(e, base); });
  if (cast<ShapedType>(arrayOrIterator.getType()).getRank() == 0)
    return {};
  return e.val(getArraySize(e, arrayOrIterator, 0));
}

/// What an op with no store region writes.
static SmallVector<Write> getDefaultWrites(Emitter &e, AlgorithmOpInterface op,
                                           ValueRange result) {
  SmallVector<Write> writes;
  if (auto partition = dyn_cast<PartitionOp>(*op)) {
    for (int64_t part : llvm::seq<int64_t>(partition.getNumParts())) {
      Value mask = e.val(result.front()).equals(part);
      for (Value value : result.drop_front())
        writes.push_back({value, /*indices=*/{}, mask});
    }
    return writes;
  }
  for (Value value : result)
    writes.push_back({value});
  if (op.storesIndex())
    writes.back().value =
        e.val(result.back())
            .to(getElementTypes(op.getOutputs().getTypes()).back());
  return writes;
}

namespace {

/// Builds a load or table region in which each iterator is read down to its
/// arrays.
class LoadFolder {
public:
  LoadFolder(Operation *op, unsigned rank)
      : e(op), body(createBody(e, region, rank)),
        indices(body->getArguments()) {}

  /// Rewrites `sources` and `load`, and returns the new sources' maps.
  SmallVector<AffineMap> run(MutableOperandRange sources,
                             ArrayRef<AffineMap> sourceMaps, Region &load) {
    Values elements;
    for (auto [source, map] : llvm::zip(OperandRange(sources), sourceMaps)) {
      if (isa<ShapedType>(source.getType()))
        elements.push_back(addInput(source, map));
      else
        elements.append(
            read(e, source, indices.front(), [&](Value array, Value index) {
              return readAsInput(array, index);
            }));
    }
    YieldOp::create(e, load.empty() ? elements
                                    : cloneYieldingRegion(
                                          e, load, concat(indices, elements)));
    load.takeBody(region);
    sources.assign(inputs);
    return maps;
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
    SmallVector<Write> given =
        op.getStoreRegion().empty()
            ? getDefaultWrites(e, op, arguments.drop_front(rank))
            : cloneStoreRegion(e, op.getStoreRegion(), arguments);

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

void cccl::foldIterators(AlgorithmOpInterface op) {
  Emitter e(op);
  if (isa<TransformOp>(op) && op.getOperatorRegion().empty()) {
    Block *identity =
        createBody(e, op.getOperatorRegion(), /*rank=*/0, op.getItemTypes());
    YieldOp::create(e, identity->getArguments());
  }

  SmallVector<AffineMap> maps =
      LoadFolder(op, op.getRank())
          .run(op.getInputsMutable(), op.getInputMaps(), op.getLoadRegion());
  op.setMapsAttr(nullptr);
  if (op.getInputMaps() != maps)
    op.setMapsAttr(e.getAffineMapArrayAttr(maps));

  // The rank of a table's array says how it is read.
  if (auto table = dyn_cast<TableOpInterface>(*op); table && table.hasTable())
    LoadFolder(op, /*rank=*/1)
        .run(table.getTableMutable(),
             SmallVector<AffineMap>(table.getTable().size()),
             table.getTableRegion());

  if (!op.getStoredTypes().empty() || !op.getStoreRegion().empty())
    StoreFolder(op).run();
}
