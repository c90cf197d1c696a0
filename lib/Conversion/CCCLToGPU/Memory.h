//===- Memory.h - Items in shared and global memory -------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_MEMORY_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_MEMORY_H

#include "Kernel.h"
#include "cccl-mlir/Conversion/CCCLToGPU/DeviceCode.h"

namespace mlir::cccl {

/// Items in a block's shared memory.
class SharedArray {
public:
  SharedArray(Kernel &k, TypeRange itemTypes, int64_t numItems);

  ArrayRef<Type> getTypes() const { return itemTypes; }
  Values load(Val index) const;
  void store(Val index, ValueRange item) const;

private:
  Kernel &k;
  SmallVector<Type> itemTypes;
  int64_t size;
  Value words;
};

/// Sets an `i32` of a shared memref to `desired` if it is zero, and returns
/// what it was.
Val claimShared(Kernel &k, Value array, Val index, Val desired);

/// An address in global memory. Unlike a memref it can read any element type as
/// vectors of words, and has atomic loads and stores.
class GlobalPointer {
public:
  GlobalPointer(Emitter &k, Val address, CacheModifierAttr cache = {});

  GlobalPointer operator+(Val bytes) const;

  /// Prefetches the whole vectors among `bytes` from `address`.
  static void prefetchToL2(Emitter &k, Val address, int64_t bytes);

  /// These move words in accesses of `width` bytes, to which the address must
  /// be aligned.
  Values loadWords(int64_t numWords, int64_t wordSize, int64_t width) const;
  void storeWords(ValueRange words, int64_t width) const;

  Value loadElement(Type type) const;
  void storeElement(Value element) const;

  /// These are atomic across the device, and order no other access.
  Val loadRelaxed(Type type) const;
  void storeRelaxed(Value value) const;
  void addRelaxed(Value integer) const;

  /// Adds one to an `i32` and returns its old value. Earlier writes of each
  /// thread that got here before are visible afterwards.
  Val incrementAcquireRelease() const;
  /// Sees as much as that does, and adds nothing.
  Val loadAcquire(Type type) const;

private:
  Emitter &k;
  Value pointer;
  CacheModifierAttr cache;
};

/// Items in global memory: a contiguous array for each of their values. Since
/// these are addresses, the host or a kernel can choose between two of them.
struct GlobalArray {
  static GlobalArray allocate(Kernel &k, TypeRange types, Val size);

  /// The items from `index`.
  GlobalArray operator+(Val index) const;
  /// Some of each item's values.
  GlobalArray getColumns(size_t first, size_t count) const {
    return {k, llvm::to_vector(ArrayRef(types).slice(first, count)),
            ValueRange(addresses).slice(first, count)};
  }

  Values load(Val index, CacheModifierAttr cache = {}) const;
  void store(Val index, ValueRange item) const;
  void prefetchToL2(Val begin, int64_t numItems) const;

  Kernel &k;
  SmallVector<Type> types;
  Values addresses;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_MEMORY_H
