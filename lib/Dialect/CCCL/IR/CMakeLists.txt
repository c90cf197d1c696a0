cccl_add_library(CCCLDialect
  AlgorithmBase.cpp
  AlgorithmSyntax.cpp
  AlgorithmVerifier.cpp
  CCCLDialect.cpp
  CCCLInterfaces.cpp
  CCCLOps.cpp
  CCCLTypes.cpp
  ElementOps.cpp
  FoldOps.cpp
  IteratorOps.cpp
  MapOps.cpp
  OperatorOps.cpp
  ReindexingIteratorOps.cpp
  RuntimeOps.cpp
  DEPENDS CCCLEmitter)
