//===- CCCLTypes.cpp - Elements, operators and iterators ------------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;

#define GET_TYPEDEF_CLASSES
#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.cpp.inc"

using EmitErrorFn = function_ref<InFlightDiagnostic()>;

void CCCLDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Elements and their layout
//===----------------------------------------------------------------------===//

bool cccl::isElementType(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.isSignless() &&
           llvm::is_contained({1u, 8u, 16u, 32u, 64u}, integer.getWidth());
  if (auto complex = dyn_cast<ComplexType>(type))
    return isa<Float32Type, Float64Type>(complex.getElementType());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type,
             StructType, OpaqueType>(type);
}

bool cccl::isArrayType(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return memref.isStrided() && !memref.getMemorySpace() &&
           isElementType(memref.getElementType());
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding() &&
         isElementType(tensor.getElementType());
}

int64_t cccl::getElementSize(Type type) {
  return TypeSwitch<Type, int64_t>(type)
      .Case<StructType, cccl::OpaqueType>([](auto t) { return t.getSize(); })
      .Case(
          [](ComplexType t) { return 2 * getElementSize(t.getElementType()); })
      .Case([](IndexType) { return 8; })
      .Default([](Type t) { return (t.getIntOrFloatBitWidth() + 7) / 8; });
}

int64_t cccl::getElementAlign(Type type) {
  return TypeSwitch<Type, int64_t>(type)
      .Case<StructType, cccl::OpaqueType>([](auto t) { return t.getAlign(); })
      .Case([](ComplexType t) { return getElementSize(t.getElementType()); })
      .Default(getElementSize);
}

static int64_t roundUp(int64_t bytes, int64_t align) {
  return (bytes + align - 1) / align * align;
}

CLayout::CLayout(TypeRange members) {
  for (Type member : members) {
    offsets.push_back(roundUp(size, getElementAlign(member)));
    size = offsets.back() + getElementSize(member);
    align = std::max(align, getElementAlign(member));
  }
  size = roundUp(size, align);
}

SmallVector<Type> cccl::getWordTypes(Type aggregate) {
  int64_t wordSize = std::min<int64_t>(getElementAlign(aggregate), 8);
  return SmallVector<Type>(
      getElementSize(aggregate) / wordSize,
      IntegerType::get(aggregate.getContext(), 8 * wordSize));
}

static LogicalResult verifyElements(EmitErrorFn emitError, TypeRange types) {
  for (Type type : types)
    if (!isElementType(type))
      return emitError() << type << " is not an element type";
  return success();
}

static LogicalResult verifySizeAndAlign(EmitErrorFn emitError, int64_t size,
                                        int64_t align) {
  if (align < 1 || align > 256 || !llvm::isPowerOf2_64(align))
    return emitError() << "alignment must be a power of two up to 256, but is "
                       << align;
  if (size < 1 || size > kMaxElementSize)
    return emitError() << "size must be from 1 to " << kMaxElementSize
                       << " bytes, but is " << size;
  if (size % align != 0)
    return emitError() << "size " << size
                       << " is not a multiple of the alignment " << align;
  return success();
}

LogicalResult cccl::OpaqueType::verify(EmitErrorFn emitError, int64_t size,
                                       int64_t align) {
  return verifySizeAndAlign(emitError, size, align);
}

//===----------------------------------------------------------------------===//
// StructType
//===----------------------------------------------------------------------===//

namespace {

/// The layout that a C compiler would choose, given the fields placed so far.
struct DefaultLayout {
  int64_t getOffset(Type field) const {
    return roundUp(end, getElementAlign(field));
  }
  int64_t getSize(int64_t actualAlign) const {
    return roundUp(end, std::max<int64_t>(actualAlign, 1));
  }
  void place(Type field, int64_t offset) {
    end = offset + getElementSize(field);
    align = std::max(align, getElementAlign(field));
  }

  int64_t end = 0;
  int64_t align = 1;
};

} // namespace

StructType StructType::get(MLIRContext *context, ArrayRef<Type> fieldTypes) {
  CLayout layout(fieldTypes);
  return get(context, fieldTypes, /*fieldNames=*/{}, layout.offsets,
             layout.size, layout.align);
}

StructType StructType::getChecked(EmitErrorFn emitError, MLIRContext *context,
                                  ArrayRef<Type> fieldTypes) {
  if (failed(verifyElements(emitError, fieldTypes)))
    return {};
  CLayout layout(fieldTypes);
  return getChecked(emitError, context, fieldTypes, ArrayRef<StringAttr>(),
                    ArrayRef(layout.offsets), layout.size, layout.align);
}

LogicalResult StructType::verify(EmitErrorFn emitError, ArrayRef<Type> types,
                                 ArrayRef<StringAttr> names,
                                 ArrayRef<int64_t> offsets, int64_t size,
                                 int64_t align) {
  if (types.empty())
    return emitError() << "a struct needs at least one field";
  if (offsets.size() != types.size())
    return emitError() << "expected one offset for each field";
  if (!names.empty() && names.size() != types.size())
    return emitError() << "name all fields or none";
  DenseSet<StringAttr> seen;
  for (StringAttr name : names) {
    if (name.empty())
      return emitError() << "a field's name cannot be empty";
    if (!seen.insert(name).second)
      return emitError() << "two fields are named " << name;
  }
  if (failed(verifyElements(emitError, types)) ||
      failed(verifySizeAndAlign(emitError, size, align)))
    return failure();

  int64_t end = 0;
  for (auto [i, type, offset] : llvm::enumerate(types, offsets)) {
    if (offset < end)
      return emitError() << "field " << i << " is at " << offset
                         << ", but the first free byte is " << end;
    if (offset > size - getElementSize(type))
      return emitError() << "field " << i << " ends past the size of " << size
                         << " bytes";
    end = offset + getElementSize(type);
  }
  return success();
}

Type StructType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<Type> types;
  SmallVector<StringAttr> names;
  SmallVector<int64_t> offsets;
  std::optional<int64_t> size, align;
  DefaultLayout defaults;

  // 32 bits, so that the arithmetic on defaults cannot overflow.
  auto parseBytes = [&](int64_t &bytes) {
    int32_t value = 0;
    ParseResult result = parser.parseInteger(value);
    bytes = value;
    return result;
  };
  auto parseEntry = [&]() -> ParseResult {
    if (succeeded(parser.parseOptionalKeyword("size")))
      return failure(parser.parseEqual() || parseBytes(size.emplace()));
    if (succeeded(parser.parseOptionalKeyword("align")))
      return failure(parser.parseEqual() || parseBytes(align.emplace()));

    std::string name;
    if (succeeded(parser.parseOptionalString(&name))) {
      names.push_back(parser.getBuilder().getStringAttr(name));
      if (parser.parseColon())
        return failure();
    }
    SMLoc typeLoc = parser.getCurrentLocation();
    Type &type = types.emplace_back();
    if (parser.parseType(type) ||
        failed(verifyElements([&] { return parser.emitError(typeLoc); }, type)))
      return failure();
    int64_t &offset = offsets.emplace_back(defaults.getOffset(type));
    if (succeeded(parser.parseOptionalKeyword("at")) && parseBytes(offset))
      return failure();
    defaults.place(type, offset);
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater,
                                     parseEntry))
    return {};

  int64_t actualAlign = align.value_or(defaults.align);
  return parser.getChecked<StructType>(
      loc, parser.getContext(), ArrayRef(types), ArrayRef(names),
      ArrayRef(offsets), size.value_or(defaults.getSize(actualAlign)),
      actualAlign);
}

void StructType::print(AsmPrinter &printer) const {
  DefaultLayout defaults;
  printer << '<';
  for (auto [i, type, offset] :
       llvm::enumerate(getFieldTypes(), getOffsets())) {
    if (i != 0)
      printer << ", ";
    if (!getFieldNames().empty())
      printer << getFieldNames()[i] << ": ";
    printer << type;
    if (offset != defaults.getOffset(type))
      printer << " at " << offset;
    defaults.place(type, offset);
  }
  if (getSize() != defaults.getSize(getAlign()))
    printer << ", size = " << getSize();
  if (getAlign() != defaults.align)
    printer << ", align = " << getAlign();
  printer << '>';
}

//===----------------------------------------------------------------------===//
// Operators and iterators
//===----------------------------------------------------------------------===//

LogicalResult OperatorType::verify(EmitErrorFn emitError,
                                   FunctionType signature) {
  return success(succeeded(verifyElements(emitError, signature.getInputs())) &&
                 succeeded(verifyElements(emitError, signature.getResults())));
}

LogicalResult InputIteratorType::verify(EmitErrorFn emitError,
                                        ArrayRef<Type> elementTypes) {
  if (elementTypes.empty())
    return emitError() << "an iterator needs at least one element type";
  return verifyElements(emitError, elementTypes);
}

LogicalResult OutputIteratorType::verify(EmitErrorFn emitError,
                                         ArrayRef<Type> elementTypes,
                                         ArrayRef<Type> tensorTypes) {
  for (Type type : tensorTypes)
    if (!isa<TensorType>(type) || !isArrayType(type))
      return emitError() << "expected a ranked tensor of elements after "
                         << "'into', but found " << type;
  return InputIteratorType::verify(emitError, elementTypes);
}

SmallVector<Type> cccl::getElementTypes(TypeRange arraysOrIterators) {
  SmallVector<Type> elements;
  for (Type type : arraysOrIterators)
    TypeSwitch<Type>(type)
        .Case<InputIteratorType, OutputIteratorType>([&](auto iterator) {
          llvm::append_range(elements, iterator.getElementTypes());
        })
        .Case([&](ShapedType t) { elements.push_back(t.getElementType()); });
  return elements;
}

SmallVector<Type> cccl::getTensorTypes(TypeRange sinks) {
  SmallVector<Type> tensors;
  for (Type type : sinks) {
    if (auto iterator = dyn_cast<OutputIteratorType>(type))
      llvm::append_range(tensors, iterator.getTensorTypes());
    else if (isa<TensorType>(type))
      tensors.push_back(type);
  }
  return tensors;
}
