//===- PrintArithmetic.cpp - Arithmetic and aggregates in LLVM 7 ----------===//

#include "FunctionPrinter.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::LLVM;

using llvm::formatv;

static bool isHalfPrecision(Type type) {
  return isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(type));
}

static bool touchesHalfPrecision(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isHalfPrecision) ||
         llvm::any_of(op->getResultTypes(), isHalfPrecision);
}

/// "add" for `llvm.add`, and "ctpop" for `llvm.intr.ctpop`.
static StringRef getMnemonic(Operation *op) {
  return op->getName().getStringRef().rsplit('.').second;
}

LogicalResult FunctionPrinter::printMinMax(Operation *op, StringRef predicate) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (!lhs.getType().isInteger())
    return failure();
  return define(
      op, "select i1 {0}, {1}, {2}",
      temporary("icmp {0} {1}, {2}", predicate, typed(lhs), name(rhs)),
      typed(lhs), typed(rhs));
}

/// PTX's `min` and `max` order the zeros, but ignore a NaN unless told not to.
LogicalResult FunctionPrinter::printNanMinMax(Operation *op,
                                              StringRef instruction) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  Type type = lhs.getType();
  if (!type.isF32() && !type.isF64())
    return failure();
  if (type.isF32() && scope.sm >= 80)
    return define(op,
                  R"(call float asm "{0}.NaN.f32 $0, $1, $2;", "=f,f,f"({1}))",
                  instruction, typed(op->getOperands()));
  std::string spelled = spellType(type);
  std::string intrinsic =
      formatv("llvm.nvvm.f{0}.{1}", instruction, spelled.front());
  scope.intrinsics.insert(
      formatv("declare {0} @{1}({0}, {0})", spelled, intrinsic));
  std::string ordered = temporary("call {0} @{1}({2})", spelled, intrinsic,
                                  typed(op->getOperands()));
  std::string hasNan = temporary("fcmp uno {0}, {1}", typed(lhs), name(rhs));
  return define(op, "select i1 {0}, {1} 0x7FF8000000000000, {1} {2}", hasNan,
                spelled, ordered);
}

LogicalResult FunctionPrinter::printArithmetic(Operation *operation) {
  if (operation->getNumOperands() == 0 || operation->getNumResults() != 1)
    return failure();
  Value first = operation->getOperand(0);
  Type from = first.getType(), to = operation->getResultTypes().front();
  // Upstream extends each float for `vprintf`, even a `double`.
  if (isa<FPExtOp>(operation) && from == to)
    return define(operation, "bitcast {0} to {1}", typed(first), spellType(to));
  if (touchesHalfPrecision(operation) &&
      !isa<BitcastOp, SelectOp, FreezeOp>(operation)) {
    if (!isa<FPExtOp, FPTruncOp>(operation) || !isa<FloatType>(to))
      return failure();
    return define(operation, "call {0} @cccl.{1}.to.{2}({3})", spellType(to),
                  getSuffix(from), getSuffix(to), typed(first));
  }

  auto getIntrinsic = [&] {
    return formatv("llvm.{0}.{1}", getMnemonic(operation), getSuffix(from))
        .str();
  };
  return TypeSwitch<Operation *, LogicalResult>(operation)
      .Case<AddOp, SubOp, MulOp, UDivOp, SDivOp, URemOp, SRemOp, AndOp, OrOp,
            XOrOp, ShlOp, LShrOp, AShrOp, FAddOp, FSubOp, FMulOp, FDivOp,
            FRemOp>([&](Operation *op) {
        return define(op, "{0} {1}, {2}", getMnemonic(op), typed(first),
                      name(op->getOperand(1)));
      })
      .Case<TruncOp, ZExtOp, SExtOp, FPTruncOp, FPExtOp, FPToUIOp, FPToSIOp,
            UIToFPOp, SIToFPOp, PtrToIntOp, IntToPtrOp, AddrSpaceCastOp,
            BitcastOp>([&](Operation *op) {
        return define(op, "{0} {1} to {2}", getMnemonic(op), typed(first),
                      spellType(to));
      })
      .Case<ICmpOp, FCmpOp>([&](auto op) {
        return define(op, "{0} {1} {2}, {3}", getMnemonic(op),
                      stringifyEnum(op.getPredicate()).ltrim('_'), typed(first),
                      name(op.getRhs()));
      })
      .Case([&](SelectOp op) {
        return define(op, "select {0}", typed(op->getOperands()));
      })
      .Case([&](FreezeOp op) {
        return define(op, "select i1 true, {0}, {0}", typed(first));
      })
      .Case([&](FNegOp op) {
        return isa<FloatType>(to) ? define(op, "fsub {0} -0.0, {1}",
                                           spellType(to), name(first))
                                  : failure();
      })
      .Case([&](SMaxOp op) { return printMinMax(op, "sgt"); })
      .Case([&](SMinOp op) { return printMinMax(op, "slt"); })
      .Case([&](UMaxOp op) { return printMinMax(op, "ugt"); })
      .Case([&](UMinOp op) { return printMinMax(op, "ult"); })
      .Case([&](MaximumOp op) { return printNanMinMax(op, "max"); })
      .Case([&](MinimumOp op) { return printNanMinMax(op, "min"); })
      .Case([&](AbsOp op) {
        if (!to.isInteger())
          return failure();
        std::string negated =
            temporary("sub {0} 0, {1}", spellType(to), name(first));
        return define(op, "select i1 {0}, {1} {2}, {3}",
                      temporary("icmp slt {0}, 0", typed(first)), spellType(to),
                      negated, typed(first));
      })
      .Case([&](FTruncOp op) {
        return isa<FloatType>(to)
                   ? define(op, "call {0} @cccl.trunc.{1}({2})", spellType(to),
                            getSuffix(to), typed(first))
                   : failure();
      })
      .Case([&](SqrtOp op) {
        return to.isF32()
                   ? define(op, "call float @cccl.sqrt.f32({0})", typed(first))
                   : failure();
      })
      .Case<CountLeadingZerosOp, CountTrailingZerosOp, CtPopOp>(
          [&](Operation *op) {
            bool countsOnes = isa<CtPopOp>(op);
            if (to.isInteger(1))
              return define(op, "xor {0}, {1}", typed(first), !countsOnes);
            if (!to.isInteger(8) && !to.isInteger(16) && !to.isInteger(32) &&
                !to.isInteger(64))
              return failure();
            return defineIntrinsic(op, getIntrinsic(),
                                   countsOnes ? "" : "false");
          })
      .Default([](Operation *) { return failure(); });
}

LogicalResult FunctionPrinter::printAggregate(Operation *operation) {
  return TypeSwitch<Operation *, LogicalResult>(operation)
      .Case([&](ExtractValueOp op) {
        return define(op, "extractvalue {0}, {1}", typed(op.getContainer()),
                      llvm::iterator_range(op.getPosition()));
      })
      .Case([&](InsertValueOp op) {
        return define(op, "insertvalue {0}, {1}, {2}", typed(op.getContainer()),
                      typed(op.getValue()),
                      llvm::iterator_range(op.getPosition()));
      })
      .Case<ExtractElementOp, InsertElementOp>([&](Operation *op) {
        return define(op, "{0} {1}", getMnemonic(op), typed(op->getOperands()));
      })
      .Case([&](ShuffleVectorOp op) {
        auto lanes = llvm::map_range(op.getMask(), [](int32_t lane) {
          return "i32 " + (lane < 0 ? "undef" : std::to_string(lane));
        });
        return define(op, "shufflevector {0}, <{1} x i32> <{2}>",
                      typed(op->getOperands()), op.getMask().size(),
                      llvm::join(lanes, ", "));
      })
      .Default([](Operation *) { return failure(); });
}
