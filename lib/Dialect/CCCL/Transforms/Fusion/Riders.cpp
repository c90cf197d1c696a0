//===- Riders.cpp - Algorithms as side effects of another's load ----------===//
//
// A transform or a histogram can share the pass of an algorithm of another
// kind, which then stores or tallies each item as it loads it. That load has
// side effects, so this comes after all other fusion.
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// Each block of the host hands in every bin.
constexpr int64_t kMaxRidingBins = 1024;
constexpr int64_t kMaxTalliesOfHost = 4;

/// Whether the kernels of `op` load each item once, with no copy for the sake
/// of side effects.
static bool loadsEachItemOnce(Fuser &f, Algorithm op) {
  if (auto reduce = dyn_cast<ReduceOp>(*op))
    return !reduce.hasTable() && !(reduce.getKeys() && f.usesCub(op));
  return isWholeFold(op) ||
         isa<HistogramOp, PartitionOp, ReduceByIndexOp, SelectOp>(op);
}

/// Gives `host` a load that first runs `ride`. That gives the elements of those
/// inputs that are results of `guest`.
static Algorithm addToLoad(Emitter &e, Algorithm host, Algorithm guest,
                           function_ref<Values(ValueRange, InputFn)> ride) {
  auto load = [&](ValueRange indices, InputFn read) {
    Values elements = ride(indices, read);
    return emitLoad(e, host, indices, [&](Value array, AffineMap map) {
      return array.getDefiningOp() == guest
                 ? elements[cast<OpResult>(array).getResultNumber()]
                 : read(array, map);
    });
  };
  return AlgorithmBuilder::like(e, host)
      .loadFrom(load)
      .applyAs(host)
      .storeAs(host)
      .finish();
}

/// Puts the two side by side, and gives the later, or else null.
static Operation *meet(Fuser &f, Algorithm host, Algorithm guest) {
  auto [early, late] = guest->isBeforeInBlock(host) ? std::pair(guest, host)
                                                    : std::pair(host, guest);
  bool usesOtherwise =
      llvm::any_of(early->getUses(), [&, late = late](OpOperand &use) {
        return late->isAncestor(use.getOwner()) &&
               (use.getOwner() != host || !readsAtOwnIndex(use) ||
                !isa<TransformOp>(guest));
      });
  if (usesOtherwise)
    f.refuse(early, late, "the second needs a result of the first");
  if (usesOtherwise || host.getCount() != guest.getCount() ||
      !f.canHost(host, guest) || !f.bringTogether(early, late))
    return nullptr;
  return late;
}

static bool rideAsStores(Fuser &f, TransformOp guest, Algorithm host) {
  Operation *place =
      loadsEachItemOnce(f, host) ? meet(f, host, guest) : nullptr;
  if (!place)
    return false;
  f.noteFused(guest, host, "as stores into the load of");
  Emitter e(place);
  Values buffers;
  for (Type type : guest->getResultTypes())
    buffers.push_back(memref::AllocOp::create(e, host.getMixedShape(),
                                              getElementTypeOrSelf(type)));
  Algorithm made =
      addToLoad(e, host, guest, [&](ValueRange indices, InputFn read) {
        Values elements = flatten(emitWrites(e, guest, indices, read));
        for (auto [element, buffer] : llvm::zip_equal(elements, buffers))
          memref::StoreOp::create(e, element, buffer, indices);
        return elements;
      });
  for (auto [result, buffer] : llvm::zip_equal(guest->getResults(), buffers))
    replaceWithCast(e, result, emitAsTensor(e, buffer));
  f.replace(host, made);
  f.erase(guest);
  return true;
}

static bool rideAsTallies(Fuser &f, Algorithm guest, Algorithm host) {
  if (!isWholeFold(host) && !isa<HistogramOp, ReduceByIndexOp>(host))
    return false;
  auto histogram = dyn_cast<HistogramOp>(*guest);
  std::optional<int64_t> numBins =
      getConstantIntValue(cast<SizedOpInterface>(*guest).getResultLength());
  if (!numBins || *numBins > kMaxRidingBins ||
      (histogram && histogram.hasTable()))
    return f.refuse(guest, host,
                    "a histogram shares a pass only if it has a constant "
                    "number of even bins, up to 1024");
  if (f.usesCub(host))
    return f.refuse(guest, host, "CUB's kernels cannot keep the bins on chip");
  if (llvm::range_size(host.getLoadRegion().getOps<TallyOp>()) >=
      kMaxTalliesOfHost)
    return f.refuse(guest, host, "together they have too many bins");
  Operation *place = meet(f, host, guest);
  if (!place)
    return false;

  f.noteFused(guest, host, "as tallies into the load of");
  Emitter e(place);
  OpFoldResult length = e.getIndexAttr(*numBins);
  Value bins = memref::AllocOp::create(e, length, e.getI64Type());
  AlgorithmBuilder::create<TransformOp>(e)
      .over(ArrayRef(length))
      .outs(bins)
      .load([&](ValueRange, ValueRange) {
        return Values{e.integer(e.getI64Type(), 0)};
      })
      .finish();
  Binner getBin = histogram ? emitBinner(e, histogram)
                            : [&](Value bin) { return e.val(bin); };
  Algorithm made =
      addToLoad(e, host, guest, [&](ValueRange indices, InputFn read) {
        Val bin = getBin(emitLoad(e, guest, indices, read).front());
        TallyOp::create(e, bins, bin.signExtendTo(e.getIndexType()));
        return Values();
      });
  f.replace(host, made);
  e.setInsertionPointAfter(made);

  Value counts = emitAsTensor(e, bins);
  auto convert = [&](ValueRange, ValueRange count) {
    return Values{e.val(count.front()).to(guest.getStoredTypes().front())};
  };
  f.replace(guest, AlgorithmBuilder::create<TransformOp>(e)
                       .over(ArrayRef(length))
                       .ins(counts)
                       .load(convert)
                       .storeAs(guest)
                       .finish());
  return true;
}

bool fusion::rideOnLoad(Fuser &f, Algorithm op) {
  if (op.getRank() == 0 || f.getAccess(op) != Access::None)
    return false;
  SmallVector<Algorithm> hosts = findSiblings(op);
  auto bins = dyn_cast<ReduceByIndexOp>(*op);
  if (isa<HistogramOp>(op) || (bins && isTally(bins))) {
    // A histogram that is a host could not ride on a later one.
    auto ride = [&](Algorithm host) { return rideAsTallies(f, op, host); };
    return llvm::any_of(llvm::make_filter_range(hosts, isWholeFold), ride) ||
           llvm::any_of(hosts, ride);
  }

  auto map = dyn_cast<TransformOp>(*op);
  if (!map || !isFlat(map))
    return false;
  for (auto [i, result] : llvm::enumerate(op->getResults()))
    if (!op.writesEachResult(i) || isLeftInArgument(result) ||
        (op.getCount() && !isUndefined(op.getOutputs()[i])))
      return false;
  for (OpOperand &use : op->getUses())
    if (readsAtOwnIndex(use) && use.getOwner()->getBlock() == op->getBlock())
      hosts.push_back(cast<Algorithm>(use.getOwner()));
  llvm::sort(hosts,
             [](Algorithm a, Algorithm b) { return a->isBeforeInBlock(b); });
  return llvm::any_of(
      hosts, [&](Algorithm host) { return rideAsStores(f, map, host); });
}
