cccl_add_library(CCCLPipelines
  Dialects.cpp
  Pipelines.cpp
  DEPENDS CCCLFromLinalg CCCLTargetNVVM CCCLToCUB CCCLToGPU CCCLToLLVM
          CCCLToLoops CCCLTransforms)

cccl_add_library(CCCLCompiler
  Compilation.cpp
  HostJit.cpp
  Options.cpp
  Program.cpp
  Signatures.cpp
  DEPENDS CCCLPipelines CCCLRuntime)
