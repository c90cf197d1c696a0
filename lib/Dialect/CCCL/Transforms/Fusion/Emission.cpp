//===- Emission.cpp - Pieces of algorithms, for building others -----------===//

#include "Emission.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

Values fusion::flatten(ArrayRef<Write> writes) {
  Values values;
  for (const Write &write : writes) {
    values.append(concat(write.value, write.indices));
    if (write.mask)
      values.push_back(write.mask);
  }
  return values;
}

Writes fusion::unflatten(ArrayRef<Write> model, ValueRange values) {
  Writes writes(model);
  auto next = values.begin();
  for (Write &write : writes) {
    write.value = *next++;
    for (Value &index : write.indices)
      index = *next++;
    if (write.mask)
      write.mask = *next++;
  }
  return writes;
}

Writes fusion::emitWrites(Emitter &e, TransformOp op, ValueRange indices,
                          InputFn read) {
  Values item =
      read ? emitLoad(e, op, indices, read) : emitLoad(e, op, indices);
  return emitStoreRegion(e, op, indices, emitMapOperator(e, op, indices, item));
}

Writes fusion::emitWritesIf(Emitter &e, Val condition, Algorithm op,
                            ValueRange indices, ValueRange result) {
  Writes model = getWrite(op).getWrites();
  Writes writes = unflatten(
      model,
      e.when(
          condition,
          [&] { return flatten(emitStoreRegion(e, op, indices, result)); },
          emitZeros(e, ValueRange(flatten(model)).getTypes())));
  // A mask of the op's own is false already where the store did not run.
  for (Write &write : writes)
    write.mask = write.mask ? write.mask : condition;
  return writes;
}

Algorithm fusion::finishFlat(AlgorithmBuilder &builder,
                             function_ref<Writes(ValueRange, InputFn)> body) {
  Writes model;
  return builder
      .loadFrom([&](ValueRange indices, InputFn read) {
        model = body(indices, read);
        return flatten(model);
      })
      .store([&](ValueRange, ValueRange values) {
        return unflatten(model, values);
      })
      .finish();
}

Combiner fusion::makeOptional(Emitter &e, const Combiner &combine) {
  SmallVector<Type> types = {e.getI1Type()};
  llvm::append_range(types, combine.getTypes());
  return {e, types, [&e, combine](ValueRange earlier, ValueRange later) {
            return combine(Partial::unflatten(e, earlier),
                           Partial::unflatten(e, later))
                .flatten();
          }};
}

Value fusion::emitEmptyLike(Emitter &e, Value model) {
  Value empty =
      tensor::EmptyOp::create(e, tensor::getMixedSizes(e, e.getLoc(), model),
                              getElementTypeOrSelf(model));
  return e.createOrFold<tensor::CastOp>(model.getType(), empty);
}

Value fusion::emitPrefix(Emitter &e, Value array, OpFoldResult length) {
  OpFoldResult zero = e.getIndexAttr(0), one = e.getIndexAttr(1);
  return tensor::ExtractSliceOp::create(e, array, ArrayRef(zero),
                                        ArrayRef(length), ArrayRef(one));
}

void fusion::replaceWithCast(Emitter &e, Value old, Value made) {
  old.replaceAllUsesWith(e.createOrFold<tensor::CastOp>(old.getType(), made));
}

MutableOperandRange fusion::getInitMutable(Algorithm op) {
  if (auto reduce = dyn_cast<ReduceOp>(*op))
    return reduce.getInitMutable();
  if (auto scan = dyn_cast<ScanOp>(*op))
    return scan.getInitMutable();
  if (auto bins = dyn_cast<ReduceByIndexOp>(*op))
    return bins.getInitMutable();
  return {op, /*start=*/0, /*length=*/0};
}
