//===- Executable.h - Kernels and globals, loaded on a device ---*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_EXECUTABLE_H
#define CCCL_MLIR_RUNTIME_EXECUTABLE_H

#include "cccl-mlir/Runtime/CallerMemory.h"
#include "cccl-mlir/Runtime/Image.h"

#include <map>
#include <memory>
#include <span>
#include <string_view>

namespace mlir::cccl::runtime {

class CudaContext;

/// A GPU, as one context sees it.
struct Gpu {
  int ordinal = -1;
  int arch = 0;
  CudaContext *context = nullptr;
};

/// Where the work on `stream` runs: in its context, or for a default stream in
/// this thread's, or else in the primary context of GPU `defaultOrdinal`. The
/// error says whether the driver or the device is missing.
Result<Gpu> getGpu(void *stream = nullptr, int defaultOrdinal = 0);

/// A result of a call. It keeps its memory alive.
class OwnedArray {
public:
  virtual ~OwnedArray() = default;
  virtual CcclArray getView() const = 0;
  virtual int getGpuOrdinal() const { return -1; }
  /// Waits for the array, and copies it in row-major order.
  virtual Status copyToHost(void *destination) const = 0;
};

using Results = std::vector<std::unique_ptr<OwnedArray>>;
using SimulatedKernels = std::map<std::string, PackedFunction, std::less<>>;

/// A program's kernels and globals in one context. Safe to share among threads.
class Executable {
public:
  static std::unique_ptr<Executable> createForHost();
  static std::unique_ptr<Executable>
  createForSimulator(SimulatedKernels kernels);
  /// `cubin` is empty for a program with no kernels.
  static Result<std::unique_ptr<Executable>>
  createForCuda(Gpu gpu, std::string_view cubin,
                std::span<const CubLaunches> cubCalls = {});

  virtual ~Executable() = default;

  /// Checks `arguments` against `signature`, and runs `entry`. Without `memory`
  /// the device has its own.
  virtual Result<Results> call(const Signature &signature, PackedFunction entry,
                               std::span<const CcclArray> arguments,
                               void *stream,
                               CallerMemory *memory = nullptr) const = 0;
  /// The size of the ScratchMemory that such a call needs.
  virtual Result<size_t>
  getScratchSize(const Signature &signature, PackedFunction entry,
                 std::span<const CcclArray> arguments) const = 0;

  virtual Status synchronize(void *stream) const = 0;
  virtual Status orderStreams(void *producer, void *waiter) const = 0;
};

struct Symbol {
  const char *name;
  void *address;
};

/// The functions of HostAbi.h, and those of SimulatorAbi.h.
std::span<const Symbol> getHostSymbols();
std::span<const Symbol> getSimulatorSymbols();

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_EXECUTABLE_H
