//===- Groups.cpp - Tables, segments and lines ----------------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"

using namespace mlir;
using namespace mlir::cccl;

TableOpInterface cccl::getTableOfBounds(Operation *op) {
  auto table = dyn_cast<TableOpInterface>(op);
  return table && table.hasTable() && table.holdsBounds() ? table : nullptr;
}

Val cccl::emitTableLength(Emitter &e, TableOpInterface op) {
  return emitCounted(e, op.getTableCount(), e.val(op.getTableLength()));
}

Values cccl::emitTableEntry(Emitter &e, TableOpInterface op, Val index) {
  Values arguments = {index};
  for (Value array : op.getTable())
    arguments.push_back(emitRead(
        e, array, Values(cast<ShapedType>(array.getType()).getRank(), index)));
  return cloneYieldingRegion(e, op.getTableRegion(), arguments);
}

std::pair<Val, Val> cccl::emitSegmentBounds(Emitter &e, TableOpInterface op,
                                            Val segment) {
  Values bounds = emitTableEntry(e, op, segment);
  if (op.sharesBounds())
    bounds.append(emitTableEntry(e, op, segment + 1));
  return {e.val(bounds[0]).signExtendTo(e.getIndexType()),
          e.val(bounds[1]).signExtendTo(e.getIndexType())};
}

bool cccl::linesAreRows(AlgorithmOpInterface op) {
  SmallVector<unsigned> crossDims = op.getCrossDims();
  return crossDims.empty() || crossDims.back() + 1 == crossDims.size();
}

Groups::Groups(Emitter &e, AlgorithmOpInterface op, bool ignoreCounts)
    : e(e), shape(ignoreCounts ? emitShape(e, op) : emitCountedShape(e, op)),
      lineDims(op.getLineDims()), crossDims(op.getCrossDims()),
      numGroups(emitProduct(e, getSizes(crossDims))) {
  if (TableOpInterface table = getTableOfBounds(op)) {
    segments = table;
    numGroups = ignoreCounts ? e.val(table.getTableLength())
                             : emitTableLength(e, table);
  } else if (op.getResultSpace() == ResultSpace::Domain) {
    // An empty domain may have any number of empty lines.
    numGroups = e.select(getLineLength().equals(0), e.index(0), numGroups);
  }
}

Values Groups::getSizes(ArrayRef<unsigned> dims) const {
  return llvm::map_to_vector(dims, [&](unsigned dim) { return shape[dim]; });
}

Val Groups::getNumAdjacentLines() const {
  return emitProduct(e, ValueRange(shape).drop_front(
                            lineDims.empty() ? 0 : lineDims.back() + 1));
}

Group Groups::get(Val number) const {
  if (!segments)
    return {number, number * getLineLength(), getLineLength()};
  auto [start, end] = emitSegmentBounds(e, segments, number);
  // Offsets of up to 32 bits are clamped in 32, which is far cheaper on a GPU.
  Val limit = getNumItems();
  if (llvm::all_of(TableOpInterface(segments).getEntryTypes(),
                   [](Type type) { return getElementSize(type) <= 4; })) {
    limit = limit.min(std::numeric_limits<int32_t>::max()).toI32();
    start = start.toI32();
    end = end.toI32();
  }
  Val begin = start.clamp(0, limit);
  return {number, begin.toIndex(), (end.clamp(begin, limit) - begin).toIndex()};
}

Group Groups::getIf(Val exists, Val number) const {
  return Group::unflatten(e, e.when(
                                 exists, [&] { return get(number).flatten(); },
                                 Values(3, e.index(0))));
}

Values Groups::getItemIndices(const Group &group, Val position) const {
  if (segments)
    return {group.begin + position};
  Values indices(shape.size());
  for (auto [dim, index] : llvm::zip_equal(crossDims, getResultIndices(group)))
    indices[dim] = index;
  for (auto [dim, index] :
       llvm::zip_equal(lineDims, delinearize(position, getSizes(lineDims))))
    indices[dim] = index;
  return indices;
}

Values Groups::getResultIndices(const Group &group) const {
  return segments ? Values{group.number}
                  : delinearize(group.number, getSizes(crossDims));
}
