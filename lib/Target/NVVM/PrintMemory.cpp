//===- PrintMemory.cpp - Memory accesses in LLVM 7 ------------------------===//

#include "FunctionPrinter.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::LLVM;

using llvm::formatv;

template <typename Op>
static std::string spellAlignment(Op op) {
  std::optional<uint64_t> align = op.getAlignment();
  return align.value_or(0) != 0 ? ", align " + std::to_string(*align) : "";
}

template <typename Op>
static bool isPlain(Op op) {
  return op.getOrdering() == AtomicOrdering::not_atomic;
}

static Type getMemberType(Type aggregate, IntegerAttr index) {
  if (auto record = dyn_cast<LLVMStructType>(aggregate))
    return record.getBody()[index.getInt()];
  if (auto array = dyn_cast<LLVMArrayType>(aggregate))
    return array.getElementType();
  return getElementTypeOrSelf(aggregate);
}

LogicalResult FunctionPrinter::printMemory(Operation *operation) {
  auto defineAsBytePointer = [&](Operation *op, Type pointee,
                                 const std::string &value) {
    Type type = op->getResultTypes().front();
    return define(op, "bitcast {0} {1} to {2}", spellPointerTo(pointee, type),
                  value, spellType(type));
  };
  return TypeSwitch<Operation *, LogicalResult>(operation)
      .Case([&](AllocaOp op) {
        if (!isSpellable(op.getElemType()) ||
            op.getType().getAddressSpace() != 0)
          return failure();
        return defineAsBytePointer(
            op, op.getElemType(),
            temporary("alloca {0}, {1}{2}", spellType(op.getElemType()),
                      typed(op.getArraySize()), spellAlignment(op)));
      })
      .Case([&](GEPOp op) {
        if (!isSpellable(op.getElemType()) || isa<VectorType>(op.getType()))
          return failure();
        std::string indices;
        Type pointee;
        for (auto index : op.getIndices()) {
          auto constant = dyn_cast<IntegerAttr>(index);
          pointee =
              pointee ? getMemberType(pointee, constant) : op.getElemType();
          indices +=
              ", " + (constant ? "i32 " + std::to_string(constant.getInt())
                               : typed(cast<Value>(index)));
        }
        return defineAsBytePointer(
            op, pointee,
            temporary("getelementptr {0}, {1}{2}", spellType(op.getElemType()),
                      pointerTo(op.getElemType(), op.getBase()), indices));
      })
      .Case([&](LoadOp op) {
        if (!isPlain(op))
          return failure();
        return define(
            op, "load {0}{1}, {2}{3}", op.getVolatile_() ? "volatile " : "",
            spellType(op.getType()), pointerTo(op.getType(), op.getAddr()),
            spellAlignment(op));
      })
      .Case([&](StoreOp op) {
        if (!isPlain(op))
          return failure();
        return define(op, "store {0}{1}, {2}{3}",
                      op.getVolatile_() ? "volatile " : "",
                      typed(op.getValue()),
                      pointerTo(op.getValue().getType(), op.getAddr()),
                      spellAlignment(op));
      })
      .Default([](Operation *) { return failure(); });
}

namespace {

/// An atomic access in PTX, at the scope of the device.
struct PtxAccess {
  static std::optional<PtxAccess> get(AtomicOrdering ordering, Value pointer,
                                      Type type) {
    unsigned space = cast<LLVMPointerType>(pointer.getType()).getAddressSpace();
    if (!type.isIntOrFloat() || type.getIntOrFloatBitWidth() < 32 ||
        type.getIntOrFloatBitWidth() > 64 || (space > 1 && space != 3) ||
        ordering == AtomicOrdering::seq_cst ||
        ordering == AtomicOrdering::unordered)
      return std::nullopt;
    StringRef semantics = ordering == AtomicOrdering::monotonic
                              ? "relaxed"
                              : stringifyEnum(ordering);
    bool isWide = type.getIntOrFloatBitWidth() == 64;
    return PtxAccess{
        formatv("{0}.gpu{1}", semantics,
                space == 1   ? ".global"
                : space == 3 ? ".shared"
                             : ""),
        type.isInteger() ? (isWide ? "u64" : "u32") : getSuffix(type),
        type.isInteger() ? (isWide ? "l" : "r") : (isWide ? "d" : "f")};
  }

  std::string qualifiers;
  std::string type;
  std::string constraint;
};

} // namespace

/// libNVVM rejects atomic loads and stores, ignores orderings, and has no
/// atomic addition of floats, so those are inline PTX.
LogicalResult FunctionPrinter::printAtomic(Operation *operation) {
  return TypeSwitch<Operation *, LogicalResult>(operation)
      .Case([&](LoadOp op) {
        auto ptx = PtxAccess::get(op.getOrdering(), op.getAddr(), op.getType());
        if (!ptx)
          return failure();
        return definePtx(
            op, formatv("ld.{0}.{1} $0, [$1];", ptx->qualifiers, ptx->type),
            "=" + ptx->constraint + ",l", op.getAddr());
      })
      .Case([&](StoreOp op) {
        auto ptx = PtxAccess::get(op.getOrdering(), op.getAddr(),
                                  op.getValue().getType());
        if (!ptx)
          return failure();
        return definePtx(
            op, formatv("st.{0}.{1} [$1], $0;", ptx->qualifiers, ptx->type),
            ptx->constraint + ",l", op->getOperands());
      })
      .Case([&](AtomicRMWOp op) {
        auto ptx = PtxAccess::get(op.getOrdering(), op.getPtr(), op.getType());
        if (ptx && op.getOrdering() == AtomicOrdering::monotonic &&
            op.getType().isInteger())
          return define(op, "atomicrmw {0} {1}, {2} monotonic",
                        stringifyEnum(op.getBinOp()).ltrim('_'),
                        pointerTo(op.getType(), op.getPtr()),
                        typed(op.getVal()));
        if (!ptx || !llvm::is_contained({AtomicBinOp::add, AtomicBinOp::fadd},
                                        op.getBinOp()))
          return failure();
        return definePtx(op,
                         formatv("atom.{0}.add.{1} $0, [$1], $2;",
                                 ptx->qualifiers, ptx->type),
                         formatv("={0},l,{0}", ptx->constraint).str(),
                         op->getOperands());
      })
      .Case([&](AtomicCmpXchgOp op) {
        Type type = op.getVal().getType();
        if (op.getSuccessOrdering() != AtomicOrdering::monotonic)
          return failure();
        if (type.isInteger(8) || type.isInteger(16))
          return define(op, "call {0} @cccl.cmpxchg.{1}({2})",
                        spellType(op.getType()), getSuffix(type),
                        typed(op->getOperands()));
        return define(op, "cmpxchg {0}, {1}, {2} monotonic monotonic",
                      pointerTo(type, op.getPtr()), typed(op.getCmp()),
                      typed(op.getVal()));
      })
      .Default([](Operation *) { return failure(); });
}
