//===- Reshapes.cpp - Moving reshapes out from between algorithms ---------===//

#include "Rules.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

using Shape = SmallVector<OpFoldResult>;

namespace {

/// Splits each dimension of a domain into a group of them.
struct Expansion {
  /// The new dimensions that the old `dims` become.
  SmallVector<unsigned> expand(ArrayRef<unsigned> dims) const {
    SmallVector<unsigned> expanded;
    for (unsigned dim : dims)
      llvm::append_range(expanded, groups[dim]);
    return expanded;
  }

  /// The groups of an array that has the old `dims`.
  SmallVector<ReassociationIndices> getGroups(ArrayRef<unsigned> dims) const {
    SmallVector<ReassociationIndices> own;
    int64_t next = 0;
    for (unsigned dim : dims) {
      int64_t first = std::exchange(next, next + std::ssize(groups[dim]));
      own.push_back(llvm::to_vector<2>(llvm::seq(first, next)));
    }
    return own;
  }

  Value expand(Value array, ArrayRef<unsigned> dims) const {
    Shape sizes = llvm::map_to_vector(expand(dims),
                                      [&](unsigned dim) { return shape[dim]; });
    if (sizes.size() == dims.size())
      return array;
    auto type = RankedTensorType::get(decomposeMixedValues(sizes).first,
                                      getElementTypeOrSelf(array));
    // A group and the dimension that it splits are both static, or neither.
    array = e.createOrFold<tensor::CastOp>(
        tensor::CollapseShapeOp::inferCollapsedType(type, getGroups(dims)),
        array);
    return e.createOrFold<tensor::ExpandShapeOp>(type, array, getGroups(dims),
                                                 sizes);
  }

  Values collapse(ValueRange indices, ArrayRef<unsigned> dims) const {
    Values old;
    for (unsigned dim : dims) {
      Values sizes = llvm::map_to_vector(
          groups[dim], [&](int64_t i) { return Value(e.val(shape[i])); });
      old.push_back(linearize(e, indices.take_front(sizes.size()), sizes));
      indices = indices.drop_front(sizes.size());
    }
    return old;
  }

  Emitter &e;
  SmallVector<ReassociationIndices> groups;
  Shape shape;
};

} // namespace

static SmallVector<unsigned> getDims(AffineMap map) {
  return llvm::map_to_vector(llvm::seq(map.getNumResults()),
                             [&](unsigned i) { return map.getDimPosition(i); });
}

static void rebuild(Fuser &f, Algorithm op, const Expansion &expansion,
                    tensor::CollapseShapeOp undone = nullptr) {
  Emitter &e = expansion.e;
  SmallVector<unsigned> all = llvm::to_vector(llvm::seq(op.getRank()));
  SmallVector<unsigned> resultDims;
  if (op.getResultSpace() == ResultSpace::Domain)
    resultDims = all;
  else if (op.getResultSpace() == ResultSpace::Lines)
    resultDims = op.getCrossDims();
  auto followsDomain = [&](size_t i) {
    return !resultDims.empty() && !op.scattersOutput(i);
  };

  Values inputs, outputs;
  SmallVector<AffineMap> maps;
  for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps())) {
    bool isUndone = undone && input == undone && map.isIdentity();
    inputs.push_back(isUndone ? undone.getSrc()
                              : expansion.expand(input, getDims(map)));
    maps.push_back(AffineMap::getMultiDimMapWithTargets(
        expansion.shape.size(), expansion.expand(getDims(map)),
        e.getContext()));
  }
  for (auto [i, output] : llvm::enumerate(op.getOutputs()))
    outputs.push_back(followsDomain(i) ? expansion.expand(output, resultDims)
                                       : output);

  AlgorithmBuilder builder = AlgorithmBuilder::like(e, op)
                                 .over(expansion.shape)
                                 .ins(inputs)
                                 .outs(outputs);
  builder.getOp().setMapsAttr(e.getAffineMapArrayAttr(maps));
  if (op.getLineDimsAttr())
    builder.getOp()->setInherentAttr(
        e.getStringAttr("along"),
        e.getDenseI64ArrayAttr(
            llvm::to_vector_of<int64_t>(expansion.expand(op.getLineDims()))));
  Algorithm made =
      builder
          .load([&](ValueRange indices, ValueRange elements) {
            return emitLoadRegion(e, op, expansion.collapse(indices, all),
                                  elements);
          })
          .applyAs(op)
          .store([&](ValueRange indices, ValueRange result) {
            return emitStoreRegion(
                e, op,
                resultDims.empty() ? Values(indices)
                                   : expansion.collapse(indices, resultDims),
                result);
          })
          .finish();

  for (auto [old, result] :
       llvm::zip_equal(op->getResults(), made->getResults())) {
    Value array = result;
    if (cast<ShapedType>(old.getType()).getRank() !=
        cast<ShapedType>(array.getType()).getRank())
      array = tensor::CollapseShapeOp::create(e, array,
                                              expansion.getGroups(resultDims));
    replaceWithCast(e, old, array);
  }
  f.erase(op);
}

/// An algorithm takes on the dimensions of a reshape beside it, which then lies
/// between it and its neighbour no longer. That also spares a copy, without
/// which an array of unknown strides cannot be collapsed.
bool fusion::expandDomain(Fuser &f, Algorithm op) {
  auto table = dyn_cast<TableOpInterface>(*op);
  if (isa<AdjacentDifferenceOp, ForEachOp, LineTransformOp, MergeOp>(op) ||
      op.getRank() == 0 || op.getCount() ||
      (table && table.hasTable() && !isa<HistogramOp, SearchOp>(op)) ||
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>) ||
      llvm::any_of(op->getResults(), isLeftInArgument))
    return false;
  Emitter e(op);
  for (OpOperand &input : op.getInputsMutable()) {
    auto collapse = input.get().getDefiningOp<tensor::CollapseShapeOp>();
    if (!collapse || !readsAtOwnIndex(input))
      continue;
    ArrayRef<int64_t> sizes = collapse.getSrcType().getShape();
    bool onlyDropsOnes =
        std::cmp_less_equal(sizes.size() - llvm::count(sizes, 1), op.getRank());
    if (onlyDropsOnes && !collapse.getSrc().getDefiningOp<Algorithm>())
      continue;
    // A sort pays for the divisions that find the indices of each item.
    if (isa<SortOp, TopKOp>(op) && !getElementwiseProducer(collapse.getSrc()))
      continue;
    rebuild(f, op,
            {e, collapse.getReassociationIndices(),
             tensor::getMixedSizes(e, e.getLoc(), collapse.getSrc())},
            collapse);
    return true;
  }

  Operation *user = op->hasOneUse() ? *op->user_begin() : nullptr;
  if (isa_and_nonnull<tensor::CastOp>(user) && user->hasOneUse())
    user = *user->user_begin();
  auto expand = dyn_cast_or_null<tensor::ExpandShapeOp>(user);
  if (!expand || !getElementwiseProducer(op->getResult(0)) ||
      expand->getBlock() != op->getBlock() || f.getAccess(op) != Access::None ||
      llvm::none_of(expand->getUses(), isInput) || op->getNumResults() != 1)
    return false;
  e.setInsertionPoint(expand);
  rebuild(f, op,
          {e, expand.getReassociationIndices(), expand.getMixedOutputShape()});
  // Upstream cannot always tell that the expansion now undoes a collapse.
  Value array = expand.getSrc();
  while (!array.getDefiningOp<Algorithm>())
    array = array.getDefiningOp()->getOperand(0);
  replaceWithCast(e, expand, array);
  f.erase(expand);
  return true;
}
