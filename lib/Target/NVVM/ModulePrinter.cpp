//===- ModulePrinter.cpp - A gpu.module as LLVM 7 text --------------------===//

#include "ModulePrinter.h"

#include "FunctionPrinter.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "cccl-mlir/Runtime/Toolkit.h"
#include "cccl-mlir/Target/NVVM/Target.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::cccl;

using llvm::formatv;
using NVVM::NVVMDialect;

constexpr StringLiteral kPrelude =
#include "Prelude.ll.inc"
    ;

static LogicalResult printGlobal(LLVM::GlobalOp global, ModuleScope &scope,
                                 raw_ostream &os) {
  std::optional<std::string> value = "undef";
  if (!isSpellable(global.getType()) || global.getInitializerBlock())
    value = std::nullopt;
  else if (Attribute attribute = global.getValueOrNull())
    value = spellConstant(attribute, global.getType());
  if (!value)
    return global.emitOpError("has a value that cannot be printed for libNVVM");

  // An empty array in shared memory stands for what the launch asks for.
  auto array = dyn_cast<LLVM::LLVMArrayType>(global.getType());
  bool isDynamic = array && array.getNumElements() == 0 &&
                   global.getAddrSpace() ==
                       static_cast<unsigned>(NVVM::NVVMMemorySpace::Shared);
  os << formatv("{0} = {1} addrspace({2}) {3} {4} {5}",
                scope.spellSymbol(global.getSymNameAttr()),
                isDynamic ? "external" : "internal", global.getAddrSpace(),
                global.getConstant() ? "constant" : "global",
                spellType(global.getType()), isDynamic ? "" : *value);
  if (uint64_t align = isDynamic ? 16 : global.getAlignment().value_or(0))
    os << ", align " << align;
  os << '\n';
  return success();
}

/// Marks the kernels as such, and as used: otherwise the link silently drops
/// them.
static void printKernelList(ArrayRef<LLVM::LLVMFuncOp> kernels,
                            ModuleScope &scope, raw_ostream &os) {
  SmallVector<std::string> used, annotations;
  for (auto [i, function] : llvm::enumerate(kernels)) {
    LLVM::LLVMFuncOp kernel = function;
    std::string pointer = formatv(
        "void ({0})* {1}",
        llvm::join(llvm::map_range(kernel.getArgumentTypes(), spellType), ", "),
        scope.spellSymbol(kernel.getSymNameAttr()));
    used.push_back("i8* bitcast (" + pointer + " to i8*)");
    annotations.push_back("!" + std::to_string(i + 1));

    os << annotations.back() << " = !{" << pointer << R"(, !"kernel", i32 1)";
    if (auto threads = kernel->getAttrOfType<DenseI32ArrayAttr>(
            NVVMDialect::getMaxntidAttrName()))
      for (auto [dim, size] : llvm::zip(StringRef("xyz"), threads.asArrayRef()))
        os << formatv(R"(, !"maxntid{0}", i32 {1})", dim, size);
    if (auto blocks = kernel->getAttrOfType<IntegerAttr>(
            NVVMDialect::getMinctasmAttrName()))
      os << R"(, !"minctasm", i32 )" << blocks.getInt();
    os << "}\n";
  }
  os << "!nvvm.annotations = !{" << llvm::join(annotations, ", ") << "}\n";
  os << formatv(
            R"(@llvm.used = appending global [{0} x i8*] [{1}], section "llvm.metadata")",
            used.size(), llvm::join(used, ", "))
     << '\n';
}

runtime::SourcePlace cccl::getSourcePlace(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return {};
  return {place.getFilename().str(), place.getLine(), place.getColumn()};
}

LogicalResult cccl::printNvvmIr(gpu::GPUModuleOp module, ArrayRef<int> version,
                                raw_ostream &os, bool lineInfo) {
  ModuleScope scope(module);
  if (ArrayAttr targets = module.getTargetsAttr())
    for (Attribute attribute : targets)
      if (auto target = dyn_cast<NVVMTargetAttr>(attribute);
          target && (scope.sm == 0 || target.getSm() < scope.sm))
        scope.sm = target.getSm();
  // The version and the kernels take the numbers before.
  if (lineInfo)
    scope.lines.emplace(1 + llvm::range_size(module.getOps()));
  SmallVector<LLVM::LLVMFuncOp> kernels;
  os << runtime::kNvvmIrHeader << kPrelude << '\n';
  for (Operation &op : module.getOps()) {
    if (auto global = dyn_cast<LLVM::GlobalOp>(op)) {
      if (failed(printGlobal(global, scope, os)))
        return failure();
      continue;
    }
    auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (!function)
      return op.emitOpError("has no form that libNVVM reads");
    if (failed(FunctionPrinter(scope, os).print(function)))
      return failure();
    if (function->hasAttr(NVVMDialect::getKernelFuncAttrName()))
      kernels.push_back(function);
  }

  os << '\n' << llvm::join(scope.intrinsics, "\n") << "\n\n";
  if (!kernels.empty())
    printKernelList(kernels, scope, os);
  if (scope.lines)
    os << scope.lines->spellMetadata();
  os << "!nvvmir.version = !{!0}\n!0 = !{";
  llvm::interleaveComma(version, os,
                        [&](int number) { os << "i32 " << number; });
  os << "}\n";
  return success();
}
