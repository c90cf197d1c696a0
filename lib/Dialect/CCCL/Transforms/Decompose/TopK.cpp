//===- TopK.cpp - Top-k as a radix selection ------------------------------===//
//
// Histograms of one digit after another, from the most significant, narrow down
// the key of the k-th item. One partition then keeps the items before that key
// and the first of those that have it, and only these k are sorted.
//
//===----------------------------------------------------------------------===//

#include "Rewrites.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

/// Three passes for 32 bits, with bins that fit in shared memory.
constexpr int64_t kDigitBits = 11;

namespace {

/// What is known of the k-th item.
struct Threshold {
  static Threshold unflatten(Emitter &e, ValueRange values) {
    return {{e, values.drop_back()}, e.val(values.back())};
  }
  Values flatten() const { return concat(prefix.words, rank); }

  /// The digits that were found, and zeros below them.
  KeyBits prefix;
  /// Its place, from 1, among the items that have those digits.
  Val rank;
};

class RadixSelection {
public:
  RadixSelection(Emitter &e, TopKOp op)
      : e(e), op(op), ordering(e, op),
        numBits(OrderedOpInterface(op).getNumKeyBits()),
        types(ValueRange(
                  concat(getMask(e.index(0), e.index(0)).words, e.index(0)))
                  .getTypes()),
        threshold(e, types, /*shape=*/{}),
        numResults(e, e.getIndexType(), /*shape=*/{}) {}

  void emit();

private:
  KeyBits getMask(Val begin, Val end) {
    return KeyBits::getMask(e, numBits, begin, end);
  }
  Threshold loadThreshold() {
    return Threshold::unflatten(e, threshold.load());
  }

  void findDigit(Val begin, Val end);
  void keepAndSort();

  Emitter &e;
  TopKOp op;
  KeyOrdering ordering;
  int64_t numBits;
  SmallVector<Type> types;
  ScratchArrays threshold, numResults;
};

} // namespace

void RadixSelection::findDigit(Val begin, Val end) {
  Val numBins = e.index(1) << (end - begin);
  ScratchArrays tallies(e, e.getI64Type(), numBins);
  ScratchArrays next(e, types, /*shape=*/{});
  KeyBits found = getMask(end, e.index(numBits));

  createTally(e, numBins, e.getI64Type())
      .loadAs(op,
              [&](ValueRange, ValueRange item) -> Values {
                KeyBits bits = ordering.getBits(item);
                Val digit = bits.extract(begin.toI32()) & (numBins - 1).toI32();
                Val matches = (bits & found).equals(loadThreshold().prefix);
                return {e.select(matches, digit, e.i32(-1)),
                        e.integer(e.getI64Type(), 1)};
              })
      .outs(tallies.getArrays())
      .finish();

  AlgorithmBuilder::create<ScanOp>(e)
      .over(numBins)
      .ins(tallies.getArrays())
      .outs(next.getArrays())
      .combine(Combiner::sum(e, e.getI64Type()))
      .store([&](ValueRange bin, ValueRange sum) {
        Val digit = e.val(bin[0]), through = e.val(sum[0]).toIndex();
        Val before = through - e.val(tallies.load(bin)[0]).toIndex();
        Threshold known = loadThreshold();
        // With no results the rank is 0, which no bin holds.
        Value isChosen =
            (before < known.rank || digit.equals(0)) && known.rank <= through;
        Threshold narrowed{known.prefix.insert(digit, begin),
                           known.rank - before};
        return llvm::map_to_vector(narrowed.flatten(), [&](Value value) {
          return Write{value, /*indices=*/{}, isChosen};
        });
      })
      .finish();
  emitForEach(e, /*shape=*/{},
              [&](ValueRange) { threshold.store({}, next.load()); });
  tallies.release();
  next.release();
}

void RadixSelection::keepAndSort() {
  SmallVector<Type> itemTypes = op.getStoredTypes();
  ScratchArrays kept(e, itemTypes, op.getResultLength());
  AlgorithmBuilder::create<PartitionOp>(e)
      .loadAs(op)
      .outs(kept.getArrays())
      .apply(itemTypes,
             [&](ValueRange item) -> Values {
               KeyBits bits = ordering.getBits(item);
               KeyBits last = loadThreshold().prefix;
               return {bits < last, bits.equals(last)};
             })
      .store([&](ValueRange indices, ValueRange result) {
        Val i = e.val(indices[0]), part = e.val(result[0]);
        Val numTies = loadThreshold().rank;
        Val numBefore = e.val(numResults.load()[0]) - numTies;
        Value index = e.select(part.equals(0), i, numBefore + i);
        Value isKept = part.equals(0) || (part.equals(1) && i < numTies);
        return llvm::map_to_vector(result.drop_front(), [&](Value value) {
          return Write{value, {index}, isKept};
        });
      })
      .finish();

  AlgorithmBuilder::create<SortOp>(
      e, [&](SortOp sort) { sort.setOrderingAttr(op.getOrderingAttr()); })
      .over(op.getResultLength(),
            op.getCount() ? numResults.getArrays()[0] : Value())
      .ins(kept.getArrays())
      .applyAs(op)
      .storeAs(op)
      .finish();
  kept.release();
}

void RadixSelection::emit() {
  emitForEach(e, /*shape=*/{}, [&](ValueRange) {
    Val k = emitProduct(e, emitCountedShape(e, op)).min(op.getResultLength());
    numResults.store({}, k);
    threshold.store({}, concat(emitZeros(e, ArrayRef(types).drop_back()), k));
  });
  e.loop(e.index(0), e.index(numBits), kDigitBits, [&](Val numFound) {
    Val end = e.index(numBits) - numFound;
    findDigit((end - kDigitBits).max(0), end);
  });
  keepAndSort();
  threshold.release();
  numResults.release();
}

void cccl::emitAsRadixSelection(Emitter &e, TopKOp op) {
  RadixSelection(e, op).emit();
}
