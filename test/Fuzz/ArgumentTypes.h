//===- ArgumentTypes.h - What fuzzed arrays are read as ---------*- C++ -*-===//

#ifndef CCCL_MLIR_TEST_FUZZ_ARGUMENTTYPES_H
#define CCCL_MLIR_TEST_FUZZ_ARGUMENTTYPES_H

#include "cccl-mlir-c/Runtime.h"
#include "cccl-run/Array.h"

#include <vector>

/// Scalars and arrays of each kind of element.
const std::vector<const CcclValueType *> &getArgumentTypes();

/// Unlike the bytes, this leaves out padding and the payloads of NaNs.
std::string spell(const mlir::cccl::tools::Array &array);

#endif // CCCL_MLIR_TEST_FUZZ_ARGUMENTTYPES_H
