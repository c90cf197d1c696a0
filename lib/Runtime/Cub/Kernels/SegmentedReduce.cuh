//===- SegmentedReduce.cuh - cub::DeviceSegmentedReduce --------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH

#include "Reduction.cuh"

namespace {

struct Segments {
  using Items = Input<Config::input, Config::element, GroupFunction>;
  using Agent = AgentFor<Items>;

  static constexpr Shape kShape = kReduceShape;
  static constexpr Offset kMaxItems = cuda::std::numeric_limits<int>::max();

  static void run(const Call &call, const SegmentArguments &a) {
    Offset segment = a.firstSegment + blockIdx.x;
    if (segment >= call.getCount())
      return;
    auto [begin, end] = call.bounds.get<Bounds>(segment);
    __shared__ Agent::TempStorage storage;
    Item total{};
    // The agent has 32-bit offsets. Only the first thread's total is real.
    for (Offset at = begin; at < end; at += kMaxItems) {
      if (at != begin)
        __syncthreads();
      Items items = makeIterator<Items>(a.arrays.input,
                                        GroupFunction{call.load, segment});
      Item part = Agent(storage, items + at, getCombine(call), getConvert(call))
                      .ConsumeRange(
                          0, static_cast<int>(getLesser(end - at, kMaxItems)));
      total = at != begin && threadIdx.x == 0
                  ? Item(getCombine(call)(total, part))
                  : part;
      if (end - at <= kMaxItems)
        break;
    }
    if (threadIdx.x == 0)
      call.store(segment, total);
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH
