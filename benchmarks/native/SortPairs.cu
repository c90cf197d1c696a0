//===- SortPairs.cu - CUB's radix sorts of pairs --------------------------===//

#include "RadixSort.h"

BENCHMARK_EXPORT_AS(sortPairs, U8, uint8_t)
BENCHMARK_EXPORT_AS(sortPairs, U16, uint16_t)
BENCHMARK_EXPORT_AS(sortPairs, U32, uint32_t)
BENCHMARK_EXPORT_AS(sortPairs, U64, uint64_t)
