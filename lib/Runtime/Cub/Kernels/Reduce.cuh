//===- Reduce.cuh - cub::DeviceReduce --------------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCE_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCE_CUH

#include "Reduction.cuh"

namespace {

struct Tiles {
  /// A function is applied in a chain, and ptxas would save registers by
  /// putting off the loads.
  static constexpr Shape kShape =
      withResidentBlocks(kReduceShape, kIs<Config::combine, function> ? 1 : 0);

  static void run(const Call &call, const ReduceArguments &a) {
    Offset begin = a.portion * kReducePortion;
    Offset size = getLesser(call.getCount() - begin, kReducePortion);
    if (Offset{blockIdx.x} * kShape.tileItems >= size)
      return;
    cub::GridEvenShare<u32> share;
    share.num_items = static_cast<u32>(size);
    share.grid_size = a.numBlocks;
    using Items = Input<Config::input, Config::element>;
    reduce::DeviceReduceKernel<Tuning>(
        makeIterator<Items>(a.arrays.input, call.load) + begin,
        global<Item>(a.totals) + a.portion * a.numBlocks, share.num_items,
        share, getCombine(call), getConvert(call));
  }
};

struct StoreTotal {
  void operator()(Offset index, const Item &total) const {
    store(index, hasItems, total);
  }

  role::store store;
  bool hasItems;
};

/// `store` applies `init`.
struct Totals {
  static constexpr Shape kShape = kReduceShape;

  static void run(const Call &call, const ReduceArguments &a) {
    Offset count = call.getCount();
    auto numTotals = static_cast<int>(
        count / kReducePortion * a.numBlocks +
        getLesser(a.numBlocks,
                  cuda::ceil_div(count % kReducePortion, kShape.tileItems)));
    // The result may be written over the count.
    __syncthreads();
    using Result = Storer<Item, StoreTotal>;
    using Init = reduce::empty_problem_init_t<Item>;
    reduce::DeviceReduceSingleTileKernel<Tuning, Item *, Result, int, Combine,
                                         Init, Item>(
        global<Item>(a.totals), Result({call.store, count != 0}), numTotals,
        getCombine(call), Init{}, {});
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCE_CUH
