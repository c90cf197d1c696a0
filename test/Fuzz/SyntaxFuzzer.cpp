//===- SyntaxFuzzer.cpp - IR reads back as it is printed ------------------===//

#include "Fuzzer.h"
#include "IrReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;

static std::string print(ModuleOp module, bool isGeneric) {
  std::string text;
  llvm::raw_string_ostream os(text);
  module.print(
      os, OpPrintingFlags().printGenericOpForm(isGeneric).assumeVerified());
  return text;
}

static std::string writeBytecode(ModuleOp module) {
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  require(succeeded(writeBytecodeToFile(module, os)), "IR has a bytecode");
  return bytes;
}

void fuzz(std::string_view input) {
  IrReader reader;
  OwningOpRef<ModuleOp> module = reader.read(input);
  if (!module)
    return;
  std::string text = print(*module, /*isGeneric=*/false);
  for (const std::string &form :
       {text, print(*module, /*isGeneric=*/true), writeBytecode(*module)}) {
    OwningOpRef<ModuleOp> again = reader.read(form);
    require(static_cast<bool>(again), "what is printed parses",
            reader.getErrors() + text);
    require(print(*again, /*isGeneric=*/false) == text, "it is the same IR",
            text);
  }
}
