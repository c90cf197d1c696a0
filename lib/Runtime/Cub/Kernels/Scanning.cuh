//===- Scanning.cuh - What the scans share ---------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCANNING_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCANNING_CUH

#include "Sweep.cuh"

namespace {

using Item = Config::item;
using Combine = Operator<Config::combine, Item>;

/// CUB scans exclusively if it is given a first value.
using Init = If<kIs<Config::mode, exclusive>, Item, none>;

inline Combine getCombine(const Call &call) {
  return makeOperator<Config::combine, Item>(call.combine);
}

inline Init getInit(const Call &call) {
  return kIs<Init, none> ? Init() : call.init.get<Init>();
}

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCANNING_CUH
