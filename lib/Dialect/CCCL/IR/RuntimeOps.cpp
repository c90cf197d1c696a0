//===- RuntimeOps.cpp - What lowerings ask of the runtime -----------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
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

std::string AssertOp::getMessageWithoutValues() {
  return llvm::join(llvm::split(getMessage(), "{}"), "?");
}

LogicalResult AssertOp::verify() {
  size_t numPlaces = getMessage().count("{}");
  if (numPlaces != getValues().size())
    return emitOpError() << "has " << getValues().size()
                         << " values, but its message has " << numPlaces
                         << " '{}'";
  return success();
}

LogicalResult WorkspaceOp::verify() {
  auto bytes =
      MemRefType::get(ShapedType::kDynamic, getType().getElementType());
  if (getType() != bytes)
    return emitOpError() << "must give " << bytes;
  return success();
}

LogicalResult CubCallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  if (getSizes().empty())
    return emitOpError("needs a size");
  for (NamedAttribute entry : getDescriptor())
    if (!isa<StringAttr>(entry.getValue()))
      return emitOpError() << "descriptor entry " << entry.getName()
                           << " must be a string";
  for (NamedAttribute role : getFunctions()) {
    auto name = dyn_cast<SymbolRefAttr>(role.getValue());
    auto function =
        name ? symbols.lookupNearestSymbolFrom<func::FuncOp>(*this, name)
             : nullptr;
    if (!function || !function->hasAttr(kExportAttrName))
      return emitOpError() << "role " << role.getName()
                           << " must name a function with '" << kExportAttrName
                           << "'";
    if (TypeRange(function.getArgumentTypes().take_front(getState().size())) !=
        getState().getTypes())
      return emitOpError() << "function " << name
                           << " must take the state first";
    auto sizes = function->getAttrOfType<DenseI32ArrayAttr>(kExportAttrName);
    if (!sizes || sizes.empty() ||
        std::cmp_not_equal(sizes[0], getState().size()) ||
        *llvm::min_element(sizes.asArrayRef()) < 0 ||
        llvm::sum_of(sizes.asArrayRef(), int64_t{0}) !=
            function.getNumArguments())
      return emitOpError()
             << "function " << name << " must have a '" << kExportAttrName
             << "' that divides up its arguments, beginning with the state";
  }
  return success();
}
