cccl_add_library(CCCLTransforms
  BufferizableOpInterfaceImpl.cpp
  CheckSupported.cpp
  ExpandOps.cpp
  InsertChecks.cpp
  LowerCopies.cpp
  NormalForm.cpp
  Normalize.cpp
  PrepareEntryPoints.cpp
  Printf.cpp
  Rounding.cpp
  DEPENDS CCCLDialect CCCLUtils)
