//===- Executable.h - Compiled code, loaded on a device ---------*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_EXECUTABLE_H
#define CCCL_MLIR_RUNTIME_EXECUTABLE_H

#include "cccl-mlir/Runtime/Cub.h"
#include "cccl-mlir/Runtime/Signature.h"

#include <map>
#include <memory>
#include <span>
#include <string_view>

namespace mlir::cccl::runtime {

/// Generated code. A kernel for the simulator takes a pointer to each of its
/// parameters. An entry point takes a pointer to each argument and then to each
/// result: to a scalar's bytes, or to an array's memref descriptor (allocated,
/// aligned, offset, sizes, strides; 8 bytes each, counted in elements).
using PackedFunction = void (*)(void **);

struct Gpu {
  int ordinal;
  int arch;
};

/// The device of this thread's current context, or else the first. The error
/// says whether the driver or the device is missing.
Result<Gpu> getCurrentGpu();

/// A result of a call. It keeps its memory alive.
class OwnedArray {
public:
  virtual ~OwnedArray() = default;
  virtual CcclArray getView() const = 0;
  /// Waits for the array, and copies it in row-major order.
  virtual Status copyToHost(void *destination) const = 0;
};

/// A program's kernels and globals on one device. Safe to share among threads.
class Executable {
public:
  static std::unique_ptr<Executable> createForHost();
  static std::unique_ptr<Executable> createForSimulator(
      std::map<std::string, PackedFunction, std::less<>> kernels);
  /// `cubin` is empty for a program with no kernels. It has those of `plans`.
  static Result<std::unique_ptr<Executable>>
  createForCuda(Gpu gpu, std::string_view cubin,
                std::span<const CubPlan> plans = {});

  virtual ~Executable() = default;

  /// Checks `arguments` against `signature`, and runs `entry`.
  virtual Result<std::vector<std::unique_ptr<OwnedArray>>>
  call(const Signature &signature, PackedFunction entry,
       std::span<const CcclArray> arguments, void *stream) const = 0;

  virtual Status synchronize(void *stream) const = 0;
  virtual Status orderStreams(void *producer, void *waiter) const = 0;
};

struct Symbol {
  const char *name;
  void *address;
};

/// The functions of HostAbi.h and SimulatorAbi.h, for a JIT.
std::span<const Symbol> getAbiSymbols();

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_EXECUTABLE_H
