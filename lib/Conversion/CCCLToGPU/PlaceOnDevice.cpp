//===- PlaceOnDevice.cpp - Host code whose arrays are on the device -------===//

#include "cccl-mlir/Conversion/CCCLToGPU/DeviceCode.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/NormalForm.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_PLACEONDEVICEPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// What the call does not free is freed when it ends, so this suits an alloca
/// too.
template <typename AllocLikeOp>
static LogicalResult allocateOnDevice(AllocLikeOp op) {
  Emitter e(op);
  op.replaceAllUsesWith(
      gpu::AllocOp::create(e, op.getType(), /*asyncToken=*/Type(), ValueRange(),
                           op.getDynamicSizes(), op.getSymbolOperands())
          .getMemref());
  op.erase();
  return success();
}

static LogicalResult useDeviceGlobal(memref::GetGlobalOp op) {
  OpBuilder b(op.getContext());
  b.setInsertionPointAfter(op);
  auto onDevice = DeviceGlobalOp::create(b, op.getLoc(), op.getType(), op);
  op.getResult().replaceAllUsesExcept(onDevice, onDevice);
  return success();
}

static LogicalResult copyToHost(memref::LoadOp op) {
  remarkFact(op.getLoc(), "Wait",
             "the host waits for the device here, to read a value");
  Emitter e(op);
  MemRefType type = op.getMemRefType();
  SmallVector<OpFoldResult> offsets = op.getIndices();
  SmallVector<OpFoldResult> ones(type.getRank(), e.getIndexAttr(1));
  MemRefType elementView = memref::SubViewOp::inferRankReducedResultType(
      /*resultShape=*/{}, type, offsets, ones, ones);
  Value source = memref::SubViewOp::create(e, elementView, op.getMemRef(),
                                           offsets, ones, ones);
  Value copy = memref::AllocaOp::create(e, MemRefType::get({}, op.getType()));
  gpu::MemcpyOp::create(e, /*asyncToken=*/Type(), ValueRange(), copy, source);
  op.replaceAllUsesWith(memref::LoadOp::create(e, copy).getResult());
  op.erase();
  return success();
}

static LogicalResult storeFromKernel(memref::StoreOp op) {
  Emitter e(op);
  auto once = ForEachOp::create(e, /*shape=*/ArrayRef<OpFoldResult>());
  e.createBlock(&once.getOperatorRegion());
  op->moveBefore(YieldOp::create(e, ValueRange()));
  return rewriteToNormalForm(once);
}

static LogicalResult refuseHostAccess(Operation *op) {
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effects)
    return success();
  for (Value operand : op->getOperands())
    if (isa<BaseMemRefType>(operand.getType()) &&
        (effects.getEffectOnValue<MemoryEffects::Read>(operand) ||
         effects.getEffectOnValue<MemoryEffects::Write>(operand)))
      return op->emitOpError("would access device memory from the host; move "
                             "it into a 'cccl.for_each'");
  return success();
}

static LogicalResult place(Operation *hostOp) {
  return TypeSwitch<Operation *, LogicalResult>(hostOp)
      .Case<memref::AllocOp, memref::AllocaOp>(
          [](auto op) { return allocateOnDevice(op); })
      .Case([](memref::GetGlobalOp op) { return useDeviceGlobal(op); })
      .Case([](memref::LoadOp op) { return copyToHost(op); })
      .Case([](memref::StoreOp op) { return storeFromKernel(op); })
      .Default(refuseHostAccess);
}

namespace {

struct PlaceOnDevice : cccl::impl::PlaceOnDevicePassBase<PlaceOnDevice> {
  void runOnOperation() override {
    SmallVector<Operation *> hostOps;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<AlgorithmOpInterface>(op) || isDeviceFunction(op))
        return WalkResult::skip();
      hostOps.push_back(op);
      return WalkResult::advance();
    });
    for (Operation *op : hostOps)
      if (failed(place(op)))
        return signalPassFailure();
  }
};

} // namespace
