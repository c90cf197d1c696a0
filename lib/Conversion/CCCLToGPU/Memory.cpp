//===- Memory.cpp - Items in shared and global memory ---------------------===//

#include "Memory.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::cccl;

//===----------------------------------------------------------------------===//
// SharedArray
//===----------------------------------------------------------------------===//

// Like words of all items lie together, so that neighbours use different banks.
// Each such column is aligned to a vector, or ptxas would widen a thread's
// loads over its neighbour's words.

SharedArray::SharedArray(Kernel &k, TypeRange itemTypes, int64_t numItems)
    : k(k), itemTypes(itemTypes), size(llvm::divideCeilSigned(numItems, 4) * 4),
      words(k.allocateShared(k.getI32Type(),
                             size * getNumItemWords(itemTypes))) {}

Values SharedArray::load(Val index) const {
  Values item;
  for (int64_t i : llvm::seq(getNumItemWords(itemTypes)))
    item.push_back(k.load(words, index.toIndex() + i * size));
  return unpackItem(k, item, itemTypes);
}

void SharedArray::store(Val index, ValueRange item) const {
  for (Value word : packItem(k, item)) {
    k.store(words, index, word);
    index = index.toIndex() + size;
  }
}

static Value toPointer(Emitter &k, Val address, NVVM::NVVMMemorySpace space) {
  auto type =
      LLVM::LLVMPointerType::get(k.getContext(), static_cast<unsigned>(space));
  return LLVM::IntToPtrOp::create(k, type, Value(address.to(k.getI64Type())));
}

Val cccl::claimShared(Kernel &k, Value array, Val index, Val desired) {
  Val base(k, memref::ExtractAlignedPointerAsIndexOp::create(k, array));
  Value pointer =
      toPointer(k, base + index.toIndex() * 4, NVVM::NVVMMemorySpace::Shared);
  auto relaxed = LLVM::AtomicOrdering::monotonic;
  Value outcome = LLVM::AtomicCmpXchgOp::create(k, pointer, k.i32(0), desired,
                                                relaxed, relaxed);
  return {k, LLVM::ExtractValueOp::create(k, outcome, 0)};
}

//===----------------------------------------------------------------------===//
// GlobalPointer
//===----------------------------------------------------------------------===//

constexpr StringLiteral kDeviceScope = "device";

GlobalPointer::GlobalPointer(Emitter &k, Val address, CacheModifierAttr cache)
    : k(k), pointer(toPointer(k, address, NVVM::NVVMMemorySpace::Global)),
      cache(cache) {}

GlobalPointer GlobalPointer::operator+(Val bytes) const {
  Value offset = bytes.to(k.getI64Type());
  GlobalPointer moved = *this;
  moved.pointer =
      LLVM::GEPOp::create(k, pointer.getType(), k.getI8Type(), pointer, offset);
  return moved;
}

Values GlobalPointer::loadWords(int64_t numWords, int64_t wordSize,
                                int64_t width) const {
  Type word = k.getIntegerType(8 * wordSize);
  Type type =
      width == wordSize ? word : VectorType::get(width / wordSize, word);
  Values words;
  for (int64_t offset = 0; offset < numWords * wordSize; offset += width) {
    auto loaded =
        LLVM::LoadOp::create(k, type, (*this + k.index(offset)).pointer, width);
    if (cache)
      loaded->setAttr(kCacheAttrName, cache);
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
    auto store = LLVM::StoreOp::create(
        k, stored, (*this + k.index(offset)).pointer, width);
    if (cache && cache.getValue() != CacheModifier::ReadOnly)
      store->setAttr(kCacheAttrName, cache);
    words = words.drop_front(wordsAtOnce);
  }
}

static int64_t getWordSize(Type element) {
  return std::min<int64_t>(getElementAlign(element), 8);
}

Value GlobalPointer::loadElement(Type type) const {
  int64_t wordSize = getWordSize(type);
  return unpackElement(
      k, loadWords(getElementSize(type) / wordSize, wordSize, wordSize), type,
      /*offset=*/0);
}

void GlobalPointer::storeElement(Value element) const {
  Type type = element.getType();
  storeWords(packWords(k, element, /*offsets=*/0, getElementSize(type),
                       getWordSize(type)),
             getWordSize(type));
}

static Val loadAtomic(Emitter &k, Value pointer, Type type,
                      LLVM::AtomicOrdering ordering) {
  auto load = LLVM::LoadOp::create(k, type, pointer, getElementSize(type));
  load.setOrdering(ordering);
  load.setSyncscope(kDeviceScope);
  return {k, load};
}

Val GlobalPointer::loadRelaxed(Type type) const {
  return loadAtomic(k, pointer, type, LLVM::AtomicOrdering::monotonic);
}

Val GlobalPointer::loadAcquire(Type type) const {
  return loadAtomic(k, pointer, type, LLVM::AtomicOrdering::acquire);
}

void GlobalPointer::storeRelaxed(Value value) const {
  auto store =
      LLVM::StoreOp::create(k, value, pointer, getElementSize(value.getType()));
  store.setOrdering(LLVM::AtomicOrdering::monotonic);
  store.setSyncscope(kDeviceScope);
}

void GlobalPointer::addRelaxed(Value integer) const {
  LLVM::AtomicRMWOp::create(k, LLVM::AtomicBinOp::add, pointer, integer,
                            LLVM::AtomicOrdering::monotonic, kDeviceScope);
}

Val GlobalPointer::incrementAcquireRelease() const {
  return {k, LLVM::AtomicRMWOp::create(k, LLVM::AtomicBinOp::add, pointer,
                                       k.integer(k.getI32Type(), 1),
                                       LLVM::AtomicOrdering::acq_rel,
                                       kDeviceScope)};
}

void GlobalPointer::prefetchToL2(Emitter &k, Val address, int64_t bytes) {
  bytes = (bytes / kMaxVectorBytes - 1) * kMaxVectorBytes;
  if (bytes <= 0)
    return;
  GlobalPointer aligned(k, address.ceilDiv(kMaxVectorBytes) * kMaxVectorBytes);
  NVVM::CpAsyncBulkPrefetchOp::create(k, aligned.pointer, k.i32(bytes),
                                      /*l2CacheHint=*/Value());
}

//===----------------------------------------------------------------------===//
// GlobalArray
//===----------------------------------------------------------------------===//

GlobalArray GlobalArray::allocate(Kernel &k, TypeRange types, Val size) {
  return {k, llvm::to_vector(types), llvm::map_to_vector(types, [&](Type type) {
            return Value(Footprint(k, k.allocate(type, size)).address);
          })};
}

GlobalArray GlobalArray::operator+(Val index) const {
  GlobalArray moved = *this;
  for (auto [type, address] : llvm::zip_equal(types, moved.addresses))
    address = index.toIndex() * getElementSize(type) + address;
  return moved;
}

Values GlobalArray::load(Val index, CacheModifierAttr cache) const {
  Values item;
  for (auto [type, address] : llvm::zip_equal(types, addresses))
    item.push_back((GlobalPointer(k, k.val(address), cache) +
                    index.toIndex() * getElementSize(type))
                       .loadElement(type));
  return item;
}

void GlobalArray::store(Val index, ValueRange item) const {
  for (auto [value, address] : llvm::zip_equal(item, addresses))
    (GlobalPointer(k, k.val(address)) +
     index.toIndex() * getElementSize(value.getType()))
        .storeElement(value);
}

void GlobalArray::prefetchToL2(Val begin, int64_t numItems) const {
  for (auto [type, address] : llvm::zip_equal(types, addresses))
    GlobalPointer::prefetchToL2(k, begin * getElementSize(type) + address,
                                numItems * getElementSize(type));
}

//===----------------------------------------------------------------------===//
// Cache hints
//===----------------------------------------------------------------------===//

CacheModifierAttr cccl::getCacheHint(Value array) {
  auto hint = array.getDefiningOp<CacheHintOp>();
  return hint ? hint.getModifierAttr() : nullptr;
}

static GlobalPointer getHintedAddress(Emitter &k, Value array,
                                      ValueRange indices) {
  auto metadata = memref::ExtractStridedMetadataOp::create(k, array);
  Val offset = k.index(0);
  for (auto [index, stride] :
       llvm::zip_equal(indices, metadata.getConstifiedMixedStrides()))
    offset = offset + k.val(stride) * index;
  return GlobalPointer(k, Footprint(k, array).address, getCacheHint(array)) +
         offset * getElementSize(getElementTypeOrSelf(array));
}

void cccl::applyCacheHints(Operation *deviceCode) {
  Emitter k(deviceCode);
  deviceCode->walk([&](memref::LoadOp op) {
    if (!getCacheHint(op.getMemref()))
      return;
    k.setInsertionPoint(op);
    op.replaceAllUsesWith(getHintedAddress(k, op.getMemref(), op.getIndices())
                              .loadElement(op.getType()));
    op.erase();
  });
  deviceCode->walk([&](memref::StoreOp op) {
    if (!getCacheHint(op.getMemref()))
      return;
    k.setInsertionPoint(op);
    getHintedAddress(k, op.getMemref(), op.getIndices())
        .storeElement(op.getValue());
    op.erase();
  });
}
