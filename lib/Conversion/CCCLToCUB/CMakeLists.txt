cccl_add_library(CCCLToCUB
  CCCLToCUB.cpp
  Carrier.cpp
  CubCall.cpp
  Folds.cpp
  Maps.cpp
  Selections.cpp
  Sequences.cpp
  Sorts.cpp
  DEPENDS CCCLToGPU CCCLTransforms CCCLUtils)
