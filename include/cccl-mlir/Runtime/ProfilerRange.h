//===- ProfilerRange.h - A named span of time, for Nsight -------*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_PROFILERRANGE_H
#define CCCL_MLIR_RUNTIME_PROFILERRANGE_H

namespace mlir::cccl::runtime {

/// An NVTX range on this thread, in the domain "cccl-mlir". With no profiler
/// attached it costs a few nanoseconds.
class ProfilerRange {
public:
  explicit ProfilerRange(const char *name);
  ProfilerRange(const ProfilerRange &) = delete;
  ProfilerRange &operator=(const ProfilerRange &) = delete;
  ~ProfilerRange();
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_PROFILERRANGE_H
