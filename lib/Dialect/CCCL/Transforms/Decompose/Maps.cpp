//===- Maps.cpp - Ops that are one simpler op -----------------------------===//

#include "Rewrites.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

using namespace mlir;
using namespace mlir::cccl;

void cccl::emitAsTransform(Emitter &e, AdjacentDifferenceOp op) {
  AlgorithmBuilder::create<TransformOp>(e)
      .loadAs(op,
              [&](ValueRange indices, ValueRange item) {
                Val earlier = e.val(indices[0]) + (op.getReverse() ? 1 : -1);
                Val exists = op.getReverse()
                                 ? earlier < emitCountedShape(e, op).front()
                                 : earlier >= 0;
                // Without a branch, all of a thread's reads start at once.
                Values neighbour =
                    emitLoad(e, op, e.select(exists, earlier, indices[0]));
                auto subtract = [&] {
                  return cloneYieldingRegion(e, op.getOperatorRegion(),
                                             concat(neighbour, item));
                };
                return e.when(exists, subtract, item);
              })
      .storeAs(op)
      .finish();
}

void cccl::emitAsTransform(Emitter &e, SearchOp op) {
  KeyOrdering ordering(e, op);
  AlgorithmBuilder::create<TransformOp>(e)
      .loadAs(op)
      .apply(AlgorithmOpInterface(op).getItemTypes(),
             [&](ValueRange item) -> Values {
               return {e.bisect(e.index(0), emitTableLength(e, op), [&](Val i) {
                 Values entry = emitTableEntry(e, op, i);
                 return op.getUpper() ? !ordering.isLess(item, entry)
                                      : ordering.isLess(entry, item);
               })};
             })
      .storeAs(op)
      .finish();
}

void cccl::emitAsSelect(Emitter &e, UniqueOp op) {
  KeyEquality areEqual(e, op);
  Values shape = emitShape(e, op);
  AlgorithmBuilder::create<SelectOp>(e,
                                     [&](SelectOp select) {
                                       select.getOutCountsMutable().assign(
                                           op.getOutCounts());
                                     })
      .loadAs(op,
              [&](ValueRange indices, ValueRange item) {
                Val position = linearize(e, indices, shape);
                auto differs = [&] {
                  Values earlier =
                      emitLoad(e, op, delinearize(position - 1, shape));
                  return Values{!areEqual(areEqual.getKeys(earlier),
                                          areEqual.getKeys(item))};
                };
                return concat(item,
                              e.when(position > 0, differs, e.boolean(true)));
              })
      .storeAs(op)
      .finish();
}

void cccl::emitAsSort(Emitter &e, TopKOp op) {
  Values shape = emitShape(e, op);
  ScratchArrays sorted(e, op.getStoredTypes(), shape);
  AlgorithmBuilder::create<SortOp>(
      e, [&](SortOp sort) { sort.setOrderingAttr(op.getOrderingAttr()); })
      .loadAs(op)
      .applyAs(op)
      .outs(sorted.getArrays())
      .finish();
  AlgorithmBuilder::create<TransformOp>(e)
      .over(op.getResultLength(), op.getCount())
      .load([&](ValueRange rank, ValueRange) {
        return sorted.load(delinearize(e.val(rank[0]), shape));
      })
      .storeAs(op)
      .finish();
  sorted.release();
}

void cccl::emitAsReduceByKey(Emitter &e, RunLengthEncodeOp op) {
  Type type = getTallyType(op);
  AlgorithmBuilder::create<ReduceOp>(
      e,
      [&](ReduceOp reduce) {
        reduce.setKeys(AlgorithmOpInterface(op).getItemTypes().size());
        reduce.getOutCountsMutable().assign(op.getOutCounts());
      })
      .loadAs(op,
              [&](ValueRange, ValueRange item) {
                return concat(item, e.integer(type, 1));
              })
      .combine(Combiner::sum(e, type))
      .storeAs(op,
               [&](ValueRange, ValueRange run) {
                 return concat(run.drop_back(), e.val(run.back()).toIndex());
               })
      .finish();
}
