cccl_add_library(CCCLFromLinalg
  Accumulation.cpp
  LinalgToCCCL.cpp
  Reshapes.cpp
  StructuredOps.cpp
  TensorOps.cpp
  DEPENDS CCCLUtils)
