//===- Lines.cpp - Line transforms as reductions and a map ----------------===//

#include "Rewrites.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/MapVector.h"

#include <bit>

using namespace mlir;
using namespace mlir::cccl;

int64_t cccl::getLineItemsPerThread(LineTransformOp op) {
  constexpr int64_t kRegisterBytes = 128;
  int64_t bytes = getRegisterBytes(AlgorithmOpInterface(op).getItemTypes());
  int64_t fitting = kRegisterBytes / std::max<int64_t>(bytes, 1);
  return static_cast<int64_t>(
      std::bit_floor<uint64_t>(std::clamp<int64_t>(fitting, 2, 16)));
}

void cccl::separateOperators(LineTransformOp op) {
  for (auto reduce : op.getOperatorRegion().getOps<AllReduceOp>()) {
    Region &region = reduce.getOperatorRegion();
    SmallVector<Operation *> steps =
        reduce.getSharedSteps().value_or(SmallVector<Operation *>());
    for (Operation *step : llvm::reverse(steps)) {
      Operation *copy = OpBuilder(region).clone(*step);
      step->replaceUsesWithIf(copy, [&](OpOperand &use) {
        return region.isAncestor(use.getOwner()->getParentRegion());
      });
    }
  }
}

namespace {

/// Makes a pass over the items for each `all_reduce`, and one for the results.
class LineSplitter {
public:
  LineSplitter(Emitter &e, LineTransformOp op)
      : e(e), op(op), crossDims(this->op.getCrossDims()) {}

  void emit();

private:
  /// Loads an item and runs the operator up to `end`, whose operands it gives.
  void loadOperandsOf(AlgorithmBuilder &builder, Operation *end);

  Emitter &e;
  AlgorithmOpInterface op;
  SmallVector<unsigned> crossDims;
  llvm::MapVector<Operation *, ScratchArrays> totals;
};

} // namespace

void LineSplitter::loadOperandsOf(AlgorithmBuilder &builder, Operation *end) {
  AffineMap toLine = AffineMap::getMultiDimMapWithTargets(
      op.getRank(), crossDims, e.getContext());
  builder.over(op.getMixedShape())
      .loadFrom([&](ValueRange indices, InputFn read) {
        Block &body = op.getOperatorRegion().front();
        IRMapping mapping;
        mapping.map(body.getArguments(),
                    concat(indices, emitLoad(e, op, indices, read)));
        for (Operation &step :
             llvm::make_range(body.begin(), end->getIterator())) {
          if (!isa<AllReduceOp>(step)) {
            e.clone(step, mapping);
            continue;
          }
          for (auto [total, array] : llvm::zip_equal(
                   step.getResults(), totals.find(&step)->second.getArrays()))
            mapping.map(total, read(array, toLine));
        }
        return llvm::map_to_vector(end->getOperands(), [&](Value value) {
          return mapping.lookupOrDefault(value);
        });
      });
}

void LineSplitter::emit() {
  Values shape = emitShape(e, op);
  Values crossShape =
      llvm::map_to_vector(crossDims, [&](unsigned dim) { return shape[dim]; });
  Block &body = op.getOperatorRegion().front();
  for (auto step : body.getOps<AllReduceOp>()) {
    ScratchArrays arrays(e, step.getResultTypes(), crossShape);
    auto reduce = AlgorithmBuilder::create<ReduceOp>(e, [&](ReduceOp made) {
      made.setAlongAttr(op.getLineDimsAttr());
      made.setCommutative(true);
    });
    loadOperandsOf(reduce, step);
    reduce.combine(Combiner(e, step.getOperatorRegion()))
        .outs(arrays.getArrays())
        .finish();
    totals.insert({step, arrays});
  }

  auto map = AlgorithmBuilder::create<TransformOp>(e);
  loadOperandsOf(map, body.getTerminator());
  map.storeAs(op).finish();
  for (const ScratchArrays &arrays : llvm::make_second_range(totals))
    arrays.release();
}

void cccl::emitAsReductions(Emitter &e, LineTransformOp op) {
  // An empty domain may have any number of lines.
  e.when(emitProduct(e, emitShape(e, op)) > 0,
         [&] { LineSplitter(e, op).emit(); });
}

void cccl::emitByLineLength(Emitter &e, LineTransformOp op) {
  Val length = Groups(e, op, /*ignoreCounts=*/true).getLineLength();
  Val fits = length <= kMaxLineThreads * getLineItemsPerThread(op);
  e.when(fits,
         [&] { e.clone(*op)->setAttr(kFitsOnChipAttrName, e.getUnitAttr()); });
  e.when(!fits, [&] { emitAsReductions(e, op); });
}
