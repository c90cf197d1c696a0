//===- Target.cpp - From a gpu.module to LTO-IR ---------------------------===//
//
// Only libNVVM can make LTO-IR, and only a kernel in LTO-IR has a user's
// operator inlined. Upstream's NVVM target makes PTX, where the operator stays
// a call.
//
//===----------------------------------------------------------------------===//

#include "cccl-mlir/Target/NVVM/Target.h"

#include "ModulePrinter.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "cccl-mlir/Runtime/Toolkit.h"

using namespace mlir;
using namespace mlir::cccl;

using Object = SmallVector<char, 0>;

static bool wantsText(const gpu::TargetOptions &options) {
  return options.getCompilationTarget() == gpu::CompilationTarget::Offload;
}

namespace {

struct NVVMTargetModel
    : gpu::TargetAttrInterface::FallbackModel<NVVMTargetModel> {
  std::optional<Object>
  serializeToObject(Attribute target, Operation *module,
                    const gpu::TargetOptions &options) const {
    auto fail = [&](const Twine &message) {
      emitError(module->getLoc(), message);
      return std::nullopt;
    };
    if (options.getCompilationTarget() == gpu::CompilationTarget::Assembly)
      return fail(
          "#cccl.nvvm_target makes LTO-IR, which is PTX only after linking");
    auto version = runtime::getNvvmIrVersion();
    if (version.failed())
      return fail(version.error().message);

    Object text;
    llvm::raw_svector_ostream os(text);
    if (failed(printNvvmIr(cast<gpu::GPUModuleOp>(module), *version, os,
                           options.getCmdOptions().contains(kLineInfoOption))))
      return std::nullopt;
    if (wantsText(options))
      return text;

    auto sm = static_cast<int>(cast<NVVMTargetAttr>(target).getSm());
    auto ltoIr = runtime::compileNvvmIr(os.str(), sm);
    if (ltoIr.failed())
      return fail(ltoIr.error().message);
    return Object(ltoIr->begin(), ltoIr->end());
  }

  Attribute createObject(Attribute target, Operation *module,
                         const Object &object,
                         const gpu::TargetOptions &options) const {
    Builder b(module->getContext());
    return b.getAttr<gpu::ObjectAttr>(
        target,
        wantsText(options) ? gpu::CompilationTarget::Offload
                           : gpu::CompilationTarget::Binary,
        b.getStringAttr(StringRef(object.data(), object.size())),
        /*properties=*/nullptr, /*kernels=*/nullptr);
  }
};

} // namespace

void cccl::registerNVVMTargetInterfaceExternalModels(
    DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, CCCLDialect *) {
    NVVMTargetAttr::attachInterface<NVVMTargetModel>(*context);
  });
}
