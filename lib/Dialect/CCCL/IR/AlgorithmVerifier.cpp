//===- AlgorithmVerifier.cpp - The rules that all algorithms follow -------===//

#include "OpSupport.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

template <typename TerminatorOp>
static LogicalResult verifyTerminator(Operation *op, Region &region,
                                      StringRef name) {
  if (region.empty() || isa<TerminatorOp>(region.front().back()))
    return success();
  return op->emitOpError() << name << " must end with '"
                           << TerminatorOp::getOperationName() << "'";
}

static SmallVector<Type> prependIndices(MLIRContext *context, unsigned rank,
                                        TypeRange types) {
  SmallVector<Type> result(rank, IndexType::get(context));
  llvm::append_range(result, types);
  return result;
}

static LogicalResult verifyArguments(Operation *op, Region &region,
                                     StringRef name, TypeRange expected,
                                     StringRef role) {
  if (region.empty() || region.getArgumentTypes() == expected)
    return success();
  return op->emitOpError() << name << " must take " << role << ", "
                           << spell(expected) << ", but takes "
                           << spell(region.getArgumentTypes());
}

static LogicalResult verifyStatedShape(AlgorithmOpInterface op) {
  ArrayRef<int64_t> shape = op.getStaticShape().value_or(ArrayRef<int64_t>());
  if (llvm::count(shape, ShapedType::kDynamic) != std::ssize(op.getShape()))
    return op.emitOpError(
        "needs one operand for each dynamic size of its shape");
  for (int64_t size : shape)
    if (size < 0 && ShapedType::isStatic(size))
      return op.emitOpError() << "has the negative size " << size;
  return success();
}

static LogicalResult verifyInputRanks(AlgorithmOpInterface op) {
  unsigned rank = op.getRank();
  SmallVector<AffineMap> maps = op.getInputMaps();
  if (maps.size() != op.getInputs().size())
    return op.emitOpError() << "has " << op.getInputs().size()
                            << " inputs, but " << maps.size() << " maps";
  for (auto [i, input, map] : llvm::enumerate(op.getInputs(), maps)) {
    if (map.getNumDims() != rank || !map.isProjectedPermutation())
      return op.emitOpError()
             << "map " << i << " must be a projected permutation of the "
             << rank << " dimensions of the domain";
    auto array = dyn_cast<ShapedType>(input.getType());
    if (!array && (rank != 1 || !map.isIdentity()))
      return op.emitOpError() << "input " << i << " is an iterator, which "
                              << "needs a 1-d domain and the identity map";
    if (array && array.getRank() != map.getNumResults())
      return op.emitOpError()
             << "input " << i << " has rank " << array.getRank()
             << ", but is read with " << map.getNumResults() << " indices";
  }
  return success();
}

static LogicalResult verifyLineDims(AlgorithmOpInterface op) {
  DenseI64ArrayAttr dims = op.getLineDimsAttr();
  int64_t previous = -1;
  for (int64_t dim : dims ? dims.asArrayRef() : ArrayRef<int64_t>()) {
    if (dim <= previous || dim >= op.getRank())
      return op.emitOpError() << "must run along increasing dimensions of its "
                              << op.getRank() << "-d domain, but has " << dim;
    previous = dim;
  }
  return success();
}

static LogicalResult verifyTable(TableOpInterface op) {
  if (!op.hasTable() && (op.getTableLength() || op.getTableCount()))
    return op.emitOpError("has a size for a table, but no table");
  for (auto [i, source] : llvm::enumerate(op.getTable()))
    if (auto array = dyn_cast<ShapedType>(source.getType());
        array && array.getRank() > 1)
      return op.emitOpError() << "table operand " << i << " has rank "
                              << array.getRank() << ", but a table is 1-d";
  if (failed(verifyTerminator<YieldOp>(op, op.getTableRegion(), "table")))
    return failure();
  return verifyArguments(
      op, op.getTableRegion(), "table",
      prependIndices(op->getContext(), /*rank=*/1,
                     getElementTypes(op.getTable().getTypes())),
      "the index and the table's elements");
}

LogicalResult cccl::detail::verifyAlgorithm(AlgorithmOpInterface op) {
  if (failed(verifyTerminator<YieldOp>(op, op.getLoadRegion(), "load")) ||
      failed(
          verifyTerminator<YieldOp>(op, op.getOperatorRegion(), "operator")) ||
      failed(verifyTerminator<WriteOp>(op, op.getStoreRegion(), "store")) ||
      failed(verifyStatedShape(op)) || failed(verifyInputRanks(op)) ||
      failed(verifyLineDims(op)))
    return failure();
  if (auto table = dyn_cast<TableOpInterface>(*op);
      table && failed(verifyTable(table)))
    return failure();
  if (op.getCount() && op.getRank() != 1)
    return op.emitOpError() << "has a count, which needs a 1-d domain, but the "
                            << "domain has rank " << op.getRank();
  return verifyArguments(
      op, op.getLoadRegion(), "load",
      prependIndices(op->getContext(), op.getRank(),
                     getElementTypes(op.getInputs().getTypes())),
      "the indices and the inputs' elements");
}

LogicalResult cccl::detail::verifyWithItems(AlgorithmOpInterface op) {
  if (failed(verifyAlgorithm(op)))
    return failure();
  if (op.getItemTypes().empty())
    return op.emitOpError("needs an input, or a load that yields an item");
  return success();
}

LogicalResult cccl::detail::verifyNumKeys(AlgorithmOpInterface op,
                                          size_t numKeys) {
  if (SmallVector<Type> item = op.getItemTypes(); numKeys > item.size())
    return op.emitOpError()
           << "has " << numKeys << " keys, but the item is " << spell(item);
  return success();
}

LogicalResult cccl::detail::verifyGroups(AlgorithmOpInterface op,
                                         bool hasKeys) {
  auto table = cast<TableOpInterface>(*op);
  std::array clauses = {op.getLineDimsAttr() != nullptr, hasKeys,
                        table.hasTable()};
  if (llvm::count(clauses, true) > 1)
    return op.emitOpError(
        "may have only one of 'along', 'keys' and 'segments'");
  if (!table.hasTable())
    return success();
  if (op.getRank() != 1)
    return op.emitOpError() << "has segments, which need a 1-d domain, but the "
                            << "domain has rank " << op.getRank();
  SmallVector<Type> entry = table.getEntryTypes();
  if (entry.empty() || entry.size() > 2 ||
      !llvm::all_of(entry, isNumberingType))
    return op.emitOpError() << "segments must be one or two integers each, but "
                            << "are " << spell(entry);
  return success();
}

LogicalResult cccl::detail::verifyOperatorArguments(AlgorithmOpInterface op,
                                                    TypeRange expected,
                                                    StringRef role) {
  return verifyArguments(op, op.getOperatorRegion(), "operator", expected,
                         role);
}

LogicalResult cccl::detail::verifyTakesIndicesAndItem(AlgorithmOpInterface op) {
  return verifyOperatorArguments(
      op, prependIndices(op->getContext(), op.getRank(), op.getItemTypes()),
      "the indices and the item");
}

LogicalResult cccl::detail::verifyOperatorResults(AlgorithmOpInterface op,
                                                  TypeRange expected,
                                                  StringRef role) {
  if (op.getOperatorRegion().empty())
    return success();
  SmallVector<Type> yielded = getYieldedTypes(op.getOperatorRegion());
  if (TypeRange(yielded) == expected)
    return success();
  return op.emitOpError() << "operator yields " << spell(yielded) << ", but "
                          << role << " is " << spell(expected);
}

/// Checks the indices and masks of what is written to the `index`th output.
static LogicalResult verifyWrites(AlgorithmOpInterface op, unsigned index,
                                  ArrayRef<Write> writes) {
  auto array = dyn_cast<ShapedType>(op.getOutputs()[index].getType());
  if (!array) {
    const Write &first = writes.front();
    size_t numIndices =
        first.indices.empty() ? op.getResultRank() : first.indices.size();
    if (numIndices > 1)
      return op.emitOpError() << "output " << index << " is an iterator, but "
                              << "is written with " << numIndices << " indices";
    for (const Write &write : writes)
      if (write.mask != first.mask || write.indices != first.indices)
        return op.emitOpError()
               << "output " << index << " is an iterator, whose "
               << "values must share one index and one mask";
    return success();
  }
  int64_t numIndices = op.scattersOutput(index) ? writes.front().indices.size()
                                                : op.getResultRank();
  if (array.getRank() != numIndices)
    return op.emitOpError()
           << "output " << index << " has rank " << array.getRank()
           << ", but is written with " << numIndices << " indices";
  return success();
}

static LogicalResult verifyExtents(AlgorithmOpInterface op) {
  SmallVector<int64_t> sizes(op.getRank(), ShapedType::kDynamic);
  if (std::optional<ArrayRef<int64_t>> shape = op.getStaticShape())
    sizes.assign(*shape);
  for (Extent extent : op.getExtents()) {
    int64_t size = cast<ShapedType>(extent.array->get().getType())
                       .getDimSize(extent.arrayDim);
    int64_t &known = sizes[extent.domainDim];
    if (ShapedType::isDynamic(known))
      known = size;
    else if (ShapedType::isStatic(size) && size != known)
      return op.emitOpError()
             << describeOperand(*extent.array) << " has length " << size
             << " in dimension " << extent.arrayDim << ", but the domain has "
             << known;
  }
  return success();
}

/// What an op with no store region writes to outputs that hold `held`.
static SmallVector<Type> getDefaultWrittenTypes(AlgorithmOpInterface op,
                                                ArrayRef<Type> held) {
  SmallVector<Type> stored = op.getStoredTypes();
  if (auto partition = dyn_cast<PartitionOp>(*op)) {
    SmallVector<Type> written;
    for (unsigned part = 0; part < partition.getNumParts(); ++part)
      llvm::append_range(written, llvm::drop_begin(stored));
    return written;
  }
  if (op.storesIndex() && !held.empty() && isNumberingType(held.back()))
    stored.back() = held.back();
  return stored;
}

static LogicalResult verifyOutCounts(AlgorithmOpInterface op) {
  size_t numCounts = op.getDestinations().size() - op.getOutputs().size();
  size_t maxCounts = op.getResultSpace() == ResultSpace::Compacted;
  if (auto partition = dyn_cast<PartitionOp>(*op))
    maxCounts = partition.getNumParts();
  if (numCounts > maxCounts)
    return op.emitOpError() << "gives " << maxCounts << " counts, but has "
                            << numCounts << " in 'out_count'";
  return success();
}

LogicalResult cccl::detail::verifyStore(AlgorithmOpInterface op) {
  Region &store = op.getStoreRegion();
  if (failed(verifyOutCounts(op)) ||
      failed(
          verifyArguments(op, store, "store",
                          prependIndices(op->getContext(), op.getResultRank(),
                                         op.getStoredTypes()),
                          "the indices and the results")))
    return failure();

  SmallVector<Type> held = getElementTypes(op.getOutputs().getTypes());
  SmallVector<Type> written = getDefaultWrittenTypes(op, held);
  SmallVector<Write> writes(written.size());
  if (!store.empty()) {
    auto write = cast<WriteOp>(store.front().getTerminator());
    writes = write.getWrites();
    written = llvm::to_vector(write.getValues().getTypes());
  }
  if (written != held)
    return op.emitOpError() << "writes " << spell(written)
                            << ", but its outputs hold " << spell(held);

  ArrayRef<Write> rest = writes;
  for (auto [i, output] : llvm::enumerate(op.getOutputs())) {
    size_t numValues = getElementTypes(output.getType()).size();
    if (failed(verifyWrites(op, i, rest.take_front(numValues))))
      return failure();
    rest = rest.drop_front(numValues);
  }
  return verifyExtents(op);
}
