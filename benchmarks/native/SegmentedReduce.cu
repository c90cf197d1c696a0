//===- SegmentedReduce.cu - CUB's sums of segments, rows and columns ------===//

#include "Peer.h"

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace {

struct Times {
  int factor;

  __host__ __device__ int operator()(int index) const { return index * factor; }
};

/// From a position in column-major order to that in row-major order.
struct Transpose {
  int rows;
  int columns;

  __host__ __device__ int operator()(int index) const {
    return index % rows * columns + index / rows;
  }
};

template <typename Function>
auto tabulate(Function function) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                         function);
}

template <typename Items, typename Offsets>
cudaError_t sum(PeerCall &call, Items items, Offsets offsets, int output) {
  return cub::DeviceSegmentedReduce::Sum(
      call.scratch, call.scratchBytes, items, call.getData<float>(output),
      call.getLength(output), offsets, offsets + 1, call.stream);
}

} // namespace

BENCHMARK_EXPORT cudaError_t sumSegments(PeerCall &call) {
  return sum(call, call.getData<float>(0), call.getData<int>(1), /*output=*/2);
}

BENCHMARK_EXPORT cudaError_t sumRows(PeerCall &call) {
  int columns = call.getLength(0, 1);
  return sum(call, call.getData<float>(0), tabulate(Times{columns}),
             /*output=*/1);
}

BENCHMARK_EXPORT cudaError_t sumColumns(PeerCall &call) {
  int rows = call.getLength(0, 0);
  int columns = call.getLength(0, 1);
  auto items = thrust::make_permutation_iterator(
      call.getData<float>(0), tabulate(Transpose{rows, columns}));
  return sum(call, items, tabulate(Times{rows}), /*output=*/1);
}
