//===- SeparateDeviceCode.cpp - What may run in a GPU thread --------------===//

#include "cccl-mlir/Conversion/CCCLToGPU/DeviceCode.h"
#include "cccl-mlir/Conversion/CCCLToLoops/CCCLToLoops.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_SEPARATEDEVICECODEPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// Whether `buffer` or a view of it may outlive the block that made it.
static bool escapes(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [](Operation *user) {
    return user->hasTrait<OpTrait::IsTerminator>() ||
           llvm::any_of(user->getResults(), [](Value result) {
             return isa<BaseMemRefType>(result.getType()) && escapes(result);
           });
  });
}

namespace {

class Separator {
public:
  explicit Separator(ModuleOp module)
      : symbols(module), rewriter(module.getContext()) {}

  /// Rewrites the ops inside `root`, which is an algorithm or a device
  /// function.
  LogicalResult adapt(Operation *root) {
    if (failed(lowerNestedToLoops(root)))
      return failure();
    WalkResult result = root->walk([&](Operation *op) -> WalkResult {
      return op == root ? success() : adaptOp(op, root);
    });
    return failure(result.wasInterrupted());
  }

private:
  LogicalResult adaptOp(Operation *operation, Operation *root) {
    rewriter.setInsertionPoint(operation);
    return TypeSwitch<Operation *, LogicalResult>(operation)
        .Case([&](func::CallOp op) { return redirect(op); })
        .Case([&](memref::AllocOp op) { return moveToStack(op); })
        .Case([&](memref::AllocaOp op) { return moveToStack(op); })
        .Case([&](memref::DeallocOp op) {
          rewriter.eraseOp(op);
          return success();
        })
        .Case([&](bufferization::DeallocOp op) {
          Value isOwned =
              arith::ConstantIntOp::create(rewriter, op.getLoc(), 0, 1);
          rewriter.replaceOp(op,
                             SmallVector<Value>(op.getNumResults(), isOwned));
          return success();
        })
        .Case([&](AssertOp op) {
          rewriter.replaceOpWithNewOp<cf::AssertOp>(
              op, op.getCondition(), op.getMessageWithoutValues());
          return success();
        })
        .Case([&](memref::GetGlobalOp op) -> LogicalResult {
          if (isDeviceFunction(root))
            return op.emitOpError("is in a function that could not be inlined "
                                  "into its kernel; pass the array as state");
          op->moveBefore(root);
          return success();
        })
        .Default(success());
  }

  template <typename AllocLikeOp>
  LogicalResult moveToStack(AllocLikeOp op) {
    if (!op.getType().hasStaticShape() || escapes(op))
      return op.emitError("an array made inside a kernel must have a static "
                          "shape and stay within its block");
    if (isa<memref::AllocOp>(op))
      rewriter.replaceOpWithNewOp<memref::AllocaOp>(op, op.getType());
    return success();
  }

  LogicalResult redirect(func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!callee)
      return call.emitOpError("must call a function at the top level");
    if (isDeviceFunction(callee))
      return success();
    auto [entry, isNew] = deviceCopies.try_emplace(callee);
    if (!isNew) {
      call.setCallee(entry->second.getName());
      return success();
    }
    func::FuncOp copy = entry->second = callee.clone();
    copy.setPrivate();
    copy->setAttr(kDeviceFunctionAttrName, rewriter.getUnitAttr());
    call.setCallee(symbols.insert(copy));
    return adapt(copy);
  }

  SymbolTable symbols;
  IRRewriter rewriter;
  DenseMap<func::FuncOp, func::FuncOp> deviceCopies;
};

struct SeparateDeviceCode
    : cccl::impl::SeparateDeviceCodePassBase<SeparateDeviceCode> {
  void runOnOperation() override {
    SmallVector<Operation *> kernels;
    for (auto function : getOperation().getOps<func::FuncOp>())
      function.walk<WalkOrder::PreOrder>([&](AlgorithmOpInterface op) {
        kernels.push_back(op);
        return WalkResult::skip();
      });
    Separator separator(getOperation());
    for (Operation *kernel : kernels)
      if (failed(separator.adapt(kernel)))
        return signalPassFailure();
  }
};

} // namespace
