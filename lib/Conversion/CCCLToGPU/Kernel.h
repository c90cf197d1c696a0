//===- Kernel.h - What a GPU thread can do ----------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_KERNEL_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_KERNEL_H

#include "Tuning.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::cccl {

/// Emits the host code for one algorithm, and within it the kernels.
class Kernel : public Emitter {
public:
  Kernel(AlgorithmOpInterface op, const Tuning &tuning)
      : Emitter(op), op(op), tuning(tuning) {}

  const Tuning &getTuning() const { return tuning; }

  /// Device memory that lasts until `finish`. The host must be sure to get
  /// here.
  Value allocate(Type element, Val count);
  Value allocateZeros(Type element, Val count);

  /// Launches a 1-d grid in which each thread runs `body`. If the algorithm has
  /// several kernels, `phase` tells their names apart.
  void launch(Val blocks, function_ref<void()> body) {
    launch("", blocks, body);
  }
  void launch(StringRef phase, Val blocks, function_ref<void()> body) {
    launch(phase, blocks, tuning.tile.threads, body);
  }
  void launch(StringRef phase, Val blocks, int64_t threads,
              function_ref<void()> body);
  /// Runs `body` at each index below `count`, a thread for each.
  void launchEach(StringRef phase, Val count, function_ref<void(Val)> body);

  /// Frees the memory, and reports a kernel that no block could hold.
  LogicalResult finish();

  // The rest may be used only inside `launch`.

  // By way of an `i32`, the optimizer sees that 32-bit instructions will do.
  Val block() { return val(launchOp.getBlockIds().x).toI32().toIndex(); }
  Val numBlocks() { return val(launchOp.getGridSize().x); }
  Val thread() { return val(launchOp.getThreadIds().x).toI32().toIndex(); }
  Val warp() { return val(warpIndex); }
  Val lane() { return (thread().toI32() % kWarpSize).toIndex(); }
  Val warpInGrid() { return block() * tuning.tile.getWarps() + warp(); }
  Val numWarpsInGrid() { return numBlocks() * tuning.tile.getWarps(); }

  /// Every lane of the warp must take part in a shuffle or a ballot.
  Values shuffleUp(ValueRange item, Val::Operand distance) {
    return shuffle(item, distance, gpu::ShuffleMode::UP);
  }
  Values shuffleDown(ValueRange item, Val::Operand distance) {
    return shuffle(item, distance, gpu::ShuffleMode::DOWN);
  }
  Values swapWithNeighbour(ValueRange item) {
    return shuffle(item, 1, gpu::ShuffleMode::XOR);
  }
  /// The item of `lane`, which each lane may choose for itself.
  Values broadcast(ValueRange item, Val::Operand lane) {
    return shuffle(item, lane, gpu::ShuffleMode::IDX);
  }
  /// An `i32` with a bit for each lane whose `predicate` is true.
  Val ballot(Val predicate);
  /// The same for the lanes that have this lane's `number`, an `i32` of at most
  /// `numBits` bits.
  Val findPeers(Val number, int64_t numBits);

  Val countOnes(Val bits);
  /// The bits up to the highest that is set.
  Val getBitWidth(Val number);
  /// Runs `body` on the number of each bit that is set.
  void forEachBit(Val bits, function_ref<void(Val)> body);

  void barrier() { gpu::BarrierOp::create(*this); }
  /// Orders the accesses of a warp's lanes to memory.
  void syncWarp();

  /// If the tuning asks for prefetching, one thread runs `body` on the position
  /// of a later block's tile, unless that ends after `numItems`.
  void withTileAhead(Val numItems, function_ref<void(Val)> body);

  Value allocateShared(Type element, int64_t count);

  /// A relaxed atomic update of an element. Returns the old value.
  Val update(arith::AtomicRMWKind kind, Value array, Val index, Value operand);
  Val add(Value array, Val index, Value operand) {
    return update(arith::AtomicRMWKind::addi, array, index, operand);
  }
  Val load(Value array, Val index);
  void store(Value array, Val index, Value element);

private:
  Values shuffle(ValueRange item, Val::Operand lane, gpu::ShuffleMode mode);
  /// At the end of a kernel, moves what `cccl.tally` counts to shared memory.
  void privatizeTallies(int64_t threads);

  AlgorithmOpInterface op;
  Tuning tuning;
  Values allocations;
  int64_t mostSharedBytes = 0;
  gpu::LaunchOp launchOp;
  Value warpIndex;
};

/// The bytes of a kernel's shared arrays, each aligned to a vector.
int64_t getSharedBytes(ArrayRef<BlockArgument> arrays);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_KERNEL_H
