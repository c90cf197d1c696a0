//===- DLPackAbi.h - The structs of DLPack 1.x ------------------*- C++ -*-===//
//
// Those that nanobind keeps private. Debian 12's dlpack.h predates them.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_PYTHON_DLPACKABI_H
#define CCCL_MLIR_PYTHON_DLPACKABI_H

#include <nanobind/ndarray.h>

namespace mlir::cccl::python::dlpack {

using Tensor = nanobind::dlpack::dltensor;

struct Version {
  uint32_t major = 1;
  uint32_t minor = 0;
};

/// DLManagedTensor.
struct LegacyTensor {
  static constexpr const char *kCapsuleName = "dltensor";

  Tensor tensor;
  void *context = nullptr;
  void (*deleter)(LegacyTensor *) = nullptr;
};

/// DLManagedTensorVersioned.
struct VersionedTensor {
  static constexpr const char *kCapsuleName = "dltensor_versioned";
  static constexpr uint64_t kReadOnly = 1;
  static constexpr uint64_t kCopied = 2;

  Version version;
  void *context = nullptr;
  void (*deleter)(VersionedTensor *) = nullptr;
  uint64_t flags = 0;
  Tensor tensor;
};

/// DLPackExchangeAPI. Its functions return 0, or set a Python exception.
struct ExchangeApi {
  static constexpr const char *kCapsuleName = "dlpack_exchange_api";

  Version version;
  void *olderApi;
  void *allocate;
  int (*fromPython)(void *object, VersionedTensor **tensor);
  void *toPython;
  void *viewFromPython;
  int (*getCurrentStream)(int32_t deviceType, int32_t deviceId, void **stream);
};

} // namespace mlir::cccl::python::dlpack

#endif // CCCL_MLIR_PYTHON_DLPACKABI_H
