//===- AlgorithmBuilder.cpp - Algorithms made by passes -------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// AlgorithmBuilder
//===----------------------------------------------------------------------===//

/// A copy of `op` with other results and empty regions.
static AlgorithmOpInterface copyShell(Emitter &e, Operation *op,
                                      TypeRange results) {
  return cast<AlgorithmOpInterface>(e.insert(Operation::create(
      op->getLoc(), op->getName(), results, op->getOperands(),
      op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
      BlockRange(), op->getNumRegions())));
}

AlgorithmBuilder AlgorithmBuilder::like(Emitter &e,
                                        AlgorithmOpInterface model) {
  AlgorithmOpInterface op = copyShell(e, model, TypeRange());
  if (auto table = dyn_cast<TableOpInterface>(*model)) {
    IRMapping mapping;
    table.getTableRegion().cloneInto(
        &cast<TableOpInterface>(*op).getTableRegion(), mapping);
  }
  return {e, op};
}

AlgorithmBuilder &AlgorithmBuilder::over(ValueRange shape, Value count) {
  return over(SmallVector<OpFoldResult>(shape.begin(), shape.end()), count);
}

AlgorithmBuilder &AlgorithmBuilder::over(ArrayRef<OpFoldResult> shape,
                                         Value count) {
  auto [staticSizes, sizes] = decomposeMixedValues(shape);
  op.getShapeMutable().assign(sizes);
  op.setStaticShapeAttr(e.getDenseI64ArrayAttr(staticSizes));
  op.getCountMutable().assign(count ? ValueRange(count) : ValueRange());
  return *this;
}

AlgorithmBuilder &AlgorithmBuilder::ins(ValueRange arrays) {
  op.getInputsMutable().assign(arrays);
  return *this;
}

AlgorithmBuilder &AlgorithmBuilder::outs(ValueRange arrays) {
  op.getOutputsMutable().assign(arrays);
  return *this;
}

void AlgorithmBuilder::fill(Region &region, unsigned rank, TypeRange types,
                            function_ref<void(ValueRange, ValueRange)> body) {
  OpBuilder::InsertionGuard guard(e);
  SmallVector<Type> all(rank, e.getIndexType());
  llvm::append_range(all, types);
  ValueRange arguments =
      e.createBlock(&region, region.end(), all,
                    SmallVector<Location>(all.size(), e.getLoc()))
          ->getArguments();
  body(arguments.take_front(rank), arguments.drop_front(rank));
}

AlgorithmBuilder &AlgorithmBuilder::load(LoadFn body) {
  fill(op.getLoadRegion(), op.getRank(),
       getElementTypes(op.getInputs().getTypes()),
       [&](ValueRange indices, ValueRange elements) {
         YieldOp::create(e, body(indices, elements));
       });
  return *this;
}

AlgorithmBuilder &
AlgorithmBuilder::loadFrom(function_ref<Values(ValueRange, InputFn)> body) {
  Values inputs;
  SmallVector<AffineMap> maps;
  Region &region = op.getLoadRegion();
  unsigned rank = op.getRank();
  auto read = [&](Value array, AffineMap map) -> Value {
    for (size_t i : llvm::seq(inputs.size()))
      if (inputs[i] == array && maps[i] == map)
        return region.getArgument(rank + i);
    inputs.push_back(array);
    maps.push_back(map);
    return region.addArgument(getElementTypeOrSelf(array), e.getLoc());
  };
  fill(region, rank, /*types=*/{}, [&](ValueRange indices, ValueRange) {
    // More arguments would move those that `indices` points at.
    YieldOp::create(e, body(Values(indices), read));
  });
  ins(inputs);
  op.setMapsAttr({});
  if (!llvm::all_of(maps, [](AffineMap map) {
        return map.isIdentity() || map.getNumResults() == 0;
      }))
    op.setMapsAttr(e.getAffineMapArrayAttr(maps));
  return *this;
}

AlgorithmBuilder &AlgorithmBuilder::loadAs(AlgorithmOpInterface model,
                                           LoadFn body) {
  over(model.getMixedShape(), model.getCount()).ins(model.getInputs());
  op.setMapsAttr(model.getMapsAttr());
  return load([&](ValueRange indices, ValueRange elements) {
    Values item = emitLoadRegion(e, model, indices, elements);
    return body ? body(indices, item) : item;
  });
}

AlgorithmBuilder &
AlgorithmBuilder::apply(TypeRange arguments,
                        function_ref<Values(ValueRange)> body) {
  fill(
      op.getOperatorRegion(), /*rank=*/0, arguments,
      [&](ValueRange, ValueRange values) { YieldOp::create(e, body(values)); });
  return *this;
}

AlgorithmBuilder &AlgorithmBuilder::combine(const Combiner &combiner) {
  SmallVector<Type> both(combiner.getTypes());
  llvm::append_range(both, combiner.getTypes());
  size_t half = both.size() / 2;
  return apply(both, [&](ValueRange values) {
    return combiner(values.take_front(half), values.drop_front(half));
  });
}

AlgorithmBuilder &AlgorithmBuilder::applyAs(AlgorithmOpInterface model) {
  IRMapping mapping;
  model.getOperatorRegion().cloneInto(&op.getOperatorRegion(), mapping);
  return *this;
}

AlgorithmBuilder &AlgorithmBuilder::store(StoreFn body) {
  fill(op.getStoreRegion(), op.getResultRank(), op.getStoredTypes(),
       [&](ValueRange indices, ValueRange result) {
         WriteOp::create(e, body(indices, result));
       });
  return *this;
}

AlgorithmBuilder &AlgorithmBuilder::storeAs(AlgorithmOpInterface model,
                                            LoadFn body) {
  outs(model.getOutputs());
  if (model.getStoreRegion().empty())
    return *this;
  return store([&](ValueRange indices, ValueRange result) {
    return emitStoreRegion(e, model, indices,
                           body ? body(indices, result) : Values(result));
  });
}

AlgorithmOpInterface AlgorithmBuilder::finish() {
  if (op.getLoadRegion().empty())
    load([](ValueRange, ValueRange elements) { return Values(elements); });
  if (isa<TransformOp>(op) && op.getOperatorRegion().empty())
    apply(op.getItemTypes(), [](ValueRange item) { return Values(item); });
  if (op.getStoreRegion().empty() && !op.getStoredTypes().empty())
    store([](ValueRange, ValueRange result) {
      return llvm::map_to_vector(result, [](Value v) { return Write{v}; });
    });

  SmallVector<Type> results;
  for (OpOperand *destination : op.getDestinations())
    llvm::append_range(results, getTensorTypes(destination->get().getType()));
  if (results.empty())
    return op;
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointAfter(op);
  AlgorithmOpInterface finished = copyShell(e, op, results);
  for (auto [to, from] : llvm::zip(finished->getRegions(), op->getRegions()))
    to.takeBody(from);
  op.erase();
  return finished;
}

void cccl::emitForEach(Emitter &e, ValueRange shape,
                       function_ref<void(ValueRange)> body) {
  AlgorithmBuilder::create<ForEachOp>(e)
      .over(shape)
      .apply(shape.getTypes(),
             [&](ValueRange indices) {
               body(indices);
               return Values();
             })
      .finish();
}

//===----------------------------------------------------------------------===//
// ScratchArrays
//===----------------------------------------------------------------------===//

ScratchArrays::ScratchArrays(Emitter &e, TypeRange types, ValueRange shape)
    : e(e) {
  // A constant size stays static, so that a kernel can keep it on the stack.
  SmallVector<OpFoldResult> sizes(shape.begin(), shape.end());
  (void)foldDynamicIndexList(sizes, /*onlyNonNegative=*/true);
  for (Type type : types)
    arrays.push_back(memref::AllocOp::create(e, sizes, type));
}

Values ScratchArrays::load(ValueRange indices) const {
  return llvm::map_to_vector(arrays, [&](Value array) -> Value {
    return memref::LoadOp::create(e, array, indices);
  });
}

void ScratchArrays::store(ValueRange indices, ValueRange item) const {
  for (auto [array, value] : llvm::zip_equal(arrays, item))
    memref::StoreOp::create(e, value, array, indices);
}

void ScratchArrays::release() const {
  for (Value array : arrays)
    memref::DeallocOp::create(e, array);
}
