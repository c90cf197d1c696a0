//===- Cub.h - Building calls of CUB ----------------------------*- C++ -*-===//
//
// NVRTC compiles CUB's kernels for a descriptor into a unit, which calls
// external functions and tells them which call it is working for. A few lines
// of NVVM IR pass those on to that call's own, and the link inlines them all.
// So a unit serves every operator and iterator, and is compiled once.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_CUB_H
#define CCCL_MLIR_RUNTIME_CUB_H

#include "cccl-mlir/Runtime/Image.h"
#include "cccl-mlir/Runtime/LineTable.h"
#include "cccl-mlir/Runtime/Toolkit.h"

#include <map>
#include <memory>
#include <vector>

namespace mlir::cccl::runtime {

constexpr size_t kMaxCubTransformInputs = 8;
/// The most bins that CUB keeps in shared memory.
constexpr int64_t kMaxCubSharedBins = 256;

struct CubUnit;

/// A device function with the external ABI.
struct CubFunction {
  std::string symbol;
  /// The state included.
  int64_t numPointers = 0;
};

/// What a `cccl.cub_call` says.
struct CubRequest {
  /// A C identifier that no other call of the program has.
  std::string name;
  std::string algorithm;
  std::map<std::string, std::string> descriptor;
  /// By role.
  std::map<std::string, CubFunction> functions;
  int64_t stateBytes = 0;
  /// Whether the functions are so small that the kernels can do with the
  /// registers that CUB's own have.
  bool isLight = false;
  /// Where a profiler is to show CUB's own code, if the kernels have lines.
  std::optional<SourcePlace> place = {};
};

struct CubPlan {
  CubLaunches getLaunches() const;

  CubRequest request;
  std::shared_ptr<const CubUnit> unit;
};

/// Needs no GPU, and may run on several threads. A unit comes from memory, the
/// disk cache or NVRTC.
Result<CubPlan> buildCubPlan(CubRequest request, int arch);

/// The kernels of all a program's plans, and their units, to be linked with the
/// plans' functions.
Result<std::vector<NamedBytes>> getCubLtoIr(std::span<const CubPlan> plans,
                                            int arch);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_CUB_H
