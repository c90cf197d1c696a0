//===- SortNarrow.cu - CUB's radix sorts of up to 32 bits -----------------===//

#include "RadixSort.h"

BENCHMARK_EXPORT_AS(sort, U8, uint8_t)
BENCHMARK_EXPORT_AS(sort, U16, uint16_t)
BENCHMARK_EXPORT_AS(sort, U32, uint32_t)
