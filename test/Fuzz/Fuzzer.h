//===- Fuzzer.h - What every fuzz target has --------------------*- C++ -*-===//

#ifndef CCCL_MLIR_TEST_FUZZ_FUZZER_H
#define CCCL_MLIR_TEST_FUZZ_FUZZER_H

#include <string_view>

/// Each target defines this. A finding is a crash, or a failed `require`.
void fuzz(std::string_view input);

/// Unless `holds`, prints the promise and the evidence against it, and aborts.
void require(bool holds, std::string_view promise,
             std::string_view evidence = {});

#endif // CCCL_MLIR_TEST_FUZZ_FUZZER_H
