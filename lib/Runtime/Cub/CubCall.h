//===- CubCall.h - One run of an algorithm of CUB's -------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_CUBCALL_H
#define CCCL_MLIR_LIB_RUNTIME_CUB_CUBCALL_H

#include "Call.h"
#include "Cub/Algorithm.h"
#include "InsertOnlyMap.h"

#include <cstring>
#include <limits>

namespace mlir::cccl::runtime {

/// The most blocks in a grid, and items for a kernel with 32-bit offsets.
constexpr int64_t kMaxInt = std::numeric_limits<int32_t>::max();

/// What a dispatch needs beyond a `Call`.
class CubDevice {
public:
  virtual ~CubDevice() = default;

  /// How many blocks of a kernel fit on one multiprocessor.
  virtual Result<int> getOccupancy(const char *kernel, int threads,
                                   int sharedBytes) const = 0;
  virtual int getNumMultiprocessors() const = 0;
};

/// A plan with what each run would otherwise work out again.
struct LoadedCubPlan {
  LoadedCubPlan(const CubAlgorithm &algorithm, const CubLaunches &launches);

  const CubAlgorithm &algorithm;
  std::vector<cub_abi::Shape> shapes;
  std::vector<std::string> kernelNames;
  /// By kernel and dynamic shared memory.
  mutable InsertOnlyMap<uint64_t, int> occupancies;
};

/// Launches a plan's kernels. After a failure nothing more is done, so that a
/// dispatch need not check each step.
class CubCall {
public:
  /// One of the algorithm's kernels, by name.
  struct Kernel : cub_abi::Shape {
    int64_t countTiles(int64_t items) const {
      return items / tileItems + (items % tileItems != 0);
    }
    int64_t countBlocks(int64_t numThreads) const {
      return (numThreads + threads - 1) / threads;
    }

    size_t number;
    const char *name;
    /// Whether it waits for the kernel before it by itself.
    bool startsEarly = false;
  };

  /// A part of the scratch memory.
  struct Part {
    template <typename T>
    Part(T *&pointer, int64_t count, int64_t size = sizeof(T))
        : pointer(static_cast<void *>(&pointer)), count(count), size(size) {}

    void *pointer;
    int64_t count, size;
  };

  CubCall(Call &call, const CubDevice &device, const LoadedCubPlan &plan,
          const int64_t *sizes, void *const *addresses, void *state)
      : sizes(sizes), addresses(addresses), call(call), device(device),
        plan(plan), state(state) {}

  /// Runs the algorithm's dispatch, and frees its scratch memory.
  Status run();

  Kernel getKernel(std::string_view name) const;
  cub_abi::Arrays getArrays() const {
    return {addresses[0], addresses[1], addresses[2], addresses[3]};
  }

  int getOccupancy(const Kernel &kernel, int sharedBytes = 0);
  /// How many blocks the device runs at once.
  int64_t getResidentBlocks(const Kernel &kernel) {
    return int64_t{getOccupancy(kernel)} * getNumMultiprocessors();
  }
  int getNumMultiprocessors() const { return device.getNumMultiprocessors(); }

  /// Makes the one allocation that a run may have, and points at its parts.
  void allocate(std::initializer_list<Part> parts);
  void zero(void *pointer, int64_t bytes);
  void copy(void *destination, const void *source, int64_t bytes);

  template <typename Arguments>
  void launch(const Kernel &kernel, int64_t blocks, const Arguments &arguments,
              int sharedBytes = 0) {
    std::array<char, cub_abi::kArgumentBytes> bytes = {};
    static_assert(sizeof(arguments) <= sizeof(bytes));
    std::memcpy(bytes.data(), &arguments, sizeof(arguments));
    launchBytes(kernel, blocks, bytes.data(), sharedBytes);
  }

  /// The operands of the `cccl.cub_call`.
  const int64_t *const sizes;
  void *const *const addresses;

private:
  void launchBytes(const Kernel &kernel, int64_t blocks, void *arguments,
                   int sharedBytes);

  Call &call;
  const CubDevice &device;
  const LoadedCubPlan &plan;
  void *state;
  void *scratch = nullptr;
  Status status;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_CUBCALL_H
