//===- TileTree.cpp - How the tiles of a scan meet ------------------------===//

#include "TileTree.h"

#include "Warp.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

// Each 32 bits of a total share a 64-bit word with a flag of their own. So a
// total of any size is published and read with no fence.
constexpr int64_t kPublished = int64_t{1} << 32;

static Value allocateZeros(Kernel &k, Val numWords) {
  auto type = MemRefType::get(ShapedType::kDynamic, k.getI64Type());
  Value words =
      gpu::AllocOp::create(k, type, /*asyncToken=*/Type(), ValueRange(),
                           ValueRange(numWords), ValueRange())
          .getMemref();
  gpu::MemsetOp::create(k, /*asyncToken=*/Type(), ValueRange(), words,
                        k.integer(k.getI64Type(), 0));
  return words;
}

TileTree::TileTree(Kernel &k, const Combiner &combine, Val numTiles)
    : k(k), combine(combine), radix(k.getTuning().treeRadix),
      wordsPerNode(getNumItemWords(combine.getTypes())),
      numLeaves((numTiles - 1).max(0)),
      nodes(allocateZeros(k, numLeaves * radix / (radix - 1) * wordsPerNode)),
      address(Footprint(k, nodes).address) {}

void TileTree::release() const {
  gpu::DeallocOp::create(k, /*asyncToken=*/Type(), ValueRange(), nodes);
}

GlobalPointer TileTree::getWord(Val node, int64_t word) const {
  return GlobalPointer(k, address) + (node * wordsPerNode + word) * 8;
}

void TileTree::publish(Val node, ValueRange total) const {
  int64_t word = 0;
  for (Value bits : packItem(k, total))
    getWord(node, word++)
        .storeRelaxed(k.val(bits).to(k.getI64Type()) | kPublished);
}

Values TileTree::await(Val node) const {
  Values words = k.repeatUntil(
      SmallVector<Type>(wordsPerNode, k.getI64Type()),
      [&] {
        return llvm::map_to_vector(llvm::seq(wordsPerNode), [&](int64_t word) {
          return Value(getWord(node, word).loadRelaxed(k.getI64Type()));
        });
      },
      [&](ValueRange read) {
        Val isComplete = k.boolean(true);
        for (Value word : read)
          isComplete = isComplete && k.val(word) >= kPublished;
        return isComplete;
      });
  for (Value &word : words)
    word = k.val(word).to(k.getI32Type());
  return unpackItem(k, words, combine.getTypes());
}

Partial TileTree::awaitSiblings(Val first, Val count) const {
  Values zeros = combine.none().value;
  auto combineAll = [&] {
    Values sibling = k.when(
        k.lane() < count, [&] { return await(first + k.lane()); }, zeros);
    return k.broadcast(warpReduce(k, combine, sibling, count, radix).value, 0);
  };
  return {count > 0, k.when(count > 0, combineAll, zeros)};
}

namespace {

/// Where a tile stands on its way up the tree.
struct Climb {
  static Climb unflatten(Kernel &k, ValueRange values) {
    return {k.val(values[0]), k.val(values[1]), k.val(values[2]),
            k.val(values[3]), Partial::unflatten(k, values.drop_front(4))};
  }
  Values flatten() const {
    Values values = {node, levelBegin, levelSize, completesNode};
    values.append(prefix.flatten());
    return values;
  }

  /// The tile's ancestor, counted within its level.
  Val node;
  Val levelBegin;
  Val levelSize;
  /// Whether the tile is the last one beneath `node`, and so must publish it.
  Val completesNode;
  /// What precedes the tile beneath `node`.
  Partial prefix;
};

} // namespace

Partial TileTree::exchange(const Partial &total) const {
  Climb leaf{k.block(), k.index(0), numLeaves, total.exists, combine.none()};
  Values root = k.loopWhile(
      leaf.flatten(),
      [&](ValueRange state) {
        Climb at = Climb::unflatten(k, state);
        return at.node > 0 || at.completesNode;
      },
      [&](ValueRange state) {
        Climb at = Climb::unflatten(k, state);
        k.when(at.completesNode && k.lane().equals(0), [&] {
          publish(at.levelBegin + at.node,
                  combine(at.prefix, combine.some(total.value)).value);
        });
        Val rank = at.node % radix;
        Partial siblings = awaitSiblings(at.levelBegin + at.node - rank, rank);
        return Climb{at.node / radix, at.levelBegin + at.levelSize,
                     at.levelSize / radix,
                     at.completesNode && rank.equals(radix - 1),
                     combine(siblings, at.prefix)}
            .flatten();
      });
  return Climb::unflatten(k, root).prefix;
}
