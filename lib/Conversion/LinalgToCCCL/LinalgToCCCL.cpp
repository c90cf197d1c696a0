//===- LinalgToCCCL.cpp - Upstream array code as algorithms ---------------===//

#include "Conversions.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CONVERTLINALGTOCCCLPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static bool isElementwiseOnTensors(Operation *op) {
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return isa<TensorType>(select.getCondition().getType());
  return op->hasTrait<OpTrait::Scalarizable>() &&
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>);
}

static bool isLinalg(Operation *op) {
  return op->getName().getDialectNamespace() == "linalg" &&
         !isa<linalg::IndexOp, linalg::YieldOp>(op);
}

static bool computesArrays(Operation *op) {
  return isLinalg(op) || isElementwiseOnTensors(op) ||
         isa<tensor::ConcatOp, tensor::GenerateOp, tensor::PadOp,
             tensor::ReshapeOp, tensor::SplatOp>(op);
}

static LogicalResult checkTypes(Operation *op) {
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  for (Type type : types)
    if (isa<ShapedType>(type) && !isArrayType(type))
      return op->emitOpError() << "works on " << type
                               << ", which is not a ranked array of elements";
  return success();
}

/// Rewrites a `linalg` op that is not one loop nest as those that are.
static LogicalResult decompose(IRRewriter &rewriter, Operation *op) {
  bool isOnTensors = op->getNumResults() != 0;
  rewriter.setInsertionPoint(op);
  if (auto pack = dyn_cast<linalg::PackOp>(op);
      pack && isOnTensors && succeeded(linalg::lowerPack(rewriter, pack)))
    return success();
  if (auto unpack = dyn_cast<linalg::UnPackOp>(op);
      unpack && isOnTensors && succeeded(linalg::lowerUnPack(rewriter, unpack)))
    return success();
  if (auto whole = dyn_cast<linalg::AggregatedOpInterface>(op);
      whole && isOnTensors) {
    if (FailureOr<Values> results = whole.decomposeOperation(rewriter);
        succeeded(results)) {
      rewriter.replaceOp(op, *results);
      return success();
    }
  }
  return op->emitOpError("cannot be compiled; write it as a 'linalg.generic'");
}

/// Front ends keep a reduced dimension as one of length 1. Without those, the
/// maps of its consumers are plain broadcasts, through which fusion can see.
static linalg::LinalgOp dropUnitDims(IRRewriter &rewriter,
                                     linalg::LinalgOp op) {
  auto hasUnitDim = [](Type type) {
    auto array = dyn_cast<RankedTensorType>(type);
    return array && llvm::is_contained(array.getShape(), 1);
  };
  if (!op.hasPureTensorSemantics() ||
      llvm::none_of(op->getOperandTypes(), hasUnitDim))
    return op;
  rewriter.setInsertionPoint(op);
  auto generic = dyn_cast<linalg::GenericOp>(*op);
  if (!generic)
    generic = linalg::generalizeNamedOp(rewriter, op).value_or(generic);
  if (!generic)
    return op;
  auto dropped = linalg::dropUnitDims(rewriter, generic, {});
  if (failed(dropped))
    return generic;
  rewriter.replaceOp(generic, dropped->replacements);
  return cast<linalg::LinalgOp>(*dropped->resultOp);
}

static void convert(IRRewriter &rewriter, Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    insertSizeChecks(structured);
    op = dropUnitDims(rewriter, structured);
  }
  Emitter e(op);
  Values results =
      TypeSwitch<Operation *, Values>(op)
          .Case<linalg::LinalgOp, tensor::ConcatOp, tensor::GenerateOp,
                tensor::PadOp, tensor::ReshapeOp, tensor::SplatOp>(
              [&](auto known) { return emitAlgorithms(e, known); })
          .Default([&](Operation *) { return emitElementwise(e, op); });
  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes()))
    result = e.createOrFold<tensor::CastOp>(type, result);
  rewriter.replaceOp(op, results);
}

/// Inner ops come first.
static SmallVector<Operation *> findArrayOps(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (computesArrays(op))
      ops.push_back(op);
  });
  return ops;
}

namespace {

struct ConvertLinalgToCCCL
    : cccl::impl::ConvertLinalgToCCCLPassBase<ConvertLinalgToCCCL> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    for (Operation *op : findArrayOps(getOperation()))
      if (failed(checkTypes(op)) ||
          (isLinalg(op) && !isa<linalg::LinalgOp>(op) &&
           failed(decompose(rewriter, op))))
        return signalPassFailure();
    for (Operation *op : findArrayOps(getOperation()))
      convert(rewriter, op);
    getOperation()->walk([](Operation *op) {
      TypeSwitch<Operation *>(op).Case<tensor::CastOp, tensor::ExpandShapeOp>(
          [](auto view) { insertSizeChecks(view); });
    });
  }
};

} // namespace
