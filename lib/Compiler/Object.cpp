//===- Object.cpp - Host code and cubins in one object file ---------------===//
//
// The constants made here are the structs of Runtime/Image.h.
//
//===----------------------------------------------------------------------===//

#include "AheadOfTime.h"
#include "Compilation.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "cccl-mlir/Runtime/Encoding.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace mlir;
using namespace mlir::cccl;

using llvm::Constant;
using llvm::GlobalValue;

static llvm::GlobalVariable *addConstant(llvm::Module &module, Constant *value,
                                         const Twine &name = "") {
  return new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true,
                                  name.isTriviallyEmpty()
                                      ? GlobalValue::PrivateLinkage
                                      : GlobalValue::ExternalLinkage,
                                  value, name);
}

static Constant *getNumber(llvm::Module &module, uint64_t number) {
  return llvm::ConstantInt::get(llvm::Type::getInt64Ty(module.getContext()),
                                number);
}

static Constant *addArray(llvm::Module &module, ArrayRef<Constant *> items) {
  return addConstant(
      module,
      llvm::ConstantArray::get(
          llvm::ArrayType::get(items.front()->getType(), items.size()), items));
}

/// Makes the table of entry points, called `name`, the module's one visible
/// symbol, so that the code of several targets can be linked together.
static void exportOnlyEntries(llvm::Module &module, const runtime::Image &image,
                              StringRef name) {
  for (GlobalValue &symbol : module.global_values())
    if (!symbol.isDeclaration() && !symbol.hasLocalLinkage())
      symbol.setLinkage(GlobalValue::InternalLinkage);
  SmallVector<Constant *> entries;
  for (const runtime::Signature &signature : image.signatures)
    entries.push_back(module.getFunction(getPackedName(signature.name)));
  addConstant(module, llvm::ConstantStruct::getAnon(entries), name);
}

/// Sends each call of `function` through a pointer, and gives its import.
static Constant *addImport(llvm::Function &function, const Twine &name,
                           bool isBound) {
  llvm::Module &module = *function.getParent();
  llvm::PointerType *pointer = function.getType();
  auto *address = new llvm::GlobalVariable(
      module, pointer, /*isConstant=*/false, GlobalValue::PrivateLinkage,
      llvm::ConstantPointerNull::get(pointer));
  for (llvm::Use &callee : llvm::make_early_inc_range(function.uses()))
    callee.set(llvm::IRBuilder<>(cast<llvm::CallInst>(callee.getUser()))
                   .CreateLoad(pointer, address));
  if (isBound)
    address->setInitializer(&function);
  else
    function.eraseFromParent();
  return llvm::ConstantStruct::getAnon(
      {addConstant(module, llvm::ConstantDataArray::getString(
                               module.getContext(), name.str())),
       address});
}

static SmallVector<Constant *> addImports(llvm::Module &module,
                                          const llvm::StringSet<> &externs) {
  SmallVector<Constant *> imports;
  for (const runtime::Symbol &symbol : runtime::getHostSymbols())
    if (llvm::Function *function = module.getFunction(symbol.name))
      imports.push_back(addImport(*function, symbol.name, /*isBound=*/false));
  for (llvm::Function &function : module)
    if (function.isDeclaration() && externs.contains(function.getName()))
      imports.push_back(addImport(
          function, Twine(runtime::kExternPrefix) + function.getName(),
          /*isBound=*/true));
  return imports;
}

runtime::Result<std::string> cccl::emitObject(Source source,
                                              const CompileOptions &options,
                                              Remarks &remarks) {
  HostTarget host(HostTarget::Cpu::Any, /*optimize=*/true);
  llvm::LLVMContext context;
  llvm::Module object("cccl", context);
  SmallVector<Constant *> images;
  llvm::StringSet<> externs;
  for (Target target : options.targets) {
    Compilation compilation(options, target, remarks);
    FailureOr<runtime::Image> image = failure();
    std::unique_ptr<llvm::Module> code;
    if (succeeded(compilation.lower(source)))
      image = compilation.buildImage();
    if (succeeded(image)) {
      for (const HostExtern &function : compilation.getHostExterns())
        externs.insert(function.name);
      code = compilation.translateHostCode(host, context);
    }
    if (!code)
      return compilation.takeError();

    std::string name = "entries." + std::to_string(images.size());
    exportOnlyEntries(*code, *image, name);
    if (llvm::Linker::linkModules(object, std::move(code)))
      return runtime::Error{CcclErrorCompile,
                            "the host code of the targets cannot be linked"};
    llvm::GlobalVariable *entries = object.getNamedGlobal(name);
    entries->setLinkage(GlobalValue::PrivateLinkage);
    std::string encoded = runtime::encode(*image);
    images.push_back(llvm::ConstantStruct::getAnon(
        {addConstant(object, llvm::ConstantDataArray::getString(
                                 context, encoded, /*AddNull=*/false)),
         getNumber(object, encoded.size()), entries}));
  }

  std::string name = getEmbeddedName(options.symbol);
  if (object.getNamedValue(name))
    return runtime::Error{CcclErrorInvalidArgument,
                          "the symbol '" + name +
                              "' is also an external function"};
  defineLibraryCalls(object);
  SmallVector<Constant *> imports = addImports(object, externs);
  addConstant(
      object,
      llvm::ConstantStruct::getAnon(
          {getNumber(object, runtime::kEmbeddedVersion),
           getNumber(object, images.size()), addArray(object, images),
           getNumber(object, imports.size()), addArray(object, imports)}),
      name);
  return host.emitObject(object);
}
