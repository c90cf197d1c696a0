cccl_add_library(CCCLEmitter Emitter.cpp)

cccl_add_library(CCCLUtils
  AlgorithmBuilder.cpp
  Algorithms.cpp
  Arrays.cpp
  Groups.cpp
  KernelNames.cpp
  Keys.cpp
  Operators.cpp
  Words.cpp
  DEPENDS CCCLDialect)
