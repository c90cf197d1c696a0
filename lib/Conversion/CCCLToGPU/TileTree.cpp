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

TileTree::TileTree(Kernel &k, const Combiner &combine, Val numTiles)
    : k(k), combine(combine), radix(k.getTuning().treeRadix),
      wordsPerNode(getNumItemWords(combine.getTypes())),
      numLeaves((numTiles - 1).max(0)),
      address(Footprint(k, k.allocateZeros(k.getI64Type(), numLeaves * radix /
                                                               (radix - 1) *
                                                               wordsPerNode))
                  .address) {}

/// A node. The levels lie one after another in memory, from the leaves up.
struct TileTree::Node {
  /// Converts to and from the state of a loop, with `more` after the node.
  static std::pair<Node, ValueRange> unflatten(Kernel &k, ValueRange values) {
    return {{k.val(values[0]), k.val(values[1]), k.val(values[2])},
            values.drop_front(3)};
  }
  Values flatten(ValueRange more) const {
    Values values = {index, levelBegin, levelSize};
    llvm::append_range(values, more);
    return values;
  }

  Node getParent(int64_t radix) const {
    return {index / radix, levelBegin + levelSize, levelSize / radix};
  }

  /// Counted within the level.
  Val index;
  Val levelBegin;
  Val levelSize;
};

TileTree::Node TileTree::getLeaf() const {
  return {k.block(), k.index(0), numLeaves};
}

GlobalPointer TileTree::getWord(Val slot, int64_t word) const {
  return GlobalPointer(k, address) + (slot * wordsPerNode + word) * 8;
}

void TileTree::publish(const Node &node, ValueRange total) const {
  k.when(k.lane().equals(0), [&] {
    int64_t word = 0;
    for (Value bits : packItem(k, total))
      getWord(node.levelBegin + node.index, word++)
          .storeRelaxed(k.val(bits).to(k.getI64Type()) | kPublished);
  });
}

/// The lanes poll together, since shuffles are slow in a warp that has split.
Values TileTree::await(Val slot) const {
  Values words = k.repeatUntil(
      SmallVector<Type>(wordsPerNode, k.getI64Type()),
      [&] {
        return llvm::map_to_vector(llvm::seq(wordsPerNode), [&](int64_t word) {
          return Value(getWord(slot, word).loadRelaxed(k.getI64Type()));
        });
      },
      [&](ValueRange read) {
        Val isComplete = k.boolean(true);
        for (Value word : read)
          isComplete = isComplete && k.val(word) >= kPublished;
        return k.ballot(!isComplete).equals(0);
      });
  for (Value &word : words)
    word = k.val(word).to(k.getI32Type());
  return unpackItem(k, words, combine.getTypes());
}

Partial TileTree::awaitEarlierSiblings(const Node &node) const {
  Val count = node.index % radix;
  Val first = node.levelBegin + node.index - count;
  auto combineAll = [&] {
    Values sibling = await(first + k.lane().min(count - 1));
    return k.broadcast(warpReduce(k, combine, sibling, count, radix).value, 0);
  };
  return {count > 0, k.when(count > 0, combineAll, combine.none().value)};
}

Partial TileTree::exchangeWithSiblings(const Partial &total) const {
  Node leaf = getLeaf();
  k.when(total.exists, [&] { publish(leaf, total.value); });
  Partial siblings = awaitEarlierSiblings(leaf);

  // The last child of a node publishes it, and so on up.
  auto isLastChild = [&](const Node &node) {
    return (node.index % radix).equals(radix - 1);
  };
  k.when(total.exists && isLastChild(leaf), [&] {
    Node parent = leaf.getParent(radix);
    Values parentTotal = combine(siblings.value, total.value);
    publish(parent, parentTotal);
    k.loopWhile(
        parent.flatten(parentTotal),
        [&](ValueRange state) {
          return isLastChild(Node::unflatten(k, state).first);
        },
        [&](ValueRange state) {
          auto [node, nodeTotal] = Node::unflatten(k, state);
          Values all = combine(awaitEarlierSiblings(node).value, nodeTotal);
          Node above = node.getParent(radix);
          publish(above, all);
          return above.flatten(all);
        });
  });
  return siblings;
}

/// The higher a node, the longer ago it was published. So this works from the
/// root down, and has nothing left to read when the nearest arrive.
Partial TileTree::awaitEarlierParents() const {
  int64_t bitsPerLevel = llvm::Log2_64(radix);
  Values root = k.loopWhile(
      getLeaf().flatten(k.index(0)),
      [&](ValueRange state) {
        return Node::unflatten(k, state).first.index >= radix;
      },
      [&](ValueRange state) {
        auto [node, shift] = Node::unflatten(k, state);
        return node.getParent(radix).flatten(k.val(shift[0]) + bitsPerLevel);
      });
  auto [top, topShift] = Node::unflatten(k, root);

  Values last = k.loopWhile(
      concat(topShift, top.levelBegin, combine.none().flatten()),
      [&](ValueRange state) { return k.val(state[0]) > 0; },
      [&](ValueRange state) {
        Val shift = k.val(state[0]), lower = shift - bitsPerLevel;
        Node node{k.block() >> shift, k.val(state[1]), numLeaves >> shift};
        Partial prefix = combine(Partial::unflatten(k, state.drop_front(2)),
                                 awaitEarlierSiblings(node));
        return concat(lower, node.levelBegin - (numLeaves >> lower),
                      prefix.flatten());
      });
  return Partial::unflatten(k, ValueRange(last).drop_front(2));
}

Partial TileTree::findWarpPrefix(Val numItems, ValueRange total,
                                 ValueRange init) const {
  const TileShape &shape = k.getTuning().tile;
  Val remaining = numItems - k.block() * shape.getItems();
  int64_t numWarps = shape.getWarps();
  SharedArray totals(k, combine.getTypes(), numWarps);
  // What precedes a warp, in two parts: beneath the tile's parent, and before
  // it.
  SharedArray near(k, combine.getTypes(), numWarps);
  SharedArray far(k, combine.getTypes(), 1);
  k.when(k.lane().equals(0), [&] { totals.store(k.warp(), total); });
  k.barrier();

  k.when(k.warp().equals(0), [&] {
    Val numFullWarps = (remaining / shape.getItemsPerWarp()).min(numWarps);
    Values through = warpScan(
        k, combine, {k.lane() < numFullWarps, totals.load(k.lane() % numWarps)},
        numWarps);
    Partial inTile{k.lane() > 0 && k.lane() <= numFullWarps,
                   k.shuffleUp(through, 1)};
    Partial siblings = exchangeWithSiblings(
        {remaining > shape.getItems(), k.broadcast(through, numWarps - 1)});
    k.when(k.lane() < numWarps,
           [&] { near.store(k.lane(), combine(siblings, inTile).value); });
  });
  k.when(k.warp().equals(numWarps - 1), [&] {
    Partial parents = awaitEarlierParents();
    k.when(k.lane().equals(0), [&] {
      far.store(k.index(0), combine(combine.fromInit(init), parents).value);
    });
  });
  k.barrier();

  Val hasFar = k.block() >= radix || k.boolean(!init.empty());
  Val hasItems = k.warp() * shape.getItemsPerWarp() < remaining;
  Val hasNear = hasItems && (k.warp() > 0 || k.block() % radix > 0);
  return combine(Partial{hasFar, far.load(k.index(0))},
                 Partial{hasNear, near.load(k.warp())});
}
