//===- StructuredOps.cpp - linalg.generic and its kin as algorithms -------===//
//
// The meaning of such an op is its loop nest. A loop whose index names an
// element of the outputs is parallel and any other reduces, whatever the
// iterator types say.
//
//===----------------------------------------------------------------------===//

#include "Accumulation.h"
#include "Conversions.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::cccl;

using Dims = SmallVector<unsigned>;

static Values applyMap(Emitter &e, AffineMap map, ValueRange indices) {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr index) {
    return affine::expandAffineExpr(e, e.getLoc(), index, indices, {});
  });
}

/// The loops that are indices of `map` on their own.
static Dims getPlainDims(AffineMap map) {
  SetVector<unsigned> dims;
  for (AffineExpr index : map.getResults())
    if (auto dim = dyn_cast<AffineDimExpr>(index))
      dims.insert(dim.getPosition());
  return Dims(dims.getArrayRef());
}

static SmallVector<OpFoldResult> getLoopSizes(Emitter &e, linalg::LinalgOp op) {
  SmallVector<OpFoldResult> sizes(op.getNumLoops());
  for (OpOperand &array : op->getOpOperands())
    for (auto [i, index] :
         llvm::enumerate(op.getMatchingIndexingMap(&array).getResults()))
      if (auto dim = dyn_cast<AffineDimExpr>(index);
          dim && !sizes[dim.getPosition()])
        sizes[dim.getPosition()] = getArraySize(e, array.get(), i);
  return sizes;
}

/// The loops' indices at which `index` is highest or lowest, if it is linear.
static Values getExtremeCorner(Emitter &e, AffineMap index,
                               ArrayRef<OpFoldResult> sizes, bool highest) {
  // Far enough for a quotient to change.
  constexpr int64_t kStep = 1 << 20;
  Values corner;
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    SmallVector<int64_t> origin(sizes.size()), point = origin;
    point[dim] = kStep;
    bool rises = index.compose(point).front() >= index.compose(origin).front();
    corner.push_back(rises == highest ? e.val(size) - 1 : e.index(0));
  }
  return corner;
}

void cccl::insertSizeChecks(linalg::LinalgOp op) {
  Emitter e(op);
  SmallVector<OpFoldResult> sizes = getLoopSizes(e, op);
  Val isEmpty = e.boolean(false);
  for (OpFoldResult size : sizes)
    isEmpty = isEmpty || e.val(size).equals(0);

  for (OpOperand &array : op->getOpOperands()) {
    AffineMap map = op.getMatchingIndexingMap(&array);
    for (auto [i, index] : llvm::enumerate(map.getResults())) {
      Val length = e.val(getArraySize(e, array.get(), i));
      std::string found = ("operand " + Twine(array.getOperandNumber()) +
                           " has length {} in dimension " + Twine(i))
                              .str();
      if (auto dim = dyn_cast<AffineDimExpr>(index)) {
        Val size = e.val(sizes[dim.getPosition()]);
        insertCheck(e, op, length.equals(size),
                    found + ", but loop " + Twine(dim.getPosition()) +
                        " has {}",
                    {length, size});
        continue;
      }
      for (bool highest : {false, true}) {
        Values corner = getExtremeCorner(e, map.getSubMap(i), sizes, highest);
        Val reached = e.val(applyMap(e, map.getSubMap(i), corner).front());
        insertCheck(e, op, isEmpty || reached.isBelow(length),
                    found + ", but the loops reach index {}",
                    {length, reached});
      }
    }
  }
}

namespace {

class LoopNest {
public:
  LoopNest(Emitter &e, linalg::LinalgOp op);
  Values emit();

private:
  /// Some of the op's outputs, by number, that have the same map.
  using Outputs = ArrayRef<unsigned>;
  using BodyFn = function_ref<Values(ValueRange loops, ValueRange state)>;

  Value getArray(unsigned output) { return op.getDpsInits()[output]; }
  Values getArrays(Outputs outputs);
  AffineMap getMap(unsigned output) {
    return op.getMatchingIndexingMap(op.getDpsInitOperand(output));
  }
  Values getAccumulators(Outputs outputs);
  Values getUpdated(Outputs outputs, const IRMapping &copy = {});
  Dims getOtherLoops(ArrayRef<unsigned> loops);
  bool standsAlone(Outputs outputs);

  // An algorithm's domain is some of the loops, in an order of its own.
  SmallVector<OpFoldResult> getShape(ArrayRef<unsigned> domain);
  Values toLoops(ArrayRef<unsigned> domain, ValueRange indices);
  Value readInput(OpOperand &input, ValueRange loops, ArrayRef<unsigned> domain,
                  InputFn read);

  /// Copies the body. Without `read`, every input is gathered.
  IRMapping emitBody(ValueRange loops, Outputs outputs, ValueRange current,
                     ArrayRef<unsigned> domain = {}, InputFn read = nullptr);
  Values emitLoops(ArrayRef<unsigned> dims, Values loops, ValueRange state,
                   BodyFn body);

  Dims orderDomain(const Dims &parallel);
  ValueRange emitReduce(Outputs outputs, const Accumulation &accumulation);
  ValueRange emitTransform(Outputs outputs);
  Values emitOnBuffers();

  Emitter &e;
  linalg::LinalgOp op;
  SmallVector<OpFoldResult> sizes;
  Block &body;
  /// The body's argument for each operand, and for each loop.
  Values arguments, loopArguments;
};

} // namespace

LoopNest::LoopNest(Emitter &e, linalg::LinalgOp op)
    : e(e), op(op), sizes(getLoopSizes(e, op)), body(*op.getBlock()) {
  for (Type type : ValueRange(op->getOperands())
                       .drop_front(body.getNumArguments())
                       .getTypes())
    body.addArgument(getElementTypeOrSelf(type), op.getLoc());
  llvm::append_range(arguments, body.getArguments());
  for (size_t loop = 0; loop < sizes.size(); ++loop)
    loopArguments.push_back(body.addArgument(e.getIndexType(), op.getLoc()));
  body.walk([&](linalg::IndexOp index) {
    index.replaceAllUsesWith(loopArguments[index.getDim()]);
    index.erase();
  });
}

Values LoopNest::getArrays(Outputs outputs) {
  return llvm::map_to_vector(outputs, [&](unsigned i) { return getArray(i); });
}

Values LoopNest::getAccumulators(Outputs outputs) {
  return llvm::map_to_vector(
      outputs, [&](unsigned i) { return arguments[op.getNumDpsInputs() + i]; });
}

Values LoopNest::getUpdated(Outputs outputs, const IRMapping &copy) {
  return llvm::map_to_vector(outputs, [&](unsigned i) {
    return copy.lookupOrDefault(body.getTerminator()->getOperand(i));
  });
}

Dims LoopNest::getOtherLoops(ArrayRef<unsigned> loops) {
  return llvm::filter_to_vector(llvm::seq(op.getNumLoops()), [&](unsigned dim) {
    return !llvm::is_contained(loops, dim);
  });
}

/// Whether `outputs` can have an algorithm of their own.
bool LoopNest::standsAlone(Outputs outputs) {
  if (!getMap(outputs.front()).isProjectedPermutation())
    return false;
  Dims others = llvm::filter_to_vector(
      llvm::seq<unsigned>(op.getNumDpsInits()),
      [&](unsigned i) { return !llvm::is_contained(outputs, i); });
  if (others.empty())
    return true;
  DenseSet<Value> foreign = findDependents(body, getAccumulators(others));
  return op.hasPureTensorSemantics() && isMemoryEffectFree(op) &&
         llvm::none_of(getUpdated(outputs),
                       [&](Value value) { return foreign.contains(value); });
}

SmallVector<OpFoldResult> LoopNest::getShape(ArrayRef<unsigned> domain) {
  return llvm::map_to_vector(domain, [&](unsigned dim) { return sizes[dim]; });
}

/// A loop that is not in the domain gets null.
Values LoopNest::toLoops(ArrayRef<unsigned> domain, ValueRange indices) {
  Values loops(sizes.size());
  for (auto [dim, index] : llvm::zip_equal(domain, indices))
    loops[dim] = index;
  return loops;
}

Value LoopNest::readInput(OpOperand &input, ValueRange loops,
                          ArrayRef<unsigned> domain, InputFn read) {
  if (!isa<ShapedType>(input.get().getType()))
    return input.get();
  AffineMap map = op.getMatchingIndexingMap(&input);
  if (!read || !map.isProjectedPermutation())
    return emitRead(e, input.get(), applyMap(e, map, loops));
  Dims positions = llvm::map_to_vector(getPlainDims(map), [&](unsigned dim) {
    return static_cast<unsigned>(llvm::find(domain, dim) - domain.begin());
  });
  return read(input.get(), AffineMap::getMultiDimMapWithTargets(
                               domain.size(), positions, e.getContext()));
}

IRMapping LoopNest::emitBody(ValueRange loops, Outputs outputs,
                             ValueRange current, ArrayRef<unsigned> domain,
                             InputFn read) {
  IRMapping copy;
  copy.map(loopArguments, loops);
  copy.map(getAccumulators(outputs), current);
  for (OpOperand *input : op.getDpsInputOperands())
    if (Value element = arguments[input->getOperandNumber()];
        !element.use_empty())
      copy.map(element, readInput(*input, loops, domain, read));
  // What needs a missing accumulator is left out.
  Values missing = llvm::filter_to_vector(
      arguments, [&](Value argument) { return !copy.lookupOrNull(argument); });
  DenseSet<Value> unknown = findDependents(body, missing);
  for (Operation &step : body.without_terminator())
    if (step.getNumResults() == 0 || !unknown.contains(step.getResult(0)))
      e.clone(step, copy);
  return copy;
}

Values LoopNest::emitLoops(ArrayRef<unsigned> dims, Values loops,
                           ValueRange state, BodyFn body) {
  if (dims.empty())
    return body(loops, state);
  return e.loop(e.index(0), e.val(sizes[dims.front()]), 1, state,
                [&](Val index, ValueRange inner) {
                  loops[dims.front()] = index;
                  return emitLoops(dims.drop_front(), loops, inner, body);
                });
}

/// The parallel loops must be in the outputs' order, and the others in their
/// own. Last comes whichever of the two lets more inputs be read in sequence.
Dims LoopNest::orderDomain(const Dims &parallel) {
  Dims domain = llvm::to_vector(llvm::seq(op.getNumLoops()));
  const unsigned *next = parallel.begin();
  for (unsigned &dim : domain)
    if (llvm::is_contained(parallel, dim))
      dim = *next++;
  if (parallel.empty())
    return domain;

  auto countStridedInputs = [&](unsigned dim) {
    return llvm::count_if(op.getDpsInputOperands(), [&](OpOperand *input) {
      AffineMap map = op.getMatchingIndexingMap(input);
      return map.isFunctionOfDim(dim) &&
             !map.getResults().back().isFunctionOfDim(dim);
    });
  };
  unsigned rival = domain.back() == parallel.back()
                       ? getOtherLoops(parallel).back()
                       : parallel.back();
  if (countStridedInputs(rival) < countStridedInputs(domain.back())) {
    llvm::erase(domain, rival);
    domain.push_back(rival);
  }
  return domain;
}

ValueRange LoopNest::emitReduce(Outputs outputs,
                                const Accumulation &accumulation) {
  Dims parallel = getPlainDims(getMap(outputs.front()));
  Dims domain = orderDomain(parallel);
  SmallVector<int64_t> along;
  for (auto [position, dim] : llvm::enumerate(domain))
    if (!llvm::is_contained(parallel, dim))
      along.push_back(static_cast<int64_t>(position));

  Values arrays = getArrays(outputs);
  Values init = llvm::map_to_vector(arrays, [&](Value array) {
    Value splat = findSplatValue(e, array);
    return splat || !parallel.empty() ? splat : array;
  });
  if (accumulation.applyInit || llvm::is_contained(init, Value()))
    init.clear();

  auto store = [&](ValueRange indices, ValueRange total) {
    Values result = total;
    if (init.empty()) {
      Values old = llvm::map_to_vector(
          arrays, [&](Value array) { return emitRead(e, array, indices); });
      result = accumulation.applyInit ? accumulation.applyInit(old, total)
                                      : accumulation.combine(old, total);
    }
    return llvm::map_to_vector(result, [](Value v) { return Write{v}; });
  };
  auto configure = [&](ReduceOp reduce) {
    reduce.getInitMutable().assign(init);
    if (!parallel.empty())
      reduce.setAlong(along);
  };
  return AlgorithmBuilder::create<ReduceOp>(e, configure)
      .over(getShape(domain))
      .outs(arrays)
      .loadFrom([&](ValueRange indices, InputFn read) {
        return accumulation.emitItem(
            emitBody(toLoops(domain, indices), {}, {}, domain, read));
      })
      .combine(Combiner(e, getElementTypes(ValueRange(arrays).getTypes()),
                        accumulation.combine))
      .store(store)
      .finish()
      ->getResults();
}

/// Each element of the outputs runs its own loops, if any are left.
ValueRange LoopNest::emitTransform(Outputs outputs) {
  Dims domain = getPlainDims(getMap(outputs.front()));
  Dims inner = getOtherLoops(domain);
  auto load = [&](ValueRange indices, InputFn read) {
    Values old;
    for (auto [array, accumulator] :
         llvm::zip_equal(getArrays(outputs), getAccumulators(outputs)))
      old.push_back(inner.empty() && accumulator.use_empty()
                        ? Value()
                        : read(array, e.getMultiDimIdentityMap(domain.size())));
    return emitLoops(inner, toLoops(domain, indices), old,
                     [&](ValueRange loops, ValueRange current) {
                       return getUpdated(
                           outputs, emitBody(loops, outputs, current, domain,
                                             inner.empty() ? read : nullptr));
                     });
  };
  return AlgorithmBuilder::create<TransformOp>(e)
      .over(getShape(domain))
      .outs(getArrays(outputs))
      .loadFrom(load)
      .finish()
      ->getResults();
}

/// Runs the loops as they are, but for those that every output has.
Values LoopNest::emitOnBuffers() {
  Dims outputs = llvm::to_vector(llvm::seq<unsigned>(op.getNumDpsInits()));
  Dims domain =
      llvm::filter_to_vector(llvm::seq(op.getNumLoops()), [&](unsigned dim) {
        return llvm::all_of(outputs, [&](unsigned i) {
          return llvm::is_contained(getPlainDims(getMap(i)), dim);
        });
      });
  Values buffers = getArrays(outputs);
  for (Value &array : buffers) {
    if (isa<MemRefType>(array.getType()))
      continue;
    SmallVector<OpFoldResult> shape =
        tensor::getMixedSizes(e, e.getLoc(), array);
    Value buffer =
        memref::AllocOp::create(e, shape, getElementTypeOrSelf(array));
    AlgorithmBuilder::create<TransformOp>(e)
        .over(shape)
        .ins(array)
        .outs(buffer)
        .finish();
    array = buffer;
  }

  auto update = [&](ValueRange loops, ValueRange) {
    SmallVector<Values> indices;
    Values current;
    for (unsigned i : outputs) {
      indices.push_back(applyMap(e, getMap(i), loops));
      current.push_back(emitRead(e, buffers[i], indices[i]));
    }
    Values updated = getUpdated(outputs, emitBody(loops, outputs, current));
    for (unsigned i : outputs)
      memref::StoreOp::create(e, updated[i], buffers[i], indices[i]);
    return Values();
  };
  Values shape = llvm::map_to_vector(
      getShape(domain), [&](OpFoldResult size) { return Value(e.val(size)); });
  emitForEach(e, shape, [&](ValueRange indices) {
    emitLoops(getOtherLoops(domain), toLoops(domain, indices), {}, update);
  });

  Values results;
  for (Value buffer : ValueRange(buffers).take_front(op->getNumResults()))
    results.push_back(emitAsTensor(e, buffer));
  return results;
}

Values LoopNest::emit() {
  llvm::MapVector<AffineMap, Dims> outputsByMap;
  for (unsigned i : llvm::seq<unsigned>(op.getNumDpsInits()))
    outputsByMap[getMap(i)].push_back(i);
  if (outputsByMap.empty() ||
      !llvm::all_of(llvm::make_second_range(outputsByMap),
                    [&](Outputs outputs) { return standsAlone(outputs); })) {
    remarkMissed(op.getLoc(), "Parallel",
                 "only the loops that index every output run in parallel");
    return emitOnBuffers();
  }

  Values results(op->getNumResults());
  for (const auto &[map, outputs] : outputsByMap) {
    std::optional<Accumulation> accumulation;
    if (!map.isPermutation()) {
      accumulation = Accumulation::match(e, body, getAccumulators(outputs),
                                         getUpdated(outputs));
      if (!accumulation)
        remarkMissed(op.getLoc(), "Parallel",
                     "the reduction is not known to be associative, so one "
                     "thread computes each result, in order");
    }
    for (auto [i, result] :
         llvm::zip(outputs, accumulation ? emitReduce(outputs, *accumulation)
                                         : emitTransform(outputs)))
      results[i] = result;
  }
  return results;
}

Values cccl::emitAlgorithms(Emitter &e, linalg::LinalgOp op) {
  return LoopNest(e, op).emit();
}
