//===- TensorOps.cpp - Ops that compute tensors as transforms -------------===//

#include "Conversions.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"

using namespace mlir;
using namespace mlir::cccl;

/// A thread searches the operands of a concatenation in turn.
constexpr size_t kMaxSearchedOperands = 8;

using Shape = SmallVector<OpFoldResult>;

static Values
emitGenerated(Emitter &e, Operation *op, const Shape &shape,
              function_ref<Values(ValueRange indices, InputFn read)> load) {
  Values outputs;
  for (Type type : op->getResultTypes())
    outputs.push_back(
        tensor::EmptyOp::create(e, shape, getElementTypeOrSelf(type)));
  return AlgorithmBuilder::create<TransformOp>(e)
      .over(shape)
      .outs(outputs)
      .loadFrom(load)
      .finish()
      ->getResults();
}

Values cccl::emitAlgorithms(Emitter &e, tensor::GenerateOp op) {
  Shape shape =
      getMixedValues(op.getType().getShape(), op.getDynamicExtents(), e);
  return emitGenerated(e, op, shape, [&](ValueRange indices, InputFn) {
    return cloneYieldingRegion(e, op.getBody(), indices);
  });
}

Values cccl::emitAlgorithms(Emitter &e, tensor::SplatOp op) {
  Shape shape =
      getMixedValues(op.getType().getShape(), op.getDynamicSizes(), e);
  return emitGenerated(
      e, op, shape, [&](ValueRange, InputFn) { return Values{op.getInput()}; });
}

Values cccl::emitAlgorithms(Emitter &e, tensor::PadOp op) {
  Shape inner = tensor::getMixedSizes(e, e.getLoc(), op.getSource());
  Shape before = op.getMixedLowPad(), shape;
  for (auto [low, size, high] :
       llvm::zip_equal(before, inner, op.getMixedHighPad())) {
    Val start = e.val(low) + e.val(size);
    shape.push_back(getAsOpFoldResult(start + e.val(high)));
  }
  return emitGenerated(e, op, shape, [&](ValueRange indices, InputFn) {
    Val isInside = e.boolean(true);
    Values shifted;
    for (auto [index, low, size] : llvm::zip_equal(indices, before, inner)) {
      shifted.push_back(e.val(index) - e.val(low));
      isInside = isInside && e.val(shifted.back()).isBelow(e.val(size));
    }
    return e.choose(
        isInside, [&] { return Values{emitRead(e, op.getSource(), shifted)}; },
        [&] { return cloneYieldingRegion(e, op.getRegion(), indices); });
  });
}

Values cccl::emitAlgorithms(Emitter &e, tensor::ConcatOp op) {
  OperandRange parts = op.getInputs();
  size_t along = op.getDim();
  Shape shape = tensor::getMixedSizes(e, e.getLoc(), parts.front());
  SmallVector<Val> starts = {e.index(0)};
  for (auto [i, part] : llvm::enumerate(parts)) {
    for (size_t dim : llvm::seq(shape.size())) {
      Val length = e.val(getArraySize(e, part, dim));
      if (dim == along)
        starts.push_back(starts.back() + length);
      else
        insertCheck(e, op, length.equals(e.val(shape[dim])),
                    "operand " + Twine(i) + " has length {} in dimension " +
                        Twine(dim) + ", but the first has {}",
                    {length, e.val(shape[dim])});
    }
  }
  if (parts.size() > kMaxSearchedOperands)
    return op.decomposeOperation(e).value_or(Values());

  shape[along] = getAsOpFoldResult(starts.back());
  return emitGenerated(e, op, shape, [&](ValueRange indices, InputFn) {
    Val position = e.val(indices[along]);
    std::function<Values(size_t)> readFrom = [&](size_t part) {
      auto readPart = [&] {
        Values shifted = indices;
        shifted[along] = position - starts[part];
        return Values{emitRead(e, parts[part], shifted)};
      };
      if (part + 1 == parts.size())
        return readPart();
      return e.choose(position < starts[part + 1], readPart,
                      [&] { return readFrom(part + 1); });
    };
    return readFrom(0);
  });
}

Values cccl::emitElementwise(Emitter &e, Operation *op) {
  auto isTensor = [](Value value) { return isa<TensorType>(value.getType()); };
  Shape shape = tensor::getMixedSizes(
      e, e.getLoc(), *llvm::find_if(op->getOperands(), isTensor));
  return emitGenerated(e, op, shape, [&](ValueRange, InputFn read) {
    Operation *scalar = e.clone(*op);
    for (OpOperand &operand : scalar->getOpOperands())
      if (isTensor(operand.get()))
        operand.set(
            read(operand.get(), e.getMultiDimIdentityMap(shape.size())));
    for (Value result : scalar->getResults())
      result.setType(getElementTypeOrSelf(result));
    return Values(scalar->getResults());
  });
}
