//===- ExpandOps.cpp - Scalar ops that some target lacks ------------------===//

#include "Printf.h"
#include "Rounding.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_EXPANDOPSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static LogicalResult expandMakeStruct(MakeStructOp op,
                                      PatternRewriter &rewriter) {
  Emitter e(op.getLoc(), rewriter);
  StructType type = op.getType();
  Values words = packWords(e, op.getFields(), type.getOffsets(), type.getSize(),
                           getElementSize(getWordTypes(type).front()));
  rewriter.replaceOpWithNewOp<FromWordsOp>(op, type, words);
  return success();
}

static LogicalResult expandGetField(GetFieldOp op, PatternRewriter &rewriter) {
  Emitter e(op.getLoc(), rewriter);
  int64_t offset = op.getSource().getType().getOffsets()[op.getPosition()];
  ValueRange words = ToWordsOp::create(e, op.getSource()).getWords();
  rewriter.replaceOp(op, unpackElement(e, words, op.getType(), offset));
  return success();
}

/// Raises by squaring, with `multiply`, to an exponent that counts as unsigned.
static Value emitPower(Emitter &e, Value base, Val exponent, Value one,
                       function_ref<Value(Value, Value)> multiply) {
  return e.loopWhile(
      {one, base, exponent},
      [&](ValueRange state) { return !e.val(state[2]).equals(0); },
      [&](ValueRange state) -> Values {
        Val isOdd = (e.val(state[2]) & 1).equals(1);
        return {e.select(isOdd, multiply(state[0], state[1]), state[0]),
                multiply(state[1], state[1]), e.val(state[2]) >> 1};
      })[0];
}

/// Upstream's expansion is a function in the module, which kernels cannot call.
static LogicalResult expandIPowI(math::IPowIOp op, PatternRewriter &rewriter) {
  if (!op.getType().isIntOrIndex())
    return failure();
  Emitter e(op.getLoc(), rewriter);
  Val base = e.val(op.getLhs()), exponent = e.val(op.getRhs());
  Value power = emitPower(e, base, exponent, e.integer(op.getType(), 1),
                          [&](Value a, Value b) { return e.val(a) * b; });
  // A negative exponent leaves only the powers of 1 and -1.
  Val vanishes = exponent < 0 && !(base.equals(1) || base.equals(-1));
  rewriter.replaceOp(op, e.select(vanishes, e.integer(op.getType(), 0), power));
  return success();
}

static Value emitFloat(Emitter &e, Type type, const APFloat &value) {
  return arith::ConstantOp::create(e, e.getFloatAttr(type, value));
}

/// libdevice and LLVM take only an `i32` exponent, and round differently.
static LogicalResult expandFPowI(math::FPowIOp op, PatternRewriter &rewriter) {
  auto type = dyn_cast<FloatType>(op.getType());
  if (!type || type.getWidth() < 32)
    return failure();
  Emitter e(op.getLoc(), rewriter);
  Val exponent = e.val(op.getRhs());
  Val magnitude = exponent.max(e.integer(exponent.getType(), 0) - exponent);
  Value one = emitFloat(e, type, APFloat::getOne(type.getFloatSemantics()));
  Value power =
      emitPower(e, op.getLhs(), magnitude, one, [&](Value a, Value b) {
        return arith::MulFOp::create(e, a, b);
      });
  rewriter.replaceOp(
      op, e.select(exponent < 0, arith::DivFOp::create(e, one, power), power));
  return success();
}

static LogicalResult expandSincos(math::SincosOp op,
                                  PatternRewriter &rewriter) {
  Emitter e(op.getLoc(), rewriter);
  rewriter.replaceOp(op, {math::SinOp::create(e, op.getOperand()),
                          math::CosOp::create(e, op.getOperand())});
  return success();
}

/// Upstream's expansion swaps the bounds.
static LogicalResult expandClamp(math::ClampFOp op, PatternRewriter &rewriter) {
  Value capped = arith::MinimumFOp::create(rewriter, op.getLoc(), op.getValue(),
                                           op.getMax());
  rewriter.replaceOpWithNewOp<arith::MaximumFOp>(op, capped, op.getMin());
  return success();
}

/// Each class of floats but NaN is a range of magnitudes.
template <typename ClassifyOp>
static LogicalResult expandClassify(ClassifyOp op, PatternRewriter &rewriter) {
  auto type = dyn_cast<FloatType>(op.getOperand().getType());
  if (!type)
    return failure();
  const llvm::fltSemantics &semantics = type.getFloatSemantics();
  APFloat lowest = APFloat::getZero(semantics);
  APFloat highest = APFloat::getLargest(semantics);
  if (isa<math::IsNormalOp>(op))
    lowest = APFloat::getSmallestNormalized(semantics);
  else if (isa<math::IsInfOp>(op))
    lowest = highest = APFloat::getInf(semantics);

  Emitter e(op.getLoc(), rewriter);
  Value magnitude = math::AbsFOp::create(e, op.getOperand());
  auto compare = [&](arith::CmpFPredicate predicate, const APFloat &bound) {
    return Val(e, arith::CmpFOp::create(e, predicate, magnitude,
                                        emitFloat(e, type, bound)));
  };
  Val isHighEnough = compare(arith::CmpFPredicate::OGE, lowest);
  rewriter.replaceOp(op, isHighEnough &&
                             compare(arith::CmpFPredicate::OLE, highest));
  return success();
}

static LogicalResult expandAddWithCarry(arith::AddUIExtendedOp op,
                                        PatternRewriter &rewriter) {
  Emitter e(op.getLoc(), rewriter);
  Value sum = e.val(op.getLhs()) + op.getRhs();
  rewriter.replaceOp(op,
                     {sum, arith::CmpIOp::create(e, arith::CmpIPredicate::ult,
                                                 sum, op.getLhs())});
  return success();
}

static LogicalResult expandComplexBitcast(complex::BitcastOp op,
                                          PatternRewriter &rewriter) {
  Value source = op.getOperand();
  if (!isElementType(source.getType()) || !isElementType(op.getType()))
    return failure();
  Emitter e(op.getLoc(), rewriter);
  rewriter.replaceOp(op, unpackItem(e, packItem(e, source), op.getType()));
  return success();
}

/// Upstream's lowering compares only the low 32 bits.
static LogicalResult expandSwitch(scf::IndexSwitchOp op,
                                  PatternRewriter &rewriter) {
  if (op.getCases().empty())
    return failure();
  Emitter e(op.getLoc(), rewriter);
  Values results;
  Block *otherwise = nullptr;
  for (auto [key, body] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    auto branch = scf::IfOp::create(
        e, op.getResultTypes(), e.val(op.getArg()).equals(key),
        /*addThenBlock=*/false, /*addElseBlock=*/false);
    rewriter.inlineRegionBefore(body, branch.getThenRegion(),
                                branch.getThenRegion().end());
    if (otherwise)
      scf::YieldOp::create(e, branch.getResults());
    else
      results = branch.getResults();
    otherwise = e.createBlock(&branch.getElseRegion());
  }
  rewriter.mergeBlocks(&op.getDefaultBlock(), otherwise);
  rewriter.replaceOp(op, results);
  return success();
}

/// Leaves the kinds that every target has, and makes compare-and-swap loops of
/// the rest.
static LogicalResult expandAtomic(memref::AtomicRMWOp op,
                                  PatternRewriter &rewriter) {
  using Kind = arith::AtomicRMWKind;
  Type type = op.getType();
  bool isNative = type.getIntOrFloatBitWidth() >= 32 &&
                  (isa<FloatType>(type) ? op.getKind() == Kind::addf
                                        : op.getKind() != Kind::muli);
  if (isNative)
    return failure();

  auto generic = memref::GenericAtomicRMWOp::create(
      rewriter, op.getLoc(), op.getMemref(), op.getIndices());
  rewriter.setInsertionPointToEnd(generic.getBody());
  Value updated =
      op.getKind() == Kind::assign
          ? op.getValue()
          : arith::getReductionOp(op.getKind(), rewriter, op.getLoc(),
                                  generic.getCurrentValue(), op.getValue());
  memref::AtomicYieldOp::create(rewriter, op.getLoc(), updated);
  rewriter.replaceOp(op, generic);
  return success();
}

static LogicalResult expandTally(TallyOp op, PatternRewriter &rewriter) {
  Emitter e(op.getLoc(), rewriter);
  Value one = e.integer(op.getBins().getType().getElementType(), 1);
  Val numBins = e.val(getArraySize(e, op.getBins(), 0));
  e.when(e.val(op.getIndex()).isBelow(numBins), [&] {
    memref::AtomicRMWOp::create(e, arith::AtomicRMWKind::addi, one,
                                op.getBins(), op.getIndex());
  });
  rewriter.eraseOp(op);
  return success();
}

/// The kernels have taken the hint by now.
static LogicalResult dropCacheHint(CacheHintOp op, PatternRewriter &rewriter) {
  rewriter.replaceOp(op, op.getSource());
  return success();
}

namespace {

struct ExpandOps : cccl::impl::ExpandOpsPassBase<ExpandOps> {
  using Base::Base;

  void runOnOperation() override {
    WalkResult printfs = getOperation()->walk([](gpu::PrintfOp op) {
      return WalkResult(promotePrintfArguments(op));
    });
    if (printfs.wasInterrupted())
      return signalPassFailure();

    RewritePatternSet patterns(&getContext());
    populateRoundingPatterns(patterns);
    patterns.add(expandMakeStruct).add(expandGetField);
    if (atomics)
      patterns.add(expandAtomic);
    patterns.add(expandIPowI).add(expandFPowI).add(expandTally);
    patterns.add(expandSincos).add(expandClamp).add(expandAddWithCarry);
    patterns.add(expandComplexBitcast).add(expandSwitch).add(dropCacheHint);
    patterns.add(expandClassify<math::IsFiniteOp>);
    patterns.add(expandClassify<math::IsInfOp>);
    patterns.add(expandClassify<math::IsNormalOp>);
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    arith::populateExpandF4E2M1Patterns(patterns);
    arith::populateExpandF8E8M0Patterns(patterns);
    arith::populateExpandScalingExtTruncPatterns(patterns);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
