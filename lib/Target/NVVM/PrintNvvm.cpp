//===- PrintNvvm.cpp - Ops of the NVVM dialect in LLVM 7 ------------------===//

#include "FunctionPrinter.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;

using llvm::formatv;

static unsigned getShuffleMode(NVVM::ShflKind kind) {
  switch (kind) {
  case NVVM::ShflKind::idx:
    return 0;
  case NVVM::ShflKind::up:
    return 1;
  case NVVM::ShflKind::down:
    return 2;
  case NVVM::ShflKind::bfly:
    return 3;
  }
  llvm_unreachable("unknown shuffle");
}

/// The time of `match.any` grows with the number of different values, so a
/// ballot for each bit is faster. As separate instructions, the optimizer would
/// test the bits long before the ballots, and spill the answers.
static std::string spellMatchByBallots(int64_t numBits) {
  std::string ptx = "{ .reg .pred set; .reg .b32 bit, same<2>, all, ones; "
                    "mov.b32 ones, %lanemask_lt; mov.b32 bit, %lanemask_ge; "
                    "or.b32 ones, ones, bit; "
                    "mov.b32 all, -1; mov.b32 same1, -1; ";
  for (int64_t bit : llvm::seq(numBits)) {
    // A multiplication inverts on a unit that has less to do, so long as ptxas
    // cannot see that the factor is -1.
    ptx += formatv("and.b32 bit, $2, {0}; setp.ne.b32 set, bit, 0; "
                   "vote.sync.ballot.b32 same{1}, set, $1; "
                   "@!set mad.lo.s32 same{1}, same{1}, ones, ones; ",
                   1 << bit, bit % 2);
    if (bit % 2 == 1 || bit == numBits - 1)
      ptx += "lop3.b32 all, all, same0, same1, 0x80; ";
  }
  return ptx + "mov.b32 $0, all; }";
}

LogicalResult FunctionPrinter::printNvvm(Operation *operation) {
  StringRef opName = operation->getName().getStringRef();
  if (opName.starts_with("nvvm.read.ptx.sreg."))
    return defineIntrinsic(operation, "llvm." + opName.str());

  return TypeSwitch<Operation *, LogicalResult>(operation)
      .Case([&](NVVM::Barrier0Op op) {
        return define(op, "call void @llvm.nvvm.barrier0()");
      })
      .Case([&](NVVM::SyncWarpOp op) {
        return define(op, "call void @llvm.nvvm.bar.warp.sync({0})",
                      typed(op.getMask()));
      })
      .Case([&](NVVM::ShflOp op) {
        if (!op.getVal().getType().isInteger(32))
          return failure();
        std::string call = formatv(
            "call {{ i32, i1 } @llvm.nvvm.shfl.sync.i32({0}, i32 {1}, {2})",
            typed(op.getThreadMask()), getShuffleMode(op.getKind()),
            typed(op->getOperands().drop_front()));
        if (op.getReturnValueAndIsValid())
          return define(op, "{0}", call);
        return define(op, "extractvalue {{ i32, i1 } {0}, 0",
                      temporary("{0}", call));
      })
      .Case([&](NVVM::VoteSyncOp op) {
        if (op.getKind() != NVVM::VoteSyncKind::ballot)
          return failure();
        return define(op, "call i32 @llvm.nvvm.vote.ballot.sync({0})",
                      typed(op->getOperands()));
      })
      .Case([&](NVVM::MatchSyncOp op) {
        auto numBits = op->getAttrOfType<IntegerAttr>(kMatchBitsAttrName);
        if (!numBits || op.getKind() != NVVM::MatchSyncKind::any ||
            !op.getVal().getType().isInteger(32))
          return failure();
        return definePtx(op, spellMatchByBallots(numBits.getInt()), "=r,r,r",
                         op->getOperands());
      })
      .Case([&](NVVM::CpAsyncBulkPrefetchOp op) {
        if (op.getL2CacheHint())
          return failure();
        return definePtx(op, "cp.async.bulk.prefetch.L2.global [$0], $1;",
                         "l,r", op->getOperands());
      })
      .Default([](Operation *) { return failure(); });
}
