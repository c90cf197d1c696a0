cccl_add_library(CCCLToLLVM
  Atomics.cpp
  BFloat16.cpp
  CubCalls.cpp
  Elements.cpp
  HostToLLVM.cpp
  KernelsToNVVM.cpp
  KernelsToSimulator.cpp
  Lowering.cpp
  DEPENDS CCCLDialect)
