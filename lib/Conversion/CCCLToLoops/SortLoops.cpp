//===- SortLoops.cpp - Sorting and merging as loops -----------------------===//

#include "Loops.h"
#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

struct Sequence {
  Val length;
  function_ref<Values(Val)> load;
};

} // namespace

/// Gives `store` each item of two sorted sequences, with its place in both.
static void merge(Emitter &e, OrderedOpInterface op, Sequence first,
                  Sequence second, function_ref<void(Val, ValueRange)> store) {
  e.loop(e.index(0), first.length + second.length, 1, e.index(0),
         [&](Val place, ValueRange numTaken) -> Values {
           Val i = e.val(numTaken[0]), j = place - i;
           auto compare = [&] {
             Values later = second.load(j);
             return Values{!KeyOrdering(e, op).isLess(later, first.load(i))};
           };
           Val hasFirst = i < first.length;
           Val takesFirst = e.val(
               e.when(hasFirst && j < second.length, compare, hasFirst)[0]);
           store(place, e.choose(
                            takesFirst, [&] { return first.load(i); },
                            [&] { return second.load(j); }));
           return {i + takesFirst.toIndex()};
         });
}

/// Sorts the `length` items at the start of `items`, by merging runs to and fro
/// between there and `spare`. Returns where they end up.
static Val mergeSort(Emitter &e, OrderedOpInterface op,
                     const ScratchArrays &items, Val length, Val spare) {
  auto mergeRuns = [&](ValueRange state) -> Values {
    Val width = e.val(state[0]), from = e.val(state[1]), to = spare - from;
    e.loop(e.index(0), length, width * 2, [&](Val begin) {
      Val middle = (begin + width).min(length);
      Val end = (middle + width).min(length);
      merge(
          e, op,
          {middle - begin, [&](Val i) { return items.load(from + begin + i); }},
          {end - middle, [&](Val i) { return items.load(from + middle + i); }},
          [&](Val i, ValueRange item) { items.store(to + begin + i, item); });
    });
    return {width * 2, to};
  };
  return e.val(e.loopWhile(
      {e.index(1), e.index(0)},
      [&](ValueRange state) { return e.val(state[0]) < length; },
      mergeRuns)[1]);
}

void cccl::emitSortLoops(Emitter &e, AlgorithmOpInterface op) {
  Groups bounds(e, op, /*ignoreCounts=*/true);
  // A size that cannot be doubled must fail to allocate, and not wrap.
  Val longest = e.select(bounds.size() > 0, bounds.getLineLength(), e.index(0))
                    .min(std::numeric_limits<int64_t>::max() / 2);
  ScratchArrays items(e, op.getItemTypes(), longest * 2);

  Groups groups(e, op);
  e.loop(e.index(0), groups.size(), 1, [&](Val number) {
    Group group = groups.get(number);
    e.loop(e.index(0), group.length, 1, [&](Val i) {
      items.store(i, emitLoad(e, op, groups.getItemIndices(group, i)));
    });
    Val sorted = mergeSort(e, cast<OrderedOpInterface>(*op), items,
                           group.length, longest);
    auto top = dyn_cast<TopKOp>(*op);
    Val numResults =
        top ? group.length.min(top.getResultLength()) : group.length;
    e.loop(e.index(0), numResults, 1, [&](Val i) {
      emitStore(e, op, top ? Values{i} : groups.getItemIndices(group, i),
                items.load(sorted + i));
    });
  });
  items.release();
}

void cccl::emitLoops(Emitter &e, MergeOp op) {
  Val numItems = e.val(emitCountedShape(e, op).front());
  merge(
      e, op, {numItems, [&](Val i) { return emitLoad(e, op, i); }},
      {emitTableLength(e, op), [&](Val i) { return emitTableEntry(e, op, i); }},
      [&](Val i, ValueRange item) { emitStore(e, op, i, item); });
}
