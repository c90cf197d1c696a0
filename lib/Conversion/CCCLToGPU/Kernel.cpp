//===- Kernel.cpp - What a GPU thread can do ------------------------------===//

#include "Kernel.h"

#include "Memory.h"
#include "cccl-mlir/Dialect/CCCL/Utils/KernelNames.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// On the host
//===----------------------------------------------------------------------===//

Value Kernel::allocate(Type element, Val count) {
  return allocations.emplace_back(
      gpu::AllocOp::create(
          *this, MemRefType::get(ShapedType::kDynamic, element),
          /*asyncToken=*/Type(), ValueRange(), ValueRange(count), ValueRange())
          .getMemref());
}

Value Kernel::allocateZeros(Type element, Val count) {
  Value array = allocate(element, count);
  gpu::MemsetOp::create(*this, /*asyncToken=*/Type(), ValueRange(), array,
                        integer(element, 0));
  return array;
}

int64_t cccl::getSharedBytes(ArrayRef<BlockArgument> arrays) {
  int64_t bytes = 0;
  for (BlockArgument array : arrays) {
    auto type = cast<MemRefType>(array.getType());
    bytes += llvm::divideCeilSigned(type.getNumElements() *
                                        getElementSize(type.getElementType()),
                                    kMaxVectorBytes) *
             kMaxVectorBytes;
  }
  return bytes;
}

void Kernel::launch(StringRef phase, Val blocks, int64_t threads,
                    function_ref<void()> body) {
  Val one = index(1), blockSize = index(threads);
  launchOp =
      gpu::LaunchOp::create(*this, blocks, one, one, blockSize, one, one);
  launchOp.setFunction((op->getName().stripDialect() +
                        (phase.empty() ? "" : "_") + phase + spellHeldOps(op))
                           .str());
  if (tuning.residentBlocks != 0)
    launchOp->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(),
                      getI32IntegerAttr(tuning.residentBlocks));

  InsertionGuard guard(*this);
  setInsertionPointToStart(&launchOp.getBody().front());
  // The broadcast shows ptxas that branches on this never split a warp. Without
  // it, each shuffle under such a branch gets a second, divergent copy.
  warpIndex = val(broadcast((thread() / kWarpSize).toI32(), 0)[0]).toIndex();
  body();
  privatizeTallies(threads);
  gpu::TerminatorOp::create(*this);
  applyCacheHints(launchOp);
  mostSharedBytes = std::max(
      mostSharedBytes, getSharedBytes(launchOp.getWorkgroupAttributions()));
}

void Kernel::launchEach(StringRef phase, Val count,
                        function_ref<void(Val)> body) {
  launch(phase, count.ceilDiv(tuning.tile.threads), [&] {
    Val i = block() * tuning.tile.threads + thread();
    when(i < count, [&] { body(i); });
  });
}

LogicalResult Kernel::finish() {
  for (Value array : allocations)
    gpu::DeallocOp::create(*this, /*asyncToken=*/Type(), ValueRange(), array);
  if (mostSharedBytes > tuning.maxSharedBytes)
    return op.emitOpError()
           << "needs " << mostSharedBytes << " bytes of shared memory, but a "
           << "block can have " << tuning.maxSharedBytes
           << "; use smaller items or a smaller tile";
  return success();
}

//===----------------------------------------------------------------------===//
// In a kernel
//===----------------------------------------------------------------------===//

Values Kernel::shuffle(ValueRange item, Val::Operand lane,
                       gpu::ShuffleMode mode) {
  if (item.empty())
    return {};
  Value offset = lane.value ? val(lane.value).toI32() : i32(lane.number);
  Value width = i32(kWarpSize);
  Values words = packItem(*this, item);
  for (Value &word : words)
    word = gpu::ShuffleOp::create(*this, word, offset, width, mode)
               .getShuffleResult();
  return unpackItem(*this, words, item.getTypes());
}

Val Kernel::ballot(Val predicate) {
  return {*this,
          NVVM::VoteSyncOp::create(*this, getI32Type(), i32(-1), predicate,
                                   NVVM::VoteSyncKind::ballot)};
}

void Kernel::syncWarp() { NVVM::SyncWarpOp::create(*this, i32(-1)); }

void Kernel::withTileAhead(Val numItems, function_ref<void(Val)> body) {
  if (tuning.prefetchTiles == 0)
    return;
  int64_t length = tuning.tile.getItems();
  Val position = (block() + tuning.prefetchTiles) * length;
  when(thread().equals(0) && position + length <= numItems,
       [&] { body(position); });
}

Val Kernel::findPeers(Val number, int64_t numBits) {
  auto match = NVVM::MatchSyncOp::create(*this, getI32Type(), i32(-1), number,
                                         NVVM::MatchSyncKind::any);
  match->setAttr(kMatchBitsAttrName, getI64IntegerAttr(numBits));
  return {*this, match};
}

Val Kernel::countOnes(Val bits) {
  return {*this, math::CtPopOp::create(*this, bits)};
}

Val Kernel::getBitWidth(Val number) {
  Type type = number.getType();
  Val bits = type.isIndex() ? number.to(getI64Type()) : number;
  Val zeros(*this, math::CountLeadingZerosOp::create(*this, bits));
  return integer(type, bits.getType().getIntOrFloatBitWidth()) - zeros.to(type);
}

void Kernel::forEachBit(Val bits, function_ref<void(Val)> body) {
  loopWhile(
      bits, [&](ValueRange rest) { return !val(rest[0]).equals(0); },
      [&](ValueRange rest) -> Values {
        body({*this, math::CountTrailingZerosOp::create(*this, rest[0])});
        return {(val(rest[0]) - 1) & rest[0]};
      });
}

Value Kernel::allocateShared(Type element, int64_t count) {
  auto space =
      gpu::AddressSpaceAttr::get(context, gpu::AddressSpace::Workgroup);
  return launchOp.addWorkgroupAttribution(
      MemRefType::get(count, element, AffineMap(), space), getLoc());
}

Val Kernel::update(arith::AtomicRMWKind kind, Value array, Val index,
                   Value operand) {
  return {*this, memref::AtomicRMWOp::create(*this, kind, operand, array,
                                             ValueRange(index.toIndex()))};
}

Val Kernel::load(Value array, Val index) {
  return {*this,
          memref::LoadOp::create(*this, array, ValueRange(index.toIndex()))};
}

void Kernel::store(Value array, Val index, Value element) {
  memref::StoreOp::create(*this, element, array, ValueRange(index.toIndex()));
}
