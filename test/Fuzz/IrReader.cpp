//===- IrReader.cpp - Parsing fuzzed IR -----------------------------------===//

#include "IrReader.h"

#include "Compiler/Limits.h"
#include "Fuzzer.h"
#include "cccl-mlir/Compiler/Pipelines.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

/// A context is slow to make, but never frees its types and attributes.
static MLIRContext &getRecentContext() {
  constexpr int kMaxUses = 2000;
  static std::optional<MLIRContext> context;
  static int numUses = 0;
  if (numUses++ % kMaxUses == 0) {
    DialectRegistry registry;
    cccl::registerDialects(registry);
    context.emplace(registry, MLIRContext::Threading::DISABLED);
    context->printOpOnDiagnostic(false);
    // So that no input depends on those before it.
    context->loadAllAvailableDialects();
  }
  return *context;
}

IrReader::IrReader()
    : context(getRecentContext()),
      handler(&context, [this](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
          errors += diagnostic.str() + "\n";
      }) {}

OwningOpRef<ModuleOp> IrReader::read(std::string_view source) {
  if (cccl::findParserHazard(source))
    return nullptr;
  // The lexer needs a null after the text.
  auto module = parseSourceString<ModuleOp>(std::string(source), &context);
  require(module || !errors.empty(), "IR that is refused gets an error");
  return module;
}
