cccl_add_library(CCCLEmitter Emitter.cpp)

cccl_add_library(CCCLUtils
  Algorithms.cpp
  Arrays.cpp
  Words.cpp
  DEPENDS CCCLDialect)
