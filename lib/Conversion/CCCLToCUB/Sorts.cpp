//===- Sorts.cpp - Sorts and merges on CUB --------------------------------===//
//
// CUB sorts an array of keys and one of values. The op's own arrays serve where
// they can. Otherwise one pass fills scratch arrays, and another empties them.
//
//===----------------------------------------------------------------------===//

#include "Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::cccl;

/// Longer keys take more passes by digits than by merging.
constexpr int64_t kMaxRadixBits = 256;

namespace {

/// What CUB gets as a key.
enum class KeyForm : uint8_t {
  /// The item's one key, which is an integer.
  Integer,
  /// The bits that the ordering makes. The whole item is then the value.
  Bits,
  /// The item's keys, for a comparator.
  Compared,
  /// The same after the label of its group, to sort all groups at once.
  Labelled,
};

class Sorter {
public:
  Sorter(CubEmitter &e, SortOp op);

  void emit();

private:
  KeyForm chooseForm();
  SmallVector<Type> getKeyTypes();
  Values makeKey(Val label, ValueRange item);
  Val isLess(ValueRange a, ValueRange b);

  /// The op's array for each of `columns`, and whether CUB can use them all.
  Val findArrays(Value (*find)(AlgorithmOpInterface, unsigned), Values &arrays);

  void markSegments(Val isNeeded);
  Val getLabel(Val position);
  void stageInputs();
  void storeStaged();
  void callSort(ValueRange inputs, ValueRange outputs);

  CubEmitter &e;
  SortOp op;
  Traversal items;
  KeyOrdering ordering;
  int64_t numBits;
  KeyForm form;
  /// The first values of an item, which only the key holds.
  unsigned numInKey;
  /// The key, and the value if there is one.
  SmallVector<Carrier, 2> columns;
  Values scratch;
  /// For each item, the end of the last segment that starts at or before it.
  Value segmentEnds;
};

} // namespace

Sorter::Sorter(CubEmitter &e, SortOp op)
    : e(e), op(op), items(e, op), ordering(e, op),
      numBits(op.getOrdering() ? OrderedOpInterface(op).getNumKeyBits() : 0),
      form(chooseForm()),
      numInKey(form == KeyForm::Bits ? 0
                                     : OrderedOpInterface(op).getNumKeys()) {
  columns.emplace_back(getKeyTypes());
  SmallVector<Type> types = op.getStoredTypes();
  if (numInKey < types.size())
    columns.emplace_back(ArrayRef(types).drop_front(numInKey));
}

//===----------------------------------------------------------------------===//
// Keys
//===----------------------------------------------------------------------===//

KeyForm Sorter::chooseForm() {
  if (!op.getOrdering() || numBits > (items.hasGroups() ? 64 : kMaxRadixBits))
    return items.hasGroups() ? KeyForm::Labelled : KeyForm::Compared;
  Type first = op.getStoredTypes().front();
  // CUB's segmented sort has no range of bits.
  bool isPlain = op.getOrderingAttr().getKeys().size() == 1 &&
                 op.getOperatorRegion().empty() && first.isIntOrIndex() &&
                 !first.isInteger(1) &&
                 (op.getBits().empty() || !items.hasGroups());
  return isPlain ? KeyForm::Integer : KeyForm::Bits;
}

SmallVector<Type> Sorter::getKeyTypes() {
  if (form == KeyForm::Bits) {
    auto width = std::clamp<uint64_t>(llvm::PowerOf2Ceil(numBits), 8, 64);
    return SmallVector<Type>(llvm::divideCeil(numBits, width),
                             e.getIntegerType(width));
  }
  SmallVector<Type> types = op.getStoredTypes();
  types.truncate(numInKey);
  if (form == KeyForm::Labelled)
    types.push_back(e.getIndexType());
  return types;
}

Values Sorter::makeKey(Val label, ValueRange item) {
  if (form == KeyForm::Labelled)
    return concat(item.take_front(numInKey), label);
  if (form != KeyForm::Bits)
    return item.take_front(numInKey);
  KeyBits all = ordering.getBits(item);
  Values words = all.words;
  if (items.hasGroups() && !op.getBits().empty())
    words = (all & KeyBits::getMask(e, numBits, e.val(op.getBits()[0]),
                                    e.val(op.getBits()[1])))
                .words;
  return llvm::map_to_vector(words, [&](Value word) -> Value {
    return e.val(word).to(columns.front().types.front());
  });
}

/// Labels rise with the positions. An odd one is that of an item in no segment.
static Val isInGroup(Val label) { return (label & 1).equals(0); }

Val Sorter::isLess(ValueRange a, ValueRange b) {
  if (form != KeyForm::Labelled)
    return ordering.isLess(a, b);
  Val label = e.val(a.back());
  return e.val(e.when(
      label.equals(b.back()) && isInGroup(label),
      [&] { return Values{ordering.isLess(a, b)}; }, label < b.back())[0]);
}

//===----------------------------------------------------------------------===//
// Staging
//===----------------------------------------------------------------------===//

Val Sorter::findArrays(Value (*find)(AlgorithmOpInterface, unsigned),
                       Values &arrays) {
  if (form == KeyForm::Bits || form == KeyForm::Labelled || !items.isRowMajor())
    return e.boolean(false);
  Val areContiguous = e.boolean(true);
  for (auto [i, column] : llvm::enumerate(columns)) {
    Value array = find(op, i == 0 ? 0 : numInKey);
    if (!array || !column.matches(getElementTypeOrSelf(array))) {
      arrays.clear();
      return e.boolean(false);
    }
    arrays.push_back(array);
    areContiguous = areContiguous && Footprint(e, array).isContiguous;
  }
  return areContiguous;
}

void Sorter::markSegments(Val isNeeded) {
  Val capacity = items.getItemCapacity();
  segmentEnds =
      e.allocate(e.getIndexType(), e.select(isNeeded, capacity, e.index(0)));
  e.when(isNeeded, [&] {
    gpu::MemsetOp::create(e, /*asyncToken=*/Type(), ValueRange(), segmentEnds,
                          e.index(0));
    e.forEach(
        items.getCapacity(), [&] { return items.getCount(); },
        [&](Val number) {
          Group segment = Groups(e, op).get(number);
          e.when(segment.length > 0, [&] {
            memref::StoreOp::create(e, segment.begin + segment.length,
                                    segmentEnds, Value(segment.begin));
          });
        });
    CubCall call(e, "scan");
    Carrier end(e.getIndexType());
    call.describe("item", end.name);
    call.describe("combine", "maximum");
    call.describe("mode", "inclusive");
    call.defineCount([&] { return capacity; });
    call.read(Port::Input, end, segmentEnds, /*rank=*/1, nullptr);
    call.write(Port::Output, end, segmentEnds, /*rank=*/1, nullptr);
    call.emit(capacity);
  });
}

Val Sorter::getLabel(Val position) {
  if (!op.hasTable())
    return items.hasGroups() ? position / Groups(e, op).getLineLength() * 2
                             : e.index(0);
  Val end(e, memref::LoadOp::create(e, segmentEnds, Value(position)));
  return e.select(position < end, (end - 1) * 2, position * 2 + 1);
}

void Sorter::stageInputs() {
  e.forEach(
      items.getItemCapacity(), [&] { return items.getItemCount(); },
      [&](Val position) {
        Val label = getLabel(position);
        auto stage = [&](ValueRange item) {
          std::array<Values, 2> parts = {makeKey(label, item),
                                         item.drop_front(numInKey)};
          for (auto [column, part, array] : llvm::zip(columns, parts, scratch))
            memref::StoreOp::create(e, column.pack(e, part), array,
                                    Value(position));
          return Values();
        };
        e.choose(
            op.hasTable() ? isInGroup(label) : e.boolean(true),
            [&] {
              return stage(emitLoad(e, op, items.getIndicesAt(position)));
            },
            [&] {
              return form == KeyForm::Labelled
                         ? stage(emitZeros(e, op.getStoredTypes()))
                         : Values();
            });
      });
}

void Sorter::storeStaged() {
  e.forEach(
      items.getItemCapacity(), [&] { return items.getItemCount(); },
      [&](Val position) {
        e.when(op.hasTable() ? isInGroup(getLabel(position)) : e.boolean(true),
               [&] {
                 auto fetch = [&](size_t i) {
                   return columns[i].unpack(
                       e,
                       memref::LoadOp::create(e, scratch[i], Value(position)));
                 };
                 Values item = fetch(0);
                 item.truncate(numInKey);
                 if (columns.size() == 2)
                   item.append(fetch(1));
                 emitStore(e, op, items.getIndicesAt(position), item);
               });
      });
}

//===----------------------------------------------------------------------===//
// Sorting
//===----------------------------------------------------------------------===//

void Sorter::callSort(ValueRange inputs, ValueRange outputs) {
  bool compares = form == KeyForm::Compared || form == KeyForm::Labelled;
  CubCall call(e, compares            ? "merge_sort"
                  : items.hasGroups() ? "segmented_sort"
                                      : "radix_sort");
  Carrier key = columns.front();
  Carrier value = columns.size() == 2 ? columns.back() : Carrier(TypeRange());
  KeyOrder order = form == KeyForm::Integer
                       ? op.getOrderingAttr().getKeys().front()
                       : KeyOrder{KeyOrder::Unsigned};
  call.describe("key",
                (order.kind == KeyOrder::Signed ? key.asSigned() : key).name);
  call.describe("value", value.name);
  for (auto [port, address] :
       llvm::zip(std::array{Port::Input, Port::Input2}, inputs))
    call.setAddress(port, address);
  for (auto [port, address] :
       llvm::zip(std::array{Port::Output, Port::Output2}, outputs))
    call.setAddress(port, address);

  Values sizes = {items.getItemCapacity(), e.index(key.size),
                  e.index(value.size)};
  if (compares) {
    call.defineCount([&] { return items.getItemCount(); });
    call.defineCompare(
        key, [&](ValueRange a, ValueRange b) { return isLess(a, b); });
    return call.emit(sizes);
  }
  call.describe("order", order.isDescending ? "descending" : "ascending");
  items.defineExtent(call);
  call.emit(items.hasGroups()      ? concat(sizes, items.getCapacity())
            : op.getBits().empty() ? concat(sizes, e.index(0), e.index(numBits))
                                   : concat(sizes, op.getBits()));
}

void Sorter::emit() {
  Values inputs, outputs;
  Val readsInputs = findArrays(findPlainInput, inputs);
  Val writesOutputs = findArrays(findPlainOutput, outputs);
  auto getAddress = [&](Value array) { return Footprint(e, array).address; };
  // Keys may go over the values, and values over the keys.
  if (inputs.size() == 2 && outputs.size() == 2)
    for (size_t i : {0, 1})
      readsInputs = readsInputs &&
                    !getAddress(inputs[i]).equals(getAddress(outputs[1 - i]));

  Val isStaged = !(readsInputs && writesOutputs);
  Values from, to;
  for (auto [i, column] : llvm::enumerate(columns)) {
    scratch.push_back(
        e.allocate(column.getStorageType(e.getContext()),
                   e.select(isStaged, items.getItemCapacity(), e.index(0))));
    Val own = getAddress(scratch.back());
    from.push_back(inputs.empty()
                       ? own
                       : e.select(readsInputs, getAddress(inputs[i]), own));
    to.push_back(outputs.empty()
                     ? own
                     : e.select(writesOutputs, getAddress(outputs[i]), own));
  }
  if (op.hasTable())
    markSegments(isStaged);
  e.when(!readsInputs, [&] { stageInputs(); });
  callSort(from, to);
  e.when(!writesOutputs, [&] { storeStaged(); });
}

void cccl::emitCub(CubEmitter &e, SortOp op) { Sorter(e, op).emit(); }

void cccl::emitCub(CubEmitter &e, MergeOp op) {
  Traversal items(e, op);
  Carrier item(op.getStoredTypes());
  CubCall call(e, "merge");
  call.describe("item", item.name);
  call.define("count", CubCall::Parameters(), [&](ValueRange) {
    return Values{items.getCount(), emitTableLength(e, op)};
  });
  items.read(call, Port::Input, item);
  call.read(Port::Input2, item, ifContiguous(findPlainTable(op)), /*rank=*/1,
            [&](ValueRange i) { return emitTableEntry(e, op, e.val(i[0])); });
  call.defineCompare(item, [&](ValueRange a, ValueRange b) {
    return KeyOrdering(e, op).isLess(a, b);
  });
  call.write(Port::Output, item, ifContiguous(findPlainOutput(op, 0)),
             /*rank=*/1, [&](ValueRange index, ValueRange merged) {
               emitStore(e, op, index, merged);
             });
  call.emit(items.getCapacity() + op.getTableLength());
}
