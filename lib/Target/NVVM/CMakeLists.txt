cccl_add_library(CCCLTargetNVVM
  FunctionPrinter.cpp
  ModulePrinter.cpp
  PrintArithmetic.cpp
  PrintCacheModified.cpp
  PrintMemory.cpp
  PrintNvvm.cpp
  Spelling.cpp
  Target.cpp
  DEPENDS CCCLDialect CCCLRuntime)
cccl_embed_text(CCCLTargetNVVM Prelude.ll)
