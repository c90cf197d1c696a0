//===- UseUpstreamRuntime.cpp - Host code for MLIR's GPU runtime ----------===//

#include "cccl-mlir/Conversion/CCCLToGPU/DeviceCode.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_USEUPSTREAMRUNTIMEPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static Value allocate(Emitter &e, Type type, ValueRange sizes = {}) {
  return gpu::AllocOp::create(e, type, /*asyncToken=*/Type(), ValueRange(),
                              sizes, ValueRange())
      .getMemref();
}

static void release(Emitter &e, Value array) {
  gpu::DeallocOp::create(e, /*asyncToken=*/Type(), ValueRange(), array);
}

static void copy(Emitter &e, Value to, Value from) {
  gpu::MemcpyOp::create(e, /*asyncToken=*/Type(), ValueRange(), to, from);
}

/// Runs `body` on the device at each index below `count`.
static void launchEach(Emitter &e, StringRef name, Val count,
                       function_ref<void(Val)> body) {
  constexpr int64_t kThreads = 256;
  Val one = e.index(1), blocks = count.ceilDiv(kThreads).max(1);
  auto launch =
      gpu::LaunchOp::create(e, blocks, one, one, e.index(kThreads), one, one);
  launch.setFunction(name);
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(&launch.getBody().front());
  Val i = e.val(launch.getBlockIds().x) * kThreads + launch.getThreadIds().x;
  e.when(i < count, [&] { body(i); });
  gpu::TerminatorOp::create(e);
}

static void fill(Emitter &e, Value array, Val count, Value element) {
  launchEach(e, "fill", count, [&](Val i) {
    memref::StoreOp::create(e, element, array, ValueRange(i));
  });
}

static void replace(Emitter &e, AssertOp op) {
  cf::AssertOp::create(e, op.getCondition(), op.getMessageWithoutValues());
}

static void replace(Emitter &e, WorkspaceOp op) {
  constexpr int64_t kZeroBytes = 16;
  Value bytes = allocate(e, op.getType(), op.getBytes());
  fill(e, bytes, e.index(kZeroBytes), e.integer(e.getI8Type(), 0));
  op.replaceAllUsesWith(bytes);
}

/// Each call makes its own copy.
static void replace(Emitter &e, DeviceGlobalOp op) {
  auto function = op->getParentOfType<func::FuncOp>();
  e.setInsertionPointToStart(&function.front());
  Value array = allocate(e, op.getType());
  copy(e, array, e.clone(*op.getGlobal().getDefiningOp())->getResult(0));
  op.replaceAllUsesWith(array);
  for (auto exit : function.getOps<func::ReturnOp>()) {
    e.setInsertionPoint(exit);
    release(e, array);
  }
}

/// Upstream sets only elements of 16 or 32 bits.
static void replace(Emitter &e, gpu::MemsetOp op) {
  fill(e, op.getDst(), e.val(getArraySize(e, op.getDst(), 0)), op.getValue());
}

/// Upstream cannot copy one element from within an array.
static void replace(Emitter &e, gpu::MemcpyOp op) {
  Value staged = allocate(e, op.getDst().getType());
  launchEach(e, "stage", e.index(1), [&](Val) {
    memref::StoreOp::create(e, memref::LoadOp::create(e, op.getSrc()), staged);
  });
  copy(e, op.getDst(), staged);
  release(e, staged);
}

static void replace(Emitter &e, memref::DeallocOp op) {
  release(e, op.getMemref());
}

static void skipIfEmpty(gpu::LaunchOp launch) {
  Emitter e(launch);
  auto branch = scf::IfOp::create(e, e.val(launch.getGridSizeX()) > 0);
  launch->moveBefore(branch.thenYield());
}

static void adapt(Operation *op) {
  // Lowering deallocations makes some arrays on the host.
  if (isa<memref::DeallocOp>(op) &&
      op->getOperand(0).getDefiningOp<memref::AllocOp>())
    return;
  TypeSwitch<Operation *>(op)
      .Case<AssertOp, DeviceGlobalOp, WorkspaceOp, gpu::MemcpyOp, gpu::MemsetOp,
            memref::DeallocOp>([](auto known) {
        Emitter e(known);
        replace(e, known);
        known.erase();
      })
      .Case(skipIfEmpty);
}

namespace {

struct UseUpstreamRuntime
    : cccl::impl::UseUpstreamRuntimePassBase<UseUpstreamRuntime> {
  void runOnOperation() override {
    for (auto op : getOperation().getOps<ExternOp>()) {
      op.emitOpError(
          "is linked as LTO-IR, which upstream's pipeline cannot do");
      return signalPassFailure();
    }
    SmallVector<Operation *> hostOps;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      hostOps.push_back(op);
      return isa<gpu::LaunchOp>(op) || isDeviceFunction(op)
                 ? WalkResult::skip()
                 : WalkResult::advance();
    });
    llvm::for_each(hostOps, adapt);
    getOperation().walk([](Operation *op) {
      op->removeAttr(kCacheAttrName);
      op->removeAttr(kMatchBitsAttrName);
    });
  }
};

} // namespace
