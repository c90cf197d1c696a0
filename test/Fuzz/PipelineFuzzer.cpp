//===- PipelineFuzzer.cpp - Valid IR is lowered, or gets an error ---------===//

#include "Fuzzer.h"
#include "IrReader.h"
#include "cccl-mlir/Compiler/Pipelines.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::cccl;

void fuzz(std::string_view input) {
  IrReader reader;
  OwningOpRef<ModuleOp> module = reader.read(input);
  if (!module)
    return;

  // Each input takes one way, and its mutants take the others.
  enum Way : uint8_t { Host, CheckedHost, Simulator, Native, Cub, NumWays };
  uint64_t way = llvm::xxh3_64bits(input) % NumWays;
  Backend backend = way == Cub ? Backend::Cub : Backend::Native;
  PassManager pm(module->getContext());
  pm.addPass(createCheckLimitsPass());
  pm.addPass(createPrepareEntryPointsPass());
  pm.addPass(createSymbolDCEPass());
  buildBufferizationPipeline(
      pm, {.checked = way == CheckedHost, .backend = backend});
  if (way == Host || way == CheckedHost)
    buildHostPipeline(pm);
  else if (way == Simulator)
    buildSimulatorPipeline(pm, {});
  else
    buildCudaPipeline(pm, {}, backend);
  require(succeeded(pm.run(*module)) == reader.getErrors().empty(),
          "there is an error if and only if a pass fails", reader.getErrors());
}
