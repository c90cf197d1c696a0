//===- FreeEarly.cpp - Freeing temporary arrays after their last use ------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_FREEEARLYPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// The last op of its block that uses `alloc` or a view of it. Null if the
/// array may escape, or is freed already.
static Operation *findLastUser(memref::AllocOp alloc) {
  Operation *last = alloc;
  for (SmallVector<Value> views = {alloc}; !views.empty();) {
    Value view = views.pop_back_val();
    for (Operation *user : view.getUsers()) {
      if (auto store = dyn_cast<memref::StoreOp>(user);
          store && store.getValue() == view)
        return nullptr;
      if (isa<ViewLikeOpInterface>(user))
        views.push_back(user->getResult(0));
      else if (!isa<AlgorithmOpInterface, memref::AtomicRMWOp, memref::CopyOp,
                    memref::DimOp, memref::LoadOp, memref::StoreOp, TallyOp>(
                   user))
        return nullptr;
      Operation *inBlock = alloc->getBlock()->findAncestorOpInBlock(*user);
      if (!inBlock)
        return nullptr;
      if (inBlock != last && last->isBeforeInBlock(inBlock))
        last = inBlock;
    }
  }
  return last;
}

namespace {

struct FreeEarly : cccl::impl::FreeEarlyPassBase<FreeEarly> {
  void runOnOperation() override {
    constexpr StringLiteral kManual =
        bufferization::BufferizationDialect::kManualDeallocation;
    // Inserting an op makes the next comparison of places renumber its block.
    SmallVector<std::pair<memref::AllocOp, Operation *>> lifetimes;
    getOperation()->walk([&](memref::AllocOp alloc) {
      if (alloc->hasAttr(kManual) ||
          alloc->getParentOfType<AlgorithmOpInterface>())
        return;
      if (Operation *last = findLastUser(alloc))
        lifetimes.emplace_back(alloc, last);
    });
    OpBuilder b(&getContext());
    for (auto [alloc, last] : lifetimes) {
      b.setInsertionPointAfter(last);
      alloc->setAttr(kManual, b.getUnitAttr());
      memref::DeallocOp::create(b, alloc.getLoc(), alloc)
          ->setAttr(kManual, b.getUnitAttr());
    }
  }
};

} // namespace
