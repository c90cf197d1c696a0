//===- Kernel.h - What a GPU thread can do ----------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_KERNEL_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_KERNEL_H

#include "Tuning.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::cccl {

/// Emits the host code for one algorithm, and within it the kernel.
class Kernel : public Emitter {
public:
  Kernel(AlgorithmOpInterface op, const Tuning &tuning)
      : Emitter(op), op(op), tuning(tuning) {}

  const Tuning &getTuning() const { return tuning; }

  /// Launches a 1-d grid in which each thread runs `body`.
  void launch(Val blocks, function_ref<void()> body);

  // The rest may be used only inside `launch`.

  Val block() { return val(launchOp.getBlockIds().x); }
  Val numBlocks() { return val(launchOp.getGridSize().x); }
  Val thread() { return val(launchOp.getThreadIds().x); }
  Val warp() { return val(warpIndex); }
  Val lane() { return thread() % kWarpSize; }

  /// Every lane of the warp must take part in a shuffle.
  Values shuffleUp(ValueRange item, int64_t distance) {
    return shuffle(item, distance, gpu::ShuffleMode::UP);
  }
  Values shuffleDown(ValueRange item, int64_t distance) {
    return shuffle(item, distance, gpu::ShuffleMode::DOWN);
  }
  Values swapWithNeighbour(ValueRange item) {
    return shuffle(item, 1, gpu::ShuffleMode::XOR);
  }
  Values broadcast(ValueRange item, int64_t lane) {
    return shuffle(item, lane, gpu::ShuffleMode::IDX);
  }

  void barrier() { gpu::BarrierOp::create(*this); }

  Value allocateShared(int64_t numWords);

private:
  Values shuffle(ValueRange item, int64_t lane, gpu::ShuffleMode mode);

  AlgorithmOpInterface op;
  Tuning tuning;
  gpu::LaunchOp launchOp;
  Value warpIndex;
};

/// Items in a block's shared memory.
class SharedArray {
public:
  SharedArray(Kernel &k, TypeRange itemTypes, int64_t size);

  Values load(Val index) const;
  void store(Val index, ValueRange item) const;

private:
  Kernel &k;
  SmallVector<Type> itemTypes;
  int64_t size;
  Value words;
};

/// An address in global memory. Unlike a memref it can read any element type as
/// vectors of words, and has atomic loads and stores.
class GlobalPointer {
public:
  GlobalPointer(Kernel &k, Val address);

  GlobalPointer operator+(Val bytes) const;

  /// These move words in accesses of `width` bytes, to which the address must
  /// be aligned.
  Values loadWords(int64_t numWords, int64_t wordSize, int64_t width) const;
  void storeWords(ValueRange words, int64_t width) const;

  /// These are atomic across the device, and order no other access.
  Val loadRelaxed(Type type) const;
  void storeRelaxed(Value value) const;

  /// Adds one to an `i32` and returns its old value. Earlier writes of each
  /// thread that got here before are visible afterwards.
  Val incrementAcquireRelease() const;

  void prefetchToL2(int64_t bytes) const;

private:
  GlobalPointer(Kernel &k, Value pointer) : k(k), pointer(pointer) {}

  Kernel &k;
  Value pointer;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_KERNEL_H
