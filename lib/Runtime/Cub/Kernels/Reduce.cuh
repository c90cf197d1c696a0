//===- Reduce.cuh - cub::DeviceReduce --------------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCE_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCE_CUH

#include "Reduction.cuh"

namespace {

struct Tiles {
  static constexpr Shape kShape = kReduceShape;

  static void run(const Call &call, const ReduceArguments &a) {
    cub::GridEvenShare<Offset> share;
    share.num_items = call.getCount();
    share.grid_size = gridDim.x;
    if (Offset{blockIdx.x} * kShape.tileItems >= share.num_items)
      return;
    using Items = Input<Config::input, Config::element>;
    reduce::DeviceReduceKernel<Tuning>(
        makeIterator<Items>(a.arrays.input, call.load), global<Item>(a.totals),
        share.num_items, share, getCombine(call), getConvert(call));
  }
};

/// `store` knows whether there were any items, and applies `init`.
struct Totals {
  static constexpr Shape kShape = kReduceShape;

  static void run(const Call &call, const ReduceArguments &a) {
    auto numTotals = static_cast<int>(getLesser(
        a.numBlocks, cuda::ceil_div(call.getCount(), kShape.tileItems)));
    // The result may be written over the count.
    __syncthreads();
    using Result = Storer<Item>;
    using Init = reduce::empty_problem_init_t<Item>;
    reduce::DeviceReduceSingleTileKernel<Tuning, Item *, Result, int, Combine,
                                         Init, Item>(
        global<Item>(a.totals), Result(call.store), numTotals, getCombine(call),
        Init{}, {});
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCE_CUH
