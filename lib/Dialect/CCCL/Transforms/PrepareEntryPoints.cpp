//===- PrepareEntryPoints.cpp - Choosing what a program exports -----------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_PREPAREENTRYPOINTSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static LogicalResult prepare(func::FuncOp function) {
  FunctionType type = function.getFunctionType();
  for (Type part :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    if (!isElementType(part) && !isArrayType(part))
      return function.emitOpError()
             << "is an entry point, which takes and returns only elements and "
             << "ranked arrays of them, but has " << part;

  StringRef writable = bufferization::BufferizationDialect::kWritableAttrName;
  for (auto [i, input] : llvm::enumerate(type.getInputs()))
    if (isa<TensorType>(input) && !function.getArgAttr(i, writable))
      function.setArgAttr(i, writable, BoolAttr::get(type.getContext(), false));
  return success();
}

static SmallVector<func::FuncOp> findEntryPoints(ModuleOp module) {
  StringSet<> operators;
  module.walk([&](OperatorOp op) { operators.insert(op.getCallee()); });
  return llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [&](func::FuncOp function) {
        return function.isPublic() && !operators.contains(function.getName()) &&
               !hasOperatorOrIterator(function.getFunctionType());
      });
}

namespace {

struct PrepareEntryPoints
    : cccl::impl::PrepareEntryPointsPassBase<PrepareEntryPoints> {
  using Base::Base;

  FailureOr<SmallVector<func::FuncOp>> chooseEntryPoints() {
    ModuleOp module = getOperation();
    SmallVector<func::FuncOp> found = findEntryPoints(module);
    if (function.empty() && found.empty())
      return emitError(module.getLoc(),
                       "found no public function to compile at the top level");
    if (function.empty())
      return found;

    auto chosen = module.lookupSymbol<func::FuncOp>(function);
    if (chosen && !chosen.isExternal())
      return SmallVector<func::FuncOp>{chosen};
    InFlightDiagnostic error = emitError(module.getLoc())
                               << "no function is named '" << function << "'";
    for (func::FuncOp other : found)
      error << (other == found.front() ? "; there is '" : ", '")
            << other.getName() << "'";
    return error;
  }

  void runOnOperation() override {
    FailureOr<SmallVector<func::FuncOp>> entryPoints = chooseEntryPoints();
    if (failed(entryPoints))
      return signalPassFailure();
    for (auto symbol : getOperation().getOps<SymbolOpInterface>())
      if (symbol->hasAttr(SymbolTable::getSymbolAttrName()))
        symbol.setPrivate();
    for (func::FuncOp entryPoint : *entryPoints) {
      entryPoint.setPublic();
      if (failed(prepare(entryPoint)))
        return signalPassFailure();
    }
    getOperation().walk([](memref::DeallocOp op) { op.erase(); });
  }
};

} // namespace
