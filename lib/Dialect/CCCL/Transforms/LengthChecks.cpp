//===- LengthChecks.cpp - Run-time checks of what the host knows ----------===//

#include "Checks.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_INSERTLENGTHCHECKSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// The sizes of an array are in range already, but those of `shape` may not be.
static void checkShape(Emitter &e, AlgorithmOpInterface op) {
  for (Value size : op.getShape())
    if (!isa_and_nonnull<memref::DimOp, tensor::DimOp>(size.getDefiningOp()))
      insertCheck(e, op, e.val(size) >= 0, "has the negative size {}", size);
  if (op.getRank() < 2)
    return;

  Val room = e.index(std::numeric_limits<int64_t>::max());
  Val isEmpty = e.boolean(false);
  for (OpFoldResult size : op.getMixedShape()) {
    room = room / e.val(size).max(1);
    isEmpty = isEmpty || e.val(size).equals(0);
  }
  insertCheck(e, op, isEmpty || room > 0,
              "has more items than 64 bits can count");
}

Val cccl::emitNumEntries(Emitter &e, TableOpInterface op) {
  Val length = e.val(op.getTableLength());
  return op.sharesBounds() ? e.select(length > 0, length + 1, length) : length;
}

Val cccl::emitResultCapacity(Emitter &e, AlgorithmOpInterface op) {
  if (op.getResultSpace() == ResultSpace::OwnLength)
    return e.val(op.emitResultLength(e));
  Values shape = emitShape(e, op);
  if (op.getResultSpace() == ResultSpace::Lines)
    return e.val(shape[op.getCrossDims().front()]);
  return emitProduct(e, shape);
}

StringRef cccl::describeResultLength(AlgorithmOpInterface op) {
  if (op.getResultSpace() == ResultSpace::OwnLength)
    return "there are {} results";
  if (op.getResultSpace() == ResultSpace::Compacted)
    return "must have room for all {} items";
  return "the domain has {}";
}

static void checkTable(Emitter &e, AlgorithmOpInterface op) {
  auto table = dyn_cast<TableOpInterface>(*op);
  if (!table || !table.hasTable())
    return;
  Val length = e.val(table.getTableLength());
  insertCheck(e, op, length >= 0, "has the negative table length {}", length);
  if (table.sharesBounds())
    insertCheck(e, op, length < std::numeric_limits<int64_t>::max(),
                "has more entries in its table than 64 bits can count");
  for (OpOperand &array : table.getTableMutable()) {
    if (cast<ShapedType>(array.get().getType()).getRank() == 0)
      continue;
    Val size = e.val(getArraySize(e, array.get(), 0));
    Val needed = emitNumEntries(e, table);
    insertCheck(e, op, size >= needed,
                describeOperand(array) +
                    " has length {}, but the table has {} entries",
                {size, needed});
  }

  // Computed offsets mostly rise evenly, so that the ends tell all.
  Region &region = table.getTableRegion();
  bool isComputed =
      table.getTable().empty() && !table.getTableCount() &&
      llvm::all_of(region.front().without_terminator(), [](Operation &nested) {
        return isa_and_nonnull<arith::ArithDialect>(nested.getDialect());
      });
  if (!isComputed || !isa<ReduceOp, ScanOp, SortOp>(op))
    return;
  e.when(length > 0, [&] {
    for (Val segment : {e.index(0), length - 1}) {
      auto [start, end] = emitSegmentBounds(e, table, segment);
      insertSegmentChecks(e, op, e.boolean(true), segment, start, end);
    }
  });
}

/// Checks the outputs whose length is not one of the domain's.
static void checkOutputs(Emitter &e, AlgorithmOpInterface op) {
  bool isCompacted = op.getResultSpace() == ResultSpace::Compacted;
  if (!isCompacted && op.getResultSpace() != ResultSpace::OwnLength)
    return;
  Val capacity = emitResultCapacity(e, op);
  for (auto [i, array] : llvm::enumerate(op.getDestinations())) {
    if (i >= op.getOutputs().size()) {
      if (getElementTypeOrSelf(array->get()).isInteger(32))
        insertCheck(e, op, capacity <= std::numeric_limits<int32_t>::max(),
                    describeOperand(*array) +
                        " is an i32, which cannot count {} items",
                    capacity);
    } else if (!op.scattersOutput(i)) {
      Val size = e.val(getArraySize(e, array->get(), 0));
      insertCheck(e, op, isCompacted ? size >= capacity : size.equals(capacity),
                  describeOperand(*array) + " has length {}, but " +
                      describeResultLength(op),
                  {size, capacity});
    }
  }
}

static void checkBits(Emitter &e, SortOp op) {
  if (op.getBits().empty())
    return;
  int64_t numBits = OrderedOpInterface(op).getNumKeyBits();
  Val begin = e.val(op.getBits()[0]), end = e.val(op.getBits()[1]);
  insertCheck(e, op, begin >= 0 && begin <= end && end <= numBits,
              "has the bit range [{}, {}), which is not within the keys' " +
                  Twine(numBits) + " bits",
              {begin, end});
}

static void checkBins(Emitter &e, SizedOpInterface op) {
  insertCheck(e, op, e.val(op.getResultLength()) >= 0,
              "has the negative number of bins {}", op.getResultLength());
}

static void checkBounds(Emitter &e, HistogramOp op) {
  if (op.hasTable())
    return insertCheck(e, op,
                       e.val(op.getResultLength()).equals(op.getTableLength()),
                       "has {} bins, but edges for {}",
                       {op.getResultLength(), op.getTableLength()});
  insertCheck(
      e, op, e.val(op.getResultLength()) <= std::numeric_limits<int32_t>::max(),
      "has {} even bins, but must have fewer than 2^31", op.getResultLength());
  Value lower = op.getRange()[0], upper = op.getRange()[1];
  auto type = dyn_cast<FloatType>(lower.getType());
  if (!type)
    return insertCheck(e, op,
                       op.getIsUnsigned() ? e.val(lower).isBelow(upper)
                                          : e.val(lower) < upper,
                       "needs a range whose lower bound is below its upper");

  auto isLess = [&](Value a, Value b) {
    return Val(e, arith::CmpFOp::create(e, arith::CmpFPredicate::OLT, a, b));
  };
  if (type.getWidth() < 32) {
    type = e.getF32Type();
    lower = arith::ExtFOp::create(e, type, lower);
    upper = arith::ExtFOp::create(e, type, upper);
  }
  Value infinity = arith::ConstantFloatOp::create(
      e, type, APFloat::getInf(type.getFloatSemantics()));
  Val isFinite = isLess(arith::SubFOp::create(e, upper, lower), infinity);
  insertCheck(e, op, isFinite && isLess(lower, upper),
              "needs a finite range whose lower bound is below its upper");
}

void cccl::insertLengthChecks(AlgorithmOpInterface op) {
  Emitter e(op);
  checkShape(e, op);
  SmallVector<OpFoldResult> shape = op.getMixedShape();
  for (auto [array, arrayDim, domainDim] : op.getExtents()) {
    Val size = e.val(getArraySize(e, array->get(), arrayDim));
    Val expected = e.val(shape[domainDim]);
    insertCheck(e, op, size.equals(expected),
                describeOperand(*array) + " has length {} in dimension " +
                    Twine(arrayDim) + ", but the domain has {}",
                {size, expected});
  }
  checkTable(e, op);
  TypeSwitch<Operation *>(op)
      .Case([&](SortOp sort) { checkBits(e, sort); })
      .Case([&](TopKOp top) {
        Val k = e.val(top.getResultLength());
        Val numItems = emitProduct(e, emitShape(e, op));
        insertCheck(e, op, k >= 0 && k <= numItems,
                    "has k = {}, but there are {} items", {k, numItems});
      })
      .Case([&](MergeOp merge) {
        insertCheck(e, op, e.val(merge.emitResultLength(e)) >= 0,
                    "has more results than 64 bits can count");
      })
      .Case([&](ReduceByIndexOp reduce) { checkBins(e, reduce); })
      .Case([&](HistogramOp histogram) {
        checkBins(e, histogram);
        checkBounds(e, histogram);
      });
  checkOutputs(e, op);
}

namespace {

struct InsertLengthChecks
    : cccl::impl::InsertLengthChecksPassBase<InsertLengthChecks> {
  void runOnOperation() override {
    getOperation()->walk([&](AlgorithmOpInterface op) {
      if (failed(verifyNormalForm(op)))
        return signalPassFailure();
      insertLengthChecks(op);
    });
  }
};

} // namespace
