//===- HostAbi.h - What generated host code calls ---------------*- C++ -*-===//
//
// These act on the call in progress on this thread. One that fails does not
// return: the call ends with its error, and frees all that it allocated.
//
// Objects compiled ahead of time call these, so none may change.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_HOSTABI_H
#define CCCL_MLIR_RUNTIME_HOSTABI_H

#include <cstdint>

extern "C" {

/// Allocates `count` elements, aligned to 256 bytes, in host memory or in the
/// device's. A negative count, or a size that overflows, is an error. What the
/// call neither frees nor returns is freed when it ends. The pointer to no
/// bytes is null.
void *ccclRtAllocateHost(int64_t count, int64_t elementSize);
void *ccclRtAllocateDevice(int64_t count, int64_t elementSize);

/// Device memory for a single launch. Its first 16 bytes are zero, and the
/// kernel must leave them so, which lets a stream reuse it with no memset.
void *ccclRtGetWorkspace(int64_t bytes);

/// Releases what any of the three functions above returned.
void ccclRtFree(void *pointer);

/// The program's device copy of a global, made from `initializer` at first use.
void *ccclRtGetDeviceGlobal(const void *initializer, int64_t bytes);

/// Zeroes device memory, in stream order.
void ccclRtZero(void *pointer, int64_t bytes);

/// Waits for the stream, and copies from device memory to host memory.
/// `allocatesLater` is zero if the rest of the call takes no device memory.
void ccclRtCopyToHost(void *destination, const void *source, int64_t bytes,
                      int32_t allocatesLater);

/// Launches a 1-d grid, as cuLaunchKernel does. An empty grid does nothing.
void ccclRtLaunch(const char *kernel, int64_t blocks, int64_t threads,
                  uint32_t sharedBytes, void **parameters);

/// Runs the `cccl.cub_call` of that name on its operands.
void ccclRtCallCub(const char *plan, const int64_t *sizes,
                   void *const *addresses, void *state);

void ccclRtPrintf(const char *format, ...);

/// What LLVM calls `__truncsfbf2` and `__truncdfbf2`, which only newer libgccs
/// have. The result travels in the low bits of a float register.
float ccclRtFloatToBFloat16(float value);
float ccclRtDoubleToBFloat16(double value);

/// Ends the call. Each "{}" in `message` stands for the next of `values`.
/// `location` is "file:line:column", or empty.
[[noreturn]] void ccclRtFail(const char *location, const char *message,
                             const int64_t *values, int64_t numValues);
}

#endif // CCCL_MLIR_RUNTIME_HOSTABI_H
