//===- Kernel.cpp - What a GPU thread can do ------------------------------===//

#include "Kernel.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// Kernel
//===----------------------------------------------------------------------===//

void Kernel::launch(Val blocks, function_ref<void()> body) {
  Val one = index(1), threads = index(tuning.tile.threads);
  launchOp = gpu::LaunchOp::create(*this, blocks, one, one, threads, one, one);
  launchOp.setFunction(op->getName().stripDialect());
  if (tuning.residentBlocks != 0)
    launchOp->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(),
                      getI32IntegerAttr(tuning.residentBlocks));

  InsertionGuard guard(*this);
  setInsertionPointToStart(&launchOp.getBody().front());
  // The broadcast shows ptxas that branches on this never split a warp. Without
  // it, each shuffle under such a branch gets a second, divergent copy.
  Val warp = (thread() / kWarpSize).to(getI32Type());
  warpIndex = val(broadcast(warp, 0).front()).to(getIndexType());
  body();
  gpu::TerminatorOp::create(*this);
}

Values Kernel::shuffle(ValueRange item, int64_t lane, gpu::ShuffleMode mode) {
  Values words = packItem(*this, item);
  for (Value &word : words)
    word = gpu::ShuffleOp::create(*this, word, lane, kWarpSize, mode)
               .getShuffleResult();
  return unpackItem(*this, words, item.getTypes());
}

Value Kernel::allocateShared(int64_t numWords) {
  auto space =
      gpu::AddressSpaceAttr::get(context, gpu::AddressSpace::Workgroup);
  return launchOp.addWorkgroupAttribution(
      MemRefType::get(numWords, getI32Type(), AffineMap(), space), getLoc());
}

//===----------------------------------------------------------------------===//
// SharedArray
//===----------------------------------------------------------------------===//

// Like words of all items lie together, so that neighbours use different banks.

SharedArray::SharedArray(Kernel &k, TypeRange itemTypes, int64_t size)
    : k(k), itemTypes(itemTypes), size(size),
      words(k.allocateShared(size * getNumItemWords(itemTypes))) {}

Values SharedArray::load(Val index) const {
  Values item;
  for (int64_t i : llvm::seq(getNumItemWords(itemTypes)))
    item.push_back(memref::LoadOp::create(k, words, index + i * size));
  return unpackItem(k, item, itemTypes);
}

void SharedArray::store(Val index, ValueRange item) const {
  for (Value word : packItem(k, item)) {
    memref::StoreOp::create(k, word, words, index);
    index = index + size;
  }
}

//===----------------------------------------------------------------------===//
// GlobalPointer
//===----------------------------------------------------------------------===//

constexpr StringLiteral kDeviceScope = "device";

GlobalPointer::GlobalPointer(Kernel &k, Val address) : k(k) {
  auto type = LLVM::LLVMPointerType::get(
      k.getContext(), static_cast<unsigned>(NVVM::NVVMMemorySpace::Global));
  pointer =
      LLVM::IntToPtrOp::create(k, type, Value(address.to(k.getI64Type())));
}

GlobalPointer GlobalPointer::operator+(Val bytes) const {
  Value offset = bytes.to(k.getI64Type());
  return {k, Value(LLVM::GEPOp::create(k, pointer.getType(), k.getI8Type(),
                                       pointer, offset))};
}

Values GlobalPointer::loadWords(int64_t numWords, int64_t wordSize,
                                int64_t width) const {
  Type word = k.getIntegerType(8 * wordSize);
  Type type =
      width == wordSize ? word : VectorType::get(width / wordSize, word);
  Values words;
  for (int64_t offset = 0; offset < numWords * wordSize; offset += width) {
    Value loaded =
        LLVM::LoadOp::create(k, type, (*this + k.index(offset)).pointer, width);
    if (type == word)
      words.push_back(loaded);
    else
      llvm::append_range(words,
                         vector::ToElementsOp::create(k, loaded).getResults());
  }
  return words;
}

void GlobalPointer::storeWords(ValueRange words, int64_t width) const {
  Type word = words.front().getType();
  int64_t wordsAtOnce = width / getElementSize(word);
  for (int64_t offset = 0; !words.empty(); offset += width) {
    Value stored = words.front();
    if (wordsAtOnce > 1)
      stored = vector::FromElementsOp::create(
          k, VectorType::get(wordsAtOnce, word), words.take_front(wordsAtOnce));
    LLVM::StoreOp::create(k, stored, (*this + k.index(offset)).pointer, width);
    words = words.drop_front(wordsAtOnce);
  }
}

Val GlobalPointer::loadRelaxed(Type type) const {
  auto load = LLVM::LoadOp::create(k, type, pointer, getElementSize(type));
  load.setOrdering(LLVM::AtomicOrdering::monotonic);
  load.setSyncscope(kDeviceScope);
  return {k, load};
}

void GlobalPointer::storeRelaxed(Value value) const {
  auto store =
      LLVM::StoreOp::create(k, value, pointer, getElementSize(value.getType()));
  store.setOrdering(LLVM::AtomicOrdering::monotonic);
  store.setSyncscope(kDeviceScope);
}

Val GlobalPointer::incrementAcquireRelease() const {
  return {k, LLVM::AtomicRMWOp::create(k, LLVM::AtomicBinOp::add, pointer,
                                       k.integer(k.getI32Type(), 1),
                                       LLVM::AtomicOrdering::acq_rel,
                                       kDeviceScope)};
}

void GlobalPointer::prefetchToL2(int64_t bytes) const {
  NVVM::CpAsyncBulkPrefetchOp::create(k, pointer,
                                      k.integer(k.getI32Type(), bytes),
                                      /*l2CacheHint=*/Value());
}
