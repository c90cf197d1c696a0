//===- Maps.cpp - Transforms and histograms on CUB ------------------------===//

#include "Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Runtime/Cub.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::cccl;

/// A larger element gains nothing by going through shared memory.
constexpr int64_t kMaxFetchedBytes = 16;

/// Such reads need the L1 cache more than a tile of the inputs needs its room.
static bool readsInLoop(AlgorithmOpInterface op) {
  auto visit = [&](memref::LoadOp read) {
    auto loop = read->getParentOfType<LoopLikeOpInterface>();
    return WalkResult(failure(loop && op->isProperAncestor(loop)));
  };
  return op->walk(visit).wasInterrupted();
}

void cccl::emitCubMap(CubEmitter &e, AlgorithmOpInterface op) {
  Traversal items(e, op);
  SmallVector<AffineMap> maps = op.getInputMaps();
  Values fetched;
  for (auto [input, map] : llvm::zip_equal(op.getInputs(), maps))
    if (map.isIdentity() && mayBePointer(input) &&
        getElementSize(getElementTypeOrSelf(input)) <= kMaxFetchedBytes &&
        fetched.size() < runtime::kMaxCubTransformInputs &&
        !llvm::is_contained(fetched, input))
      fetched.push_back(input);
  if (readsInLoop(op))
    fetched.clear();

  // `given` is empty, or has an element of each array that CUB fetches.
  auto visit = [&](Val position, ValueRange given) {
    Values indices = items.getIndicesAt(position), elements;
    for (auto [input, map] : llvm::zip_equal(op.getInputs(), maps)) {
      size_t i = llvm::find(fetched, input) - fetched.begin();
      elements.push_back(i < given.size() && map.isIdentity()
                             ? given[i]
                             : emitInputRead(e, input, map, indices));
    }
    Values item = emitLoadRegion(e, op, indices, elements);
    emitStore(e, op, indices, emitMapOperator(e, op, indices, item));
  };

  branchOnLayout(e, fetched, [&](bool areContiguous) {
    if (!areContiguous)
      return e.forEach(
          items.getCapacity(), [&] { return items.getCount(); },
          [&](Val position) { visit(position, {}); });
    CubCall call(e, "transform");
    SmallVector<SmallVector<Type>> elements;
    SmallVector<std::string> names;
    for (Value array : fetched) {
      elements.push_back({getElementTypeOrSelf(array)});
      names.push_back(Carrier::getExact(getElementTypeOrSelf(array)).name);
      call.addAddress(Footprint(e, array).address);
    }
    call.describe("elements", "tuple<" + llvm::join(names, ", ") + ">");
    items.defineExtent(call);
    call.define("store", /*numIndices=*/1, elements, [&](ValueRange arguments) {
      visit(e.val(arguments.front()), arguments.drop_front());
      return Values();
    });
    call.emit({items.getCapacity(), e.index(std::ssize(fetched))});
  });
}

/// CUB passes the number of a bin through the type of a sample.
static bool holdsEveryBin(Value samples, Value numBins) {
  APInt known;
  return getElementSize(getElementTypeOrSelf(samples)) >= 4 ||
         (matchPattern(numBins, m_ConstantInt(&known)) &&
          known.ule(runtime::kMaxCubSharedBins));
}

void cccl::emitCub(CubEmitter &e, ReduceByIndexOp op) {
  Traversal items(e, op);
  Val numBins = e.val(op.getResultLength());
  checkFitsInInt(e, numBins, "bins");
  auto getBin = [&](ValueRange item) -> Values {
    Type type = getElementSize(item.front().getType()) <= 4
                    ? Type(e.getI32Type())
                    : e.getIndexType();
    Val bin = e.val(item.front()).signExtendTo(type);
    return {e.select(bin.isBelow(numBins.to(type)), bin.toI32(), e.i32(-1))};
  };

  Values samples;
  if (Value input = findConvertibleInput(op);
      input && Carrier(getElementTypeOrSelf(input)).isScalar() &&
      holdsEveryBin(input, numBins))
    samples.push_back(input);

  branchOnLayout(e, samples, [&](bool isContiguous) {
    CubCall call(e, "histogram");
    Carrier sample = Carrier::getExact(
        isContiguous ? getElementTypeOrSelf(samples[0]) : e.getI32Type());
    Carrier counter(op.getStoredTypes());
    call.describe("element", sample.name);
    call.describe("counter", counter.name);
    items.defineExtent(call);
    call.read(Port::Input, sample, isContiguous ? samples[0] : Value(),
              /*rank=*/1,
              [&](ValueRange place) { return getBin(items.load(place)); });
    if (isContiguous)
      defineConvert(e, call, op, getBin);
    else
      call.define("convert", {sample.types},
                  [](ValueRange bin) { return Values(bin); });
    call.define("store", /*numIndices=*/1, {counter.types},
                [&](ValueRange arguments) {
                  emitStore(e, op, arguments[0], arguments[1]);
                  return Values();
                });
    call.emit({items.getCapacity(), numBins});
  });
}
