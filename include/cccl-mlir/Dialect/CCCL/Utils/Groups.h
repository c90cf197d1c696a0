//===- Groups.h - Tables, segments and lines --------------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_GROUPS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_GROUPS_H

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

namespace mlir::cccl {

/// The op if it has a table of offsets or edges, or else null.
TableOpInterface getTableOfBounds(Operation *op);

/// The table's length, cut to its count, which is read where `e` emits.
Val emitTableLength(Emitter &e, TableOpInterface op);

/// Reads the table's arrays at `index`, and runs its region.
Values emitTableEntry(Emitter &e, TableOpInterface op, Val index);

/// Where a segment starts and ends, as the table has it.
std::pair<Val, Val> emitSegmentBounds(Emitter &e, TableOpInterface op,
                                      Val segment);

/// Whether the items of each line lie together in row-major order.
bool linesAreRows(AlgorithmOpInterface op);

/// Items that are reduced, scanned or sorted apart from all others.
struct Group {
  /// Converts to and from the state of a loop or a branch.
  static Group unflatten(Emitter &e, ValueRange values) {
    return {e.val(values[0]), e.val(values[1]), e.val(values[2])};
  }
  Values flatten() const { return {number, begin, length}; }

  Val number;
  /// Its items are numbered from here. Unless segments overlap, each item of
  /// the domain has a number of its own, which is less than there are items.
  Val begin;
  Val length;
};

/// An algorithm's segments, or else the lines along its dimensions. If it names
/// none, all items are one line.
class Groups {
public:
  /// The counts are read where `e` emits, unless `ignoreCounts` asks for upper
  /// bounds that the host knows.
  Groups(Emitter &e, AlgorithmOpInterface op, bool ignoreCounts = false);

  Val size() const { return numGroups; }
  Val getNumItems() const { return emitProduct(e, shape); }

  Val getLineLength() const { return emitProduct(e, getSizes(lineDims)); }
  /// How many consecutive lines have their items side by side in row-major
  /// order.
  Val getNumAdjacentLines() const;

  /// A segment is clamped to the items.
  Group get(Val number) const;
  /// An empty group unless it `exists`.
  Group getIf(Val exists, Val number) const;

  /// The indices of the item at `position` within a group.
  Values getItemIndices(const Group &group, Val position) const;
  /// The indices of a group's total.
  Values getResultIndices(const Group &group) const;

private:
  Values getSizes(ArrayRef<unsigned> dims) const;

  Emitter &e;
  TableOpInterface segments;
  Values shape;
  SmallVector<unsigned> lineDims, crossDims;
  Val numGroups;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_GROUPS_H
