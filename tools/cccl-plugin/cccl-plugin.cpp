//===- cccl-plugin.cpp - The dialect and its passes, for mlir-opt ---------===//

#include "cccl-mlir/Compiler/Pipelines.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <mutex>

using namespace mlir;

constexpr const char *kName = "cccl";

/// One `mlir-opt` may load this library as both kinds of plugin.
static void registerPassesOnce() {
  static std::once_flag once;
  std::call_once(once, cccl::registerPassesAndPipelines);
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, kName, CCCL_MLIR_VERSION,
          [](DialectRegistry *registry) {
            cccl::registerDialects(*registry);
            registerPassesOnce();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, kName, CCCL_MLIR_VERSION,
          registerPassesOnce};
}
