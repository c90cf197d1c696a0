//===- Siblings.cpp - Algorithms over the same items as one ---------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// Beyond these the kernels spill, or move positions instead of items.
constexpr int64_t kMaxReducedBytes = 128;
constexpr int64_t kMaxMergedBytes = 32;

/// How many first values of the item decide where it goes.
static size_t getNumSharedValues(Algorithm op) {
  return TypeSwitch<Operation *, size_t>(op)
      .Case<ReduceOp, ScanOp, UniqueOp>(
          [](auto keyed) { return keyed.getNumKeys(); })
      .Case([](SortOp sort) { return OrderedOpInterface(sort).getNumKeys(); })
      .Case([](ReduceByIndexOp) { return 1; })
      .Default(size_t{0});
}

static bool combines(Algorithm op) {
  return isa<ReduceByIndexOp, ReduceOp, ScanOp>(op);
}

/// Whether each result combines at least one item.
static bool hasNoEmptyGroup(Algorithm op) {
  auto scan = dyn_cast<ScanOp>(*op);
  return scan ? !scan.getExclusive()
              : isa<ReduceOp>(op) && getNumSharedValues(op) != 0;
}

static OperandRange getYielded(Region &region) {
  return region.front().getTerminator()->getOperands();
}

static Value getFlag(Algorithm select) {
  Region &predicate = select.getOperatorRegion();
  return getYielded(predicate.empty() ? select.getLoadRegion() : predicate)
      .back();
}

static bool haveSameTable(Algorithm a, Algorithm b) {
  auto first = dyn_cast<TableOpInterface>(*a),
       second = dyn_cast<TableOpInterface>(*b);
  if (!first || (!first.hasTable() && !second.hasTable()))
    return true;
  return llvm::equal(first.getTable(), second.getTable()) &&
         first.getTableLength() == second.getTableLength() &&
         first.getTableCount() == second.getTableCount() &&
         !hasSideEffects(first.getTableRegion()) &&
         OperationEquivalence::isRegionEquivalentTo(
             &first.getTableRegion(), &second.getTableRegion(),
             OperationEquivalence::IgnoreLocations);
}

/// Whether two ops of one kind send each item to the same place.
static bool groupAlike(Algorithm a, Algorithm b) {
  size_t numShared = getNumSharedValues(a);
  if (numShared != getNumSharedValues(b) ||
      a.getLineDims() != b.getLineDims() || !haveSameTable(a, b) ||
      !llvm::equal(getYielded(a.getLoadRegion()).take_front(numShared),
                   getYielded(b.getLoadRegion()).take_front(numShared),
                   areSameForEachItem))
    return false;
  bool lackOperators =
      a.getOperatorRegion().empty() && b.getOperatorRegion().empty();
  return TypeSwitch<Operation *, bool>(a)
      .Case([&](ScanOp x) {
        auto y = cast<ScanOp>(*b);
        return x.getExclusive() == y.getExclusive() &&
               x.getReverse() == y.getReverse();
      })
      .Case([&](ReduceByIndexOp x) {
        return x.getResultLength() ==
               cast<ReduceByIndexOp>(*b).getResultLength();
      })
      .Case([&](SortOp x) {
        auto y = cast<SortOp>(*b);
        return lackOperators && x.getOrdering() == y.getOrdering() &&
               llvm::equal(x.getBits(), y.getBits());
      })
      .Case(
          [&](SelectOp) { return areSameForEachItem(getFlag(a), getFlag(b)); })
      .Case([&](UniqueOp) { return lackOperators; })
      .Default(true);
}

static ValueRange getOutCounts(Algorithm op) {
  auto compacting = dyn_cast<CompactingOpInterface>(*op);
  return compacting ? ValueRange(compacting.getOutCounts()) : ValueRange();
}

namespace {

/// One sibling's share of the merged op.
struct Share {
  enum class Init : uint8_t {
    /// Both siblings have one or neither has.
    AsItIs,
    /// The merged op has none, and applies this one to each result.
    InStore,
    /// Only the other has one, so a flag says whether there is a total.
    Missing,
  };

  Share(Emitter &e, Algorithm op, Init init)
      : e(e), op(op), init(init), numShared(getNumSharedValues(op)) {}

  Combiner getCombiner() {
    Combiner combine(e, op.getOperatorRegion());
    return init == Init::Missing ? makeOptional(e, combine) : combine;
  }

  Values emitInit() {
    if (init == Init::Missing)
      return Combiner(e, op.getOperatorRegion()).none().flatten();
    return init == Init::AsItIs ? getInit(op) : Values();
  }

  /// Gives what is shared, and leaves the rest in `own`.
  Values load(ValueRange indices, InputFn read) {
    Values item = emitLoad(e, op, indices, read);
    if (isa<SelectOp>(op)) {
      Choice choice = emitPredicates(e, op, item);
      own = choice.kept;
      return choice.flags;
    }
    own = ValueRange(item).drop_front(numShared);
    if (init == Init::Missing)
      own.insert(own.begin(), e.boolean(true));
    item.truncate(numShared);
    return item;
  }

  /// If there is a `condition`, stores only where it holds.
  Writes store(ValueRange indices, ValueRange keys, Values result,
               std::optional<Val> condition = std::nullopt) {
    if (init == Init::Missing) {
      Partial total = Partial::unflatten(e, result);
      condition = condition ? *condition && total.exists : total.exists;
      result = total.value;
    }
    if (init == Init::InStore && !getInit(op).empty()) {
      Combiner combine(e, op.getOperatorRegion());
      result = combine(combine.fromInit(getInit(op)).value, result);
    }
    result = concat(keys, result);
    return condition ? emitWritesIf(e, *condition, op, indices, result)
                     : emitStoreRegion(e, op, indices, result);
  }

  Emitter &e;
  Algorithm op;
  Init init;
  size_t numShared;
  Values own;
};

} // namespace

static Share::Init chooseInit(Algorithm op, Algorithm sibling) {
  bool hasInit = !getInit(op).empty();
  // A reduction that is merged with a scan follows that.
  if (op->getName() != sibling->getName() &&
      (hasNoEmptyGroup(op) || hasNoEmptyGroup(sibling)))
    return Share::Init::InStore;
  if (hasInit != getInit(sibling).empty())
    return Share::Init::AsItIs;
  if (hasNoEmptyGroup(op))
    return Share::Init::InStore;
  return hasInit ? Share::Init::AsItIs : Share::Init::Missing;
}

static Combiner join(Emitter &e, const Combiner &a, const Combiner &b) {
  size_t split = a.getTypes().size();
  return {
      e, llvm::to_vector(llvm::concat<const Type>(a.getTypes(), b.getTypes())),
      [=](ValueRange earlier, ValueRange later) {
        Values first = a(earlier.take_front(split), later.take_front(split));
        return concat(first,
                      b(earlier.drop_front(split), later.drop_front(split)));
      }};
}

/// A scan stores nothing if there are no items, but a reduction its `init`.
static Values emitTotalsOfNothing(Emitter &e, Algorithm reduce) {
  if (getInit(reduce).empty())
    return reduce.getOutputs();
  auto storeInit = [&]() -> Values {
    AlgorithmBuilder builder = AlgorithmBuilder::create<TransformOp>(e)
                                   .over(ValueRange())
                                   .outs(reduce.getOutputs());
    return finishFlat(builder,
                      [&](ValueRange, InputFn) {
                        Combiner combine(e, reduce.getOperatorRegion());
                        return emitStoreRegion(
                            e, reduce, {},
                            combine.fromInit(getInit(reduce)).value);
                      })
        ->getResults();
  };
  return e.when(emitProduct(e, emitShape(e, reduce)).equals(0), storeInit,
                reduce.getOutputs());
}

/// Stores a reduction at the last result of the scan that it is merged with.
static Writes storeTotal(Share &reduction, ScanOp scan, ValueRange indices,
                         ValueRange result) {
  Emitter &e = reduction.e;
  Val isLast = e.boolean(true);
  for (auto [index, size] : llvm::zip_equal(indices, emitShape(e, scan))) {
    Val last = scan.getReverse() ? e.index(0) : e.val(size) - 1;
    isLast = isLast && last.equals(index);
  }
  auto addLastItem = [&] {
    reduction.load(indices, [&](Value array, AffineMap map) {
      return emitInputRead(e, array, map, indices);
    });
    return reduction.getCombiner()(result, reduction.own);
  };
  return reduction.store(
      {}, {},
      e.when(isLast && e.boolean(scan.getExclusive()), addLastItem, result),
      isLast);
}

/// The merged op is like `host`. If that is a scan, `guest` may be a reduction,
/// which takes its last result.
static void merge(Fuser &f, Emitter &e, Algorithm host, Algorithm guest) {
  bool takesLast = host->getName() != guest->getName();
  Share a(e, host, chooseInit(host, guest)),
      b(e, guest, chooseInit(guest, host));
  Values init = a.emitInit();
  init.append(b.emitInit());
  Values outputs =
      concat(host.getOutputs(), takesLast ? emitTotalsOfNothing(e, guest)
                                          : Values(guest.getOutputs()));

  AlgorithmBuilder builder = AlgorithmBuilder::like(e, host).outs(outputs);
  Algorithm made = builder.getOp();
  if (getOutCounts(host).empty() && !getOutCounts(guest).empty())
    cast<CompactingOpInterface>(*made).getOutCountsMutable().assign(
        getOutCounts(guest));
  if (auto reduce = dyn_cast<ReduceOp>(*made))
    reduce.setCommutative(cast<ReduceOp>(*host).isCommutative() &&
                          cast<ReduceOp>(*guest).isCommutative());
  if (auto unique = dyn_cast<UniqueOp>(*made))
    unique.setKeys(a.numShared);

  builder.loadFrom([&](ValueRange indices, InputFn read) {
    Values shared = a.load(indices, read);
    b.load(indices, read);
    return isa<SelectOp>(host) ? concat(a.own, b.own, shared)
                               : concat(shared, a.own, b.own);
  });
  if (combines(host)) {
    getInitMutable(made).assign(init);
    builder.combine(join(e, a.getCombiner(), b.getCombiner()));
  }
  builder.store([&](ValueRange indices, ValueRange result) {
    ValueRange own = result.take_back(a.own.size() + b.own.size());
    ValueRange keys = result.drop_back(own.size());
    Writes writes = a.store(indices, keys, own.take_front(a.own.size()));
    own = own.take_back(b.own.size());
    writes.append(takesLast ? storeTotal(b, cast<ScanOp>(*host), indices, own)
                            : b.store(indices, keys, own));
    return writes;
  });
  made = builder.finish();
  f.noteFused(guest, host, "into one pass with");
  f.replace(guest, made, host.getOutputs().size());
  f.replace(host, made);
}

/// Says what keeps two ops of one kind apart, or nothing.
static StringRef findMismatch(Fuser &f, Algorithm a, Algorithm b) {
  if (!groupAlike(a, b))
    return "they group or order their items differently";
  if (!getOutCounts(a).empty() && !getOutCounts(b).empty() &&
      (getOutCounts(a).getTypes() != getOutCounts(b).getTypes() ||
       !isa<TensorType>(getOutCounts(a).front().getType())))
    return "their counts differ in type";
  if (!isa<ReduceOp>(a) && !hasNoEmptyGroup(a) &&
      getInit(a).empty() != getInit(b).empty())
    return "only one has an 'init'";
  if (auto bins = dyn_cast<ReduceByIndexOp>(*a)) {
    auto isFast = [&](ReduceByIndexOp op) {
      return f.usesCub(op) ? isTally(op) : matchAtomics(op).has_value();
    };
    bool isFirstFast = isFast(bins),
         isSecondFast = isFast(cast<ReduceByIndexOp>(*b));
    if (f.usesCub(a) ? isFirstFast || isSecondFast
                     : isFirstFast != isSecondFast)
      return "together they would have to sort their items";
  }
  return {};
}

static StringRef findMismatch(ScanOp scan, ReduceOp reduce) {
  if (!isWholeFold(scan) || !isWholeFold(reduce) ||
      (scan.getExclusive() && scan.getInit().empty()) ||
      (scan.getReverse() && !reduce.isCommutative()))
    return "the scan's last result is not the total of all items in order";
  if (scan.getCount() ||
      reduce->getNumResults() != reduce.getOutputs().size() ||
      llvm::any_of(reduce->getRegions(), hasSideEffects))
    return "the reduction has a count or side effects";
  return {};
}

static bool tryMerge(Fuser &f, Algorithm early, Algorithm late) {
  if (isa<TransformOp>(early) && isa<TransformOp>(late))
    return mergeTransforms(f, cast<TransformOp>(*early),
                           cast<TransformOp>(*late));
  auto [host, guest] =
      isa<ScanOp>(early) ? std::pair(early, late) : std::pair(late, early);
  StringRef mismatch;
  if (isa<ScanOp>(host) && isa<ReduceOp>(guest))
    mismatch = findMismatch(cast<ScanOp>(*host), cast<ReduceOp>(*guest));
  else if (early->getName() == late->getName() &&
           (combines(late) || isa<SelectOp, SortOp, UniqueOp>(late)))
    mismatch = findMismatch(f, early, late);
  else
    return false;

  if (usesAny(late, DenseSet<Value>(llvm::from_range, early->getResults())))
    return f.refuse(early, late, "the second needs a result of the first");
  if (!mismatch.empty())
    return f.refuse(early, late, mismatch);
  SmallVector<Type> types = host.getItemTypes();
  llvm::append_range(
      types, llvm::drop_begin(guest.getItemTypes(), getNumSharedValues(guest)));
  bool onlyReduces = isa<ReduceOp>(host) && !hasNoEmptyGroup(host);
  if (CLayout(types).size > (onlyReduces ? kMaxReducedBytes : kMaxMergedBytes))
    return f.refuse(early, late, "together their items are too large");
  if (!f.canHost(host, guest) || !f.bringTogether(early, late))
    return false;
  Emitter e(late);
  merge(f, e, host, guest);
  return true;
}

bool fusion::mergeSiblings(Fuser &f, Algorithm op) {
  SmallVector<Algorithm> siblings = findSiblings(op);
  return llvm::any_of(llvm::reverse(siblings), [&](Algorithm early) {
    return early->isBeforeInBlock(op) && tryMerge(f, early, op);
  });
}
