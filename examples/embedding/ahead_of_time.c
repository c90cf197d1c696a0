//===- ahead_of_time.c - Call what cccl-compile made of squares.mlir ------===//

#include "check.h"
#include "squares.h"

int main(void) {
  CcclProgram *program;
  check(squares_load(/*device=*/NULL, &program));

  float values[] = {1, 2, 3, 4}, totals[4];
  int64_t length = 4;
  CcclArray x = {.data = values,
                 .elementSize = sizeof(float),
                 .rank = 1,
                 .shape = &length};
  CcclResult *result;
  check(squares_call_running_total(program, x, 2.0f, &result, /*stream=*/NULL));
  check(ccclResultCopyToHost(result, totals));

  printf("%s: %g %g %g %g\n", ccclProgramGetDevice(program), totals[0],
         totals[1], totals[2], totals[3]);
  ccclResultDestroy(result);
  ccclProgramDestroy(program);
}
