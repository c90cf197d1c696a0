//===- SortBuffers.cpp - Where a sort keeps its items between passes ------===//

#include "SortBuffers.h"

#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::cccl;

/// Whether `region` may access any of `output` by way of an array from above.
static Val mayTouch(Kernel &k, Region &region, Value output) {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(region, captured);
  Val touches = k.boolean(false);
  for (Value array : captured) {
    if (!isArrayType(array.getType()))
      continue;
    Footprint a(k, array), b(k, output);
    touches = touches || !a.isContiguous || !b.isContiguous || a.meets(b);
  }
  return touches;
}

/// An output may overlap an input only by lying exactly over it. Beneath an
/// iterator, that is hidden in the load region.
Val cccl::mayBeInPlace(Kernel &k, AlgorithmOpInterface op) {
  Val isInPlace = k.boolean(false);
  for (Value output : op.getOutputs()) {
    isInPlace = isInPlace || mayTouch(k, op.getLoadRegion(), output);
    Val address = Footprint(k, output).address;
    for (Value input : op.getInputs())
      isInPlace = isInPlace || Footprint(k, input).address.equals(address);
  }
  return isInPlace;
}

/// Removes from `outputs` the narrowest that can hold an array of `type`, and
/// returns it or null. The groups of a merge sort end in different passes, so
/// there the places of one must not lie over those of another.
static Value takeOutput(SortOp op, Values &outputs, Type type) {
  auto *found = llvm::find_if(outputs, [&](Value output) {
    Type element = getElementTypeOrSelf(output);
    int64_t spare = getElementSize(element) - getElementSize(type);
    return getElementAlign(element) >= getElementAlign(type) &&
           (spare == 0 || (spare > 0 && isRadixSort(op)));
  });
  if (found == outputs.end())
    return {};
  Value output = *found;
  outputs.erase(found);
  return output;
}

static Values getWholeOutputs(AlgorithmOpInterface op) {
  Values outputs;
  for (auto [i, output] : llvm::enumerate(op.getOutputs()))
    if (op.writesEachResult(i))
      outputs.push_back(output);
  std::ranges::sort(outputs, [](Value a, Value b) {
    return getElementSize(getElementTypeOrSelf(a)) <
           getElementSize(getElementTypeOrSelf(b));
  });
  return outputs;
}

static Val getSizeIf(Kernel &k, SortOp op, Val isNeeded) {
  return k.select(isNeeded, emitProduct(k, emitShape(k, op)), k.index(0));
}

SortBuffers::SortBuffers(Kernel &k, SortOp op, TypeRange types, Val numPasses,
                         Val mayUseOutputs)
    : first(GlobalArray::allocate(k, types, getSizeIf(k, op, numPasses > 1))),
      second{k, first.types, {}} {
  Values outputs = getWholeOutputs(op);
  for (Type type : types) {
    Val usesOutput = k.boolean(false), address = k.index(0);
    if (Value output = takeOutput(op, outputs, type)) {
      Footprint footprint(k, output);
      usesOutput = mayUseOutputs && footprint.isContiguous &&
                   !mayTouch(k, op.getStoreRegion(), output);
      address = footprint.address;
    }
    GlobalArray own = GlobalArray::allocate(
        k, type, getSizeIf(k, op, numPasses > 2 && !usesOutput));
    second.addresses.push_back(k.select(usesOutput, address, own.addresses[0]));
  }
}

GlobalArray SortBuffers::get(Val numLater) const {
  Kernel &k = first.k;
  return {k, first.types,
          k.selectEach((numLater & 1).equals(1), first.addresses,
                       second.addresses)};
}
