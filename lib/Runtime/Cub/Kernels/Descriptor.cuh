//===- Descriptor.cuh - The words of a descriptor --------------*- CUDA -*-===//
//
// Each `key = "value"` of a descriptor becomes `using key = value` in `Config`.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_DESCRIPTOR_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_DESCRIPTOR_CUH

#include "Prelude.cuh"

#include <cub/util_type.cuh>
#include <cuda/functional>
#include <cuda/std/tuple>

namespace {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long long;
using f32 = float;
using f64 = double;
using none = cub::NullType;
using cuda::std::tuple;

/// An item that only the call's functions understand.
template <int Size, int Align>
struct alignas(Align) bytes {
  using Word =
      cuda::std::conditional_t<Align >= 4,
                               cuda::std::conditional_t<Align >= 8, u64, u32>,
                               cuda::std::conditional_t<Align == 2, u16, u8>>;
  Word words[Size / sizeof(Word)];
};

/// An item with a flag that says whether it is real. What CUB leaves
/// uninitialized must then be zero.
template <int Size, int Align>
struct guarded {
  bytes<Size, Align> item = {};
};

/// How a sequence is reached, or what stands for an operator.
struct pointer;
struct function;

using plus = cuda::std::plus<>;
using minimum = cuda::minimum<>;
using maximum = cuda::maximum<>;

struct inclusive;
struct exclusive;
struct ascending;
struct descending;

/// What a selection keeps.
struct matches;
struct both_parts;
struct run_heads;

/// Which tuning suits a reduction by key.
struct totals;
struct lengths;

template <typename A, typename B>
constexpr bool kIs = cuda::std::is_same_v<A, B>;

template <bool Condition, typename A, typename B>
using If = cuda::std::conditional_t<Condition, A, B>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_DESCRIPTOR_CUH
