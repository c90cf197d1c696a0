//===- Compilation.h - One module on its way through ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_COMPILATION_H
#define CCCL_MLIR_LIB_COMPILER_COMPILATION_H

#include "Artifact.h"
#include "HostTarget.h"
#include "cccl-mlir/Compiler/Compile.h"
#include "cccl-mlir/Compiler/Pipelines.h"
#include "cccl-mlir/Runtime/Cub.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::cccl {

inline void tellRemarks(const Remarks &remarks, const CompileOptions &options) {
  if (options.onRemark)
    llvm::for_each(remarks, options.onRemark);
}

/// The steps report diagnostics, which `takeError` collects.
class Compilation {
public:
  /// Adds to `remarks`.
  Compilation(const CompileOptions &options, Target target, Remarks &remarks);

  // Each of these parses `source`, and goes further than the one before.
  LogicalResult bufferize(Source source);
  LogicalResult lower(Source source);
  FailureOr<Artifact> buildArtifact(Source source);

  ArrayRef<runtime::Signature> getSignatures() const { return signatures; }

  /// For `cuda`, the kernels before linking, or an empty string if there are
  /// none.
  StringRef getKernelLtoIr() const { return kernelLtoIr; }
  FailureOr<std::string> link(runtime::LinkOutput output);
  FailureOr<runtime::Image> buildImage();
  std::vector<HostExtern> getHostExterns();
  /// Drops the kernels from the module. Null after a diagnostic.
  std::unique_ptr<llvm::Module>
  translateHostCode(HostTarget &host, llvm::LLVMContext &llvmContext);

  /// Whether CUDA C++ among the inputs may include a file of the user's, which
  /// no cache key covers.
  bool readsOtherFiles() const;
  bool callsCub();

  runtime::Error takeError();

private:
  struct Extern {
    std::string name;
    Location loc;
    StringAttr source;
  };

  LogicalResult parse(Source source);
  LogicalResult run(function_ref<void(OpPassManager &)> buildPipeline,
                    bool verifyEachPass = true);
  Backend getBackend() const;
  LogicalResult buildCubPlans();
  LogicalResult reportLinkError(const runtime::Error &error);
  LogicalResult report(Location loc, const runtime::Error &error);

  const CompileOptions &options;
  Target target;
  Remarks &remarks;
  MLIRContext context;
  llvm::SourceMgr sources;
  std::string diagnostics;
  llvm::raw_string_ostream diagnosticStream{diagnostics};
  SourceMgrDiagnosticHandler handler;
  CcclErrorKind errorKind = CcclErrorCompile;

  OwningOpRef<ModuleOp> module;
  StringRef kernelLtoIr;
  std::vector<runtime::Signature> signatures;
  SmallVector<Extern> externs;
  std::vector<runtime::CubPlan> cubPlans;
  /// Of the op that each plan is for.
  SmallVector<Location> cubLocations;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_COMPILATION_H
