//===- BufferizableOpInterfaceImpl.cpp - Bufferization --------------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/BufferizableOpInterfaceImpl.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace mlir::cccl;

static LogicalResult refuseHiddenTensor(Operation *op) {
  return op->emitOpError("hides a tensor from bufferization in an operator or "
                         "iterator; run 'cccl-normalize' first");
}

/// The op's operands, with a buffer for each tensor.
static FailureOr<SmallVector<Value>>
getBufferOperands(Operation *op, RewriterBase &rewriter,
                  const BufferizationOptions &options,
                  const BufferizationState &state) {
  SmallVector<Value> operands = op->getOperands();
  for (Value &operand : operands) {
    if (!isa<TensorType>(operand.getType()))
      continue;
    FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
    if (failed(buffer))
      return failure();
    operand = *buffer;
  }
  return operands;
}

/// `buffer`, or a contiguous copy if it turns out not to be one. A tensor has
/// no layout, so its user cannot see to that.
static Value makeContiguous(Emitter &e, TypedValue<MemRefType> buffer) {
  MemRefType type = buffer.getType();
  if (type.getLayout().isIdentity())
    return buffer;
  auto copy = [&]() -> Value {
    Value rowMajor = memref::AllocOp::create(
        e, memref::getMixedSizes(e, e.getLoc(), buffer), type.getElementType());
    memref::CopyOp::create(e, buffer, rowMajor);
    return rowMajor;
  };
  Type anyLayout = getMemRefTypeWithFullyDynamicLayout(
      RankedTensorType::get(type.getShape(), type.getElementType()));
  auto forgetLayout = [&](Value array) {
    return Values{e.createOrFold<memref::CastOp>(anyLayout, array)};
  };
  return e
      .choose(
          Footprint(e, buffer).isContiguous,
          [&] { return forgetLayout(buffer); },
          [&] { return forgetLayout(copy()); })
      .front();
}

/// The position of `operand` among the outputs and then the counts, if it is
/// one.
static std::optional<unsigned> getOutputIndex(OpOperand &operand) {
  auto op = cast<AlgorithmOpInterface>(operand.getOwner());
  for (auto [i, output] : llvm::enumerate(op.getDestinations()))
    if (output == &operand)
      return i;
  return std::nullopt;
}

namespace {

template <typename Op>
struct AlgorithmModel
    : BufferizableOpInterface::ExternalModel<AlgorithmModel<Op>, Op> {
  bool bufferizesToMemoryRead(Operation *operation, OpOperand &operand,
                              const AnalysisState &) const {
    auto op = cast<AlgorithmOpInterface>(operation);
    std::optional<unsigned> output = getOutputIndex(operand);
    if (!output || *output >= op.getOutputs().size())
      return !output;
    // The tail of a compacted output is undefined.
    return op.getResultSpace() == ResultSpace::Compacted
               ? !op.writesEachResult(*output)
               : !op.overwritesOutput(*output);
  }

  bool bufferizesToMemoryWrite(Operation *, OpOperand &operand,
                               const AnalysisState &) const {
    return getOutputIndex(operand).has_value();
  }

  AliasingValueList getAliasingValues(Operation *op, OpOperand &operand,
                                      const AnalysisState &) const {
    std::optional<unsigned> output = getOutputIndex(operand);
    if (!output)
      return {};
    SmallVector<OpOperand *> destinations =
        cast<AlgorithmOpInterface>(op).getDestinations();
    size_t result = 0;
    for (OpOperand *earlier : ArrayRef(destinations).take_front(*output))
      result += getTensorTypes(earlier->get().getType()).size();
    return {{op->getResult(result), BufferRelation::Equivalent}};
  }

  bool bufferizesToElementwiseAccess(Operation *operation,
                                     const AnalysisState &,
                                     ArrayRef<OpOperand *> operands) const {
    auto op = cast<AlgorithmOpInterface>(operation);
    SmallVector<AffineMap> maps = op.getInputMaps();
    return op.canRunInPlace() &&
           llvm::all_of(operands, [&](OpOperand *operand) {
             if (std::optional<unsigned> output = getOutputIndex(*operand))
               return !op.scattersOutput(*output);
             unsigned input = operand->getOperandNumber();
             return input < maps.size() && maps[input].isIdentity();
           });
  }

  /// The analysis lets results that nothing reads share a buffer, but outputs
  /// must lie apart.
  LogicalResult resolveConflicts(Operation *op, RewriterBase &rewriter,
                                 const AnalysisState &analysis,
                                 const BufferizationState &state) const {
    SmallVector<OpOperand *> inPlace, dead;
    for (OpOperand *output : cast<AlgorithmOpInterface>(op).getDestinations())
      if (isa<TensorType>(output->get().getType()) &&
          analysis.isInPlace(*output))
        inPlace.push_back(output);
    for (OpOperand *output : inPlace) {
      auto sharesBuffer = [&](OpOperand *other) {
        return other != output && !llvm::is_contained(dead, other) &&
               analysis.areAliasingBufferizedValues(other->get(),
                                                    output->get());
      };
      Value result = getAliasingValues(op, *output, analysis).begin()->value;
      if (result.use_empty() && llvm::any_of(inPlace, sharesBuffer))
        dead.push_back(output);
    }

    if (failed(
            cast<BufferizableOpInterface>(op).resolveTensorOpOperandConflicts(
                rewriter, analysis, state)))
      return failure();
    rewriter.setInsertionPoint(op);
    for (OpOperand *output : dead) {
      FailureOr<Value> own = allocateTensorForShapedValue(
          rewriter, op->getLoc(), output->get(), analysis.getOptions(), state,
          /*copy=*/false);
      if (failed(own))
        return failure();
      rewriter.modifyOpInPlace(op, [&] { output->set(*own); });
    }
    return success();
  }

  /// Threads run a region at once, so each needs its own copy of what it
  /// writes.
  bool isParallelRegion(Operation *, unsigned) const { return true; }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    FailureOr<SmallVector<Value>> operands =
        getBufferOperands(op, rewriter, options, state);
    if (failed(operands))
      return failure();
    SmallVector<Value> results;
    for (OpOperand *output : cast<AlgorithmOpInterface>(op).getDestinations())
      if (isa<TensorType>(output->get().getType()))
        results.push_back((*operands)[output->getOperandNumber()]);
    if (results.size() != op->getNumResults())
      return refuseHiddenTensor(op);

    auto bufferized = Op::create(rewriter, op->getLoc(), TypeRange(), *operands,
                                 cast<Op>(op).getProperties(),
                                 op->getDiscardableAttrDictionary().getValue());
    for (auto [from, to] :
         llvm::zip(op->getRegions(), bufferized->getRegions()))
      rewriter.inlineRegionBefore(from, to, to.end());
    replaceOpWithBufferizedValues(rewriter, op, results);
    return success();
  }
};

template <typename Model, typename Op>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility)
struct ReadOnlyModel : BufferizableOpInterface::ExternalModel<Model, Op> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }
  AliasingValueList getAliasingValues(Operation *, OpOperand &,
                                      const AnalysisState &) const {
    return {};
  }
};

struct CallExternModel : ReadOnlyModel<CallExternModel, CallExternOp> {
  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    FailureOr<SmallVector<Value>> operands =
        getBufferOperands(op, rewriter, options, state);
    if (failed(operands))
      return failure();
    for (auto [operand, buffer] : llvm::zip(op->getOperands(), *operands)) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      Emitter e(op->getLoc(), rewriter);
      e.setInsertionPoint(findOutermostAlgorithm(op, operand));
      buffer = makeContiguous(e, cast<TypedValue<MemRefType>>(buffer));
    }
    rewriter.modifyOpInPlace(op, [&] { op->setOperands(*operands); });
    return success();
  }
};

struct CacheHintModel
    : BufferizableOpInterface::ExternalModel<CacheHintModel, CacheHintOp> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return false;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }
  AliasingValueList getAliasingValues(Operation *op, OpOperand &,
                                      const AnalysisState &) const {
    return {{op->getResult(0), BufferRelation::Equivalent}};
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto hint = cast<CacheHintOp>(op);
    FailureOr<Value> buffer =
        getBuffer(rewriter, hint.getSource(), options, state);
    if (failed(buffer))
      return failure();
    replaceOpWithNewBufferizedOp<CacheHintOp>(rewriter, op, hint.getModifier(),
                                              *buffer);
    return success();
  }
};

/// An operator or iterator reads its tensor later, where it is used. The
/// analysis would miss that, and let the tensor be overwritten in between.
template <typename Op>
struct RefusingModel : ReadOnlyModel<RefusingModel<Op>, Op> {
  LogicalResult verifyAnalysis(Operation *op, const AnalysisState &) const {
    WalkResult result = op->walk([](Operation *nested) {
      return llvm::any_of(nested->getOperandTypes(), llvm::IsaPred<TensorType>)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    return result.wasInterrupted() ? refuseHiddenTensor(op) : success();
  }

  LogicalResult bufferize(Operation *op, RewriterBase &,
                          const BufferizationOptions &,
                          BufferizationState &) const {
    return refuseHiddenTensor(op);
  }
};

template <template <typename> class Model, typename... Ops>
void attach(MLIRContext *context) {
  (Ops::template attachInterface<Model<Ops>>(*context), ...);
}

} // namespace

void cccl::registerBufferizableOpInterfaceExternalModels(
    DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, CCCLDialect *) {
    context->loadDialect<memref::MemRefDialect>();
    attach<AlgorithmModel, AdjacentDifferenceOp, ForEachOp, HistogramOp,
           LineTransformOp, MergeOp, PartitionOp, ReduceByIndexOp, ReduceOp,
           RunLengthEncodeOp, ScanOp, SearchOp, SelectOp, SortOp, TopKOp,
           TransformOp, UniqueOp>(context);
    attach<RefusingModel, CacheModifiedIteratorOp, ExternalIteratorOp, LambdaOp,
           OffsetIteratorOp, OperatorOp, PermutationIteratorOp,
           ReverseIteratorOp, StridedIteratorOp, TransformIteratorOp,
           ZipIteratorOp>(context);
    CacheHintOp::attachInterface<CacheHintModel>(*context);
    CallExternOp::attachInterface<CallExternModel>(*context);
  });
}
