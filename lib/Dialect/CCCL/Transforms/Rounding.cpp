//===- Rounding.cpp - Narrow floats and rounding modes --------------------===//

#include "Rounding.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::cccl;

using arith::CmpFPredicate;

/// Rounds to nearest even, and then steps to the neighbour that the mode wants.
static LogicalResult expandRoundingMode(arith::TruncFOp op,
                                        PatternRewriter &rewriter) {
  auto type = dyn_cast<FloatType>(op.getType());
  std::optional<arith::RoundingMode> mode = op.getRoundingmode();
  if (!mode || !type || type.getWidth() < 16)
    return failure();

  Emitter e(op.getLoc(), rewriter);
  Value x = op.getIn(), magnitude = math::AbsFOp::create(e, x);
  auto compare = [&](CmpFPredicate predicate, Value lhs, Value rhs) {
    return Val(e, arith::CmpFOp::create(e, predicate, lhs, rhs));
  };
  // How far the float with these bits lies beyond `x`, away from zero.
  auto getExcess = [&](Value bits) -> Value {
    Value narrow = arith::BitcastOp::create(e, type, bits);
    Value wide = arith::ExtFOp::create(e, x.getType(), narrow);
    return arith::SubFOp::create(e, math::AbsFOp::create(e, wide), magnitude);
  };
  Value zero = arith::ConstantOp::create(e, e.getZeroAttr(x.getType()));
  Val nearest(e, arith::BitcastOp::create(e, e.getIntegerType(type.getWidth()),
                                          arith::TruncFOp::create(e, type, x)));
  Value excess = getExcess(nearest);
  Val inward =
      e.select(compare(CmpFPredicate::OGT, excess, zero), nearest - 1, nearest);
  Val outward =
      e.select(compare(CmpFPredicate::OLT, excess, zero), nearest + 1, nearest);

  Val bits = nearest;
  switch (*mode) {
  case arith::RoundingMode::to_nearest_even:
    break;
  case arith::RoundingMode::toward_zero:
    bits = inward;
    break;
  case arith::RoundingMode::upward:
    bits = e.select(nearest < 0, inward, outward);
    break;
  case arith::RoundingMode::downward:
    bits = e.select(nearest < 0, outward, inward);
    break;
  case arith::RoundingMode::to_nearest_away:
    Val isTie = compare(CmpFPredicate::OEQ, getExcess(outward),
                        arith::NegFOp::create(e, excess));
    bits = e.select(isTie, outward, nearest);
    break;
  }
  rewriter.replaceOpWithNewOp<arith::BitcastOp>(op, type, bits);
  return success();
}

/// Of the low `numBits`, keeps only whether any is set, in the bit above them.
/// Rounding the result to fewer bits is then the same as rounding `x`.
static Val roundToOdd(Val x, int64_t numBits) {
  int64_t mask = (int64_t{1} << numBits) - 1;
  return (x | ((x & mask) + mask)) & ~mask;
}

/// LLVM converts through `f32`, which would round twice.
template <typename ToFloatOp>
static LogicalResult expandIntegerToBFloat16(ToFloatOp op,
                                             PatternRewriter &rewriter) {
  if (!op.getType().isBF16())
    return failure();
  constexpr int64_t kDoubleDigits = 53, kSingleDigits = 24;
  Emitter e(op.getLoc(), rewriter);
  Val x = e.val(op.getIn());
  if (x.getType().isInteger(64)) {
    constexpr int64_t kLimit = int64_t{1} << kDoubleDigits;
    Val isExact = x < kLimit && x > (isa<arith::SIToFPOp>(op) ? -kLimit : -1);
    x = e.select(isExact, x, roundToOdd(x, 64 - kDoubleDigits));
  }
  Value wide = ToFloatOp::create(e, e.getF64Type(), Value(x));
  Val bits(e, arith::BitcastOp::create(e, e.getI64Type(), wide));
  wide = arith::BitcastOp::create(
      e, e.getF64Type(),
      Value(roundToOdd(bits, kDoubleDigits - kSingleDigits)));
  rewriter.replaceOpWithNewOp<arith::TruncFOp>(op, op.getType(), wide);
  return success();
}

static bool isHalfPrecision(Type type) {
  return isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(type));
}

namespace {

/// Computes in `f32`, and rounds each result. Upstream's emulation lets later
/// passes drop the rounding between two ops, so results would vary with them.
struct WidenHalfPrecision : RewritePattern {
  explicit WidenHalfPrecision(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!isa_and_nonnull<arith::ArithDialect, math::MathDialect>(
            op->getDialect()) ||
        isa<arith::BitcastOp, arith::ConstantOp, arith::ExtFOp, arith::SelectOp,
            arith::TruncFOp, arith::ScalingExtFOp, arith::ScalingTruncFOp,
            math::IsNormalOp>(op) ||
        (llvm::none_of(op->getOperandTypes(), isHalfPrecision) &&
         llvm::none_of(op->getResultTypes(), isHalfPrecision)))
      return failure();

    ImplicitLocOpBuilder b(op->getLoc(), rewriter);
    auto widen = [&](Type type) -> Type {
      auto vector = dyn_cast<VectorType>(type);
      return vector ? vector.clone(b.getF32Type()) : Type(b.getF32Type());
    };
    IRMapping mapping;
    for (Value operand : op->getOperands())
      if (isHalfPrecision(operand.getType()))
        mapping.map(operand, arith::ExtFOp::create(b, widen(operand.getType()),
                                                   operand));

    Values results = b.clone(*op, mapping)->getResults();
    for (Value &result : results) {
      Type type = result.getType();
      if (!isHalfPrecision(type))
        continue;
      result.setType(widen(type));
      result = arith::TruncFOp::create(b, type, result);
    }
    rewriter.replaceOp(op, results);
    return success();
  }
};

} // namespace

void cccl::populateRoundingPatterns(RewritePatternSet &patterns) {
  patterns.add<WidenHalfPrecision>(patterns.getContext());
  patterns.add(expandRoundingMode);
  patterns.add(expandIntegerToBFloat16<arith::SIToFPOp>, /*benefit=*/2);
  patterns.add(expandIntegerToBFloat16<arith::UIToFPOp>, /*benefit=*/2);
}
