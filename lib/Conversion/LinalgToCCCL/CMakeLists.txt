cccl_add_library(CCCLFromLinalg
  Accumulation.cpp
  LinalgToCCCL.cpp
  StructuredOps.cpp
  TensorOps.cpp
  DEPENDS CCCLUtils)
