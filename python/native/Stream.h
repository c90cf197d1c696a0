//===- Stream.h - CUDA streams ----------------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_STREAM_H
#define CCCL_MLIR_PYTHON_STREAM_H

#include "Support.h"

#include <cstdint>

namespace mlir::cccl::python {

/// A CUstream. The legacy default stream, which Python's libraries spell as
/// None, 0 or 1, has one value here, so that streams can be compared.
class Stream {
public:
  /// The legacy default stream.
  Stream() = default;
  explicit Stream(uintptr_t handle) : handle(handle ? handle : kLegacy) {}

  /// Takes None, an integer, or a library's stream object.
  static Stream fromPython(nb::handle stream);

  /// The stream as DLPack and `__cuda_array_interface__` spell it.
  uintptr_t getNumber() const { return handle; }
  void *getPointer() const {
    return handle == kLegacy ? nullptr : reinterpret_cast<void *>(handle);
  }
  bool isPerThread() const { return handle == kPerThread; }
  bool operator==(const Stream &) const = default;

  /// Makes later work on this stream wait for the work now on `producer`.
  void waitFor(Stream producer, const CcclProgram *program) const;

private:
  static constexpr uintptr_t kLegacy = 1;
  static constexpr uintptr_t kPerThread = 2;

  uintptr_t handle = kLegacy;
};

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_STREAM_H
