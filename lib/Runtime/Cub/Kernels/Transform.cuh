//===- Transform.cuh - cub::DeviceTransform --------------------*- CUDA -*-===//
//
// CUB fetches the elements of the plain inputs, and `store` does all the rest.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_TRANSFORM_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_TRANSFORM_CUH

#include "Call.cuh"

#include <cub/device/dispatch/kernels/transform.cuh>

namespace {

namespace transform = cub::detail::transform;

template <typename Elements>
struct Transformer;

template <typename... Elements>
struct Transformer<tuple<Elements...>> {
  using Item = tuple<Elements...>;
  using Tuning = typename transform::policy_hub<
      /*RequiresStableAddress=*/false,
      tuple<Elements *...>>::max_policy::ActivePolicy;
  using Policy = typename Tuning::algo_policy;

  static constexpr bool kCopiesTiles =
      transform::needs_aligned_ptr_v<Tuning::algorithm>;
  static constexpr int kItemBytes = (sizeof(Elements) + ...);

  /// A tile of one item for each thread. Shared memory is what a launch needs
  /// beside the items, or zero if they do not pass through it. Tiny items are
  /// bound by instructions, which larger tiles save.
  static constexpr Shape kShape{
      Policy::block_threads,
      Policy::block_threads,
      kCopiesTiles ? transform::bulk_copy_smem_for_tile_size<Elements *...>(0)
                   : 0,
      Policy::block_threads * kItemBytes,
      /*digitBits=*/0,
      Tuning::min_bif * (kItemBytes < 4 ? 2 : 1)};

  struct Store {
    void operator()(Offset index, const Item &item) const {
      cuda::std::apply([&](auto... each) { store(index, each...); }, item);
    }

    role::store store;
  };

  template <typename T>
  static auto getInput(void *array) {
    if constexpr (kCopiesTiles)
      return transform::make_aligned_base_ptr(global<T>(array),
                                              transform::bulk_copy_alignment);
    else
      return global<T>(array);
  }

  template <size_t... I>
  static void runTile(const Call &call, const TransformArguments &a,
                      Offset count, cuda::std::index_sequence<I...>) {
    transform::transform_kernel_impl<Policy>(
        cuda::std::integral_constant<transform::Algorithm, Tuning::algorithm>(),
        count, a.itemsPerThread, [](Elements... each) { return Item(each...); },
        Storer<Item, Store>({call.store}), getInput<Elements>(a.inputs[I])...);
  }

  static void run(const Call &call, const TransformArguments &a) {
    Offset count = call.getCount();
    if (Offset{blockIdx.x} * (kShape.threads * a.itemsPerThread) < count)
      runTile(call, a, count, cuda::std::index_sequence_for<Elements...>());
  }
};

using Tiles = Transformer<Config::elements>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_TRANSFORM_CUH
