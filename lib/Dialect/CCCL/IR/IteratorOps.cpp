//===- IteratorOps.cpp - Iterators, and what accessing one means ----------===//

#include "OpSupport.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/RegionKindInterface.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

static bool isOutput(Operation *iterator) {
  return isa<OutputIteratorType>(iterator->getResult(0).getType());
}

LogicalResult cccl::detail::verifyAdaptor(Operation *op, TypeRange bases,
                                          ArrayRef<Type> elementTypes) {
  for (Type base : bases) {
    auto array = dyn_cast<ShapedType>(base);
    if (array && array.getRank() > 1)
      return op->emitOpError()
             << "needs arrays of rank 0 or 1, but has " << base;
    if (!array && isa<OutputIteratorType>(base) != isOutput(op))
      return op->emitOpError() << "cannot " << (isOutput(op) ? "write" : "read")
                               << " through " << base;
  }
  if (elementTypes.empty())
    return op->emitOpError("would have no elements");

  MLIRContext *context = op->getContext();
  Type expected = InputIteratorType::get(context, elementTypes);
  if (isOutput(op))
    expected =
        OutputIteratorType::get(context, elementTypes, getTensorTypes(bases));
  if (op->getResult(0).getType() != expected)
    return op->emitOpError()
           << "makes " << expected << ", not " << op->getResult(0).getType();
  return success();
}

static LogicalResult inferIteratorOf(Value element, std::optional<Location> loc,
                                     SmallVectorImpl<Type> &types) {
  Type type = element.getType();
  if (!isElementType(type))
    return emitOptionalError(loc, type, " is not an element type");
  types.push_back(InputIteratorType::get(type.getContext(), type));
  return success();
}

//===----------------------------------------------------------------------===//
// CountingIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult
CountingIteratorOp::inferReturnTypes(MLIRContext *, std::optional<Location> loc,
                                     Adaptor adaptor,
                                     SmallVectorImpl<Type> &types) {
  return inferIteratorOf(adaptor.getStart(), loc, types);
}

SmallVector<Value> CountingIteratorOp::read(OpBuilder &b, Value index, ReadFn) {
  Location loc = getLoc();
  Type type = getStart().getType();
  if (isa<FloatType>(type)) {
    Value integer = arith::IndexCastOp::create(b, loc, b.getI64Type(), index);
    Value step = arith::SIToFPOp::create(b, loc, type, integer);
    return {arith::AddFOp::create(b, loc, getStart(), step)};
  }
  if (!type.isIndex())
    index = arith::IndexCastOp::create(b, loc, type, index);
  return {arith::AddIOp::create(b, loc, getStart(), index)};
}

//===----------------------------------------------------------------------===//
// ConstantIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult
ConstantIteratorOp::inferReturnTypes(MLIRContext *, std::optional<Location> loc,
                                     Adaptor adaptor,
                                     SmallVectorImpl<Type> &types) {
  return inferIteratorOf(adaptor.getValue(), loc, types);
}

SmallVector<Value> ConstantIteratorOp::read(OpBuilder &, Value, ReadFn) {
  return {getValue()};
}

//===----------------------------------------------------------------------===//
// ZipIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult ZipIteratorOp::verify() {
  return verifyAdaptor(*this, getBases().getTypes(),
                       getElementTypes(getBases().getTypes()));
}

OpFoldResult ZipIteratorOp::fold(FoldAdaptor) {
  if (getBases().size() == 1 && getBases().front().getType() == getType() &&
      !mayBeGraphRegion(*(*this)->getParentRegion()))
    return getBases().front();
  return {};
}

SmallVector<Value> ZipIteratorOp::read(OpBuilder &, Value index,
                                       ReadFn readBase) {
  SmallVector<Value> values;
  for (Value base : getBases())
    values.append(readBase(base, index));
  return values;
}

void ZipIteratorOp::write(OpBuilder &, Value index, ValueRange values, ReadFn,
                          WriteFn writeBase) {
  for (Value base : getBases()) {
    size_t numValues = getElementTypes(base.getType()).size();
    writeBase(base, index, values.take_front(numValues));
    values = values.drop_front(numValues);
  }
}

Value ZipIteratorOp::emitLength(OpBuilder &b, LengthFn getBaseLength) {
  Value shortest;
  for (Value base : getBases())
    if (Value length = getBaseLength(base))
      shortest =
          shortest ? b.createOrFold<arith::MinSIOp>(getLoc(), shortest, length)
                   : length;
  return shortest;
}

//===----------------------------------------------------------------------===//
// TransformIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult TransformIteratorOp::verify() {
  FunctionType signature = getFunction().getType().getSignature();
  ArrayRef<Type> inner = signature.getInputs(), outer = signature.getResults();
  if (isOutput(*this))
    std::swap(inner, outer);
  Type base = getBase().getType();
  if (SmallVector<Type> held = getElementTypes(base); ArrayRef(held) != inner)
    return emitOpError() << "operator "
                         << (isOutput(*this) ? "yields " : "takes ")
                         << spell(inner) << ", but the base holds "
                         << spell(held);
  return verifyAdaptor(*this, base, outer);
}

SmallVector<Value> TransformIteratorOp::read(OpBuilder &b, Value index,
                                             ReadFn readBase) {
  return ApplyOp::create(b, getLoc(), getFunction(), readBase(getBase(), index))
      .getResults();
}

void TransformIteratorOp::write(OpBuilder &b, Value index, ValueRange values,
                                ReadFn, WriteFn writeBase) {
  writeBase(getBase(), index,
            ApplyOp::create(b, getLoc(), getFunction(), values).getResults());
}

Value TransformIteratorOp::emitLength(OpBuilder &, LengthFn getBaseLength) {
  return getBaseLength(getBase());
}

//===----------------------------------------------------------------------===//
// DiscardIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult DiscardIteratorOp::verify() {
  return verifyAdaptor(*this, /*bases=*/{}, getType().getElementTypes());
}

void DiscardIteratorOp::write(OpBuilder &, Value, ValueRange, ReadFn, WriteFn) {
}

//===----------------------------------------------------------------------===//
// ExternalIteratorOp
//===----------------------------------------------------------------------===//

LogicalResult ExternalIteratorOp::verify() {
  if (getState().empty())
    return emitOpError("needs state to advance");
  return verifyAdaptor(*this, /*bases=*/{}, getElementTypes(getType()));
}

LogicalResult
ExternalIteratorOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Builder b(getContext());
  SmallVector<Type> elements = getElementTypes(getType());
  FunctionType access = isOutput(*this) ? b.getFunctionType(elements, {})
                                        : b.getFunctionType({}, elements);
  if (failed(verifyExternUse(*this, getAdvanceAttr(), getState().getTypes(),
                             b.getFunctionType(b.getI64Type(), {}), symbols)))
    return failure();
  return verifyExternUse(*this, getDereferenceAttr(), getState().getTypes(),
                         access, symbols);
}

static ResultRange dereference(OpBuilder &b, ExternalIteratorOp op, Value index,
                               ValueRange arguments) {
  auto lookup = [&](FlatSymbolRefAttr name) {
    return SymbolTable::lookupNearestSymbolFrom<ExternOp>(op, name);
  };
  Value offset =
      arith::IndexCastOp::create(b, op.getLoc(), b.getI64Type(), index);
  return CallExternOp::create(b, op.getLoc(), lookup(op.getDereferenceAttr()),
                              arguments, op.getState(),
                              lookup(op.getAdvanceAttr()), offset)
      .getResults();
}

SmallVector<Value> ExternalIteratorOp::read(OpBuilder &b, Value index, ReadFn) {
  return dereference(b, *this, index, /*arguments=*/{});
}

void ExternalIteratorOp::write(OpBuilder &b, Value index, ValueRange values,
                               ReadFn, WriteFn) {
  dereference(b, *this, index, values);
}
