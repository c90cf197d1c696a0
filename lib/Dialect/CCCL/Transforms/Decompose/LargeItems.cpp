//===- LargeItems.cpp - Ordering positions in place of items --------------===//

#include "Rewrites.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

using namespace mlir;
using namespace mlir::cccl;

/// Gives `builder`'s op, whose items are positions, the comparator that orders
/// them as `op` orders what `fetch` finds there.
static AlgorithmBuilder &compareAt(AlgorithmBuilder &builder, Emitter &e,
                                   OrderedOpInterface op,
                                   function_ref<Values(Val)> fetch) {
  return builder.apply(
      SmallVector<Type>(2, e.getIndexType()), [&](ValueRange positions) {
        Values first = fetch(e.val(positions[0]));
        return Values{
            KeyOrdering(e, op).isLess(first, fetch(e.val(positions[1])))};
      });
}

/// The load sets each item aside, so that it still runs once, and only for the
/// items that are sorted, and so that the sort can be in place.
void cccl::emitOnPositions(Emitter &e, SortOp op) {
  OrderedOpInterface ordered = op;
  Values shape = emitShape(e, op);
  ScratchArrays items(e, op.getStoredTypes(), emitProduct(e, shape));
  auto fetch = [&](Val position) { return items.load(position); };

  // Small keys go with the positions.
  bool movesFields =
      op.getOrdering() &&
      getTotalSize(ordered.getFieldTypes()) + 8 <= kMaxMovedBytes;

  AlgorithmBuilder builder =
      AlgorithmBuilder::create<SortOp>(e, [&](SortOp sort) {
        sort.setAlongAttr(op.getAlongAttr());
        sort.getTableMutable().assign(op.getTable());
        sort.getTableLengthMutable().assign(
            OperandRange(op.getTableLengthMutable()));
        sort.getTableCountMutable().assign(
            OperandRange(op.getTableCountMutable()));
        sort.getTableRegion().takeBody(op.getTableRegion());
        if (movesFields) {
          sort.setOrderingAttr(op.getOrderingAttr());
          sort.getBitsMutable().assign(op.getBits());
        }
      });
  builder.loadAs(op, [&](ValueRange indices, ValueRange item) {
    Val position = linearize(e, indices, shape);
    items.store(position, item);
    return concat(movesFields ? KeyOrdering(e, op).getFields(item) : Values(),
                  position);
  });
  if (!movesFields)
    compareAt(builder, e, op, fetch);
  builder
      .storeAs(op,
               [&](ValueRange, ValueRange result) {
                 return fetch(e.val(result.back()));
               })
      .finish();
  items.release();
}

void cccl::emitOnPositions(Emitter &e, TopKOp op) {
  Values shape = emitShape(e, op);
  AlgorithmBuilder::create<TopKOp>(e,
                                   [&](TopKOp top) {
                                     top.setOrderingAttr(op.getOrderingAttr());
                                     top.getResultLengthMutable().assign(
                                         op.getResultLength());
                                   })
      .loadAs(op,
              [&](ValueRange indices, ValueRange item) {
                return concat(KeyOrdering(e, op).getFields(item),
                              linearize(e, indices, shape));
              })
      .storeAs(op,
               [&](ValueRange, ValueRange result) {
                 return emitLoad(e, op,
                                 delinearize(e.val(result.back()), shape));
               })
      .finish();
}

/// The table's positions follow those of the items.
void cccl::emitOnPositions(Emitter &e, MergeOp op) {
  Val capacity = e.val(emitShape(e, op).front());
  auto fetch = [&](Val position) {
    return e.choose(
        position < capacity, [&] { return emitLoad(e, op, position); },
        [&] { return emitTableEntry(e, op, position - capacity); });
  };
  AlgorithmBuilder builder =
      AlgorithmBuilder::create<MergeOp>(e, [&](MergeOp merge) {
        merge.getTableLengthMutable().assign(op.getTableLength());
        merge.getTableCountMutable().assign(
            OperandRange(op.getTableCountMutable()));
        OpBuilder::InsertionGuard guard(e);
        Block *entry = e.createBlock(&merge.getTableRegion(), {},
                                     e.getIndexType(), e.getLoc());
        YieldOp::create(e, Value(capacity + entry->getArgument(0)));
      });
  builder.over(capacity, op.getCount())
      .load([](ValueRange indices, ValueRange) { return Values(indices); });
  compareAt(builder, e, op, fetch)
      .storeAs(op, [&](ValueRange,
                       ValueRange result) { return fetch(e.val(result[0])); })
      .finish();
}
