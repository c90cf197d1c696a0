//===- Compilation.h - One module on its way through ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_COMPILATION_H
#define CCCL_MLIR_LIB_COMPILER_COMPILATION_H

#include "cccl-mlir/Compiler/Pipelines.h"
#include "cccl-mlir/Compiler/Program.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::cccl {

/// The steps report diagnostics, which `takeError` collects.
class Compilation {
public:
  explicit Compilation(const CompileOptions &options);

  /// Parses `source`, and lowers it for `device`, which is tuned as for `arch`.
  LogicalResult lower(Source source, Device device, int arch);

  ModuleOp getModule() { return *module; }
  ArrayRef<runtime::Signature> getSignatures() const { return signatures; }

  /// For `cuda`, the kernels before linking, or an empty string if there are
  /// none.
  StringRef getKernelLtoIr();
  FailureOr<std::string> link(int arch, runtime::LinkOutput output);

  /// The calls of CUB that `link` has built.
  ArrayRef<runtime::CubPlan> getCubPlans() const { return cubPlans; }
  bool callsCub();

  runtime::Error takeError();

private:
  struct Extern {
    std::string name;
    Location loc;
    StringAttr source;
  };

  LogicalResult parse(Source source);
  LogicalResult run(function_ref<void(OpPassManager &)> buildPipeline);
  LogicalResult bufferize(Backend backend);
  LogicalResult buildCubPlans(int arch);
  LogicalResult reportLinkError(const runtime::Error &error);
  LogicalResult report(Location loc, const runtime::Error &error);

  const CompileOptions &options;
  MLIRContext context;
  llvm::SourceMgr sources;
  std::string diagnostics;
  llvm::raw_string_ostream diagnosticStream{diagnostics};
  SourceMgrDiagnosticHandler handler;
  CcclErrorKind errorKind = CcclErrorCompile;

  OwningOpRef<ModuleOp> module;
  std::vector<runtime::Signature> signatures;
  SmallVector<Extern> externs;
  std::vector<runtime::CubPlan> cubPlans;
  /// Of the op that each plan is for.
  SmallVector<Location> cubLocations;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_COMPILATION_H
