//===- GroupFolder.h - Reducing and scanning groups -------------*- C++ -*-===//
//
// A team of lanes folds a short group whole. A long one is cut into chunks: the
// teams total them, one team combines those totals, and for a scan each chunk
// is then read again.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_GROUPFOLDER_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_GROUPFOLDER_H

#include "TileAccess.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

namespace mlir::cccl {

/// Lanes of a warp that work on one range of items, a row of them at a time.
/// All teams of a warp have one size, and all make each call together.
struct Team {
  /// `size` and `stride`, the distance between lanes, are powers of two.
  Team(Kernel &k, Val size, Val stride);
  static Team ofSize(Kernel &k, int64_t size) {
    return {k, k.i32(size), k.i32(1)};
  }

  // These are `i32`s.
  Val size, stride;
  /// The lane's place in its team, and the team's in its warp.
  Val rank, number;
};

/// Some consecutive items of a group.
struct Chunk {
  Group group;
  Val offset;
  /// Zero for a team that has no work.
  Val length;
  /// Where its total is kept. The chunks of a group have consecutive slots.
  Val slot;
};

/// Loads an item at each of `indices` where `has` is true. All the reads start
/// before anything waits for one.
Items loadAll(Kernel &k, AlgorithmOpInterface op, ArrayRef<Values> indices,
              ArrayRef<Val> has);

class GroupFolder {
public:
  /// Allocates, on the host, room for the totals of `numSlots` chunks.
  GroupFolder(Kernel &k, AlgorithmOpInterface op, Val numSlots);

  /// Reads the counts. A kernel calls this before what follows.
  const Groups &enterKernel();

  void foldWhole(const Team &team, const Group &group, Val isReal) const;
  /// Reduces a short group in one lane, with none of the cost of a team.
  void reduceAlone(const Group &group) const;

  void totalChunk(const Team &team, const Chunk &chunk) const;
  /// Stores a reduction's result, or prepares the totals for `scanChunk`.
  void combineChunks(const Team &team, const Group &group, Val firstSlot,
                     Val numChunks, Val isReal) const;
  void scanChunk(const Team &team, const Chunk &chunk) const;

private:
  using LoadFn = function_ref<Items(ArrayRef<Val> places, ArrayRef<Val> has)>;
  using StoreFn =
      function_ref<void(Val place, const Partial &before, ValueRange through)>;
  using RowFn = function_ref<Values(Val place, Val numLanes, ValueRange item,
                                    ValueRange state)>;

  Values forEachRow(const Team &team, Val length, LoadFn load, ValueRange state,
                    RowFn body) const;
  Partial reduceRow(const Team &team, ValueRange item, Val numLanes) const;
  /// The team's first lane gets the total.
  Partial reduce(const Team &team, Val length, LoadFn load) const;
  void scan(const Team &team, Val length, const Partial &carry, LoadFn load,
            StoreFn store) const;

  Values getIndices(const Chunk &chunk, Val place) const;
  Items loadItems(const Chunk &chunk, ArrayRef<Val> places,
                  ArrayRef<Val> has) const;
  /// The total of each run, where `places` count runs.
  Items foldRuns(const Chunk &chunk, ArrayRef<Val> places,
                 ArrayRef<Val> has) const;
  Partial reduceItems(const Team &team, const Chunk &chunk) const;
  void scanItems(const Team &team, const Chunk &chunk, const Partial &carry,
                 LoadFn load) const;
  void storeTotal(const Group &group, const Partial &total, Val isOwner) const;

  Kernel &k;
  mutable AlgorithmOpInterface op;
  /// Null for a reduction.
  mutable ScanOp scanOp;
  Combiner combine;
  Values init;
  GlobalArray totals;
  /// Where a scan keeps its items between two reads, if the load must not run
  /// twice.
  std::optional<GlobalArray> copies;
  /// Only for a reduction of rows, whose lanes take runs of items.
  std::optional<TileAccess> rows;
  std::optional<Groups> groups;
};

using ChunkFn = void (GroupFolder::*)(const Team &, const Chunk &) const;

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_GROUPFOLDER_H
