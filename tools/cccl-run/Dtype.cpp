//===- Dtype.cpp - NumPy's description of an element ----------------------===//

#include "Dtype.h"

#include "common/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SwapByteOrder.h"

using namespace llvm;

namespace mlir::cccl::tools {

using Syntax = PythonLiteral::Kind;

constexpr char kNativeOrder = sys::IsLittleEndianHost ? '<' : '>';

/// NumPy's own limits. They keep sizes from overflowing, and recursion shallow.
constexpr size_t kMaxElementSize = INT32_MAX, kMaxRank = 64;

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

Expected<Shape> parseShape(const PythonLiteral &tuple) {
  Shape shape;
  auto parseSize = [&](const PythonLiteral &item) {
    // Python 2 wrote long integers as "3L".
    return !item.spelling.rtrim('L').getAsInteger(10, shape.emplace_back()) &&
           shape.back() >= 0;
  };
  if (tuple.kind != Syntax::Tuple || tuple.items.size() > kMaxRank ||
      !all_of(tuple.items, parseSize))
    return makeError("invalid shape {0}", tuple.spelling);
  return shape;
}

/// Parses a string such as '<f4'.
static Expected<Dtype> parseScalar(const PythonLiteral &descr) {
  StringRef order = StringRef(descr.string).take_front();
  StringRef code = StringRef(descr.string).ltrim("<>|=");
  if (code.starts_with("O"))
    return makeError("the array holds pickled Python objects; save it with a "
                     "numeric dtype");
  using enum Dtype::Kind;
  auto kind = StringSwitch<std::optional<Dtype::Kind>>(code.take_front())
                  .Case("b", Bool)
                  .Case("i", Signed)
                  .Case("u", Unsigned)
                  .Case("f", Float)
                  .Case("c", Complex)
                  .Case("V", Void)
                  .Default(std::nullopt);
  size_t size = 0;
  if (!kind || code.drop_front().getAsInteger(10, size) ||
      size > kMaxElementSize || (kind == Bool && size != 1))
    return makeMismatch("a boolean, numeric, void or structured dtype",
                        descr.spelling);
  return Dtype{*kind, size, order == (kNativeOrder == '<' ? ">" : "<")};
}

static Expected<Dtype> parseSubarray(const PythonLiteral &base,
                                     const PythonLiteral &extents) {
  Expected<Shape> shape = parseShape(extents);
  if (!shape)
    return shape.takeError();
  Expected<Dtype> item = Dtype::parse(base);
  if (!item)
    return item;
  Dtype type = std::move(*item);
  for (size_t count : reverse(*shape)) {
    Dtype subarray{.kind = Dtype::Kind::Subarray,
                   .size = SaturatingMultiply(count, type.size),
                   .count = count};
    if (subarray.size > kMaxElementSize)
      return makeError("the sub-array {0} is too large", extents.spelling);
    subarray.fields.push_back({"", 0, std::move(type)});
    type = std::move(subarray);
  }
  return type;
}

/// Parses (name, descr) or (name, descr, shape). A name may be (title, name).
static Error appendField(Dtype &record, const PythonLiteral &field) {
  ArrayRef<PythonLiteral> items = field.items;
  if (items.size() != 2 && items.size() != 3)
    return makeError("invalid field {0}", field.spelling);
  const PythonLiteral &name =
      items[0].items.size() == 2 ? items[0].items[1] : items[0];
  if (name.kind != Syntax::String)
    return makeError("invalid field name {0}", name.spelling);
  Expected<Dtype> type = items.size() == 3 ? parseSubarray(items[1], items[2])
                                           : Dtype::parse(items[1]);
  if (!type)
    return addContext("field " + name.spelling, type.takeError());

  size_t offset = std::exchange(record.size, record.size + type->size);
  if (record.size > kMaxElementSize)
    return makeError("the dtype is too large");
  bool isPadding = name.string.empty() && type->kind == Dtype::Kind::Void;
  if (!isPadding)
    record.fields.push_back({name.string, offset, std::move(*type)});
  return Error::success();
}

Expected<Dtype> Dtype::parse(const PythonLiteral &descr) {
  if (descr.kind == Syntax::String)
    return parseScalar(descr);
  if (descr.kind == Syntax::Tuple && descr.items.size() == 2)
    return parseSubarray(descr.items[0], descr.items[1]);
  if (descr.kind != Syntax::List)
    return makeError("invalid dtype {0}", descr.spelling);
  Dtype record;
  for (const PythonLiteral &field : descr.items)
    if (Error error = appendField(record, field))
      return error;
  return record;
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

std::string Dtype::getSpelling() const {
  switch (kind) {
  case Kind::Bool:
    return "i1";
  case Kind::Signed:
    return "i" + utostr(8 * size);
  case Kind::Unsigned:
    return "ui" + utostr(8 * size);
  case Kind::Float:
    return "f" + utostr(8 * size);
  case Kind::Complex:
    return "complex<f" + utostr(4 * size) + ">";
  case Kind::Void:
    return "opaque<" + utostr(size) + ">";
  case Kind::Record: {
    auto spell = [](const DtypeField &field) {
      return field.type.getSpelling();
    };
    return "struct<" + join(map_range(fields, spell), ",") + ">";
  }
  case Kind::Subarray:
    return utostr(count) + "x" + fields.front().type.getSpelling();
  }
  llvm_unreachable("unknown dtype kind");
}

std::string getDefaultFieldName(size_t index) { return "f" + utostr(index); }

static std::string getRecordDescr(const ElementType &type) {
  SmallVector<std::string> entries;
  size_t end = 0;
  auto padTo = [&](size_t offset) {
    if (offset > end)
      entries.push_back(formatv("('', '|V{0}')", offset - end));
  };
  for (auto [index, field] : enumerate(type.fields)) {
    padTo(field.offset);
    std::string name =
        field.name.empty() ? getDefaultFieldName(index) : field.name;
    entries.push_back(
        formatv("({0}, {1})", quoteForPython(name), getDescr(field.type)));
    end = field.offset + field.type.size;
  }
  padTo(type.size);
  return "[" + join(entries, ", ") + "]";
}

std::string getDescr(const ElementType &type) {
  auto spell = [&](char code) -> std::string {
    bool hasOrder = type.size > 1 && type.kind != CcclElementOpaque;
    return formatv("'{0}{1}{2}'", hasOrder ? kNativeOrder : '|', code,
                   type.size);
  };
  switch (type.kind) {
  case CcclElementBool:
    return spell('b');
  case CcclElementInteger:
    return spell(type.signedness == Signedness::Unsigned ? 'u' : 'i');
  case CcclElementFloat:
    return spell('f');
  case CcclElementComplex:
    return spell('c');
  case CcclElementBFloat16:
  case CcclElementOpaque:
    return spell('V');
  case CcclElementStruct:
    return getRecordDescr(type);
  }
  llvm_unreachable("unknown element kind");
}

} // namespace mlir::cccl::tools
