//===- Fuzzer.cpp - libFuzzer's entry point -------------------------------===//

#include "Fuzzer.h"

#include <cstdint>
#include <cstdlib>
#include <iostream>

void require(bool holds, std::string_view promise, std::string_view evidence) {
  if (holds)
    return;
  std::cerr << "broken promise: " << promise << '\n' << evidence << '\n';
  std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz({reinterpret_cast<const char *>(data), size});
  return 0;
}
