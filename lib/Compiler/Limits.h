//===- Limits.h - What MLIR must not be given -------------------*- C++ -*-===//
//
// The pass cccl-check-limits has the limits on what it makes.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_COMPILER_LIMITS_H
#define CCCL_MLIR_LIB_COMPILER_LIMITS_H

#include "cccl-mlir/Compiler/Compile.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/SMLoc.h"

namespace mlir::cccl {

constexpr size_t kMaxBracketDepth = 2000;

runtime::Status checkSourceSize(Source source);

struct ParserHazard {
  SMLoc place;
  std::string message;
};

/// The first thing in IR text that would crash MLIR's parser.
std::optional<ParserHazard> findParserHazard(StringRef text);

/// Reports the first op that would crash MLIR's verifier.
LogicalResult checkVerifierHazards(Operation *root);

/// MLIR recurses over nested IR, and the caller's stack may be small.
void runWithDeepStack(function_ref<void()> work);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_LIMITS_H
