//===- jit.c - Compile IR text, and call it -------------------------------===//

#include "check.h"

#include <cccl-mlir-c/Compiler.h>
#include <string.h>

static const char kSource[] =
    "func.func @sorted(%x: tensor<?xi32>) -> tensor<?xi32> {\n"
    "  %y = cccl.sort by [signed] ins(%x : tensor<?xi32>)\n"
    "                             outs(%x : tensor<?xi32>)\n"
    "  return %y : tensor<?xi32>\n"
    "}\n";

int main(void) {
  CcclProgram *program;
  const CcclFunction *function;
  check(ccclCompile("sorted.mlir", kSource, strlen(kSource), /*options=*/NULL,
                    &program));
  check(ccclProgramLookupFunction(program, "sorted", &function));

  int32_t values[] = {8, 6, -7, 5, 3, 0, 9}, sorted[7];
  int64_t length = 7;
  CcclArray argument = {.data = values,
                        .elementSize = sizeof(int32_t),
                        .rank = 1,
                        .shape = &length};
  CcclResult *result;
  check(ccclFunctionCall(function, &argument, 1, &result, 1, /*stream=*/NULL));
  check(ccclResultCopyToHost(result, sorted));

  printf("%s:", ccclProgramGetDevice(program));
  for (int64_t i = 0; i < length; ++i)
    printf(" %d", sorted[i]);
  printf("\n");
  ccclResultDestroy(result);
  ccclProgramDestroy(program);
}
