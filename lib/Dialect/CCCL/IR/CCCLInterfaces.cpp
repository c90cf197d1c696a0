//===- CCCLInterfaces.cpp - Queries on any algorithm ----------------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::cccl;

#include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.cpp.inc"

/// An iterator has one dimension.
static unsigned getRankOf(Value arrayOrIterator) {
  auto array = dyn_cast<ShapedType>(arrayOrIterator.getType());
  return array ? array.getRank() : 1;
}

unsigned cccl::detail::getDomainRank(Operation *algorithm) {
  auto op = cast<AlgorithmOpInterface>(algorithm);
  if (std::optional<ArrayRef<int64_t>> shape = op.getStaticShape())
    return shape->size();
  if (ArrayAttr maps = op.getMapsAttr(); maps && !maps.empty())
    return cast<AffineMapAttr>(maps[0]).getValue().getNumDims();
  for (Value input : op.getInputs())
    if (unsigned rank = getRankOf(input))
      return rank;
  if (!isa<ReduceOp>(op))
    for (Value output : op.getOutputs())
      if (unsigned rank = getRankOf(output))
        return rank;
  return 0;
}

std::string cccl::describeOperand(OpOperand &array) {
  auto op = cast<AlgorithmOpInterface>(array.getOwner());
  // An algorithm's operands start with its inputs, outputs, shape and count.
  size_t number = array.getOperandNumber();
  if (number < op.getInputs().size())
    return "input " + std::to_string(number);
  number -= op.getInputs().size();
  if (number < op.getOutputs().size())
    return "output " + std::to_string(number);
  return array.get() == op.getCount() ? "the count" : "the init";
}

SmallVector<OpFoldResult> AlgorithmOpInterface::getMixedShape() {
  return getMixedValues(getStaticShape().value_or(ArrayRef<int64_t>()),
                        getShape(), (*this)->getContext());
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

static SmallVector<Type> getYieldedTypes(Region &region) {
  return llvm::to_vector(region.front().getTerminator()->getOperandTypes());
}

SmallVector<Type> AlgorithmOpInterface::getItemTypes() {
  return getLoadRegion().empty() ? getElementTypes(getInputs().getTypes())
                                 : getYieldedTypes(getLoadRegion());
}

SmallVector<Type> AlgorithmOpInterface::getStoredTypes() {
  return getOperatorRegion().empty() ? getItemTypes()
                                     : getYieldedTypes(getOperatorRegion());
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

bool AlgorithmOpInterface::overwritesOutput(unsigned index) {
  bool leavesTail = getCount() && getResultRank() != 0;
  return !leavesTail && !maySkipResults() && !scattersOutput(index) &&
         !getWriteTo(*this, index).mask;
}

SmallVector<Extent> AlgorithmOpInterface::getExtents() {
  SmallVector<Extent> extents;
  for (auto [input, map] : llvm::zip(getInputsMutable(), getInputMaps()))
    if (isa<ShapedType>(input.get().getType()))
      for (unsigned dim : llvm::seq(map.getNumResults()))
        extents.push_back({&input, dim, map.getDimPosition(dim)});
  for (auto [i, output] : llvm::enumerate(getOutputsMutable()))
    if (isa<ShapedType>(output.get().getType()) && !scattersOutput(i))
      for (unsigned dim : llvm::seq(getResultRank()))
        extents.push_back({&output, dim, dim});
  return extents;
}

bool AlgorithmOpInterface::isInNormalForm() {
  return getStaticShape() && !getLoadRegion().empty() &&
         !getOperatorRegion().empty() &&
         (!getStoreRegion().empty() || getStoredTypes().empty()) &&
         llvm::none_of((*this)->getOperandTypes(), isOperatorOrIterator);
}
