//===- Binners.cpp - From a sample to its bin -----------------------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

using namespace mlir;
using namespace mlir::cccl;

Value cccl::emitWidened(Emitter &e, HistogramOp op, Value number, Type type) {
  if (number.getType() == type)
    return number;
  if (isa<FloatType>(type))
    return arith::ExtFOp::create(e, type, number);
  return op.getIsUnsigned() ? e.val(number).to(type)
                            : e.val(number).signExtendTo(type);
}

static Val isAtMost(Emitter &e, HistogramOp op, Value a, Value b) {
  if (isa<FloatType>(a.getType()))
    return {e, arith::CmpFOp::create(e, arith::CmpFPredicate::OLE, a, b)};
  return op.getIsUnsigned() ? !e.val(b).isBelow(a) : e.val(a) <= b;
}

static Binner binByEdges(Emitter &e, HistogramOp op) {
  return [&e, op](Value sample) mutable {
    TableOpInterface table = op;
    Value wide = emitWidened(e, op, sample, table.getEntryTypes().front());
    Val numBins = e.val(op.getTableLength());
    Val numEdges = e.select(numBins > 0, numBins + 1, numBins);
    return e.bisect(e.index(0), numEdges, [&](Val i) {
      return isAtMost(e, op, emitTableEntry(e, op, i).front(), wide);
    }) - 1;
  };
}

static Binner binFloatsEvenly(Emitter &e, HistogramOp op) {
  Type type = op.getRange()[0].getType().isF64() ? Type(e.getF64Type())
                                                 : e.getF32Type();
  Value lower = emitWidened(e, op, op.getRange()[0], type);
  Value upper = emitWidened(e, op, op.getRange()[1], type);
  Val numBins = e.val(op.getResultLength());
  Value count = arith::SIToFPOp::create(e, type, numBins.to(e.getI64Type()));
  Value scale =
      arith::DivFOp::create(e, count, arith::SubFOp::create(e, upper, lower));
  // That of a tiny range would be infinite.
  scale = arith::MinNumFOp::create(
      e, scale,
      arith::ConstantFloatOp::create(
          e, cast<FloatType>(type),
          APFloat::getLargest(cast<FloatType>(type).getFloatSemantics())));
  Val lastBin = (numBins - 1).toI32();
  return [=, &e](Value sample) {
    Value x = emitWidened(e, op, sample, type);
    Val isInRange = isAtMost(e, op, lower, x) && !isAtMost(e, op, upper, x);
    Value scaled =
        arith::MulFOp::create(e, arith::SubFOp::create(e, x, lower), scale);
    Value bin = arith::FPToUIOp::create(e, e.getI32Type(), scaled);
    return e.select(isInRange, arith::MinUIOp::create(e, bin, lastBin),
                    e.i32(-1));
  };
}

/// The next 64 binary places of `remainder / divisor`, which is less than 1.
static Val divideFurther(Emitter &e, Val &remainder, Val divisor) {
  Values state = e.loop(
      e.index(0), e.index(64), 1, {e.integer(e.getI64Type(), 0), remainder},
      [&](Val, ValueRange current) -> Values {
        Val rest = e.val(current[1]), lack = divisor - rest;
        Val fits = !rest.isBelow(lack);
        return {(e.val(current[0]) << 1) | fits.to(e.getI64Type()),
                e.select(fits, rest - lack, rest << 1)};
      });
  remainder = e.val(state[1]);
  return e.val(state[0]);
}

/// A GPU divides slowly, so this multiplies by `bins / width`, rounded up to
/// twice as many binary places as the bounds have bits. The error then stays
/// below `1 / width`, and the floor of the product is exact.
static Binner binIntegersEvenly(Emitter &e, HistogramOp op) {
  Type i64 = e.getI64Type();
  bool isNarrow = getElementSize(op.getRange()[0].getType()) <= 4;
  Type type = isNarrow ? e.getI32Type() : i64;
  Val lower = e.val(emitWidened(e, op, op.getRange()[0], type));
  Val width = e.val(emitWidened(e, op, op.getRange()[1], type)) - lower;
  // The division may be moved above the check of the range.
  Val divisor = e.select(width.equals(0), e.integer(type, 1), width).to(i64);
  Val numBins = e.val(op.getResultLength()).to(i64);
  Val whole = numBins / divisor, remainder = numBins % divisor;
  Val high = divideFurther(e, remainder, divisor);
  Val low = isNarrow ? high : divideFurther(e, remainder, divisor);
  Val roundedUp = low + (!remainder.equals(0)).to(i64);
  high = high + roundedUp.isBelow(low).to(i64);

  return [=, &e](Value sample) {
    Val offset = e.val(emitWidened(e, op, sample, type)) - lower;
    Val wide = offset.to(i64);
    auto multiplyHigh = [&](Val factor) {
      return e.val(arith::MulUIExtendedOp::create(e, wide, factor).getHigh());
    };
    auto multiplyByFraction = [&] {
      if (isNarrow)
        return (wide * (roundedUp >> 32) +
                ((wide * roundedUp.toI32().to(i64)) >> 32)) >>
               32;
      Val middle = wide * high;
      Val carries = (middle + multiplyHigh(roundedUp)).isBelow(middle);
      return multiplyHigh(high) + carries.to(i64);
    };
    Val bin = wide * whole + multiplyByFraction();
    return e.select(offset.isBelow(width), bin.toI32(), e.i32(-1));
  };
}

Binner cccl::emitBinner(Emitter &e, HistogramOp op) {
  if (op.hasTable())
    return binByEdges(e, op);
  return isa<FloatType>(op.getRange()[0].getType()) ? binFloatsEvenly(e, op)
                                                    : binIntegersEvenly(e, op);
}
