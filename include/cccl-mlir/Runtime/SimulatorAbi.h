//===- SimulatorAbi.h - What simulated kernels call -------------*- C++ -*-===//
//
// These act on the simulated thread that is running. A fault ends the launch,
// and is reported at `location`, which is "file:line:column" or empty.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_SIMULATORABI_H
#define CCCL_MLIR_RUNTIME_SIMULATORABI_H

#include <cstdint>

extern "C" {

int64_t ccclSimThreadId();
int64_t ccclSimBlockId();
int64_t ccclSimBlockDim();
int64_t ccclSimGridDim();

/// The block's `index`th shared array, poisoned when the block starts.
void *ccclSimSharedMemory(int64_t index, int64_t bytes);

/// Every thread of the block must arrive at the same `site`.
void ccclSimBarrier(int64_t site, const char *location);

/// Returns the `value` of `sourceLane`, or the caller's own if that is not in
/// [0, 32). All 32 lanes must arrive at the same `site`.
int32_t ccclSimShuffle(int32_t value, int32_t sourceLane, int64_t site,
                       const char *location);

/// Returns a mask of the lanes whose `predicate` is not zero. All 32 lanes must
/// arrive at the same `site`.
int32_t ccclSimBallot(int32_t predicate, int64_t site, const char *location);

/// The same for the lanes that have the caller's `value`.
int32_t ccclSimMatch(int32_t value, int64_t site, const char *location);

enum CcclSimAccess : int32_t {
  CcclSimRead,
  CcclSimWrite,
  /// Other threads may run before an atomic access. Threads that only repeat
  /// atomic reads, when no other can run, are deadlocked.
  CcclSimAtomicRead,
  CcclSimAtomicWrite,
};

/// Precedes each access. It must be aligned, and lie in one argument, live
/// allocation or shared array of this block, or on this thread's stack.
void ccclSimCheckAccess(const void *pointer, int64_t bytes, int64_t alignment,
                        CcclSimAccess access, const char *location);

/// A failed assertion in a kernel.
[[noreturn]] void ccclSimFail(const char *location, const char *message);
}

#endif // CCCL_MLIR_RUNTIME_SIMULATORABI_H
