//===- CCCLInterfaces.cpp - Queries on any algorithm ----------------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.h"

#include "OpSupport.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::cccl;

#include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.cpp.inc"

/// An iterator has one dimension.
static unsigned getRankOf(Value arrayOrIterator) {
  auto array = dyn_cast<ShapedType>(arrayOrIterator.getType());
  return array ? array.getRank() : 1;
}

static SmallVector<Type> getYieldedTypesOr(Region &region, ValueRange sources) {
  return region.empty() ? getElementTypes(sources.getTypes())
                        : cccl::detail::getYieldedTypes(region);
}

//===----------------------------------------------------------------------===//
// AlgorithmOpInterface
//===----------------------------------------------------------------------===//

unsigned AlgorithmOpInterface::getRank() {
  if (std::optional<ArrayRef<int64_t>> shape = getStaticShape())
    return shape->size();
  if (ArrayAttr maps = getMapsAttr(); maps && !maps.empty())
    return cast<AffineMapAttr>(maps[0]).getValue().getNumDims();
  for (Value input : getInputs())
    if (unsigned rank = getRankOf(input))
      return rank;
  if (getResultSpace() == ResultSpace::Domain)
    for (Value output : getOutputs())
      if (unsigned rank = getRankOf(output))
        return rank;
  return 0;
}

std::string cccl::describeOperand(OpOperand &array) {
  auto op = cast<AlgorithmOpInterface>(array.getOwner());
  SmallVector<std::pair<StringRef, OperandRange>> groups = {
      {"input", op.getInputs()}, {"output", op.getOutputs()}};
  auto table = dyn_cast<TableOpInterface>(*op);
  if (table)
    groups.push_back({"table operand", table.getTable()});
  if (auto compacting = dyn_cast<CompactingOpInterface>(*op))
    groups.push_back({"out_count", compacting.getOutCounts()});
  for (auto [name, operands] : groups)
    for (size_t i : llvm::seq(operands.size()))
      if (operands.getBase() + i == &array)
        return (name + " " + Twine(i)).str();
  if (table && array.get() == table.getTableCount())
    return "the table's count";
  return array.get() == op.getCount() ? "the count" : "the init";
}

SmallVector<OpFoldResult> AlgorithmOpInterface::getMixedShape() {
  return getMixedValues(getStaticShape().value_or(ArrayRef<int64_t>()),
                        getShape(), (*this)->getContext());
}

SmallVector<unsigned> AlgorithmOpInterface::getLineDims() {
  if (DenseI64ArrayAttr dims = getLineDimsAttr())
    return llvm::to_vector_of<unsigned>(dims.asArrayRef());
  return llvm::to_vector(llvm::seq(getRank()));
}

SmallVector<unsigned> AlgorithmOpInterface::getCrossDims() {
  SmallVector<unsigned> lineDims = getLineDims();
  return llvm::filter_to_vector(llvm::seq(getRank()), [&](unsigned dim) {
    return !llvm::is_contained(lineDims, dim);
  });
}

/// The dimensions of the domain that index the results.
static SmallVector<unsigned> getResultDims(AlgorithmOpInterface op) {
  if (op.getResultSpace() == ResultSpace::Domain)
    return llvm::to_vector(llvm::seq(op.getRank()));
  if (op.getResultSpace() == ResultSpace::Lines)
    return op.getCrossDims();
  return {};
}

unsigned AlgorithmOpInterface::getResultRank() {
  ResultSpace space = getResultSpace();
  return space == ResultSpace::OwnLength || space == ResultSpace::Compacted
             ? 1
             : getResultDims(*this).size();
}

SmallVector<AffineMap> AlgorithmOpInterface::getInputMaps() {
  if (ArrayAttr maps = getMapsAttr())
    return llvm::to_vector(maps.getAsValueRange<AffineMapAttr>());
  MLIRContext *context = (*this)->getContext();
  unsigned rank = getRank();
  return llvm::map_to_vector(getInputs(), [&](Value input) {
    return getRankOf(input) == 0
               ? AffineMap::get(rank, /*symbolCount=*/0, context)
               : AffineMap::getMultiDimIdentityMap(rank, context);
  });
}

SmallVector<Type> cccl::detail::getItemTypes(Operation *algorithm) {
  auto op = cast<AlgorithmOpInterface>(algorithm);
  return getYieldedTypesOr(op.getLoadRegion(), op.getInputs());
}

SmallVector<OpOperand *> AlgorithmOpInterface::getDestinations() {
  SmallVector<OpOperand *> destinations;
  for (OpOperand &output : getOutputsMutable())
    destinations.push_back(&output);
  if (auto compacting = dyn_cast<CompactingOpInterface>(getOperation()))
    for (OpOperand &count : compacting.getOutCountsMutable())
      destinations.push_back(&count);
  return destinations;
}

/// What the store region writes first to the `index`th output.
static Write getWriteTo(AlgorithmOpInterface op, unsigned index) {
  if (op.getStoreRegion().empty())
    return {};
  auto write = cast<WriteOp>(op.getStoreRegion().front().getTerminator());
  return write.getWrites()
      [getElementTypes(op.getOutputs().take_front(index).getTypes()).size()];
}

bool AlgorithmOpInterface::scattersOutput(unsigned index) {
  Write write = getWriteTo(*this, index);
  bool picksOneResult =
      write.mask && getRankOf(getOutputs()[index]) == 0 && getResultRank() != 0;
  return !write.indices.empty() || picksOneResult;
}

bool AlgorithmOpInterface::writesEachResult(unsigned index) {
  return !scattersOutput(index) && !getWriteTo(*this, index).mask;
}

bool AlgorithmOpInterface::overwritesOutput(unsigned index) {
  bool leavesTail = getResultSpace() == ResultSpace::Compacted ||
                    (getCount() && !getResultDims(*this).empty());
  return !leavesTail && !maySkipResults() && writesEachResult(index);
}

SmallVector<Extent> AlgorithmOpInterface::getExtents() {
  SmallVector<Extent> extents;
  for (auto [input, map] : llvm::zip(getInputsMutable(), getInputMaps()))
    if (isa<ShapedType>(input.get().getType()))
      for (unsigned dim : llvm::seq(map.getNumResults()))
        extents.push_back({&input, dim, map.getDimPosition(dim)});
  SmallVector<unsigned> resultDims = getResultDims(*this);
  for (auto [i, output] : llvm::enumerate(getOutputsMutable()))
    if (isa<ShapedType>(output.get().getType()) && !scattersOutput(i))
      for (unsigned dim : llvm::seq<unsigned>(resultDims.size()))
        extents.push_back({&output, dim, resultDims[dim]});
  return extents;
}

bool AlgorithmOpInterface::isInNormalForm() {
  Operation *op = getOperation();
  if (auto table = dyn_cast<TableOpInterface>(op); table && table.hasTable())
    if (!table.getTableLength() || table.getTableRegion().empty())
      return false;
  if (auto sized = dyn_cast<SizedOpInterface>(op))
    if (!sized.getResultLength())
      return false;
  return getStaticShape() && !getLoadRegion().empty() &&
         !(isa<TransformOp>(op) && getOperatorRegion().empty()) &&
         (!getStoreRegion().empty() || getStoredTypes().empty()) &&
         llvm::none_of(op->getOperandTypes(), isOperatorOrIterator);
}

//===----------------------------------------------------------------------===//
// TableOpInterface
//===----------------------------------------------------------------------===//

SmallVector<Type> TableOpInterface::getEntryTypes() {
  return getYieldedTypesOr(getTableRegion(), getTable());
}

//===----------------------------------------------------------------------===//
// OrderedOpInterface
//===----------------------------------------------------------------------===//

unsigned OrderedOpInterface::getNumKeys() {
  if (getOperatorRegion().empty())
    return getOrderingAttr().getKeys().size();
  return getOperatorRegion().getNumArguments() / (getOrderingAttr() ? 1 : 2);
}

SmallVector<Type> OrderedOpInterface::getFieldTypes() {
  if (!getOperatorRegion().empty())
    return detail::getYieldedTypes(getOperatorRegion());
  SmallVector<Type> types = detail::getItemTypes(*this);
  types.truncate(getNumKeys());
  return types;
}

int64_t OrderedOpInterface::getNumKeyBits() {
  int64_t bits = 0;
  // A complex number has a bit for each part that says whether it is NaN.
  for (Type type : getFieldTypes())
    bits += type.isInteger(1)
                ? 1
                : 8 * getElementSize(type) + (isa<ComplexType>(type) ? 2 : 0);
  return bits;
}
