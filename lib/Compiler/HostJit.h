//===- HostJit.h - Running lowered code in this process ---------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_HOSTJIT_H
#define CCCL_MLIR_LIB_COMPILER_HOSTJIT_H

#include "cccl-mlir/Runtime/Executable.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class TargetMachine;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace mlir::cccl {

/// Compiles host code and simulated kernels for this CPU. Its errors are
/// diagnostics.
class HostJit {
public:
  /// External functions come from `libraries`. Optimizing takes longer than
  /// it saves unless the code holds the algorithms' loops.
  static FailureOr<std::unique_ptr<HostJit>>
  create(Location loc, ArrayRef<std::string> libraries, bool optimize);
  ~HostJit();

  /// Adds a `builtin.module` or a `gpu.module` in the LLVM dialect.
  LogicalResult add(Operation *module);

  FailureOr<runtime::PackedFunction> lookup(Location loc, StringRef function);

private:
  HostJit();
  LogicalResult resolveExterns(Operation *module);

  std::vector<std::shared_ptr<void>> libraries;
  llvm::StringSet<> resolved;
  /// Why the last lookup failed, which is more than its error says.
  std::string linkErrors;
  std::unique_ptr<llvm::TargetMachine> optimizingFor;
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_HOSTJIT_H
