//===- CheckSupported.cpp - What the pipelines cannot compile -------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CHECKSUPPORTEDPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

constexpr StringLiteral kDialects[] = {
    "arith",  "bufferization", "cccl",   "cf",  "complex", "func", "index",
    "linalg", "math",          "memref", "scf", "tensor",  "ub",   "vector"};

static LogicalResult checkArrayType(Operation *op, Type type) {
  auto array = dyn_cast<BaseMemRefType>(type);
  if (array && array.getMemorySpace())
    return op->emitOpError("makes an array in a memory space; leave it out, "
                           "since the device decides where arrays live");
  if (array && isa<memref::AllocOp, memref::AllocaOp>(op) &&
      !cast<MemRefType>(array).getLayout().isIdentity())
    return op->emitOpError(
        "must be row-major; take a view of it for another layout");
  return success();
}

/// LLVM would abort on these, or libNVVM would fail to read them.
static LogicalResult checkScalarTypes(Operation *op) {
  auto check = [&](Type type) -> WalkResult {
    auto vector = dyn_cast<VectorType>(type);
    if ((vector && vector.isScalable()) || type.isInteger(0))
      return op->emitOpError() << "uses " << type << ", which is not supported";
    return success();
  };
  SmallVector<Type> types(op->getResultTypes());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  return failure(llvm::any_of(
      types, [&](Type type) { return type.walk(check).wasInterrupted(); }));
}

/// The passes leave these for each other, and trust them.
static LogicalResult checkAttributes(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (attribute.getName().strref().starts_with("cccl."))
      return op->emitOpError() << "has the attribute " << attribute.getName()
                               << ", which is reserved for lowered code";
  return success();
}

static LogicalResult check(Operation *op, ModuleOp module) {
  bool isDefinition = isa<ExternOp, func::FuncOp, memref::GlobalOp>(op);
  if (op->getParentOp() == module && !isDefinition)
    return op->emitOpError("cannot be at the top level, which holds only "
                           "functions, external functions and globals");
  if (isDefinition && SymbolTable::getSymbolName(op).strref().contains('\0'))
    return op->emitOpError("has a null character in its name");

  bool isListed =
      llvm::is_contained(kDialects, op->getName().getDialectNamespace()) ||
      isa<affine::AffineApplyOp, affine::AffineMaxOp, affine::AffineMinOp,
          gpu::PrintfOp>(op);
  if (!isListed || isa<vector::VectorScaleOp>(op))
    return op->emitOpError("is not supported");
  if (isa<vector::PrintOp>(op))
    return op->emitOpError("is not supported; use 'gpu.printf'");
  if (isa<CubCallOp>(op))
    return op->emitOpError(
        "is already lowered; give an algorithm 'backend<cub>'");
  if (isa<DeviceGlobalOp, WorkspaceOp>(op))
    return op->emitOpError("is reserved for lowered code");
  if (isa<func::ConstantOp>(op))
    return op->emitOpError(
        "is not supported; pass a function as a 'cccl.operator'");
  if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op)) {
    Type type = op->getResultTypes().front();
    if (!isElementType(type) || type.isInteger(1))
      return op->emitOpError() << "is not supported on " << type;
  }
  return success(succeeded(checkAttributes(op)) &&
                 succeeded(checkScalarTypes(op)) &&
                 llvm::all_of(op->getResultTypes(), [&](Type type) {
                   return succeeded(checkArrayType(op, type));
                 }));
}

namespace {

struct CheckSupported : cccl::impl::CheckSupportedPassBase<CheckSupported> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    WalkResult result = module.getBody()->walk<WalkOrder::PreOrder>(
        [&](Operation *op) { return WalkResult(check(op, module)); });
    if (result.wasInterrupted() || failed(checkAttributes(module)))
      return signalPassFailure();
    markAllAnalysesPreserved();
  }
};

} // namespace
