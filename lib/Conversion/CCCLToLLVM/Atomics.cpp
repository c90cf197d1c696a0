//===- Atomics.cpp - Relaxed atomics on memrefs ---------------------------===//
//
// Upstream's patterns make each atomic acquire and release, which on a GPU
// costs two fences, and their compare-and-swap does not take floats.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::cccl;

constexpr auto kRelaxed = LLVM::AtomicOrdering::monotonic;

static std::optional<LLVM::AtomicBinOp> getNativeOp(arith::AtomicRMWKind kind) {
  using Kind = arith::AtomicRMWKind;
  using Op = LLVM::AtomicBinOp;
  static constexpr std::pair<Kind, Op> kTable[] = {
      {Kind::addf, Op::fadd}, {Kind::addi, Op::add},  {Kind::assign, Op::xchg},
      {Kind::maxs, Op::max},  {Kind::maxu, Op::umax}, {Kind::mins, Op::min},
      {Kind::minu, Op::umin}, {Kind::andi, Op::_and}, {Kind::ori, Op::_or},
      {Kind::xori, Op::_xor}};
  for (auto [from, to] : kTable)
    if (from == kind)
      return to;
  return std::nullopt;
}

namespace {

struct AtomicLowering : LoweringPattern<memref::AtomicRMWOp> {
  using LoweringPattern::LoweringPattern;

  LogicalResult
  matchAndRewrite(memref::AtomicRMWOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    std::optional<LLVM::AtomicBinOp> native = getNativeOp(op.getKind());
    if (!native)
      return failure();
    Value pointer =
        getStridedElementPtr(rewriter, op.getLoc(), op.getMemRefType(),
                             adaptor.getMemref(), adaptor.getIndices());
    rewriter.replaceOpWithNewOp<LLVM::AtomicRMWOp>(
        op, *native, pointer, adaptor.getValue(), kRelaxed);
    return success();
  }
};

struct GenericAtomicLowering : LoweringPattern<memref::GenericAtomicRMWOp> {
  using LoweringPattern::LoweringPattern;

  LogicalResult
  matchAndRewrite(memref::GenericAtomicRMWOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Type type = op.getType();
    Type bitsType = rewriter.getIntegerType(type.getIntOrFloatBitWidth());
    auto reinterpret = [&](Type to, Value value) {
      return rewriter.createOrFold<LLVM::BitcastOp>(loc, to, value);
    };

    Block *before = op->getBlock();
    Block *after = rewriter.splitBlock(before, op->getIterator());
    Block *retry = rewriter.createBlock(after, bitsType, loc);

    rewriter.setInsertionPointToEnd(before);
    Value pointer =
        getStridedElementPtr(rewriter, loc, op.getMemref().getType(),
                             adaptor.getMemref(), adaptor.getIndices());
    Value guess = LLVM::LoadOp::create(rewriter, loc, bitsType, pointer);
    LLVM::BrOp::create(rewriter, loc, guess, retry);

    rewriter.setInsertionPointToEnd(retry);
    Value old = reinterpret(type, retry->getArgument(0));
    IRMapping mapping;
    mapping.map(op.getCurrentValue(), old);
    for (Operation &nested : op.getBody()->without_terminator())
      rewriter.clone(nested, mapping);
    Value updated = mapping.lookupOrDefault(op.getBody()->back().getOperand(0));
    Value outcome = LLVM::AtomicCmpXchgOp::create(
        rewriter, loc, pointer, retry->getArgument(0),
        reinterpret(bitsType, updated), kRelaxed, kRelaxed);
    Value found = LLVM::ExtractValueOp::create(rewriter, loc, outcome, 0);
    Value swapped = LLVM::ExtractValueOp::create(rewriter, loc, outcome, 1);
    LLVM::CondBrOp::create(rewriter, loc, swapped, after, ValueRange(), retry,
                           found);

    rewriter.replaceOp(op, old);
    return success();
  }
};

} // namespace

void cccl::populateAtomicPatterns(Lowering &lowering) {
  lowering.patterns.add<AtomicLowering, GenericAtomicLowering>(lowering);
}
