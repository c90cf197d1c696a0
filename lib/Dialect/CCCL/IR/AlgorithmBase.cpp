//===- AlgorithmBase.cpp - Effects, rewrites and terminators --------------===//

#include "OpSupport.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// Effects and control flow
//===----------------------------------------------------------------------===//

void cccl::detail::getAlgorithmEffects(
    AlgorithmOpInterface op,
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  SmallVector<OpOperand *> destinations = op.getDestinations();
  for (OpOperand &operand : op->getOpOperands()) {
    Type type = operand.get().getType();
    if (isOperatorOrIterator(type)) {
      // Its type does not say what an iterator touches.
      effects.emplace_back(MemoryEffects::Read::get());
      effects.emplace_back(MemoryEffects::Write::get());
    } else if (isa<MemRefType>(type) &&
               llvm::is_contained(destinations, &operand)) {
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
    } else if (isa<MemRefType>(type)) {
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
    }
  }
}

/// The regions run any number of times and in any order, and the algorithm
/// computes what they take and what it returns.
void cccl::detail::getAlgorithmSuccessors(
    Operation *op, SmallVectorImpl<RegionSuccessor> &successors) {
  for (Region &region : op->getRegions())
    if (!region.empty())
      successors.emplace_back(&region);
  successors.emplace_back(op, op->getResults().take_front(0));
}

//===----------------------------------------------------------------------===//
// Canonicalization
//===----------------------------------------------------------------------===//

namespace {

struct AlgorithmPattern : RewritePattern {
  AlgorithmPattern(MLIRContext *context, StringRef opName)
      : RewritePattern(opName, /*benefit=*/1, context) {}
};

/// Drops the inputs that the load region ignores, unless they give the shape.
struct DropUnusedInputs : AlgorithmPattern {
  using AlgorithmPattern::AlgorithmPattern;

  LogicalResult matchAndRewrite(Operation *operation,
                                PatternRewriter &rewriter) const override {
    auto op = cast<AlgorithmOpInterface>(operation);
    if (!op.getStaticShape() || op.getLoadRegion().empty() ||
        llvm::any_of(op.getInputs().getTypes(), isOperatorOrIterator))
      return failure();

    Block &load = op.getLoadRegion().front();
    unsigned rank = op.getRank();
    BitVector unused(load.getNumArguments());
    SmallVector<Value> inputs;
    SmallVector<AffineMap> maps;
    for (auto [i, input, map] :
         llvm::enumerate(op.getInputs(), op.getInputMaps())) {
      if (load.getArgument(rank + i).use_empty()) {
        unused.set(rank + i);
        continue;
      }
      inputs.push_back(input);
      maps.push_back(map);
    }
    if (unused.none())
      return failure();

    rewriter.modifyOpInPlace(op, [&] {
      load.eraseArguments(unused);
      op.getInputsMutable().assign(inputs);
      if (op.getMapsAttr())
        op.setMapsAttr(rewriter.getAffineMapArrayAttr(maps));
    });
    return success();
  }
};

/// Makes constant sizes static. A size that is wrong is left to fail at run
/// time, since the op may never run.
struct FoldConstantShape : AlgorithmPattern {
  using AlgorithmPattern::AlgorithmPattern;

  LogicalResult matchAndRewrite(Operation *operation,
                                PatternRewriter &rewriter) const override {
    auto op = cast<AlgorithmOpInterface>(operation);
    SmallVector<OpFoldResult> shape = op.getMixedShape();
    if (failed(foldDynamicIndexList(shape, /*onlyNonNegative=*/true)))
      return failure();

    SmallVector<Value> sizes;
    SmallVector<int64_t> staticSizes;
    dispatchIndexOpFoldResults(shape, sizes, staticSizes);
    for (Extent extent : op.getExtents()) {
      int64_t size = cast<ShapedType>(extent.array->get().getType())
                         .getDimSize(extent.arrayDim);
      if (failed(verifyCompatibleDims({size, staticSizes[extent.domainDim]})))
        return failure();
    }
    rewriter.modifyOpInPlace(op, [&] {
      op.getShapeMutable().assign(sizes);
      op.setStaticShapeAttr(rewriter.getDenseI64ArrayAttr(staticSizes));
    });
    return success();
  }
};

/// A result has the shape of its output.
struct FoldDimOfResult : OpRewritePattern<tensor::DimOp> {
  using OpRewritePattern::OpRewritePattern;

  /// The output that `array` is the result for, or null.
  static Value getOutput(Value array) {
    auto op = array.getDefiningOp<AlgorithmOpInterface>();
    if (!op || llvm::any_of(op.getOutputs().getTypes(), isOperatorOrIterator))
      return {};
    SmallVector<OpOperand *> tensors = op.getDestinations();
    llvm::erase_if(tensors, [](OpOperand *destination) {
      return !isa<TensorType>(destination->get().getType());
    });
    return tensors[cast<OpResult>(array).getResultNumber()]->get();
  }

  LogicalResult matchAndRewrite(tensor::DimOp dim,
                                PatternRewriter &rewriter) const override {
    // One rewrite for each op of a long chain would cost far more.
    Value output = dim.getSource();
    while (Value earlier = getOutput(output))
      output = earlier;
    if (output == dim.getSource())
      return failure();
    rewriter.modifyOpInPlace(dim, [&] { dim.getSourceMutable().set(output); });
    return success();
  }
};

} // namespace

void cccl::detail::populateAlgorithmCanonicalizations(
    RewritePatternSet &patterns, StringRef opName) {
  patterns.add<DropUnusedInputs, FoldConstantShape>(patterns.getContext(),
                                                    opName);
  if (opName == SortOp::getOperationName())
    patterns.add(recognizeComparator);
}

void CCCLDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  patterns.add<FoldDimOfResult>(getContext());
}

//===----------------------------------------------------------------------===//
// Terminators
//===----------------------------------------------------------------------===//

LogicalResult YieldOp::verify() {
  if (!isa<AlgorithmOpInterface, AllReduceOp, LambdaOp>((*this)->getParentOp()))
    return emitOpError("must end a region of an algorithm or a lambda");
  return success();
}

void WriteOp::build(OpBuilder &b, OperationState &state,
                    ArrayRef<Write> writes) {
  SmallVector<Value> values;
  SmallVector<ValueRange> indices, masks;
  for (const Write &write : writes) {
    values.push_back(write.value);
    indices.push_back(write.indices);
    masks.push_back(write.mask ? ValueRange(write.mask) : ValueRange());
  }
  build(b, state, values, indices, masks);
}

SmallVector<Write> WriteOp::getWrites() {
  SmallVector<Write> writes;
  for (auto [value, indices, mask] :
       llvm::zip_equal(getValues(), getIndices(), getMasks()))
    writes.push_back({value, indices, mask.empty() ? Value() : mask.front()});
  return writes;
}

LogicalResult WriteOp::verify() {
  if (!isa<AlgorithmOpInterface>((*this)->getParentOp()))
    return emitOpError("must end the store region of an algorithm");
  size_t numValues = getValues().size();
  if (getIndexCounts().size() != numValues ||
      getMaskCounts().size() != numValues ||
      llvm::any_of(getMaskCounts(), [](int32_t count) { return count > 1; }))
    return emitOpError("needs one list of indices and at most one mask for "
                       "each value");
  return success();
}
