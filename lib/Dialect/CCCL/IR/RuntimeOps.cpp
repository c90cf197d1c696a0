//===- RuntimeOps.cpp - What lowerings ask of the runtime -----------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::cccl;

LogicalResult AssertOp::canonicalize(AssertOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getCondition(), m_One()))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

LogicalResult AssertOp::verify() {
  size_t numPlaces = getMessage().count("{}");
  if (numPlaces != getValues().size())
    return emitOpError() << "has " << getValues().size()
                         << " values, but its message has " << numPlaces
                         << " '{}'";
  return success();
}
