//===- IndexChecks.cpp - Checks of the indices that regions use -----------===//

#include "Checks.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_INSERTINDEXCHECKSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

namespace {

/// Guards the accesses of one algorithm. A bad one is skipped and recorded,
/// since a kernel that trapped would take the GPU's context with it.
class IndexChecker {
public:
  explicit IndexChecker(AlgorithmOpInterface op)
      : op(op), e(op), hasFault(e, e.getI32Type(), /*shape=*/{}),
        fault(e, SmallVector<Type>(4, e.getIndexType()), /*shape=*/{}) {
    hasFault.store({}, e.i32(0));
  }

  template <typename AccessOp>
  void guard(AccessOp access) {
    e.setInsertionPoint(access);
    Val isValid =
        check(access.getLoc(), access.getMemref(), access.getIndices());
    access->replaceAllUsesWith(e.when(
        isValid, [&] { return Values(e.clone(*access)->getResults()); },
        emitZeros(e, access->getResultTypes())));
    access.erase();
  }

  void guard(WriteOp terminator) {
    e.setInsertionPoint(terminator);
    auto parent = cast<AlgorithmOpInterface>(terminator->getParentOp());
    SmallVector<Write> writes = terminator.getWrites();
    for (auto [output, write] : llvm::zip_equal(parent.getOutputs(), writes)) {
      if (write.indices.empty())
        continue;
      write.mask = e.when(
          write.mask ? e.val(write.mask) : e.boolean(true),
          [&] {
            return Values{check(terminator.getLoc(), output, write.indices)};
          },
          e.boolean(false))[0];
    }
    WriteOp::create(e, writes);
    terminator.erase();
  }

  void report() {
    e.setInsertionPointAfter(op);
    e.when(e.val(hasFault.load()[0]) > 0, [&] {
      Values facts = fault.load();
      Val site = e.val(facts.pop_back_val());
      for (auto [loc, number] : sites) {
        e.setLoc(loc);
        insertCheck(e, op, !site.equals(number),
                    "uses index {} in dimension {} of an array of length {}",
                    facts);
      }
      e.setLoc(op.getLoc());
    });
    hasFault.release();
    fault.release();
  }

private:
  Val check(Location loc, Value array, ValueRange indices) {
    if (!loc->findInstanceOf<FileLineColLoc>())
      loc = op.getLoc();
    int64_t site = sites.try_emplace(loc, sites.size()).first->second;
    Val areValid = e.boolean(true);
    for (auto [dim, index] : llvm::enumerate(indices)) {
      Val size = e.val(getArraySize(e, array, dim));
      Val isValid = e.val(index).isBelow(size);
      Values facts = {index, e.index(static_cast<int64_t>(dim)), size,
                      e.index(site)};
      e.when(!isValid, [&] {
        Val earlier(e, memref::AtomicRMWOp::create(
                           e, arith::AtomicRMWKind::assign, e.i32(1),
                           hasFault.getArrays()[0], ValueRange()));
        e.when(earlier.equals(0), [&] { fault.store({}, facts); });
      });
      areValid = areValid && isValid;
    }
    return areValid;
  }

  AlgorithmOpInterface op;
  Emitter e;
  ScratchArrays hasFault, fault;
  /// A fault is reported at its access, which it records by number.
  llvm::MapVector<Location, int64_t> sites;
};

} // namespace

static bool usesIndices(Operation *access) {
  return TypeSwitch<Operation *, bool>(access)
      .Case<memref::AtomicRMWOp, memref::GenericAtomicRMWOp, memref::LoadOp,
            memref::StoreOp>([](auto op) {
        return !op.getIndices().empty() &&
               isArrayType(op.getMemref().getType());
      })
      .Case([](WriteOp op) { return !op.getIndices().join().empty(); })
      .Default(false);
}

static void insertIndexChecks(AlgorithmOpInterface op) {
  SmallVector<Operation *> accesses;
  op->walk([&](Operation *nested) {
    if (usesIndices(nested))
      accesses.push_back(nested);
  });
  if (accesses.empty())
    return;
  IndexChecker checker(op);
  for (Operation *access : accesses)
    TypeSwitch<Operation *>(access)
        .Case<memref::AtomicRMWOp, memref::GenericAtomicRMWOp, memref::LoadOp,
              memref::StoreOp, WriteOp>(
            [&](auto typed) { checker.guard(typed); });
  checker.report();
}

namespace {

struct InsertIndexChecks
    : cccl::impl::InsertIndexChecksPassBase<InsertIndexChecks> {
  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([&](AlgorithmOpInterface op) {
      if (failed(verifyLowerable(op)))
        signalPassFailure();
      else
        insertIndexChecks(op);
      return WalkResult::skip();
    });
  }
};

} // namespace
