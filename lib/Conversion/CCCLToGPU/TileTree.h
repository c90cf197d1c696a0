//===- TileTree.h - How the tiles of a scan meet ----------------*- C++ -*-===//
//
// Tiles are the leaves of a tree. Each tile publishes its total, and the last
// child of a node publishes the node's. What precedes a tile is then the
// earlier siblings at each level, which one warp reads at once. Unlike in a
// look-back, the order of combining is fixed, so floats give the same bits on
// every run.
//
// A tile waits only for earlier ones. As in CUB, that cannot deadlock so long
// as blocks start in the order of their indices.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TILETREE_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TILETREE_H

#include "Memory.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

namespace mlir::cccl {

class TileTree {
public:
  /// Allocates and clears the nodes, on the host.
  TileTree(Kernel &k, const Combiner &combine, Val numTiles);

  /// What precedes this warp's share of the block's tile, with `init` first.
  /// The whole block calls this. A warp's `total` matters only if its share is
  /// full, and its answer only if it has items.
  Partial findWarpPrefix(Val numItems, ValueRange total,
                         ValueRange init = {}) const;

private:
  // A whole warp calls each of these, and all its lanes get the answer. They do
  // not depend on each other, so two warps can wait at once.

  /// Publishes the `total` of this block's tile, if a later tile needs it, and
  /// returns the tiles before it that have the same parent.
  Partial exchangeWithSiblings(const Partial &total) const;

  /// Returns all the tiles before those.
  Partial awaitEarlierParents() const;

  struct Node;
  Node getLeaf() const;

  GlobalPointer getWord(Val slot, int64_t word) const;
  void publish(const Node &node, ValueRange total) const;
  Values await(Val slot) const;
  Partial awaitEarlierSiblings(const Node &node) const;

  Kernel &k;
  const Combiner &combine;
  int64_t radix;
  int64_t wordsPerNode;
  /// Nothing needs the total of the last tile, so it has no leaf.
  Val numLeaves;
  Val address;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_TILETREE_H
