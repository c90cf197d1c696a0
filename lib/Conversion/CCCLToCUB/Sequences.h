//===- Sequences.h - An op's items, as CUB numbers them ---------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_SEQUENCES_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_SEQUENCES_H

#include "CubCall.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

namespace mlir::cccl {

/// Whether CUB might be given `array` as a pointer, as far as its type says.
bool mayBePointer(Value array);

/// The input whose elements are the `index`th values of the items, or the
/// output that just gets those of the results. Null unless it `mayBePointer`,
/// and the region has no side effects.
Value findPlainInput(AlgorithmOpInterface op, unsigned index);
Value findPlainOutput(AlgorithmOpInterface op, unsigned index);
Value findPlainTable(TableOpInterface op);

/// `array` if its type says that it is contiguous, or else null.
Value ifContiguous(Value array);

/// Whether the store region only writes each value to an output of its own.
bool storesPlainly(AlgorithmOpInterface op);

/// Runs `emit` for each case that can occur: the arrays all are contiguous, or
/// they are not.
void branchOnLayout(Emitter &e, ValueRange arrays,
                    function_ref<void(bool areContiguous)> emit);

/// The only input, if CUB can load it as vectors and leave the load region to
/// a function of the element.
Value findConvertibleInput(AlgorithmOpInterface op);
/// Defines `convert` as the load region, and then `finish`.
void defineConvert(CubEmitter &e, CubCall &call, AlgorithmOpInterface op,
                   CubCall::Body finish);

/// The order in which CUB takes an op's items. An item's place is its position,
/// after the number of its group if the op has groups.
class Traversal {
public:
  Traversal(CubEmitter &e, AlgorithmOpInterface op);

  bool hasGroups() const { return isGrouped; }
  unsigned getPlaceRank() const { return isGrouped ? 2 : 1; }
  /// Whether an item's position is its place in a contiguous array.
  bool isRowMajor() const;

  /// Upper bounds, for the host.
  Val getItemCapacity() const { return emitProduct(e, shape); }
  Val getCapacity() const;
  /// The number of groups if there are groups, or else of items.
  Val getCount() const;
  Val getItemCount() const { return emitProduct(e, emitCountedShape(e, op)); }

  /// Defines `count`, and `bounds` if there are groups.
  void defineExtent(CubCall &call) const;

  Values getIndices(ValueRange place) const;
  /// For when there are no groups, or they are lines.
  Values getIndicesAt(Val position) const;
  Values load(ValueRange place) const {
    return emitLoad(e, op, getIndices(place));
  }

  /// Has CUB read the values of each item from `first`, that `carrier` holds.
  void read(CubCall &call, Port port, const Carrier &carrier,
            unsigned first = 0) const;

private:
  CubEmitter &e;
  mutable AlgorithmOpInterface op;
  Values shape;
  bool isGrouped, isReversed;
};

/// Defines `finish`, which gets the sizes of a selection's first two parts.
void defineOutCounts(CubEmitter &e, CubCall &call, AlgorithmOpInterface op);

/// Ends the call with an error if `size` needs more than 31 bits.
void checkFitsInInt(Emitter &e, Val size, StringRef noun);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_SEQUENCES_H
