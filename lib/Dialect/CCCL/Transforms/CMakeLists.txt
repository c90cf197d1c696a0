cccl_add_library(CCCLTransforms
  BufferizableOpInterfaceImpl.cpp
  Checks.cpp
  CheckSupported.cpp
  ExpandOps.cpp
  LowerCopies.cpp
  NormalForm.cpp
  Normalize.cpp
  PrepareEntryPoints.cpp
  Printf.cpp
  Rounding.cpp
  DEPENDS CCCLDialect CCCLUtils)
