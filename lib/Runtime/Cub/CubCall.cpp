//===- CubCall.cpp - One run of an algorithm of CUB's ---------------------===//

#include "Cub/CubCall.h"

#include "Errors.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

constexpr int64_t kScratchAlignment = 256;

LoadedCubPlan::LoadedCubPlan(const CubAlgorithm &algorithm,
                             const CubLaunches &launches)
    : algorithm(algorithm) {
  for (const std::vector<int> &numbers : launches.shapes) {
    kernelNames.push_back(
        algorithm.getKernelName(launches.name, shapes.size()));
    cub_abi::Shape &shape = shapes.emplace_back();
    for (size_t i = 0; i < std::min(numbers.size(), kShapeFields.size()); ++i)
      shape.*kShapeFields[i].second = numbers[i];
  }
}

Status CubCall::run() {
  plan.algorithm.dispatch(*this);
  Status freed = call.free(scratch);
  return status.failed() ? status : freed;
}

CubCall::Kernel CubCall::getKernel(std::string_view name) const {
  const std::vector<std::string_view> &names = plan.algorithm.kernels;
  size_t index = std::ranges::find(names, name) - names.begin();
  return {plan.shapes.at(index), index, plan.kernelNames[index].c_str()};
}

int CubCall::getOccupancy(const Kernel &kernel, int sharedBytes) {
  Result<const int *> blocks =
      plan.occupancies.findOrCreate(kernel.number << 32 | sharedBytes, [&] {
        return device.getOccupancy(kernel.name, kernel.threads, sharedBytes);
      });
  if (blocks.failed() && !status.failed())
    status = blocks.error();
  return blocks.failed() ? 1 : std::max(**blocks, 1);
}

void CubCall::allocate(std::initializer_list<Part> parts) {
  // Each part is at most this, so their sum cannot overflow.
  constexpr int64_t kMaxBytes = int64_t{1} << 56;
  auto getBytes = [](const Part &part) {
    bool isHuge = part.size != 0 && part.count > kMaxBytes / part.size;
    int64_t bytes = isHuge ? kMaxBytes : part.count * part.size;
    return (bytes + kScratchAlignment - 1) & -kScratchAlignment;
  };
  int64_t total = 0;
  for (const Part &part : parts)
    total += getBytes(part);
  if (status.failed())
    return;
  Result<void *> allocated = call.allocate(Allocation::Device, total);
  if (allocated.failed()) {
    status = allocated.error();
    return;
  }
  void *next = scratch = *allocated;
  for (const Part &part : parts) {
    std::memcpy(part.pointer, static_cast<void *>(&next), sizeof(next));
    next = addBytes(next, getBytes(part));
  }
}

void CubCall::zero(void *pointer, int64_t bytes) {
  if (!status.failed() && bytes != 0)
    status = call.zero({pointer, static_cast<size_t>(bytes)});
}

void CubCall::copy(void *destination, const void *source, int64_t bytes) {
  if (!status.failed() && bytes != 0)
    status = call.copy(destination, source, bytes);
}

void CubCall::launchBytes(const Kernel &kernel, int64_t blocks, void *arguments,
                          int sharedBytes) {
  if (status.failed() || blocks == 0)
    return;
  if (blocks > kMaxInt) {
    status =
        makeError(CcclErrorExecution, "cannot launch kernel '", kernel.name,
                  "': CUB's offsets cannot hold ", blocks, " tiles");
    return;
  }
  std::array parameters = {arguments, state};
  auto launch = kernel.startsEarly ? &Call::launchEarly : &Call::launch;
  status = (call.*launch)(kernel.name, blocks, kernel.threads, sharedBytes,
                          parameters.data());
}
