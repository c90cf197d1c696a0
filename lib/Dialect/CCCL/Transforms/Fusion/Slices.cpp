//===- Slices.cpp - Doing only the work that a slice keeps ----------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

using Shape = SmallVector<OpFoldResult>;

static bool isSame(OpFoldResult a, OpFoldResult b) {
  return isEqualConstantIntOrValue(a, b);
}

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
