//===- IrReader.h - Parsing fuzzed IR ---------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_TEST_FUZZ_IRREADER_H
#define CCCL_MLIR_TEST_FUZZ_IRREADER_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"

/// Parses with the compiler's dialects, and keeps the errors that follow.
class IrReader {
public:
  IrReader();

  /// Null unless the text or bytecode parses and verifies.
  mlir::OwningOpRef<mlir::ModuleOp> read(std::string_view source);

  const std::string &getErrors() const { return errors; }

private:
  mlir::MLIRContext &context;
  std::string errors;
  mlir::ScopedDiagnosticHandler handler;
};

#endif // CCCL_MLIR_TEST_FUZZ_IRREADER_H
