//===- CCCLOps.cpp - The ops' generated code, and what it shares ----------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"

#include "OpSupport.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

#define GET_OP_CLASSES
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.cpp.inc"

std::string cccl::detail::spell(TypeRange types) {
  if (types.empty())
    return "nothing";
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::interleaveComma(types, os);
  return types.size() == 1 ? text : "(" + text + ")";
}

/// Clones all of `region` but its terminator.
static IRMapping cloneBody(OpBuilder &b, Region &region, ValueRange arguments) {
  IRMapping mapping;
  mapping.map(region.getArguments(), arguments);
  for (Operation &op : region.front().without_terminator())
    b.clone(op, mapping);
  return mapping;
}

SmallVector<Value> cccl::cloneYieldingRegion(OpBuilder &b, Region &region,
                                             ValueRange arguments) {
  IRMapping mapping = cloneBody(b, region, arguments);
  return llvm::map_to_vector(
      region.front().getTerminator()->getOperands(),
      [&](Value value) { return mapping.lookupOrDefault(value); });
}

SmallVector<Write> cccl::cloneStoreRegion(OpBuilder &b, Region &region,
                                          ValueRange arguments) {
  IRMapping mapping = cloneBody(b, region, arguments);
  SmallVector<Write> writes =
      cast<WriteOp>(region.front().getTerminator()).getWrites();
  for (Write &write : writes) {
    write.value = mapping.lookupOrDefault(write.value);
    for (Value &index : write.indices)
      index = mapping.lookupOrDefault(index);
    if (write.mask)
      write.mask = mapping.lookupOrDefault(write.mask);
  }
  return writes;
}
