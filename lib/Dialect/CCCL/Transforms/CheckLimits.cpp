//===- CheckLimits.cpp - IR that is too large or too deep -----------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CHECKLIMITSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

constexpr int64_t kMaxOps = 1000000;
constexpr int kMaxDepth = 500;
constexpr int kMaxTypeDepth = 64;
constexpr int64_t kMaxTypeParts = 100000;

namespace {

/// Of an op, once all that it calls, applies and iterates over is inlined; or
/// of a type, once it is spelled out.
struct Size {
  int64_t numParts = 1;
  int depth = 1;
};

class Measurer {
public:
  explicit Measurer(ModuleOp module) : symbols(module) {}

  /// `op` is inlined into `level` others.
  FailureOr<Size> measure(Operation *op, int level = 0);

private:
  SmallVector<Operation *> getParts(Operation *op);
  Size measure(Type type, int level = 0);
  LogicalResult checkTypes(Operation *op);

  SymbolTable symbols;
  DenseMap<Operation *, Size> sizes;
  DenseMap<Type, Size> typeSizes;
};

} // namespace

static LogicalResult refuseNumOps(Location loc) {
  return emitError(loc) << "with functions, operators and iterators inlined, "
                        << "there are more than " << kMaxOps << " ops";
}

SmallVector<Operation *> Measurer::getParts(Operation *op) {
  SmallVector<Operation *> parts;
  for (Region &region : op->getRegions())
    llvm::append_range(parts, llvm::make_pointer_range(region.getOps()));
  for (Value operand : op->getOperands())
    if (isOperatorOrIterator(operand.getType()) && operand.getDefiningOp())
      parts.push_back(operand.getDefiningOp());
  for (NamedAttribute attribute : op->getAttrDictionary())
    if (auto name = dyn_cast<FlatSymbolRefAttr>(attribute.getValue()))
      if (Operation *symbol = symbols.lookup(name.getAttr()))
        parts.push_back(symbol);
  return parts;
}

/// It may stop counting once it has passed a limit.
Size Measurer::measure(Type type, int level) {
  if (typeSizes.contains(type) || level > kMaxTypeDepth)
    return typeSizes.lookup(type);
  Size size;
  type.walkImmediateSubElements(
      [](Attribute) {},
      [&](Type part) {
        Size partSize = measure(part, level + 1);
        size.numParts =
            std::min(size.numParts + partSize.numParts, kMaxTypeParts + 1);
        size.depth = std::max(size.depth, partSize.depth + 1);
      });
  return typeSizes[type] = size;
}

LogicalResult Measurer::checkTypes(Operation *op) {
  SmallVector<Type> types(op->getResultTypes());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  for (Type type : types) {
    Size size = measure(type);
    if (size.depth > kMaxTypeDepth)
      return emitError(op->getLoc())
             << "a type is nested more than " << kMaxTypeDepth << " deep";
    if (size.numParts > kMaxTypeParts)
      return emitError(op->getLoc())
             << "a type has more than " << kMaxTypeParts << " parts";
  }
  return success();
}

FailureOr<Size> Measurer::measure(Operation *op, int level) {
  // A recursive function meets itself as one op, since it is not inlined.
  auto [known, isNew] = sizes.try_emplace(op);
  Size size = known->second;
  if (level + size.depth > kMaxDepth)
    return emitError(op->getLoc())
           << "regions, calls, operators and iterators are nested more than "
           << kMaxDepth << " deep";
  if (!isNew)
    return size;
  if (failed(checkTypes(op)))
    return failure();

  for (Operation *part : getParts(op)) {
    FailureOr<Size> partSize = measure(part, level + 1);
    if (failed(partSize))
      return failure();
    size.numParts += partSize->numParts;
    size.depth = std::max(size.depth, partSize->depth + 1);
    if (size.numParts > kMaxOps)
      return refuseNumOps(op->getLoc());
  }
  return sizes[op] = size;
}

namespace {

struct CheckLimits : cccl::impl::CheckLimitsPassBase<CheckLimits> {
  void runOnOperation() override {
    Measurer measurer(getOperation());
    int64_t numOps = 0;
    for (Operation &op : getOperation().getOps()) {
      FailureOr<Size> size = measurer.measure(&op);
      if (failed(size))
        return signalPassFailure();
      // The others are counted where they are used.
      if (auto symbol = dyn_cast<SymbolOpInterface>(op);
          symbol && symbol.isPublic())
        numOps += size->numParts;
      if (numOps > kMaxOps) {
        (void)refuseNumOps(op.getLoc());
        return signalPassFailure();
      }
    }
    markAllAnalysesPreserved();
  }
};

} // namespace
