//===- Materialize.cpp - Running a load exactly once ----------------------===//

#include "Materialize.h"

#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

using namespace mlir;
using namespace mlir::cccl;

/// Makes `op` read `copy` through `sources` and `region`, and then free it.
static void readInstead(Emitter &e, Operation *op, const ScratchArrays &copy,
                        MutableOperandRange sources, Region &region,
                        unsigned rank) {
  sources.assign(copy.getArrays());
  SmallVector<Type> types(rank, e.getIndexType());
  types.append(getElementTypes(copy.getArrays().getTypes()));
  Region identity;
  Block *body = e.createBlock(&identity, identity.end(), types,
                              SmallVector<Location>(types.size(), e.getLoc()));
  YieldOp::create(e, body->getArguments().drop_front(rank));
  region.takeBody(identity);
  e.setInsertionPointAfter(op);
  copy.release();
}

void cccl::materializeEffectfulLoad(AlgorithmOpInterface op) {
  if (!hasSideEffects(op.getLoadRegion()))
    return;
  Emitter e(op);
  ScratchArrays items(e, op.getItemTypes(), emitShape(e, op));
  AlgorithmBuilder::create<TransformOp>(e)
      .loadAs(op)
      .outs(items.getArrays())
      .finish();
  op.setMapsAttr(nullptr);
  readInstead(e, op, items, op.getInputsMutable(), op.getLoadRegion(),
              op.getRank());
}

void cccl::materializeEffectfulTable(AlgorithmOpInterface op) {
  auto table = dyn_cast<TableOpInterface>(*op);
  if (!table || !hasSideEffects(table.getTableRegion()))
    return;
  Emitter e(op);
  Val capacity = e.val(table.getTableLength()) + table.sharesBounds();
  ScratchArrays entries(e, table.getEntryTypes(), capacity);
  emitForEach(e, capacity, [&](ValueRange indices) {
    Val i = e.val(indices[0]), length = emitTableLength(e, table);
    e.when(length > 0 && i < length + table.sharesBounds(),
           [&] { entries.store(i, emitTableEntry(e, table, i)); });
  });
  readInstead(e, op, entries, table.getTableMutable(), table.getTableRegion(),
              /*rank=*/1);
}
