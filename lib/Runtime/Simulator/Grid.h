//===- Grid.h - One simulated launch ----------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_SIMULATOR_GRID_H
#define CCCL_MLIR_LIB_RUNTIME_SIMULATOR_GRID_H

#include "Simulator/MemoryMap.h"
#include "cccl-mlir/Runtime/Executable.h"

#include <random>

namespace mlir::cccl::runtime {

struct Launch {
  const char *name;
  PackedFunction kernel;
  void **parameters;
  unsigned blocks;
  unsigned threads;
  /// The device memory that the kernel may touch.
  std::span<const Region> regions;
};

/// Runs every thread to its end, or to the first fault, in an order drawn from
/// `random`. Launches from different host threads take turns.
Status simulate(const Launch &launch, std::mt19937_64 &random);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_SIMULATOR_GRID_H
