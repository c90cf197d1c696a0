//===- TileAccess.cpp - An algorithm's loads and stores, by tile ----------===//

#include "TileAccess.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/IR/IRMapping.h"

#include <numeric>

using namespace mlir;
using namespace mlir::cccl;

static bool isStreamed(AffineMap inputMap) {
  return inputMap.getNumResults() != 0 && inputMap.isIdentity();
}

static bool isStreamed(AlgorithmOpInterface op, unsigned output) {
  auto write = cast<WriteOp>(op.getStoreRegion().front().getTerminator());
  return op.getResultSpace() == ResultSpace::Domain && op.getRank() != 0 &&
         write.getIndices()[output].empty() && write.getMasks()[output].empty();
}

Values cccl::getStreamedInputs(AlgorithmOpInterface op) {
  SetVector<Value> arrays;
  for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps()))
    if (isStreamed(map))
      arrays.insert(input);
  return Values(arrays.getArrayRef());
}

Values cccl::getStreamedOutputs(AlgorithmOpInterface op) {
  Values arrays;
  for (auto [i, output] : llvm::enumerate(op.getOutputs()))
    if (isStreamed(op, i))
      arrays.push_back(output);
  return arrays;
}

/// Whether `store` fills a new array of the domain's shape, which nothing else
/// in the op can see. Fusion keeps an intermediate so.
static bool isCopy(AlgorithmOpInterface op, memref::StoreOp store) {
  auto alloc = store.getMemRef().getDefiningOp<gpu::AllocOp>();
  if (!alloc || op.getRank() == 0 ||
      !llvm::equal(store.getIndices(),
                   op.getLoadRegion().getArguments().take_front(op.getRank())))
    return false;
  return alloc->getBlock() == op->getBlock() &&
         llvm::none_of(
             store.getMemRef().getUsers(),
             [&](Operation *user) {
               Operation *outer = op->getBlock()->findAncestorOpInBlock(*user);
               return user != store && !(outer && op->isBeforeInBlock(outer));
             }) &&
         getMixedValues(store.getMemRefType().getShape(),
                        alloc.getDynamicSizes(),
                        op->getContext()) == op.getMixedShape();
}

//===----------------------------------------------------------------------===//
// Positions
//===----------------------------------------------------------------------===//

TileAccess::TileAccess(Kernel &k, AlgorithmOpInterface op, FullTiles fullTiles,
                       bool reverse)
    : k(k), op(op), fullTiles(fullTiles), reverse(reverse),
      capacity(k.index(1)) {
  for (OpFoldResult extent : op.getMixedShape())
    capacity = capacity * k.val(extent);
  for (auto store : op.getLoadRegion().getOps<memref::StoreOp>()) {
    if (!isCopy(op, store))
      continue;
    copies.push_back(store);
    copiedArrays.push_back(store.getMemRef());
  }
  for (Value array :
       concat(getStreamedInputs(op), getStreamedOutputs(op), copiedArrays))
    footprints.try_emplace(array, k, array);
}

void TileAccess::enterKernel() { shape = emitCountedShape(k, op); }

Val TileAccess::getNumItems() const {
  return op.getCount() ? k.val(shape.front()) : capacity;
}

Val TileAccess::getOffset(Val position, int64_t length) const {
  return reverse ? getNumItems() - length - position : position;
}

Values TileAccess::getIndices(Val position) const {
  return delinearize(getOffset(position, /*length=*/1), shape);
}

//===----------------------------------------------------------------------===//
// Vectors
//===----------------------------------------------------------------------===//

/// How a lane's run of one array's elements moves as words.
struct TileAccess::Vectors {
  Values pack(Kernel &k, ArrayRef<Value> run) const {
    return packWords(k, run, offsets, numWords * wordSize, wordSize);
  }

  Type elementType;
  int64_t elementSize;
  /// The bytes in one access.
  int64_t width;
  int64_t wordSize;
  int64_t numWords;
  /// Where each item of the run lies in the words.
  SmallVector<int64_t> offsets;
};

TileAccess::Vectors TileAccess::getVectors(Value array) const {
  const TileShape &tile = k.getTuning().tile;
  Type type = getElementTypeOrSelf(array);
  int64_t elementSize = getElementSize(type);
  int64_t width = std::gcd(kMaxVectorBytes, tile.run * elementSize);
  int64_t wordSize =
      std::min(width, std::clamp<int64_t>(getElementAlign(type), 4, 8));
  SmallVector<int64_t> offsets;
  for (int64_t i : llvm::seq(tile.run))
    offsets.push_back((reverse ? tile.run - 1 - i : i) * elementSize);
  return {
      type,   elementSize, width, wordSize, tile.run * elementSize / wordSize,
      offsets};
}

Val TileAccess::areVectorizable(ValueRange arrays) const {
  Val result = k.boolean(true);
  for (Value array : arrays) {
    const Footprint &footprint = footprints.at(array);
    Vectors vectors = getVectors(array);
    Val start = footprint.address +
                getOffset(k.index(0), /*length=*/0) * vectors.elementSize;
    result =
        result && footprint.isContiguous && (start % vectors.width).equals(0);
  }
  return result;
}

Val TileAccess::canUseVectors() const {
  Val inputsAllow = areVectorizable(getStreamedInputs(op));
  return inputsAllow &&
         areVectorizable(concat(getStreamedOutputs(op), copiedArrays));
}

Val TileAccess::useVectors(ValueRange arrays) const {
  return fullTiles == FullTiles::AreVectors ? k.boolean(true)
                                            : areVectorizable(arrays);
}

GlobalPointer TileAccess::getRunAddress(Value array, Val position) const {
  return GlobalPointer(k, footprints.at(array).address, getCacheHint(array)) +
         getOffset(position, k.getTuning().tile.run) *
             getElementSize(getElementTypeOrSelf(array));
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

Values TileAccess::readRun(const LaneRuns &runs, size_t row, Value array,
                           AffineMap map) const {
  int64_t run = k.getTuning().tile.run, first = run * static_cast<int64_t>(row);
  auto read = [&] {
    return llvm::map_to_vector(
        llvm::seq(first, first + run), [&](int64_t slot) {
          return emitInputRead(k, array, map, runs.getIndices(slot));
        });
  };
  return k.when(runs.has[row], read,
                Values(run, emitZeros(k, getElementTypeOrSelf(array))[0]));
}

/// Both ways of reading yield words, which for small elements take fewer
/// registers.
DenseMap<Value, Values> TileAccess::readStreams(const LaneRuns &runs) const {
  Values arrays = getStreamedInputs(op);
  auto rows = llvm::seq(runs.has.size());
  auto readVectors = [&] {
    Values words;
    for (Value array : arrays) {
      Vectors vectors = getVectors(array);
      Value zero = k.integer(k.getIntegerType(8 * vectors.wordSize), 0);
      for (size_t row : rows) {
        auto read = [&] {
          return getRunAddress(array, runs.positions[row])
              .loadWords(vectors.numWords, vectors.wordSize, vectors.width);
        };
        words.append(
            k.when(runs.has[row], read, Values(vectors.numWords, zero)));
      }
    }
    return words;
  };
  auto readScalars = [&] {
    Values words;
    AffineMap identity = k.getMultiDimIdentityMap(op.getRank());
    for (Value array : arrays) {
      Items elements = llvm::map_to_vector(rows, [&](size_t row) {
        return readRun(runs, row, array, identity);
      });
      for (const Values &run : elements)
        words.append(getVectors(array).pack(k, run));
    }
    return words;
  };
  Values words =
      k.choose(useVectors(arrays) && runs.areAligned, readVectors, readScalars);

  DenseMap<Value, Values> elements;
  ValueRange rest = words;
  for (Value array : arrays) {
    Vectors vectors = getVectors(array);
    for ([[maybe_unused]] size_t row : rows) {
      for (int64_t offset : vectors.offsets)
        elements[array].push_back(
            unpackElement(k, rest, vectors.elementType, offset));
      rest = rest.drop_front(vectors.numWords);
    }
  }
  return elements;
}

Items TileAccess::readInputs(const LaneRuns &runs) const {
  DenseMap<Value, Values> streams = readStreams(runs);
  Items elements(runs.has.size() * k.getTuning().tile.run);
  for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps())) {
    Values column;
    if (isStreamed(map))
      column = streams.at(input);
    else
      for (size_t row : llvm::seq(runs.has.size()))
        column.append(readRun(runs, row, input, map));
    for (auto [slot, element] : llvm::zip_equal(elements, column))
      slot.push_back(element);
  }
  return elements;
}

Items TileAccess::readInputs(const WarpTile &tile) const {
  const TileShape &layout = tile.getShape();
  if (tile.isFull()) {
    auto getPosition = [&](int64_t row) {
      return tile.getPosition(row * layout.run);
    };
    return readInputs(
        LaneRuns{llvm::map_to_vector(llvm::seq(layout.rows), getPosition),
                 SmallVector<Val>(layout.rows, k.boolean(true)),
                 /*areAligned=*/k.boolean(true),
                 [&](int64_t slot) { return getIndices(tile, slot); }});
  }
  Items elements(layout.getItemsPerThread());
  for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps()))
    for (int64_t slot : tile.slots())
      elements[slot].push_back(
          emitInputRead(k, input, map, getIndices(tile, slot)));
  return elements;
}

Items TileAccess::load(const WarpTile &tile) const {
  // Start every read before anything waits for one.
  Items elements = readInputs(tile);
  if (tile.isFull() && !copies.empty())
    return loadWithCopies(tile, elements);

  Values zeros = emitZeros(k, op.getItemTypes());
  return llvm::map_to_vector(tile.slots(), [&](int64_t slot) {
    return k.when(
        tile.has(slot),
        [&] {
          return emitLoadRegion(k, op, getIndices(tile, slot), elements[slot]);
        },
        zeros);
  });
}

Items TileAccess::loadWithCopies(const WarpTile &tile,
                                 ArrayRef<Values> elements) const {
  Block &body = op.getLoadRegion().front();
  SmallVector<Values> columns(copies.size());
  Items items;
  for (int64_t slot : tile.slots()) {
    IRMapping mapping;
    mapping.map(body.getArguments(),
                concat(getIndices(tile, slot), elements[slot]));
    auto lookUp = [&](Value value) { return mapping.lookupOrDefault(value); };
    for (Operation &step : body.without_terminator())
      if (!llvm::is_contained(copies, &step))
        k.clone(step, mapping);
    for (auto [column, copy] : llvm::zip_equal(columns, copies))
      column.push_back(lookUp(memref::StoreOp(copy).getValueToStore()));
    items.push_back(
        llvm::map_to_vector(body.getTerminator()->getOperands(), lookUp));
  }
  writeStreams(tile, copiedArrays, columns);
  return items;
}

void TileAccess::prefetchAhead() const {
  int64_t length = k.getTuning().tile.getItems();
  k.withTileAhead(getNumItems(), [&](Val position) {
    for (Value array : getStreamedInputs(op)) {
      const Footprint &footprint = footprints.at(array);
      int64_t elementSize = getElementSize(getElementTypeOrSelf(array));
      Val address =
          footprint.address + getOffset(position, length) * elementSize;
      k.when(footprint.isContiguous, [&] {
        GlobalPointer::prefetchToL2(k, address, length * elementSize);
      });
    }
  });
}

//===----------------------------------------------------------------------===//
// Storing
//===----------------------------------------------------------------------===//

/// Each store of a run's elements would write a part of many sectors. So a row
/// first passes through shared memory, and lanes store neighbouring elements.
void TileAccess::writeElements(const WarpTile &tile, Value array,
                               ValueRange elements) const {
  const TileShape &layout = tile.getShape();
  Type type = getElementTypeOrSelf(array);
  if (layout.run == 1 || layout.run * getElementSize(type) > kMaxVectorBytes) {
    for (int64_t slot : tile.slots())
      memref::StoreOp::create(k, elements[slot], array, getIndices(tile, slot));
    return;
  }

  Value rows = k.allocateShared(type, layout.threads * layout.run);
  Val rowBegin = k.warp() * (kWarpSize * layout.run);
  for (int64_t row : llvm::seq(layout.rows)) {
    k.syncWarp();
    for (int64_t i : llvm::seq(layout.run))
      k.store(rows, k.thread() * layout.run + i,
              elements[row * layout.run + i]);
    k.syncWarp();
    for (int64_t i : llvm::seq(layout.run)) {
      Val position =
          tile.getBegin() + k.lane() + (row * layout.run + i) * kWarpSize;
      memref::StoreOp::create(k,
                              k.load(rows, rowBegin + k.lane() + i * kWarpSize),
                              array, getIndices(position));
    }
  }
}

void TileAccess::writeStreams(const WarpTile &tile, ValueRange arrays,
                              ArrayRef<Values> columns) const {
  const TileShape &layout = tile.getShape();
  auto writeVectors = [&] {
    for (auto [array, elements] : llvm::zip_equal(arrays, columns)) {
      Vectors vectors = getVectors(array);
      for (int64_t row : llvm::seq(layout.rows))
        getRunAddress(array, tile.getPosition(row * layout.run))
            .storeWords(vectors.pack(k, ArrayRef(elements).slice(
                                            row * layout.run, layout.run)),
                        vectors.width);
    }
    return Values();
  };
  auto writeScalars = [&] {
    for (auto [array, elements] : llvm::zip_equal(arrays, columns))
      writeElements(tile, array, elements);
    return Values();
  };
  k.choose(useVectors(arrays), writeVectors, writeScalars);
}

void TileAccess::store(const WarpTile &tile, ArrayRef<Partial> results) const {
  auto storeEach = [&] {
    for (int64_t slot : tile.slots())
      k.when(results[slot].exists, [&] {
        emitStore(k, op, getIndices(tile, slot), results[slot].value);
      });
    return Values();
  };
  auto storeAll = [&] {
    storeFull(tile, results);
    return Values();
  };
  Val allExist = k.boolean(tile.isFull());
  for (const Partial &result : results)
    allExist = allExist && result.exists;
  // The lanes store a full tile together.
  if (!getConstantIntValue(allExist))
    allExist = k.ballot(!allExist).equals(0);
  k.choose(allExist, storeAll, storeEach);
}

void TileAccess::storeFull(const WarpTile &tile,
                           ArrayRef<Partial> results) const {
  SmallVector<Values> columns(getStreamedOutputs(op).size());
  for (int64_t slot : tile.slots()) {
    Values indices = getIndices(tile, slot);
    Values *column = columns.begin();
    for (auto [i, write] : llvm::enumerate(
             emitStoreRegion(k, op, indices, results[slot].value))) {
      if (isStreamed(op, i))
        column++->push_back(write.value);
      else
        emitOutputWrite(k, op.getOutputs()[i], write, indices);
    }
  }
  writeStreams(tile, getStreamedOutputs(op), columns);
}
