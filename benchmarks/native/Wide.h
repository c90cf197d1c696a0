//===- Wide.h - The item of programs/wide.mlir ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_BENCHMARKS_WIDE_H
#define CCCL_MLIR_BENCHMARKS_WIDE_H

#include "Peer.h"

#include <cstdint>

struct alignas(16) Wide {
  uint64_t low;
  uint64_t high;

  friend __host__ __device__ Wide operator+(Wide a, Wide b) {
    return {a.low + b.low, a.high + b.high};
  }
  friend __host__ __device__ Wide operator*(int factor, Wide a) {
    return {factor * a.low, factor * a.high};
  }
};

#define BENCHMARK_EXPORT_EACH_WIDTH(function)                                  \
  BENCHMARK_EXPORT_AS(function, U8, uint8_t)                                   \
  BENCHMARK_EXPORT_AS(function, U16, uint16_t)                                 \
  BENCHMARK_EXPORT_AS(function, U32, uint32_t)                                 \
  BENCHMARK_EXPORT_AS(function, U64, uint64_t)                                 \
  BENCHMARK_EXPORT_AS(function, U128, Wide)

#endif // CCCL_MLIR_BENCHMARKS_WIDE_H
