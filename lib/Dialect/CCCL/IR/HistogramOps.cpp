//===- HistogramOps.cpp - Algorithms that fill bins -----------------------===//

#include "OpSupport.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

/// Whether each value of `sample` is one of `bound`.
static bool widensTo(Type sample, Type bound) {
  if (sample == bound)
    return true;
  if (isa<FloatType>(sample))
    return isa<FloatType>(bound) &&
           getElementSize(bound) > getElementSize(sample);
  return isNumberingType(bound) &&
         getElementSize(bound) >= getElementSize(sample);
}

LogicalResult HistogramOp::verifyRegions() {
  if (!getOperatorRegion().empty())
    return emitOpError("takes no operator; use 'cccl.reduce_by_index'");
  if (getRange().empty() != hasTable())
    return emitOpError("needs either 'range' or 'edges'");
  if (getTableCount())
    return emitOpError("takes no 'table_count'");
  if (failed(verifyWithItems(*this)))
    return failure();

  SmallVector<Type> item = getItemTypes(*this);
  Type sample = item.front();
  if (item.size() != 1 || !(isNumberingType(sample) || isa<FloatType>(sample)))
    return emitOpError() << "item must be one integer or float, but is "
                         << spell(item);
  if (getIsUnsigned() && isa<FloatType>(sample))
    return emitOpError() << "is 'unsigned', but the item is " << sample;

  SmallVector<Type> bounds = hasTable()
                                 ? TableOpInterface(*this).getEntryTypes()
                                 : llvm::to_vector(getRange().getTypes());
  if (bounds.size() != (hasTable() ? 1 : 2) || !llvm::all_equal(bounds) ||
      !widensTo(sample, bounds.front()))
    return emitOpError() << (hasTable() ? "an edge must be one value"
                                        : "range must be two values")
                         << " of " << sample << " or one wider type, but is "
                         << spell(bounds);
  return verifyStore(*this);
}

LogicalResult ReduceByIndexOp::verifyRegions() {
  if (failed(verifyWithItems(*this)))
    return failure();
  if (Type bin = getItemTypes(*this).front(); !isNumberingType(bin))
    return emitOpError() << "item must start with an integer bin, but starts "
                         << "with " << bin;
  if (failed(verifyCombiner(*this, getStoredTypes(), getInit())))
    return failure();
  return verifyStore(*this);
}
