//===- Folds.cpp - Reductions and scans on CUB ----------------------------===//

#include "Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// Accumulators
//===----------------------------------------------------------------------===//

namespace {

/// One of CUB's own functors, which select its best tunings.
struct Functor {
  StringRef name = "function";
  bool isSigned = false;
};

/// What CUB combines. A guarded one ends in a flag that says whether it holds
/// anything, so that the operator never sees CUB's padding.
class Accumulator {
public:
  Accumulator(CubEmitter &e, const Combiner &combine, Functor functor,
              bool isGuarded)
      : e(e), combine(combine), functor(isGuarded ? Functor() : functor),
        isGuarded(isGuarded), carrier(combine.getTypes()) {
    if (isGuarded) {
      carrier.types.push_back(e.getI1Type());
      carrier = Carrier::getGuarded(carrier.types);
    } else if (functor.isSigned) {
      carrier = carrier.asSigned();
    }
  }

  Values wrap(const Partial &partial) const {
    return isGuarded ? concat(partial.value, partial.exists) : partial.value;
  }
  Partial unwrap(ValueRange values) const {
    return isGuarded ? Partial{e.val(values.back()), values.drop_back()}
                     : combine.some(values);
  }

  void describe(CubCall &call) const {
    call.describe("item", carrier.name);
    call.describe("combine", functor.name);
    if (functor.name != Functor().name)
      return;
    size_t size = carrier.types.size();
    call.define("combine", {carrier.types, carrier.types},
                [&](ValueRange both) {
                  return wrap(combine(unwrap(both.take_front(size)),
                                      unwrap(both.drop_front(size))));
                });
  }

  /// Has CUB read the values of each item from `first`.
  void read(CubCall &call, Port port, const Traversal &items,
            unsigned first) const {
    if (!isGuarded)
      return items.read(call, port, carrier, first);
    call.read(port, carrier, /*array=*/{}, items.getPlaceRank(),
              [&](ValueRange place) {
                Values item = items.load(place);
                return wrap(combine.some(ValueRange(item).drop_front(first)));
              });
  }

  CubEmitter &e;
  Combiner combine;
  Functor functor;
  bool isGuarded;
  Carrier carrier;
};

} // namespace

/// CUB's `minimum` and `maximum` treat NaN as no op of `arith` does.
static Functor matchFunctor(Region &region) {
  Block &body = region.front();
  if (body.getNumArguments() != 2 || !llvm::hasNItems(body, 2))
    return {};
  Operation *step = &body.front();
  Type type = body.getArgument(0).getType();
  if (!llvm::equal(step->getResults(), body.getTerminator()->getOperands()) ||
      !llvm::is_contained(step->getOperands(), body.getArgument(0)) ||
      !llvm::is_contained(step->getOperands(), body.getArgument(1)) ||
      type.isInteger(1) || isa<Float16Type, BFloat16Type>(type))
    return {};
  return TypeSwitch<Operation *, Functor>(step)
      .Case<arith::AddFOp, arith::AddIOp>([](auto) { return Functor{"plus"}; })
      .Case([](arith::MinUIOp) { return Functor{"minimum"}; })
      .Case([](arith::MaxUIOp) { return Functor{"maximum"}; })
      .Case([](arith::MinSIOp) { return Functor{"minimum", true}; })
      .Case([](arith::MaxSIOp) { return Functor{"maximum", true}; })
      .Default(Functor());
}

static Accumulator getAccumulator(CubEmitter &e, Region &region,
                                  bool isGuarded) {
  return {e, Combiner(e, region), matchFunctor(region), isGuarded};
}

/// Describes the keys, which CUB reads apart from the values.
static void readKeys(CubEmitter &e, CubCall &call, AlgorithmOpInterface op,
                     const Traversal &items) {
  KeyEquality areEqual(e, op);
  Carrier key(areEqual.getTypes());
  call.describe("key", key.name);
  items.read(call, Port::Input, key);
  call.defineCompare(key, areEqual);
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

/// Scans the items of a scan or a reduction. Only an exclusive scan applies
/// `init`.
template <typename FoldOp>
static void
emitPrefixes(CubEmitter &e, FoldOp op, bool isExclusive, Value output,
             function_ref<void(ValueRange place, const Partial &)> store) {
  Traversal items(e, op);
  Accumulator accumulator =
      getAccumulator(e, op.getOperatorRegion(),
                     !toleratesPadding(op.getOperatorRegion()) ||
                         (isExclusive && op.getInit().empty()));
  CubCall call(e, op.getKeys()        ? "scan_by_key"
                  : items.hasGroups() ? "segmented_scan"
                                      : "scan");
  call.describe("mode", isExclusive ? "exclusive" : "inclusive");
  accumulator.describe(call);
  items.defineExtent(call);
  if (isExclusive)
    call.define("init", CubCall::Parameters(), [&](ValueRange) {
      return accumulator.wrap(accumulator.combine.fromInit(op.getInit()));
    });
  if (op.getKeys())
    readKeys(e, call, op, items);
  accumulator.read(call, op.getKeys() ? Port::Input2 : Port::Input, items,
                   op.getNumKeys());
  call.write(Port::Output, accumulator.carrier,
             items.isRowMajor() ? output : Value(), items.getPlaceRank(),
             [&](ValueRange place, ValueRange prefix) {
               store(place, accumulator.unwrap(prefix));
             });
  call.emit(items.getCapacity());
}

/// Stores `total` after `init`, unless there is neither.
template <typename FoldOp>
static void storeAfterInit(CubEmitter &e, FoldOp op, ValueRange indices,
                           const Partial &total, ValueRange keys = {}) {
  Combiner combine(e, op.getOperatorRegion());
  Partial result = combine(combine.fromInit(op.getInit()), total);
  e.when(result.exists,
         [&] { emitStore(e, op, indices, concat(keys, result.value)); });
}

void cccl::emitCub(CubEmitter &e, ScanOp op) {
  Traversal items(e, op);
  bool isComplete = op.getExclusive() || op.getInit().empty();
  emitPrefixes(e, op, op.getExclusive(),
               isComplete ? ifContiguous(findPlainOutput(op, 0)) : Value(),
               [&](ValueRange place, const Partial &prefix) {
                 Values indices = items.getIndices(place);
                 if (!op.getExclusive())
                   return storeAfterInit(e, op, indices,
                                         {e.boolean(true), prefix.value});
                 e.when(prefix.exists,
                        [&] { emitStore(e, op, indices, prefix.value); });
               });
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

/// CUB's reductions never pad, and load each item once.
static void emitCommutative(CubEmitter &e, ReduceOp op) {
  Traversal items(e, op);
  Accumulator accumulator =
      getAccumulator(e, op.getOperatorRegion(), /*isGuarded=*/false);
  const Carrier &item = accumulator.carrier;
  Values inputs;
  if (Value input = findConvertibleInput(op); input && items.isRowMajor())
    inputs.push_back(input);

  branchOnLayout(e, inputs, [&](bool isContiguous) {
    CubCall call(e, items.hasGroups() ? "segmented_reduce" : "reduce");
    bool converts =
        isContiguous && !(item.types.size() == 1 && findPlainInput(op, 0));
    Carrier element =
        converts ? Carrier(getElementTypeOrSelf(inputs[0])) : item;
    accumulator.describe(call);
    call.describe("element", element.name);
    call.describe("convert", converts ? "function" : "none");
    items.defineExtent(call);
    call.read(Port::Input, element, isContiguous ? inputs[0] : Value(),
              items.getPlaceRank(),
              [&](ValueRange place) { return items.load(place); });
    if (converts)
      defineConvert(e, call, op, [](ValueRange all) { return Values(all); });
    call.define("store", /*numIndices=*/1, {{e.getI1Type()}, item.types},
                [&](ValueRange given) {
                  Group group{e.val(given[0]), e.index(0), e.index(0)};
                  storeAfterInit(e, op, Groups(e, op).getResultIndices(group),
                                 {e.val(given[1]), given.drop_front(2)});
                  return Values();
                });
    call.emit({items.getCapacity(), items.getItemCapacity()});
  });
}

/// CUB's reductions reorder the items, so this takes the last prefix of each
/// group. It waits in scratch memory, since the result may replace the count.
static void emitOrdered(CubEmitter &e, ReduceOp op) {
  Val capacity = Groups(e, op, /*ignoreCounts=*/true).size();
  Values totals = llvm::map_to_vector(op.getAccumulatorTypes(), [&](Type type) {
    return e.allocate(type, capacity);
  });
  emitPrefixes(
      e, op, /*isExclusive=*/false, /*output=*/{},
      [&](ValueRange place, const Partial &prefix) {
        Val number = place.size() == 2 ? e.val(place[0]) : e.index(0);
        Group group = Groups(e, op).get(number);
        e.when((group.begin + group.length - 1).equals(place.back()), [&] {
          for (auto [value, array] : llvm::zip(prefix.value, totals))
            memref::StoreOp::create(e, value, array, Value(number));
        });
      });
  e.forEach(
      capacity, [&] { return Groups(e, op).size(); },
      [&](Val number) {
        Groups groups(e, op);
        Group group = groups.get(number);
        Values total = llvm::map_to_vector(totals, [&](Value array) -> Value {
          return memref::LoadOp::create(e, array, Value(number));
        });
        storeAfterInit(e, op, groups.getResultIndices(group),
                       {group.length > 0, total});
      });
}

/// CUB gives the last keys of a run. Unless equal keys have equal bits, the
/// first ones go along in the accumulator.
static void emitByKey(CubEmitter &e, ReduceOp op) {
  Traversal items(e, op);
  checkFitsInInt(e, items.getCapacity(), "items");
  Region &region = op.getOperatorRegion();
  unsigned numKeys = op.getNumKeys();
  SmallVector<Type> types = op.getStoredTypes();
  auto keyTypes = llvm::to_vector(ArrayRef(types).take_front(numKeys));
  unsigned numCarried =
      llvm::all_of(keyTypes,
                   llvm::IsaPred<IntegerType, IndexType, cccl::OpaqueType>)
          ? 0
          : numKeys;

  Combiner combine(e, region);
  Accumulator accumulator(
      e,
      Combiner(e, ArrayRef(types).drop_front(numKeys - numCarried),
               [&](ValueRange earlier, ValueRange later) {
                 return concat(earlier.take_front(numCarried),
                               combine(earlier.drop_front(numCarried),
                                       later.drop_front(numCarried)));
               }),
      numCarried == 0 ? matchFunctor(region) : Functor(),
      !toleratesPadding(region));
  bool countsItems =
      accumulator.functor.name == "plus" &&
      matchPattern(
          op.getLoadRegion().front().getTerminator()->getOperand(numKeys),
          m_One());

  CubCall call(e, "reduce_by_key");
  call.describe("tuning", countsItems ? "lengths" : "totals");
  accumulator.describe(call);
  items.defineExtent(call);
  readKeys(e, call, op, items);
  accumulator.read(call, Port::Input2, items, numKeys - numCarried);
  call.define(
      "store", /*numIndices=*/1, {keyTypes, accumulator.carrier.types},
      [&](ValueRange given) {
        Values run = accumulator.unwrap(given.drop_front(1 + numKeys)).value;
        storeAfterInit(e, op, given.front(),
                       combine.some(ValueRange(run).drop_front(numCarried)),
                       numCarried == 0 ? given.slice(1, numKeys)
                                       : ValueRange(run).take_front(numKeys));
        return Values();
      });
  defineOutCounts(e, call, op);
  call.emit(items.getCapacity());
}

void cccl::emitCub(CubEmitter &e, ReduceOp op) {
  if (op.getKeys())
    emitByKey(e, op);
  else if (op.isCommutative())
    emitCommutative(e, op);
  else
    emitOrdered(e, op);
}
