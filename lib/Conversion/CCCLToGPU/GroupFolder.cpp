//===- GroupFolder.cpp - Reducing and scanning groups ---------------------===//

#include "GroupFolder.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

Team::Team(Kernel &k, Val size, Val stride)
    : size(size), stride(stride), rank(k.lane().toI32() / stride % size),
      number(k.lane().toI32() / (stride * size) * stride +
             k.lane().toI32() % stride) {}

Items cccl::loadAll(Kernel &k, AlgorithmOpInterface op,
                    ArrayRef<Values> indices, ArrayRef<Val> has) {
  Values unread = emitZeros(k, getElementTypes(op.getInputs().getTypes()));
  Items items;
  for (size_t slot : llvm::seq(indices.size())) {
    auto read = [&] {
      Values elements;
      for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps()))
        elements.push_back(emitInputRead(k, input, map, indices[slot]));
      return elements;
    };
    items.push_back(k.when(has[slot], read, unread));
  }
  Values zeros = emitZeros(k, op.getItemTypes());
  for (size_t slot : llvm::seq(items.size()))
    items[slot] = k.when(
        has[slot],
        [&] { return emitLoadRegion(k, op, indices[slot], items[slot]); },
        zeros);
  return items;
}

GroupFolder::GroupFolder(Kernel &k, AlgorithmOpInterface op, Val numSlots)
    : k(k), op(op), scanOp(dyn_cast<ScanOp>(*op)),
      combine(k, op.getOperatorRegion()),
      init(scanOp ? scanOp.getInit() : cast<ReduceOp>(op).getInit()),
      totals(GlobalArray::allocate(k, combine.getTypes(), numSlots)) {
  if (scanOp && hasSideEffects(op.getLoadRegion()))
    copies.emplace(GlobalArray::allocate(
        k, combine.getTypes(),
        k.select(numSlots > 0, emitProduct(k, emitShape(k, op)), k.index(0))));
  if (getFamily(op) == Family::Rows)
    rows.emplace(k, op, TileAccess::FullTiles::HaveAnyLayout);
}

const Groups &GroupFolder::enterKernel() {
  if (rows)
    rows->enterKernel();
  return groups.emplace(k, op);
}

//===----------------------------------------------------------------------===//
// Any range of items
//===----------------------------------------------------------------------===//

/// Threads `state` through the rows of a range, of which it loads several at
/// once. `body` gets the lane's place in the range, and how many lanes have an
/// item, which may be more than the team or less than none.
Values GroupFolder::forEachRow(const Team &team, Val length, LoadFn load,
                               ValueRange state, RowFn body) const {
  int64_t numRows = k.getTuning().tile.rows;
  Val step = (team.size * numRows).toIndex();
  auto hasMore = [&](ValueRange current) {
    return !k.ballot(k.val(current[0]) < length).equals(0);
  };
  auto advance = [&](ValueRange current) {
    Val begin = k.val(current[0]);
    Val count = (length - begin).clamp(0, step).toI32();
    SmallVector<Val> places, has;
    for (int64_t row : llvm::seq(numRows)) {
      has.push_back(team.rank + team.size * row < count);
      places.push_back(begin + team.rank.toIndex() + team.size.toIndex() * row);
    }
    Items items = chooseItems(
        k, count.equals(step.toI32()),
        [&] {
          return load(places, SmallVector<Val>(numRows, k.boolean(true)));
        },
        [&] { return load(places, has); });

    Values next = current.drop_front();
    for (int64_t row : llvm::seq(numRows))
      next = body(places[row], count - team.size * row, items[row], next);
    return concat(begin + step, next);
  };
  Values last = k.loopWhile(concat(k.index(0), state), hasMore, advance);
  return ValueRange(last).drop_front();
}

/// Threads `item` through `body` at each power of two below the team's size.
static Values forEachDistance(Kernel &k, const Team &team, ValueRange item,
                              function_ref<Values(Val, ValueRange)> body) {
  Values last = k.loopWhile(
      concat(k.i32(1), item),
      [&](ValueRange state) { return k.val(state[0]) < team.size; },
      [&](ValueRange state) {
        return concat(k.val(state[0]) * 2,
                      body(k.val(state[0]), state.drop_front()));
      });
  return ValueRange(last).drop_front();
}

Partial GroupFolder::reduceRow(const Team &team, ValueRange item,
                               Val numLanes) const {
  Values total =
      forEachDistance(k, team, item, [&](Val distance, ValueRange own) {
        Values later = k.shuffleDown(own, distance * team.stride);
        return k.when(
            team.rank + distance < numLanes.min(team.size),
            [&] { return combine(own, later); }, own);
      });
  return {team.rank.equals(0) && numLanes > 0, total};
}

/// If the operator commutes, the team meets once at the end, and otherwise in
/// each row.
Partial GroupFolder::reduce(const Team &team, Val length, LoadFn load) const {
  bool isCommutative = !scanOp && cast<ReduceOp>(op).isCommutative();
  auto addRow = [&](Val, Val numLanes, ValueRange item, ValueRange total) {
    Partial row = isCommutative ? Partial{team.rank < numLanes, item}
                                : reduceRow(team, item, numLanes);
    return combine(Partial::unflatten(k, total), row).flatten();
  };
  Partial total = Partial::unflatten(
      k, forEachRow(team, length, load, combine.none().flatten(), addRow));
  return isCommutative
             ? reduceRow(team, total.value, length.min(kWarpSize).toI32())
             : total;
}

void GroupFolder::scan(const Team &team, Val length, const Partial &carry,
                       LoadFn load, StoreFn store) const {
  Val lastLane = k.lane().toI32() + (team.size - 1 - team.rank) * team.stride;
  auto scanRow = [&](Val place, Val numLanes, ValueRange item,
                     ValueRange state) {
    Partial earlier = Partial::unflatten(k, state);
    Val has = team.rank < numLanes;
    Values inRow =
        forEachDistance(k, team, item, [&](Val distance, ValueRange own) {
          Values before = k.shuffleUp(own, distance * team.stride);
          return k.when(
              has && team.rank >= distance,
              [&] { return combine(before, own); }, own);
        });
    Values through = combine(earlier, {has, inRow}).value;
    Partial before{earlier.exists || team.rank > 0,
                   k.selectEach(team.rank > 0,
                                k.shuffleUp(through, team.stride),
                                earlier.value)};
    k.when(has, [&] { store(place, before, through); });
    // No item follows a row that is not full.
    return combine.some(k.broadcast(through, lastLane)).flatten();
  };
  forEachRow(team, length, load, carry.flatten(), scanRow);
}

//===----------------------------------------------------------------------===//
// An op's groups
//===----------------------------------------------------------------------===//

Values GroupFolder::getIndices(const Chunk &chunk, Val place) const {
  Val position = chunk.offset + place;
  if (scanOp && scanOp.getReverse())
    position = chunk.group.length - 1 - position;
  return groups->getItemIndices(chunk.group, position);
}

Items GroupFolder::loadItems(const Chunk &chunk, ArrayRef<Val> places,
                             ArrayRef<Val> has) const {
  return loadAll(
      k, op,
      llvm::map_to_vector(places,
                          [&](Val place) { return getIndices(chunk, place); }),
      has);
}

Items GroupFolder::foldRuns(const Chunk &chunk, ArrayRef<Val> places,
                            ArrayRef<Val> has) const {
  int64_t run = k.getTuning().tile.run;
  auto getPosition = [&](Val place) {
    return chunk.group.begin + chunk.offset + place * run;
  };
  LaneRuns runs{llvm::map_to_vector(places, getPosition), llvm::to_vector(has),
                (groups->getLineLength() % run).equals(0), [&](int64_t slot) {
                  return getIndices(chunk,
                                    places[slot / run] * run + slot % run);
                }};
  Items elements = rows->readInputs(runs);
  auto load = [&](int64_t slot) {
    return emitLoadRegion(k, op, runs.getIndices(slot), elements[slot]);
  };
  return llvm::map_to_vector(llvm::seq(std::ssize(places)), [&](int64_t row) {
    auto fold = [&] {
      Values total = load(row * run);
      for (int64_t i : llvm::seq<int64_t>(1, run))
        total = combine(total, load(row * run + i));
      return total;
    };
    return k.when(has[row], fold, combine.none().value);
  });
}

Partial GroupFolder::reduceItems(const Team &team, const Chunk &chunk) const {
  auto reduceEach = [&](const Chunk &part) {
    return reduce(
        team, part.length, [&](ArrayRef<Val> places, ArrayRef<Val> has) {
          Items items = loadItems(part, places, has);
          for (size_t i = 0; copies && i < items.size(); ++i)
            k.when(has[i], [&] {
              copies->store(part.group.begin + part.offset + places[i],
                            items[i]);
            });
          return items;
        });
  };
  if (!rows)
    return reduceEach(chunk);

  int64_t run = k.getTuning().tile.run;
  Partial runs = reduce(team, chunk.length / run,
                        [&](ArrayRef<Val> places, ArrayRef<Val> has) {
                          return foldRuns(chunk, places, has);
                        });
  auto addRest = [&] {
    Val length = chunk.length % run;
    Chunk rest{chunk.group, chunk.offset + chunk.length - length, length,
               chunk.slot};
    return combine(runs, reduceEach(rest)).flatten();
  };
  return Partial::unflatten(
      k, k.when(groups->getLineLength() % run > 0, addRest, runs.flatten()));
}

void GroupFolder::scanItems(const Team &team, const Chunk &chunk,
                            const Partial &carry, LoadFn load) const {
  scan(team, chunk.length, combine(combine.fromInit(init), carry), load,
       [&](Val place, const Partial &before, ValueRange through) {
         Partial result =
             scanOp.getExclusive() ? before : combine.some(through);
         k.when(result.exists, [&] {
           emitStore(k, op, getIndices(chunk, place), result.value);
         });
       });
}

void GroupFolder::storeTotal(const Group &group, const Partial &total,
                             Val isOwner) const {
  k.when(isOwner, [&] {
    Partial result = combine(combine.fromInit(init), total);
    k.when(result.exists, [&] {
      emitStore(k, op, groups->getResultIndices(group), result.value);
    });
  });
}

void GroupFolder::foldWhole(const Team &team, const Group &group,
                            Val isReal) const {
  // Emitted here, the group's own indices are common to all its items.
  groups->getResultIndices(group);
  Chunk whole{group, k.index(0), k.select(isReal, group.length, k.index(0)),
              /*slot=*/k.index(0)};
  auto load = [&](ArrayRef<Val> places, ArrayRef<Val> has) {
    return loadItems(whole, places, has);
  };
  if (scanOp)
    scanItems(team, whole, combine.none(), load);
  else
    storeTotal(group, reduceItems(team, whole), isReal && team.rank.equals(0));
}

void GroupFolder::reduceAlone(const Group &group) const {
  groups->getResultIndices(group);
  Chunk whole{group, k.index(0), group.length, /*slot=*/k.index(0)};
  Values total = combine.none().flatten();
  auto addEach = [&](Val begin, Val end, auto load) {
    total = k.loop(begin, end, 1, total, [&](Val place, ValueRange before) {
      Items items = (this->*load)(whole, place, k.boolean(true));
      return combine(Partial::unflatten(k, before), combine.some(items.front()))
          .flatten();
    });
  };
  int64_t run = k.getTuning().tile.run;
  Val numRuns = rows ? group.length / run : k.index(0);
  if (rows)
    addEach(k.index(0), numRuns, &GroupFolder::foldRuns);
  addEach(numRuns * run, group.length, &GroupFolder::loadItems);
  storeTotal(group, Partial::unflatten(k, total), k.boolean(true));
}

void GroupFolder::totalChunk(const Team &team, const Chunk &chunk) const {
  groups->getResultIndices(chunk.group);
  Partial total = reduceItems(team, chunk);
  k.when(total.exists, [&] { totals.store(chunk.slot, total.value); });
}

static Items gather(const GlobalArray &array, Val begin, ArrayRef<Val> places,
                    ArrayRef<Val> has) {
  Values zeros = emitZeros(array.k, array.types);
  return llvm::map_to_vector(llvm::seq(places.size()), [&](size_t i) {
    return array.k.when(
        has[i], [&] { return array.load(begin + places[i]); }, zeros);
  });
}

void GroupFolder::combineChunks(const Team &team, const Group &group,
                                Val firstSlot, Val numChunks,
                                Val isReal) const {
  Val length = k.select(isReal, numChunks, k.index(0));
  auto load = [&](ArrayRef<Val> places, ArrayRef<Val> has) {
    return gather(totals, firstSlot, places, has);
  };
  if (!scanOp)
    return storeTotal(group, reduce(team, length, load),
                      isReal && team.rank.equals(0));
  scan(team, length, combine.none(), load,
       [&](Val place, const Partial &, ValueRange through) {
         totals.store(firstSlot + place, through);
       });
}

void GroupFolder::scanChunk(const Team &team, const Chunk &chunk) const {
  groups->getResultIndices(chunk.group);
  Val hasCarry = chunk.offset > 0 && chunk.length > 0;
  Values carry = k.when(
      hasCarry, [&] { return totals.load(chunk.slot - 1); },
      combine.none().value);
  scanItems(team, chunk, {hasCarry, carry},
            [&](ArrayRef<Val> places, ArrayRef<Val> has) {
              return copies ? gather(*copies, chunk.group.begin + chunk.offset,
                                     places, has)
                            : loadItems(chunk, places, has);
            });
}
