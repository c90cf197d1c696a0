//===- Cub.h - Building calls of CUB ----------------------------*- C++ -*-===//
//
// NVRTC compiles CUB's kernels for a descriptor into a unit, whose functions
// take the caller's as pointers. A few lines of NVVM IR then bind each call's
// own functions to a unit, and the link inlines both. So a unit serves every
// operator and iterator, and is compiled once.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_CUB_H
#define CCCL_MLIR_RUNTIME_CUB_H

#include "cccl-mlir/Runtime/Toolkit.h"

#include <map>
#include <memory>

namespace mlir::cccl::runtime {

struct CubUnit;

/// What a `cccl.cub_call` says.
struct CubRequest {
  /// A C identifier that no other call of the program has.
  std::string name;
  std::string algorithm;
  std::map<std::string, std::string> descriptor;
  /// For each role, the symbol of a device function.
  std::map<std::string, std::string> functions;
  int64_t stateBytes = 0;
};

/// A call that can run once its LTO-IR is linked with its functions.
struct CubPlan {
  std::string name;
  std::shared_ptr<const CubUnit> unit;
  /// The call's kernels, and the unit that they call.
  std::array<NamedBytes, 2> ltoIr;
};

/// Needs no GPU, and may run on several threads. A unit comes from memory, the
/// disk cache or NVRTC.
Result<CubPlan> buildCubPlan(const CubRequest &request, int arch);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_CUB_H
