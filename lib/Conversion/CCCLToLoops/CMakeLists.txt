cccl_add_library(CCCLToLoops
  CCCLToLoops.cpp
  FoldLoops.cpp
  SelectionLoops.cpp
  SortLoops.cpp
  DEPENDS CCCLTransforms CCCLUtils)
