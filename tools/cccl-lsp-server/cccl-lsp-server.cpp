//===- cccl-lsp-server.cpp - MLIR's language server, with cccl ------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  registry.insert<mlir::cccl::CCCLDialect>();
  return mlir::failed(mlir::MlirLspServerMain(argc, argv, registry));
}
