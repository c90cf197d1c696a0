//===- Views.cpp - Slices and reshapes between algorithms -----------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

using Shape = SmallVector<OpFoldResult>;

static bool isSame(OpFoldResult a, OpFoldResult b) {
  return isEqualConstantIntOrValue(a, b);
}

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

/// Upstream folds these only if their sizes are static.
bool fusion::dropWholeSlice(Fuser &f, tensor::ExtractSliceOp op) {
  if (!op.hasZeroOffset() || !op.hasUnitStride() || op.getDroppedDims().any())
    return false;
  for (auto [dim, size] : llvm::enumerate(op.getMixedSizes()))
    if (!isKnownSize(op.getSource(), dim, size))
      return false;
  Emitter e(op);
  replaceWithCast(e, op, op.getSource());
  f.erase(op);
  return true;
}

/// Whether `slice` ends where `length` items do.
static bool isSuffix(tensor::ExtractSliceOp slice, OpFoldResult length) {
  OpFoldResult start = slice.getMixedOffsets()[0],
               size = slice.getMixedSizes()[0];
  std::optional<int64_t> known = getConstantIntValue(size);
  if (std::optional<int64_t> first = getConstantIntValue(start))
    return known && isConstantIntValue(length, *first + *known);
  Operation *step = cast<Value>(start).getDefiningOp();
  if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp>(step) ||
      !isSame(step->getOperand(0), length))
    return false;
  return isa<arith::SubIOp>(step)
             ? isSame(step->getOperand(1), size)
             : known && isConstantIntValue(step->getOperand(1), -*known);
}

/// Of the slices that are all that is used of a sort, one that holds the
/// others.
static tensor::ExtractSliceOp findWidestSlice(Algorithm op) {
  tensor::ExtractSliceOp widest;
  for (Operation *user : op->getUsers()) {
    auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
    if (!slice || slice->getBlock() != op->getBlock() || !slice.hasUnitStride())
      return nullptr;
    if (!widest || slice.isSameAs(widest, isSame)) {
      widest = slice;
      continue;
    }
    if (!slice.hasZeroOffset() || !widest.hasZeroOffset() ||
        slice.isDynamicSize(0) || widest.isDynamicSize(0))
      return nullptr;
    if (slice.getStaticSize(0) > widest.getStaticSize(0))
      widest = slice;
  }
  return widest;
}

bool fusion::sortOnlySlice(Fuser &f, SortOp sort) {
  Algorithm op = sort;
  if (!sort.getOrdering() || !sort.getBits().empty() || sort.hasTable() ||
      op.getRank() != 1 || !op.getCrossDims().empty() ||
      f.getAccess(op) == Access::Writes)
    return false;
  for (auto [i, result] : llvm::enumerate(op->getResults()))
    if (!op.writesEachResult(i) || isLeftInArgument(result) ||
        (op.getCount() && !isUndefined(op.getOutputs()[i])))
      return false;
  tensor::ExtractSliceOp slice = findWidestSlice(op);
  if (!slice)
    return false;
  Operation *first =
      *llvm::min_element(op->getUsers(), [](Operation *a, Operation *b) {
        return a->isBeforeInBlock(b);
      });
  OpFoldResult length = op.getMixedShape().front(),
               size = slice.getMixedSizes()[0];
  bool takesLast = !slice.hasZeroOffset();
  std::optional<int64_t> known = getConstantIntValue(size),
                         all = getConstantIntValue(length);
  if ((takesLast && (op.getCount() || !isSuffix(slice, length))) ||
      getCountOnDevice(size) || isSame(size, length) ||
      (known && all && *known > *all / 2) || !f.canDelay(op, first))
    return false;

  remarkPassed(op.getLoc(), "Fusion",
               "became a 'cccl.top_k', as only a slice is used");
  Emitter e(first);
  e.setLoc(op.getLoc());
  Val k = e.val(size), n = e.val(length);
  insertCheck(e, slice, k >= 0 && k <= n, "takes {} of {} sorted items",
              {k, n});
  Values outputs;
  for (Value result : op->getResults())
    outputs.push_back(
        tensor::EmptyOp::create(e, size, getElementTypeOrSelf(result)));
  // The last of a stable sort are the first of its mirror image.
  SmallVector<KeyOrder> keys(sort.getOrderingAttr().getKeys());
  for (KeyOrder &key : keys)
    key.isDescending ^= takesLast;
  auto mirror = [&](Val count, ValueRange index) {
    return Values{count - 1 - index[0]};
  };

  AlgorithmBuilder builder =
      AlgorithmBuilder::create<TopKOp>(e, [&](TopKOp top) {
        top.setOrderingAttr(OrderingAttr::get(e.getContext(), keys));
        top.getResultLengthMutable().assign(k);
        top.setBackendAttr(sort.getBackendAttr());
      });
  if (takesLast) {
    builder.over(op.getMixedShape())
        .load([&](ValueRange index, ValueRange) {
          return emitLoad(e, op, mirror(n, index));
        })
        .applyAs(op)
        .store([&](ValueRange index, ValueRange item) {
          Writes writes = emitStoreRegion(e, op, mirror(n, index), item);
          for (Write &write : writes)
            write.indices = mirror(k, index);
          return writes;
        });
  } else {
    builder.loadAs(op).applyAs(op).storeAs(op);
  }
  Algorithm top = builder.outs(outputs).finish();
  for (auto [result, made] :
       llvm::zip_equal(op->getResults(), top->getResults())) {
    for (Operation *user : llvm::make_early_inc_range(result.getUsers())) {
      e.setInsertionPoint(user);
      auto old = cast<tensor::ExtractSliceOp>(user);
      old.replaceAllUsesWith(tensor::ExtractSliceOp::create(
                                 e, old.getType(), made,
                                 Shape{e.getIndexAttr(0)}, old.getMixedSizes(),
                                 old.getMixedStrides())
                                 .getResult());
      f.erase(user);
    }
  }
  f.erase(op);
  return true;
}

bool fusion::computeOnlySlice(Fuser &f, tensor::ExtractSliceOp op) {
  TransformOp producer = getElementwiseProducer(op.getSource());
  if (!producer || producer.getCount() ||
      !shouldInline(f, producer, op, &op.getSourceMutable(), Loads::Once))
    return false;

  f.noteFused(producer, op, "into");
  Emitter e(op);
  e.setLoc(producer.getLoc());
  Shape offsets = op.getMixedOffsets(), sizes = op.getMixedSizes();
  Shape strides = op.getMixedStrides(), shape;
  llvm::SmallBitVector dropped = op.getDroppedDims();
  for (auto [dim, size] : llvm::enumerate(sizes))
    if (!dropped[dim])
      shape.push_back(size);
  // The slice of an input, and its map from the new domain.
  auto slice = [&](Value array, AffineMap map) {
    OpBuilder::InsertionGuard guard(e);
    e.setInsertionPoint(e.getInsertionBlock()->getParentOp());
    auto pick = [&](const Shape &all) {
      return applyPermutationMap<OpFoldResult>(map, all);
    };
    SmallVector<AffineExpr> indices;
    SmallVector<int64_t> lengths;
    for (unsigned i : llvm::seq(map.getNumResults())) {
      if (dropped[map.getDimPosition(i)])
        continue;
      indices.push_back(map.getResult(i));
      lengths.push_back(op.getStaticSizes()[map.getDimPosition(i)]);
    }
    return std::pair(
        tensor::ExtractSliceOp::create(
            e, RankedTensorType::get(lengths, getElementTypeOrSelf(array)),
            array, pick(offsets), pick(sizes), pick(strides)),
        compressDims(AffineMap::get(sizes.size(), 0, indices, e.getContext()),
                     dropped));
  };

  Value output =
      tensor::EmptyOp::create(e, shape, op.getType().getElementType());
  AlgorithmBuilder builder =
      AlgorithmBuilder::like(e, producer).over(shape).outs(output);
  Algorithm made = finishFlat(builder, [&](ValueRange indices, InputFn read) {
    Values old;
    auto next = indices.begin();
    for (size_t dim : llvm::seq(sizes.size())) {
      Val step = dropped[dim] ? e.index(0) : e.val(strides[dim]) * *next++;
      old.push_back(step + e.val(offsets[dim]));
    }
    Writes writes =
        emitWrites(e, producer, old, [&](Value array, AffineMap map) {
          if (isa<MemRefType>(array.getType()) || map.getNumResults() == 0)
            return emitInputRead(e, array, map, old);
          auto [sliced, slicedMap] = slice(array, map);
          return read(sliced, slicedMap);
        });
    return Writes{writes[cast<OpResult>(op.getSource()).getResultNumber()]};
  });
  replaceWithCast(e, op, made->getResult(0));
  f.erase(op);
  f.eraseIfDead(producer);
  return true;
}

//===----------------------------------------------------------------------===//
// Reshapes
//===----------------------------------------------------------------------===//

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
