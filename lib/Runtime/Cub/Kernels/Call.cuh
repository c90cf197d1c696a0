//===- Call.cuh - The caller's functions, as CUB wants them ----*- CUDA -*-===//
//
// A unit has one external function for each role, and tells it which caller it
// is working for. That is a constant at link time.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_CALL_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_CALL_CUH

#include "Abi.h"
#include "Descriptor.cuh"

#include <cuda/cmath>
#include <cuda/std/iterator>

using External = void(int caller, void *state, void *, void *, void *, void *,
                      void *, void *, void *, void *, void *);

#define CCCL_JOIN(unit, role) unit##_##role
#define CCCL_SYMBOL(unit, role) CCCL_JOIN(unit, role)
#define CCCL_DECLARE(role)                                                     \
  extern "C" __device__ External CCCL_SYMBOL(CCCL_UNIT, role);
CCCL_CUB_FUNCTIONS(CCCL_DECLARE)
#undef CCCL_DECLARE

namespace {

using namespace mlir::cccl::runtime::cub_abi;

/// A stateful operator with the external ABI.
template <External &Callee>
struct Function {
  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    invoke(&arguments...);
  }

  template <typename Result, typename... Arguments>
  Result get(Arguments... arguments) const {
    Result result{};
    invoke(&arguments..., &result);
    return result;
  }

  template <typename... Pointers>
  void invoke(Pointers... pointers) const {
    if constexpr (1 + sizeof...(Pointers) < kMaxPointers)
      invoke(pointers..., nullptr);
    else
      Callee(caller, state, pointers...);
  }

  int caller;
  void *state;
};

/// The type of each role's function.
namespace role {
#define CCCL_DECLARE(name) using name = Function<CCCL_SYMBOL(CCCL_UNIT, name)>;
CCCL_CUB_FUNCTIONS(CCCL_DECLARE)
#undef CCCL_DECLARE
} // namespace role

struct Bounds {
  Offset begin, end;
};

struct Call {
  Offset getCount() const { return count.get<Offset>(); }

#define CCCL_DECLARE(name) role::name name;
  CCCL_CUB_FUNCTIONS(CCCL_DECLARE)
#undef CCCL_DECLARE
};

/// Tells the compiler that an address from the host is in global memory.
template <typename T>
T *global(void *address) {
  return static_cast<T *>(
      __cvta_global_to_generic(reinterpret_cast<size_t>(address)));
}
template <typename T>
T *global(T *address) {
  return global<T>(static_cast<void *>(address));
}

template <typename Result, typename Role>
struct Functor {
  template <typename... Arguments>
  Result operator()(Arguments... arguments) const {
    return function.template get<Result>(arguments...);
  }

  Role function;
};

using Comparison = Functor<bool, role::compare>;

/// `Name` is one of CUB's own functors, or `function`.
template <typename Name, typename Result, typename Role = role::combine>
using Operator = If<kIs<Name, function>, Functor<Result, Role>, Name>;

template <typename Name, typename Result, typename Role>
Operator<Name, Result, Role> makeOperator(Role own) {
  if constexpr (kIs<Name, function>)
    return {own};
  else
    return {};
}

//===----------------------------------------------------------------------===//
// Iterators
//===----------------------------------------------------------------------===//

/// A function that is also told which segment or part an index belongs to.
template <typename Role>
struct InGroup {
  template <typename T>
  void operator()(Offset index, T value) const {
    function(group, index, value);
  }
  template <typename Result>
  Result get(Offset index) const {
    return function.template get<Result>(group, index);
  }

  Role function;
  Offset group;
};
using GroupLoad = InGroup<role::load>;
using GroupStore = InGroup<role::store>;

template <typename Derived, typename T>
struct Iterator {
  using value_type = T;
  using reference = T;
  using pointer = void;
  using difference_type = Offset;
  using iterator_category = cuda::std::random_access_iterator_tag;

  template <typename Distance>
  Derived &operator+=(Distance distance) {
    index += distance;
    return static_cast<Derived &>(*this);
  }
  template <typename Distance>
  Derived operator+(Distance distance) const {
    Derived moved = static_cast<const Derived &>(*this);
    return moved += distance;
  }

  Offset index = 0;
};

template <typename T, typename Load = role::load>
struct Loader : Iterator<Loader<T, Load>, T> {
  explicit Loader(Load load) : load(load) {}

  template <typename Distance>
  T operator[](Distance distance) const {
    return load.template get<T>(this->index + Offset(distance));
  }
  /// CUB dereferences an input only to pad a tile, which must load nothing.
  T operator*() const { return {}; }

  Load load;
};

template <typename T, typename Store = role::store>
struct Storer : Iterator<Storer<T, Store>, T> {
  struct Slot {
    void operator=(const T &value) const { store(index, value); }

    Store store;
    Offset index;
  };

  explicit Storer(Store store) : store(store) {}

  template <typename Distance>
  Slot operator[](Distance distance) const {
    return {store, this->index + Offset(distance)};
  }
  Slot operator*() const { return (*this)[0]; }

  Store store;
};

/// `Access` is `pointer` or `function`.
template <typename Access, typename T, typename Load = role::load>
using Input = If<kIs<Access, pointer>, T *, Loader<T, Load>>;
template <typename Access, typename T, typename Store = role::store>
using Output = If<kIs<Access, pointer>, T *, Storer<T, Store>>;

template <typename It, typename Own>
It makeIterator(void *array, Own own) {
  if constexpr (cuda::std::is_pointer_v<It>)
    return global<cuda::std::remove_pointer_t<It>>(array);
  else
    return It(own);
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

inline Offset getThreadInGrid() {
  return Offset{blockIdx.x} * blockDim.x + threadIdx.x;
}

inline Offset getLesser(Offset a, Offset b) { return a < b ? a : b; }

constexpr Shape withResidentBlocks(Shape shape, int blocks) {
  shape.residentBlocks = blocks;
  return shape;
}

/// ptxas rations registers by a heuristic, and CUB was tuned with what that
/// gave its own kernels. This asks for the same, where it is known to differ.
constexpr Shape withRegisters(Shape shape, bool applies, int registers) {
  return withResidentBlocks(shape, applies && __CUDA_ARCH__ == 900
                                       ? 65536 / (shape.threads * registers)
                                       : 0);
}

/// CUB's tuning, or one warp with an item for each thread if the agent would
/// not fit in shared memory.
template <typename Tuned, template <typename> class AgentFor>
struct Fitted {
  using Policy = If<sizeof(typename AgentFor<Tuned>::TempStorage) <=
                        cub::detail::max_smem_per_block,
                    Tuned, cub::detail::policy_wrapper_t<Tuned, 32, 1>>;
  using Agent = AgentFor<Policy>;
  using Storage = typename Agent::TempStorage;

  static constexpr int kThreads = Policy::BLOCK_THREADS;
  static constexpr int kTileItems = kThreads * Policy::ITEMS_PER_THREAD;
  static constexpr Shape kShape{kThreads, kTileItems, sizeof(Storage)};

  static Offset getTileBegin() { return Offset{blockIdx.x} * kTileItems; }
  /// Below 2^31, since a block takes a tile.
  static int countTiles(Offset items) {
    return static_cast<int>(cuda::ceil_div(u64(items), u64(kTileItems)));
  }
  /// The same in 32-bit arithmetic, for a portion.
  static int countTiles(int items) {
    return static_cast<int>((u32(items) + kTileItems - 1) / kTileItems);
  }
};

template <typename Kernel, typename Arguments>
__forceinline__ void runKernel(void (*)(const Call &, const Arguments &),
                               const Call &call, void *arguments) {
  static_assert(sizeof(Arguments) <= kArgumentBytes);
  Kernel::run(call, Arguments(*static_cast<Arguments *>(arguments)));
}

} // namespace

/// The host reads a kernel's shape from the mangled name of one of these.
template <int...>
__device__ char spelledShape;

#define CCCL_BIND(name) {caller, state},

/// Defines the function that a caller's kernel calls.
#define CCCL_EXPORT(Kernel, symbol)                                            \
  extern "C" __device__ void symbol(int caller, void *state,                   \
                                    void *arguments) {                         \
    runKernel<Kernel>(Kernel::run, {CCCL_CUB_FUNCTIONS(CCCL_BIND)},            \
                      arguments);                                              \
  }

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_CALL_CUH
