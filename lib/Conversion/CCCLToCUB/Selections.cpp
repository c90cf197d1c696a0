//===- Selections.cpp - Selections and partitions on CUB ------------------===//

#include "Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

using namespace mlir;
using namespace mlir::cccl;

/// CUB needs shared memory for two items for each thread of a warp.
constexpr int64_t kMaxSelectedBytes = 512;

/// Has CUB write what it keeps, of which `getKept` makes the stored values.
static void writeKept(CubEmitter &e, CubCall &call, AlgorithmOpInterface op,
                      const Carrier &item, CubCall::Body getKept) {
  bool hasParts = isa<PartitionOp>(op);
  call.write(Port::Output, item,
             !hasParts && op.getStoredTypes().size() == 1
                 ? ifContiguous(findPlainOutput(op, 0))
                 : Value(),
             hasParts ? 2 : 1, [&](ValueRange place, ValueRange values) {
               emitStore(e, op, place.back(),
                         concat(place.drop_back(), getKept(values)));
             });
}

/// CUB reads the flags apart from the items, so what both need of the load
/// region runs twice. That is cheap only for plain arithmetic.
static bool canReadFlagsApart(AlgorithmOpInterface op) {
  return op.getOperatorRegion().empty() && toleratesPadding(op.getLoadRegion());
}

/// CUB has a predicate for each part. So one with side effects runs in the load
/// instead, and its flags go along with the item. A large item is loaded again
/// for the store, and only its position goes through CUB.
void cccl::emitCubSelection(CubEmitter &e, AlgorithmOpInterface op) {
  Traversal items(e, op);
  auto partition = dyn_cast<PartitionOp>(*op);
  size_t numTests = partition ? partition.getNumParts() - 1 : 1;
  Region &predicate = op.getOperatorRegion();
  SmallVector<Type> types = op.getItemTypes();
  size_t numKept = types.size() - predicate.empty();
  types.truncate(numKept);
  bool carriesPosition = CLayout(types).size > kMaxSelectedBytes &&
                         !hasSideEffects(op.getLoadRegion());
  bool readsFlags = !carriesPosition && canReadFlagsApart(op);
  bool carriesFlags = !readsFlags && (carriesPosition || predicate.empty() ||
                                      hasSideEffects(predicate));
  if (carriesPosition)
    types = {e.getIndexType()};
  types.append(carriesFlags ? numTests : 0, e.getI1Type());
  Carrier item(types);

  CubCall call(e, numTests == 2 ? "three_way_partition" : "select");
  call.describe("item", item.name);
  if (numTests == 1) {
    call.describe("keep", partition ? "both_parts" : "matches");
    call.describe("flags", readsFlags ? "function" : "none");
  }
  items.defineExtent(call);
  if (carriesFlags)
    call.read(Port::Input, item, /*array=*/{}, /*rank=*/1,
              [&](ValueRange place) {
                Choice choice = emitPredicates(e, op, items.load(place));
                return concat(carriesPosition ? place : ValueRange(choice.kept),
                              choice.flags);
              });
  else
    items.read(call, Port::Input, item);
  if (readsFlags)
    call.define("load2", /*numIndices=*/1, {}, [&](ValueRange place) {
      return emitPredicates(e, op, items.load(place)).flags;
    });
  for (size_t i : llvm::seq(readsFlags ? 0 : numTests))
    call.define(i == 0 ? "test" : "test2", {types}, [&](ValueRange values) {
      return Values{carriesFlags ? values.take_back(numTests)[i]
                                 : emitPredicates(e, op, values).flags[i]};
    });
  writeKept(e, call, op, item, [&](ValueRange values) {
    Values kept = carriesPosition ? items.load(values.front()) : Values(values);
    kept.truncate(numKept);
    return kept;
  });
  defineOutCounts(e, call, op);
  call.emit(items.getCapacity());
}

/// CUB stores all of a tile's keys and then its values, so a store region that
/// needs both gets a selection of whole items.
void cccl::emitCub(CubEmitter &e, UniqueOp op) {
  Traversal items(e, op);
  KeyEquality areEqual(e, op);
  SmallVector<Type> types = op.getStoredTypes();
  unsigned numKeys = op.getNumKeys();
  bool isByKey = numKeys < types.size() && storesPlainly(op);
  Carrier key(isByKey ? areEqual.getTypes() : types);

  CubCall call(e, isByKey ? "unique_by_key" : "select");
  items.defineExtent(call);
  items.read(call, Port::Input, key);
  call.defineCompare(key, [&](ValueRange earlier, ValueRange later) {
    return areEqual(areEqual.getKeys(earlier), areEqual.getKeys(later));
  });
  if (isByKey) {
    Carrier value(ArrayRef<Type>(types).drop_front(numKeys));
    call.describe("key", key.name);
    call.describe("value", value.name);
    items.read(call, Port::Input2, value, numKeys);
    auto write = [&](Port port, const Carrier &carrier, unsigned first) {
      call.write(port, carrier, ifContiguous(findPlainOutput(op, first)),
                 /*rank=*/1, [&](ValueRange index, ValueRange values) {
                   for (auto [output, kept] :
                        llvm::zip(op.getOutputs().drop_front(first), values))
                     emitOutputWrite(e, output, Write{kept}, index);
                 });
    };
    write(Port::Output, key, 0);
    write(Port::Output2, value, numKeys);
  } else {
    call.describe("item", key.name);
    call.describe("keep", "run_heads");
    call.describe("flags", "none");
    writeKept(e, call, op, key, [](ValueRange item) { return Values(item); });
  }
  defineOutCounts(e, call, op);
  call.emit(items.getCapacity());
}
