//===- Prelude.cuh - Lets NVRTC read CUB's internals -----------*- CUDA -*-===//
//
// Items are only ever integers, floats or bytes, so no header of the CUDA
// toolkit is needed, and the user's toolkit cannot change a kernel.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_PRELUDE_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_PRELUDE_CUH

#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT
#define CCCL_DISABLE_NVFP8_SUPPORT

// CUB's kernels become functions, which ours call once they know the count.
#define CUB_DETAIL_KERNEL_ATTRIBUTES __device__ __forceinline__
#undef __launch_bounds__
#define __launch_bounds__(...)

#define CUB_RUNTIME_FUNCTION __device__

#include <cub/util_device.cuh>
#include <cub/util_policy_wrapper_t.cuh>

static_assert(CUB_VERSION == 300001, "these kernels use CUB 3.0.1's internals");

// The tunings name these for the host's sake, but NVRTC is not shown them.
#undef CUB_DEFINE_SUB_POLICY_GETTER
#define CUB_DEFINE_SUB_POLICY_GETTER(name)
CUB_NAMESPACE_BEGIN
namespace detail {
template <typename Policy>
struct PolicyWrapper;
template <typename Policy>
PolicyWrapper<Policy> MakePolicyWrapper(Policy);
} // namespace detail

// Without half floats, CUB's own overload is true for every type, and a sum
// then fails an assertion.
namespace internal {
template <typename T, typename Operator, int Length>
  requires true
constexpr bool enable_sm80_simd_reduction() {
  return false;
}
} // namespace internal
CUB_NAMESPACE_END

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_PRELUDE_CUH
