//===- HostTarget.cpp - Machine code for the CPU --------------------------===//

#include "HostTarget.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace mlir;
using namespace mlir::cccl;
using llvm::orc::JITTargetMachineBuilder;

void cccl::initializeNativeTarget() {
  [[maybe_unused]] static bool isInitialized =
      llvm::InitializeNativeTarget() ||
      llvm::InitializeNativeTargetAsmPrinter();
}

static JITTargetMachineBuilder detectThisCpu() {
  JITTargetMachineBuilder cpu = cantFail(JITTargetMachineBuilder::detectHost());
  // Their conversions to bfloat16 flush subnormals to zero.
  if (cpu.getTargetTriple().isX86())
    cpu.addFeatures({"-avx512bf16", "-avxneconvert"});
  return cpu;
}

std::string cccl::describeThisCpu() {
  JITTargetMachineBuilder cpu = detectThisCpu();
  std::vector<std::string> features = cpu.getFeatures().getFeatures();
  llvm::sort(features);
  return cpu.getCPU() + llvm::join(features, "");
}

HostTarget::HostTarget(Cpu cpu, bool optimize) : optimize(optimize) {
  initializeNativeTarget();
  JITTargetMachineBuilder builder =
      cpu == Cpu::This ? detectThisCpu()
                       : JITTargetMachineBuilder(
                             llvm::Triple(llvm::sys::getProcessTriple()));
  machine =
      cantFail(builder.setRelocationModel(llvm::Reloc::PIC_)
                   .setCodeModel(llvm::CodeModel::Small)
                   .setCodeGenOptLevel(optimize ? llvm::CodeGenOptLevel::Default
                                                : llvm::CodeGenOptLevel::None)
                   .createTargetMachine());
}

HostTarget::~HostTarget() = default;

std::unique_ptr<llvm::Module>
HostTarget::translate(Operation *module, llvm::LLVMContext &context) {
  module->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      StringAttr::get(module->getContext(),
                      machine->createDataLayout().getStringRepresentation()));
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context, "cccl");
  if (translated)
    translated->setTargetTriple(machine->getTargetTriple());
  return translated;
}

/// Defines `name`, which the code generator may call, as the runtime's
/// `replacement`.
static void redirectLibraryCall(llvm::Module &module, StringRef name,
                                llvm::Type *argument, StringRef replacement) {
  llvm::IRBuilder<> b(module.getContext());
  auto *type = llvm::FunctionType::get(b.getFloatTy(), argument, false);
  auto *function = llvm::Function::Create(
      type, llvm::GlobalValue::InternalLinkage, name, module);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", function));
  b.CreateRet(b.CreateCall(module.getOrInsertFunction(replacement, type),
                           function->getArg(0)));
  llvm::appendToCompilerUsed(module, function);
}

void cccl::defineLibraryCalls(llvm::Module &module) {
  llvm::LLVMContext &context = module.getContext();
  redirectLibraryCall(module, "__truncsfbf2", llvm::Type::getFloatTy(context),
                      "ccclRtFloatToBFloat16");
  redirectLibraryCall(module, "__truncdfbf2", llvm::Type::getDoubleTy(context),
                      "ccclRtDoubleToBFloat16");
}

std::string HostTarget::emitObject(llvm::Module &module) {
  if (optimize)
    cantFail(makeOptimizingTransformer(/*optLevel=*/2, /*sizeLevel=*/0,
                                       machine.get())(&module));

  SmallString<0> object;
  llvm::raw_svector_ostream os(object);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, os, /*DwoOut=*/nullptr,
                               llvm::CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(object);
}
