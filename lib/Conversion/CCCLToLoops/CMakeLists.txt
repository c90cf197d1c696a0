cccl_add_library(CCCLToLoops CCCLToLoops.cpp DEPENDS CCCLUtils)
