//===- Peer.h - What the harness gives a CUB peer ---------------*- C++ -*-===//

#ifndef CCCL_MLIR_BENCHMARKS_PEER_H
#define CCCL_MLIR_BENCHMARKS_PEER_H

#include "cccl-mlir-c/Runtime.h"

#include <cuda_runtime_api.h>

#define BENCHMARK_EXPORT extern "C" __attribute__((visibility("default")))

/// Exports `function<Type>`, with `Suffix` after its name.
#define BENCHMARK_EXPORT_AS(function, Suffix, Type)                            \
  BENCHMARK_EXPORT cudaError_t function##Suffix(PeerCall &call) {              \
    return function<Type>(call);                                               \
  }

/// As in CUB, a call with no `scratch` only sets `scratchBytes`.
struct PeerCall {
  /// The row's arguments, as the IR function gets them. A scalar is in host
  /// memory. If that function returns tensors, arrays to write them to follow.
  const CcclArray *arguments;
  cudaStream_t stream;
  void *scratch = nullptr;
  size_t scratchBytes = 0;

  template <typename T>
  T *getData(int argument) const {
    return static_cast<T *>(arguments[argument].data);
  }

  /// An `int`, which gives CUB its cheaper 32-bit offsets.
  int getLength(int argument, int dimension = 0) const {
    return static_cast<int>(arguments[argument].shape[dimension]);
  }
};

using Peer = cudaError_t (*)(PeerCall &);

#endif // CCCL_MLIR_BENCHMARKS_PEER_H
