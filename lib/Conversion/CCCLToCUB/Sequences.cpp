//===- Sequences.cpp - An op's items, as CUB numbers them -----------------===//

#include "Sequences.h"

#include "cccl-mlir/Conversion/CCCLToGPU/DeviceCode.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// Plain arrays
//===----------------------------------------------------------------------===//

bool cccl::mayBePointer(Value array) {
  auto type = cast<MemRefType>(array.getType());
  if (type.getRank() == 0 || getCacheHint(array))
    return false;
  int64_t stride = type.getStridesAndOffset().first.back();
  return stride == 1 || ShapedType::isDynamic(stride);
}

/// The number of the array whose element `region` yields as its `index`th.
static std::optional<unsigned> findYielded(Region &region, unsigned rank,
                                           unsigned index) {
  auto element = dyn_cast<BlockArgument>(
      region.front().getTerminator()->getOperand(index));
  if (!element || element.getParentRegion() != &region ||
      element.getArgNumber() < rank || hasSideEffects(region))
    return std::nullopt;
  return element.getArgNumber() - rank;
}

Value cccl::findPlainInput(AlgorithmOpInterface op, unsigned index) {
  auto input = findYielded(op.getLoadRegion(), op.getRank(), index);
  if (!input || !op.getInputMaps()[*input].isIdentity())
    return {};
  Value array = op.getInputs()[*input];
  return mayBePointer(array) ? array : Value();
}

Value cccl::findPlainTable(TableOpInterface op) {
  auto input = findYielded(op.getTableRegion(), /*rank=*/1, /*index=*/0);
  return input && mayBePointer(op.getTable()[*input]) ? op.getTable()[*input]
                                                      : Value();
}

bool cccl::storesPlainly(AlgorithmOpInterface op) {
  Region &region = op.getStoreRegion();
  return !region.empty() && !hasSideEffects(region) &&
         llvm::equal(cast<WriteOp>(region.front().getTerminator()).getValues(),
                     region.getArguments().drop_front(op.getResultRank())) &&
         llvm::all_of(llvm::seq<unsigned>(op.getOutputs().size()),
                      [&](unsigned i) { return op.writesEachResult(i); });
}

Value cccl::findPlainOutput(AlgorithmOpInterface op, unsigned index) {
  return storesPlainly(op) && mayBePointer(op.getOutputs()[index])
             ? op.getOutputs()[index]
             : Value();
}

Value cccl::ifContiguous(Value array) {
  if (!array)
    return {};
  auto type = cast<MemRefType>(array.getType());
  bool isContiguous = type.getLayout().isIdentity() ||
                      (type.getRank() == 1 && type.isLastDimUnitStride()) ||
                      memref::isStaticShapeAndContiguousRowMajor(type);
  return isContiguous ? array : Value();
}

void cccl::branchOnLayout(Emitter &e, ValueRange arrays,
                          function_ref<void(bool)> emit) {
  Val areContiguous = e.boolean(!arrays.empty());
  for (Value array : arrays)
    if (!ifContiguous(array))
      areContiguous = areContiguous && Footprint(e, array).isContiguous;
  auto branch = [&](bool isTaken) {
    return [=] {
      emit(isTaken);
      return Values();
    };
  };
  e.choose(areContiguous, branch(true), branch(false));
}

Value cccl::findConvertibleInput(AlgorithmOpInterface op) {
  if (op.getInputs().size() != 1 || !op.getInputMaps()[0].isIdentity() ||
      !llvm::all_of(op.getLoadRegion().getArguments().drop_back(),
                    [](Value index) { return index.use_empty(); }))
    return {};
  Value array = op.getInputs().front();
  Type element = getElementTypeOrSelf(array);
  return mayBePointer(array) && Carrier(element).matches(element) ? array
                                                                  : Value();
}

void cccl::defineConvert(CubEmitter &e, CubCall &call, AlgorithmOpInterface op,
                         CubCall::Body finish) {
  call.define("convert", {getElementTypes(op.getInputs().getTypes())},
              [&](ValueRange element) {
                Values unused(op.getRank(), e.index(0));
                return finish(emitLoadRegion(e, op, unused, element));
              });
}

//===----------------------------------------------------------------------===//
// Traversal
//===----------------------------------------------------------------------===//

Traversal::Traversal(CubEmitter &e, AlgorithmOpInterface op)
    : e(e), op(op), shape(emitShape(e, op)),
      isGrouped(getTableOfBounds(op) || !op.getCrossDims().empty()),
      isReversed(isa<ScanOp>(op) && cast<ScanOp>(op).getReverse()) {}

bool Traversal::isRowMajor() const { return !isReversed && linesAreRows(op); }

Val Traversal::getCapacity() const {
  return isGrouped ? Groups(e, op, /*ignoreCounts=*/true).size()
                   : getItemCapacity();
}

Val Traversal::getCount() const {
  return isGrouped ? Groups(e, op).size() : getItemCount();
}

void Traversal::defineExtent(CubCall &call) const {
  call.defineCount([&] { return getCount(); });
  if (isGrouped)
    call.define("bounds", /*numIndices=*/1, {}, [&](ValueRange number) {
      Group group = Groups(e, op).get(e.val(number[0]));
      return Values{group.begin, group.begin + group.length};
    });
}

Values Traversal::getIndices(ValueRange place) const {
  Val position = e.val(place.back());
  if (!isGrouped)
    return delinearize(isReversed ? getItemCount() - 1 - position : position,
                       shape);
  if (getTableOfBounds(op) && !isReversed)
    return {position};
  Groups groups(e, op);
  Group group = groups.get(e.val(place.front()));
  Val offset = position - group.begin;
  return groups.getItemIndices(group,
                               isReversed ? group.length - 1 - offset : offset);
}

Values Traversal::getIndicesAt(Val position) const {
  if (isRowMajor())
    return delinearize(position, shape);
  return getIndices({position / Groups(e, op).getLineLength(), position});
}

void Traversal::read(CubCall &call, Port port, const Carrier &carrier,
                     unsigned first) const {
  call.read(
      port, carrier,
      isRowMajor() ? ifContiguous(findPlainInput(op, first)) : Value(),
      getPlaceRank(), [&](ValueRange place) {
        return Values(
            ArrayRef<Value>(load(place)).slice(first, carrier.types.size()));
      });
}

//===----------------------------------------------------------------------===//
// Counts
//===----------------------------------------------------------------------===//

void cccl::defineOutCounts(CubEmitter &e, CubCall &call,
                           AlgorithmOpInterface op) {
  call.define("finish", /*numIndices=*/2, {}, [&](ValueRange given) {
    auto partition = dyn_cast<PartitionOp>(*op);
    Values counts =
        given.take_front(partition ? partition.getNumParts() - 1 : 1);
    if (partition)
      counts.push_back(emitProduct(e, emitCountedShape(e, op)) - given[0] -
                       given[1]);
    emitOutCounts(e, cast<CompactingOpInterface>(*op), counts);
    return Values();
  });
}

void cccl::checkFitsInInt(Emitter &e, Val size, StringRef noun) {
  constexpr int64_t kLimit = std::numeric_limits<int32_t>::max();
  AssertOp::create(e, size <= kLimit,
                   ("this op has {} " + noun + ", but CUB's offsets hold " +
                    Twine(kLimit) + "; use the native back end")
                       .str(),
                   ValueRange(size));
}
