cccl_add_library(CCCLUtils
  Algorithms.cpp
  Arrays.cpp
  Emitter.cpp
  Words.cpp
  DEPENDS CCCLDialect)
