//===- UseDynamicSharedMemory.cpp - More shared memory than 48 KiB --------===//

#include "Kernel.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_USEDYNAMICSHAREDMEMORYPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

constexpr int64_t kMaxStaticSharedBytes = int64_t{48} << 10;

static void useDynamicSharedMemory(gpu::LaunchOp launch) {
  ArrayRef<BlockArgument> arrays = launch.getWorkgroupAttributions();
  int64_t bytes = getSharedBytes(arrays);
  if (bytes <= kMaxStaticSharedBytes || launch.getDynamicSharedMemorySize())
    return;

  Emitter e(launch);
  launch.getDynamicSharedMemorySizeMutable().assign(e.i32(bytes));
  Block &body = launch.getBody().front();
  e.setInsertionPointToStart(&body);
  Attribute space = cast<MemRefType>(arrays[0].getType()).getMemorySpace();
  Value memory = gpu::DynamicSharedMemoryOp::create(
      e,
      MemRefType::get(ShapedType::kDynamic, e.getI8Type(), AffineMap(), space));
  for (size_t i : llvm::seq(arrays.size()))
    Value(arrays[i]).replaceAllUsesWith(memref::ViewOp::create(
        e, arrays[i].getType(), memory,
        e.index(getSharedBytes(arrays.take_front(i))), ValueRange()));
  body.eraseArguments(arrays[0].getArgNumber(), arrays.size());
  launch->removeAttr(gpu::LaunchOp::getNumWorkgroupAttributionsAttrName());
}

namespace {

struct UseDynamicSharedMemory
    : cccl::impl::UseDynamicSharedMemoryPassBase<UseDynamicSharedMemory> {
  void runOnOperation() override {
    getOperation()->walk(useDynamicSharedMemory);
  }
};

} // namespace
