//===- Operators.cpp - Recognising well-known operators -------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Operators.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::arith;

using Kind = AtomicRMWKind;

std::optional<Kind> cccl::getReductionKind(Operation *op) {
  return TypeSwitch<Operation *, std::optional<Kind>>(op)
      .Case([](AddFOp) { return Kind::addf; })
      .Case([](AddIOp) { return Kind::addi; })
      .Case([](AndIOp) { return Kind::andi; })
      .Case([](MaximumFOp) { return Kind::maximumf; })
      .Case([](MaxNumFOp) { return Kind::maxnumf; })
      .Case([](MaxSIOp) { return Kind::maxs; })
      .Case([](MaxUIOp) { return Kind::maxu; })
      .Case([](MinimumFOp) { return Kind::minimumf; })
      .Case([](MinNumFOp) { return Kind::minnumf; })
      .Case([](MinSIOp) { return Kind::mins; })
      .Case([](MinUIOp) { return Kind::minu; })
      .Case([](MulFOp) { return Kind::mulf; })
      .Case([](MulIOp) { return Kind::muli; })
      .Case([](OrIOp) { return Kind::ori; })
      .Case([](XOrIOp) { return Kind::xori; })
      .Default(std::nullopt);
}

std::optional<SmallVector<Kind>> cccl::matchReductionKinds(Region &combiner) {
  Block &body = combiner.front();
  OperandRange results = body.getTerminator()->getOperands();
  if (!llvm::hasNItems(body, results.size() + 1))
    return std::nullopt;
  SmallVector<Kind> kinds;
  for (auto [i, result] : llvm::enumerate(results)) {
    Operation *step = result.getDefiningOp();
    std::optional<Kind> kind = step ? getReductionKind(step) : std::nullopt;
    if (!kind ||
        !llvm::is_contained(step->getOperands(), body.getArgument(i)) ||
        !llvm::is_contained(step->getOperands(),
                            body.getArgument(results.size() + i)))
      return std::nullopt;
    kinds.push_back(*kind);
  }
  return kinds;
}

Value cccl::emitIdentity(ImplicitLocOpBuilder &b, Kind kind, Type type) {
  // Upstream's is +0.0, which would lose the sign of a sum of -0.0.
  if (kind == Kind::addf)
    return ConstantOp::create(b, b.getFloatAttr(type, -0.0));
  if (type.isIndex())
    return b.createOrFold<IndexCastOp>(type,
                                       emitIdentity(b, kind, b.getI64Type()));
  return getIdentityValue(kind, type, b, b.getLoc());
}
