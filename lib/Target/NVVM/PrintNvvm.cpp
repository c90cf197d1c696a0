//===- PrintNvvm.cpp - Ops of the NVVM dialect in LLVM 7 ------------------===//

#include "FunctionPrinter.h"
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

LogicalResult FunctionPrinter::printNvvm(Operation *operation) {
  StringRef opName = operation->getName().getStringRef();
  if (opName.starts_with("nvvm.read.ptx.sreg."))
    return defineIntrinsic(operation, "llvm." + opName.str());

  return TypeSwitch<Operation *, LogicalResult>(operation)
      .Case([&](NVVM::Barrier0Op op) {
        return define(op, "call void @llvm.nvvm.barrier0()");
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
      .Case([&](NVVM::CpAsyncBulkPrefetchOp op) {
        if (op.getL2CacheHint())
          return failure();
        return definePtx(op, "cp.async.bulk.prefetch.L2.global [$0], $1;",
                         "l,r", op->getOperands());
      })
      .Default([](Operation *) { return failure(); });
}
