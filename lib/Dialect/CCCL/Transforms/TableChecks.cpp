//===- TableChecks.cpp - Checks of offsets and edges ----------------------===//

#include "Checks.h"
#include "Materialize.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_INSERTTABLECHECKSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

constexpr int64_t kNone = std::numeric_limits<int64_t>::max();

void cccl::insertSegmentChecks(Emitter &e, AlgorithmOpInterface op, Val applies,
                               Val segment, Val start, Val end) {
  Val numItems = e.val(op.getMixedShape().front());
  insertCheck(e, op, !applies || start >= 0,
              "segment {} starts at the negative offset {}", {segment, start});
  insertCheck(e, op, !applies || start <= end,
              "segment {} is reversed: it starts at {} and ends at {}",
              {segment, start, end});
  insertCheck(e, op, !applies || end <= numItems,
              "segment {} ends at {}, past the end of the {} items",
              {segment, end, numItems});
}

static void insertEdgeCheck(Emitter &e, Operation *op, Val isBad, Val bin) {
  insertCheck(e, op, !isBad, "edge {} and the next are out of order", bin);
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

static DenseElementsAttr getConstant(Value array) {
  DenseElementsAttr elements;
  if (matchPattern(array, m_Constant(&elements)))
    return elements;
  auto use = array.getDefiningOp<memref::GetGlobalOp>();
  auto global = use ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                          use, use.getNameAttr())
                    : nullptr;
  return global ? dyn_cast_if_present<DenseElementsAttr>(
                      global.getConstantInitValue())
                : nullptr;
}

std::optional<ConstantTable> ConstantTable::match(AlgorithmOpInterface op) {
  TableOpInterface table = getTableOfBounds(op);
  if (!table || !table.getTableRegion().empty() || table.getTableCount())
    return std::nullopt;
  SmallVector<DenseElementsAttr> columns =
      llvm::map_to_vector(table.getTable(), getConstant);
  if (llvm::is_contained(columns, nullptr))
    return std::nullopt;
  return ConstantTable{columns};
}

void ConstantTable::insertChecks(AlgorithmOpInterface op) const {
  Emitter e(op);
  DenseElementsAttr starts = columns.front(), ends = columns.back();
  int64_t step = columns.size() == 1;
  int64_t size =
      std::min(starts.getNumElements(), ends.getNumElements()) - step;
  auto isUsed = [&](int64_t i) {
    return e.val(cast<TableOpInterface>(*op).getTableLength()) > i;
  };

  if (auto histogram = dyn_cast<HistogramOp>(*op)) {
    auto isInOrder = [&](int64_t i) {
      if (isa<FloatType>(starts.getElementType()))
        return starts.getValues<APFloat>()[i] <=
               starts.getValues<APFloat>()[i + 1];
      auto edges = starts.getValues<APInt>();
      return histogram.getIsUnsigned() ? edges[i].ule(edges[i + 1])
                                       : edges[i].sle(edges[i + 1]);
    };
    for (int64_t i = 0; i < size; ++i)
      if (!isInOrder(i))
        return insertEdgeCheck(e, op, isUsed(i), e.index(i));
    return;
  }

  // The number of items is not known yet, so check the segment that reaches
  // furthest, or else the first that is wrong for any number.
  auto getBounds = [&](int64_t i) {
    return std::pair(starts.getValues<APInt>()[i].getSExtValue(),
                     ends.getValues<APInt>()[i + step].getSExtValue());
  };
  std::optional<int64_t> suspect;
  for (int64_t i = 0; i < size; ++i) {
    auto [start, end] = getBounds(i);
    bool isWrong = start < 0 || end < start;
    if (isWrong || !suspect || end > getBounds(*suspect).second)
      suspect = i;
    if (isWrong)
      break;
  }
  if (suspect)
    insertSegmentChecks(e, op, isUsed(*suspect), e.index(*suspect),
                        e.index(getBounds(*suspect).first),
                        e.index(getBounds(*suspect).second));
}

//===----------------------------------------------------------------------===//
// Values in memory
//===----------------------------------------------------------------------===//

/// Visits each index of the table. `inspect` gives whether something is wrong
/// there, and then `numFacts` numbers. Returns those of the fault whose first
/// number is least, or else `kNone`s.
static Values findFault(Emitter &e, TableOpInterface table, size_t numFacts,
                        function_ref<Values(Val)> inspect) {
  SmallVector<Type> types(numFacts, e.getIndexType());
  Values none(numFacts, e.index(kNone));
  ScratchArrays first(e, types, /*shape=*/{});
  AlgorithmBuilder::create<ReduceOp>(
      e, [&](ReduceOp op) { op.getInitMutable().assign(none); })
      .over(table.getTableLength(), table.getTableCount())
      .outs(first.getArrays())
      .load([&](ValueRange indices, ValueRange) {
        Values found = inspect(e.val(indices[0]));
        return e.selectEach(e.val(found[0]), ValueRange(found).drop_front(),
                            none);
      })
      .combine({e, types,
                [&](ValueRange a, ValueRange b) {
                  return e.selectEach(e.val(b[0]) < a[0], b, a);
                }})
      .finish();
  Values facts = first.load();
  first.release();
  return facts;
}

static void checkEdges(Emitter &e, HistogramOp op) {
  Val bin = e.val(findFault(e, op, 1, [&](Val i) -> Values {
    Value lower = emitTableEntry(e, op, i)[0];
    Value upper = emitTableEntry(e, op, i + 1)[0];
    if (isa<FloatType>(lower.getType()))
      return {arith::CmpFOp::create(e, arith::CmpFPredicate::UGT, lower, upper),
              i};
    return {op.getIsUnsigned() ? e.val(upper).isBelow(lower)
                               : e.val(upper) < lower,
            i};
  })[0]);
  insertEdgeCheck(e, op, bin < kNone, bin);
}

static void checkSegments(Emitter &e, AlgorithmOpInterface op,
                          TableOpInterface table) {
  Val numItems = e.val(op.getMixedShape().front());
  Values fault = findFault(e, table, 3, [&](Val segment) -> Values {
    auto [start, end] = emitSegmentBounds(e, table, segment);
    return {start < 0 || end < start || end > numItems, segment, start, end};
  });
  insertSegmentChecks(e, op, e.val(fault[0]) < kNone, e.val(fault[0]),
                      e.val(fault[1]), e.val(fault[2]));
}

/// If any segments overlap, then so do two that are next to each other in the
/// order of their starts.
static void checkDisjoint(Emitter &e, TableOpInterface table) {
  ScratchArrays sorted(e, SmallVector<Type>(3, e.getIndexType()),
                       table.getTableLength());
  AlgorithmBuilder::create<SortOp>(
      e,
      [&](SortOp op) {
        op.setOrderingAttr(
            OrderingAttr::get(e.getContext(), KeyOrder{KeyOrder::Signed}));
      })
      .over(table.getTableLength(), table.getTableCount())
      .outs(sorted.getArrays())
      .load([&](ValueRange indices, ValueRange) -> Values {
        auto [start, end] = emitSegmentBounds(e, table, e.val(indices[0]));
        return {e.select(start < end, start, e.index(kNone)), end, indices[0]};
      })
      .finish();
  Values pair = findFault(e, table, 2, [&](Val i) -> Values {
    Values earlier = sorted.load((i - 1).max(0)), later = sorted.load(i);
    return {i > 0 && e.val(later[0]) < earlier[1],
            e.val(earlier[2]).min(later[2]), e.val(earlier[2]).max(later[2])};
  });
  sorted.release();
  insertCheck(e, table, e.val(pair[0]).equals(kNone),
              "segment {} overlaps segment {}", pair);
}

namespace {

struct InsertTableChecks
    : cccl::impl::InsertTableChecksPassBase<InsertTableChecks> {
  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([&](AlgorithmOpInterface op) {
      TableOpInterface table = getTableOfBounds(op);
      if (!table)
        return WalkResult::skip();
      if (failed(verifyLowerable(op))) {
        signalPassFailure();
        return WalkResult::interrupt();
      }
      materializeEffectfulTable(op);
      Emitter e(op);
      if (auto histogram = dyn_cast<HistogramOp>(*op))
        checkEdges(e, histogram);
      else
        checkSegments(e, op, table);
      if (isa<ScanOp, SortOp>(op) && !table.sharesBounds())
        checkDisjoint(e, table);
      return WalkResult::skip();
    });
  }
};

} // namespace
