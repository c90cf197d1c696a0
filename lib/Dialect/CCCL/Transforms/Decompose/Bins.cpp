//===- Bins.cpp - Histograms and reductions by index ----------------------===//

#include "Rewrites.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Operators.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// Histograms
//===----------------------------------------------------------------------===//

Type cccl::getTallyType(AlgorithmOpInterface op) {
  Value tally = op.getStoreRegion().getArguments().back();
  bool isTruncated = llvm::all_of(tally.getUsers(), [](Operation *user) {
    return isa<arith::IndexCastOp, arith::IndexCastUIOp>(user) &&
           getElementSize(user->getResultTypes().front()) <= 4;
  });
  return IntegerType::get(op->getContext(), isTruncated ? 32 : 64);
}

AlgorithmBuilder cccl::createTally(Emitter &e, Value numBins, Type type) {
  Value zero = e.integer(type, 0);
  AlgorithmBuilder builder =
      AlgorithmBuilder::create<ReduceByIndexOp>(e, [&](ReduceByIndexOp op) {
        op.getInitMutable().assign(zero);
        op.getResultLengthMutable().assign(numBins);
      });
  return builder.combine(Combiner::sum(e, type));
}

void cccl::emitAsReduceByIndex(Emitter &e, HistogramOp op) {
  Binner getBin = emitBinner(e, op);
  Type type = getTallyType(op);
  createTally(e, op.getResultLength(), type)
      .loadAs(op,
              [&](ValueRange, ValueRange item) -> Values {
                return {getBin(item.front()), e.integer(type, 1)};
              })
      .storeAs(op,
               [&](ValueRange, ValueRange tally) -> Values {
                 return {e.val(tally.front()).toIndex()};
               })
      .finish();
}

//===----------------------------------------------------------------------===//
// Reductions by index
//===----------------------------------------------------------------------===//

std::optional<SmallVector<arith::AtomicRMWKind>>
cccl::matchAtomics(ReduceByIndexOp op) {
  using Kind = arith::AtomicRMWKind;
  auto kinds = matchReductionKinds(op.getOperatorRegion());
  if (!kinds)
    return std::nullopt;
  for (auto [kind, type] : llvm::zip_equal(*kinds, op.getStoredTypes()))
    if (getElementSize(type) < 4 ||
        llvm::is_contained(
            {Kind::maxnumf, Kind::minnumf, Kind::mulf, Kind::muli}, kind))
      return std::nullopt;
  return kinds;
}

bool cccl::isTally(ReduceByIndexOp op) {
  auto kinds = matchAtomics(op);
  return kinds && ArrayRef(*kinds).equals(arith::AtomicRMWKind::addi) &&
         !op.getInit().empty() && matchPattern(op.getInit()[0], m_Zero()) &&
         matchPattern(op.getLoadRegion().front().getTerminator()->getOperand(1),
                      m_One());
}

/// Brings the items of each bin together. That needs no locks, and no bin can
/// be a bottleneck.
void cccl::emitAsSortAndReduce(Emitter &e, ReduceByIndexOp op) {
  Val numBins = e.val(op.getResultLength());
  Val capacity = emitProduct(e, emitShape(e, op));
  SmallVector<Type> types = AlgorithmOpInterface(op).getItemTypes();
  ScratchArrays items(e, types, capacity);
  ScratchArrays count(e, e.getIndexType(), /*shape=*/{});
  ScratchArrays totals(e, op.getStoredTypes(), numBins);
  ScratchArrays hasTotal(e, e.getI1Type(), numBins);
  auto getBin = [&](ValueRange item) {
    return e.val(item.front()).signExtendTo(e.getIndexType());
  };

  AlgorithmBuilder::create<SelectOp>(e,
                                     [&](SelectOp select) {
                                       select.getOutCountsMutable().assign(
                                           count.getArrays());
                                     })
      .loadAs(op,
              [&](ValueRange, ValueRange item) {
                return concat(item, getBin(item).isBelow(numBins));
              })
      .outs(items.getArrays())
      .finish();

  Val lastBin = (numBins - 1).max(0).to(e.getI64Type());
  Val numBits = e.index(64) -
                e.val(math::CountLeadingZerosOp::create(e, lastBin)).toIndex();
  Values bits = {e.index(0), numBits.min(8 * getElementSize(types.front()))};
  AlgorithmBuilder::create<SortOp>(
      e,
      [&](SortOp sort) {
        sort.setOrderingAttr(
            OrderingAttr::get(e.getContext(), KeyOrder{KeyOrder::Unsigned}));
        sort.getBitsMutable().assign(bits);
      })
      .over(capacity, count.getArrays()[0])
      .ins(items.getArrays())
      .outs(items.getArrays())
      .finish();

  emitForEach(e, numBins,
              [&](ValueRange bin) { hasTotal.store(bin, e.boolean(false)); });
  AlgorithmBuilder::create<ReduceOp>(e, [](ReduceOp run) { run.setKeys(1); })
      .over(capacity, count.getArrays()[0])
      .ins(items.getArrays())
      .outs(concat(hasTotal.getArrays(), totals.getArrays()))
      .load([](ValueRange, ValueRange item) { return Values(item); })
      .applyAs(op)
      .store([&](ValueRange, ValueRange run) {
        Value bin = getBin(run);
        return llvm::map_to_vector(
            concat(e.boolean(true), run.drop_front()),
            [&](Value value) { return Write{value, {bin}}; });
      })
      .finish();

  Combiner combine(e, op.getOperatorRegion());
  emitForEach(e, numBins, [&](ValueRange bin) {
    Partial found{e.val(hasTotal.load(bin)[0]), totals.load(bin)};
    Partial total = combine(combine.fromInit(op.getInit()), found);
    e.when(total.exists, [&] { emitStore(e, op, bin, total.value); });
  });
  for (const ScratchArrays *scratch : {&items, &count, &totals, &hasTotal})
    scratch->release();
}
