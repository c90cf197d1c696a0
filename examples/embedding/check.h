//===- check.h - What the C examples do with an error -------------*- C -*-===//

#ifndef CCCL_MLIR_EXAMPLES_EMBEDDING_CHECK_H
#define CCCL_MLIR_EXAMPLES_EMBEDDING_CHECK_H

#include <cccl-mlir-c/Runtime.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(CcclError *error) {
  if (!error)
    return;
  fprintf(stderr, "%s\n", ccclErrorGetMessage(error));
  ccclErrorDestroy(error);
  exit(EXIT_FAILURE);
}

#endif // CCCL_MLIR_EXAMPLES_EMBEDDING_CHECK_H
