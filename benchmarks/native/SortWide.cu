//===- SortWide.cu - CUB's radix sorts of 64 and 128 bits -----------------===//

#include "RadixSort.h"

BENCHMARK_EXPORT_AS(sort, U64, uint64_t)
BENCHMARK_EXPORT_AS(sort, U128, __uint128_t)
