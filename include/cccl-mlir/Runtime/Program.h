//===- Program.h - Compiled functions, on any number of GPUs ----*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_PROGRAM_H
#define CCCL_MLIR_RUNTIME_PROGRAM_H

#include "cccl-mlir/Runtime/Executable.h"

namespace mlir::cccl::runtime {

const char *getDeviceName(Device device);
Result<Device> parseDevice(std::string_view name);
/// $CCCL_MLIR_DEVICE, or `auto`.
Result<Device> getDefaultDevice();

/// An image whose host code is in this process.
struct Code {
  Image image;
  /// One for each signature.
  std::vector<PackedFunction> entries;
  SimulatedKernels simulatedKernels = {};
  /// Keeps the machine code alive.
  std::shared_ptr<void> owner = {};
};

class Program;

/// An entry point. cccl-mlir-c/Runtime.h describes what a call does.
struct Function {
  Result<Results> call(std::span<const CcclArray> arguments,
                       void *stream = nullptr,
                       CallerMemory *memory = nullptr) const;
  Result<size_t> getScratchSize(std::span<const CcclArray> arguments,
                                void *stream = nullptr) const;

  const Signature &signature;
  const Program &program;
  size_t index;
};

/// Holds no MLIR, and may be called from many threads. The first call in each
/// context loads the code for its GPU there.
class Program {
public:
  static Result<std::unique_ptr<Program>>
  loadEmbedded(const CcclEmbeddedProgram &embedded,
               std::optional<Device> device = std::nullopt);

  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  virtual ~Program();

  virtual bool isEmbedded() const { return false; }
  Device getDevice() const { return device; }
  /// The GPU that was current when the program was made, or -1.
  int getGpuOrdinal() const { return gpuOrdinal; }
  /// Its compute capability, or 0.
  int getGpuArch() const { return gpuArch; }

  std::span<const Function> getFunctions() const { return functions; }
  /// With no name, the only function, or `main`.
  Result<const Function *>
  lookup(std::optional<std::string_view> name = std::nullopt) const;

  Status synchronize(void *stream = nullptr) const;
  Status orderStreams(void *producer, void *waiter) const;

protected:
  /// `device` is not `auto`.
  explicit Program(Device device);

  /// Loads the program for this thread's GPU. It must precede any other use.
  Status load();

  /// Called once for each architecture, and with 0 on the CPU.
  virtual Result<Code> getCode(int arch) const = 0;

private:
  friend Function;
  struct Instance;
  struct Instances;

  Result<const Instance *> getInstance(void *stream) const;

  Device device;
  int gpuOrdinal = -1, gpuArch = 0;
  std::unique_ptr<Instances> instances;
  std::vector<Function> functions;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_PROGRAM_H
