cccl_add_library(CCCLPipelines
  Dialects.cpp
  KernelOptions.cpp
  Pipelines.cpp
  DEPENDS CCCLFromLinalg CCCLTargetNVVM CCCLToCUB CCCLToGPU CCCLToLLVM
          CCCLToLoops CCCLTransforms)

cccl_add_library(CCCLCompiler
  Compilation.cpp
  Compile.cpp
  Emit.cpp
  Fingerprint.cpp
  Header.cpp
  HostJit.cpp
  HostTarget.cpp
  Limits.cpp
  Linking.cpp
  Object.cpp
  Options.cpp
  Recipe.cpp
  Signatures.cpp
  DEPENDS CCCLPipelines CCCLRuntime)
set_source_files_properties(Fingerprint.cpp PROPERTIES
  COMPILE_DEFINITIONS CCCL_MLIR_VERSION="${PROJECT_VERSION}")
# The cache tells builds apart by this.
target_link_options(CCCLCompiler INTERFACE LINKER:--build-id=sha1)
