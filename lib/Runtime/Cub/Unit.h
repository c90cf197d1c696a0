//===- Unit.h - CUB's kernels for one descriptor ----------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_UNIT_H
#define CCCL_MLIR_LIB_RUNTIME_CUB_UNIT_H

#include "Cub/Algorithm.h"
#include "cccl-mlir/Runtime/Cub.h"

#include <vector>

namespace mlir::cccl::runtime {

struct CubUnit {
  static Result<std::shared_ptr<const CubUnit>> get(const CubRequest &request,
                                                    int arch);

  /// The function that does the work of a kernel.
  std::string getSymbol(size_t kernel) const;

  /// Takes the shapes and the LTO-IR from what a compilation or the cache
  /// gives. False if that is damaged.
  bool read(std::string_view compiled);

  const CubAlgorithm &algorithm;
  std::string name;
  /// For each of the algorithm's kernels.
  std::vector<cub_abi::Shape> shapes;
  std::string ltoIr;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_UNIT_H
