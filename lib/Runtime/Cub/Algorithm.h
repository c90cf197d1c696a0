//===- Algorithm.h - The algorithms of CUB that can be called ---*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_ALGORITHM_H
#define CCCL_MLIR_LIB_RUNTIME_CUB_ALGORITHM_H

#include "Cub/Kernels/Abi.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace mlir::cccl::runtime {

class CubCall;

struct CubAlgorithm {
  /// Null if there is none of that name.
  static const CubAlgorithm *find(std::string_view name);

  /// What the call of that name calls a kernel.
  std::string getKernelName(const std::string &call, size_t kernel) const {
    return call + "_" + std::string(kernels[kernel]);
  }

  std::string_view name;
  /// In Cub/Kernels.
  std::string_view header;
  /// The structs there that are kernels.
  std::vector<std::string_view> kernels;
  void (*dispatch)(CubCall &);
};

/// In the order of `CubLaunches::shapes`.
constexpr std::array<std::pair<const char *, int cub_abi::Shape::*>, 7>
    kShapeFields = {{{"threads", &cub_abi::Shape::threads},
                     {"tileItems", &cub_abi::Shape::tileItems},
                     {"sharedBytes", &cub_abi::Shape::sharedBytes},
                     {"tileBytes", &cub_abi::Shape::tileBytes},
                     {"digitBits", &cub_abi::Shape::digitBits},
                     {"bytesInFlight", &cub_abi::Shape::bytesInFlight},
                     {"residentBlocks", &cub_abi::Shape::residentBlocks}}};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_ALGORITHM_H
