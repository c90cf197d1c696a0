//===- Image.h - What the runtime needs beside host code --------*- C++ -*-===//
//
// Objects compiled ahead of time hold these, encoded. A change to their fields,
// to HostAbi.h or to what CUB's kernels take needs a new kEmbeddedVersion, and
// a reader for the earlier ones.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_IMAGE_H
#define CCCL_MLIR_RUNTIME_IMAGE_H

#include "cccl-mlir/Runtime/Signature.h"

#include <cstdint>

namespace mlir::cccl::runtime {

enum class Device : uint8_t { Auto, Cuda, Host, Simulator };

/// What the host needs to run one `cccl.cub_call`.
struct CubLaunches {
  std::string name;
  std::string algorithm;
  /// The numbers of each kernel's `cub_abi::Shape`.
  std::vector<std::vector<int>> shapes;

  void visitFields(auto &visit) { visit(name, algorithm, shapes); }
};

/// A compiled module, for one device and one architecture.
struct Image {
  Device device = Device::Auto;
  /// A compute capability such as 90, or 0 on `host`.
  int arch = 0;
  std::vector<Signature> signatures;
  /// Empty unless the device is `cuda`, and there are kernels.
  std::string cubin;
  std::vector<CubLaunches> cubCalls;

  void visitFields(auto &visit) {
    visit(device, arch, signatures, cubin, cubCalls);
  }
};

/// Generated code. A kernel for the simulator takes a pointer to each of its
/// parameters. An entry point takes a pointer to each argument and then to each
/// result: to a scalar's bytes, or to an array's memref descriptor (allocated,
/// aligned, offset, sizes, strides; 8 bytes each, counted in elements).
using PackedFunction = void (*)(void **);

constexpr uint64_t kEmbeddedVersion = 1;
constexpr std::string_view kExternPrefix = "extern ";

struct EmbeddedImage {
  const char *encoded;
  uint64_t size;
  /// One for each signature.
  const PackedFunction *entries;
};

/// A function of HostAbi.h, which the runtime that loads the program fills in.
/// If the dynamic loader did, it might choose another copy of the runtime.
///
/// A name that starts with kExternPrefix is that of an external function. The
/// dynamic loader has bound it, but may have found the C library's function of
/// that name, so the runtime prefers what the object's library was linked with.
struct EmbeddedImport {
  const char *name;
  void **address;
};

} // namespace mlir::cccl::runtime

/// The one symbol that an object defines.
struct CcclEmbeddedProgram {
  uint64_t version;
  uint64_t numImages;
  const mlir::cccl::runtime::EmbeddedImage *images;
  uint64_t numImports;
  const mlir::cccl::runtime::EmbeddedImport *imports;
};

#endif // CCCL_MLIR_RUNTIME_IMAGE_H
