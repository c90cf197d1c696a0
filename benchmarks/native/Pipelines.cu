//===- Pipelines.cu - Array code as an expert writes it with CUB ----------===//
//
// Each job of programs/pipelines.mlir that takes one pass is one call here. The
// arrays for its results follow its inputs.
//
//===----------------------------------------------------------------------===//

#include "Peer.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/zip_function.h>

#include <cmath>
#include <cstdint>

namespace {

/// `function(x[i], y[i])`, where those are the first two arguments.
template <typename Function>
auto mapInputs(PeerCall &call, Function function) {
  return thrust::make_transform_iterator(
      thrust::make_zip_iterator(call.getData<const float>(0),
                                call.getData<const float>(1)),
      thrust::make_zip_function(function));
}

template <typename Function>
cudaError_t sumOf(PeerCall &call, Function function) {
  return cub::DeviceReduce::Sum(
      call.scratch, call.scratchBytes, mapInputs(call, function),
      call.getData<float>(2), call.getLength(0), call.stream);
}

struct SquaredDifference {
  __device__ float operator()(float x, float y) const {
    return (x - y) * (x - y);
  }
};

struct MaskedProduct {
  __device__ float operator()(float x, float y) const {
    return x < 0.5f && y > 0.2f ? x * y : 0.0f;
  }
};

struct Statistics {
  float min, max, sum, squares;
};

struct ToStatistics {
  __device__ Statistics operator()(float x) const { return {x, x, x, x * x}; }
};

struct MergeStatistics {
  __device__ Statistics operator()(Statistics a, Statistics b) const {
    return {fminf(a.min, b.min), fmaxf(a.max, b.max), a.sum + b.sum,
            a.squares + b.squares};
  }
};

struct StoreStatistics {
  float *min, *max, *sum, *squares;

  __device__ void operator()(ptrdiff_t, Statistics all) const {
    *min = all.min;
    *max = all.max;
    *sum = all.sum;
    *squares = all.squares;
  }
};

struct Root {
  __device__ float operator()(float x) const { return sqrtf(x); }
};

struct Twice {
  __device__ float operator()(float x) const { return 2 * x; }
};

struct IsBelowHalf {
  __device__ bool operator()(float y) const { return y < 0.5f; }
};

/// The map from h to scale * h + shift. CUB's look-back is far faster for an
/// integer than for a struct, so both floats are packed in one.
using Step = uint64_t;

struct MakeStep {
  __device__ Step operator()(float scale, float shift) const {
    return cuda::std::bit_cast<Step>(float2{scale, shift});
  }
};

struct ComposeSteps {
  __device__ Step operator()(Step earlier, Step later) const {
    auto a = cuda::std::bit_cast<float2>(earlier);
    auto b = cuda::std::bit_cast<float2>(later);
    return MakeStep()(a.x * b.x, b.x * a.y + b.y);
  }
};

struct GetShift {
  __device__ float operator()(Step step) const {
    return cuda::std::bit_cast<float2>(step).y;
  }
};

} // namespace

BENCHMARK_EXPORT cudaError_t squaredDistance(PeerCall &call) {
  return sumOf(call, SquaredDifference());
}

BENCHMARK_EXPORT cudaError_t maskedSum(PeerCall &call) {
  return sumOf(call, MaskedProduct());
}

BENCHMARK_EXPORT cudaError_t statistics(PeerCall &call) {
  StoreStatistics store{call.getData<float>(1), call.getData<float>(2),
                        call.getData<float>(3), call.getData<float>(4)};
  return cub::DeviceReduce::TransformReduce(
      call.scratch, call.scratchBytes, call.getData<float>(0),
      thrust::make_tabulate_output_iterator(store), call.getLength(0),
      MergeStatistics(), ToStatistics(), Statistics{INFINITY, -INFINITY, 0, 0},
      call.stream);
}

BENCHMARK_EXPORT cudaError_t rootOfCumsum(PeerCall &call) {
  return cub::DeviceScan::InclusiveSum(
      call.scratch, call.scratchBytes,
      mapInputs(call, cuda::std::multiplies<float>()),
      thrust::make_transform_output_iterator(call.getData<float>(2), Root()),
      call.getLength(0), call.stream);
}

/// The count stays on the device, at the start of the scratch.
BENCHMARK_EXPORT cudaError_t mapFilter(PeerCall &call) {
  auto select = [&](int *count, void *scratch, size_t &scratchBytes) {
    return cub::DeviceSelect::FlaggedIf(
        scratch, scratchBytes,
        thrust::make_transform_iterator(call.getData<const float>(0), Twice()),
        call.getData<const float>(1), call.getData<float>(2), count,
        call.getLength(0), IsBelowHalf(), call.stream);
  };
  constexpr size_t kCountBytes = 256;
  if (!call.scratch) {
    cudaError_t error = select(nullptr, nullptr, call.scratchBytes);
    call.scratchBytes += kCountBytes;
    return error;
  }
  size_t remainingBytes = call.scratchBytes - kCountBytes;
  return select(static_cast<int *>(call.scratch),
                static_cast<char *>(call.scratch) + kCountBytes,
                remainingBytes);
}

BENCHMARK_EXPORT cudaError_t recurrence(PeerCall &call) {
  return cub::DeviceScan::InclusiveScan(
      call.scratch, call.scratchBytes, mapInputs(call, MakeStep()),
      thrust::make_transform_output_iterator(call.getData<float>(2),
                                             GetShift()),
      ComposeSteps(), call.getLength(0), call.stream);
}
