//===- Literal.cpp - Arrays as text, such as 2x2xi32=[1 2][3 4] -----------===//

#include "Literal.h"

#include "ElementLiteral.h"
#include "common/Errors.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mlir::cccl::tools {

/// For each depth of brackets from the innermost, the values that a pair holds.
static SmallVector<size_t> getGroupSizes(ArrayRef<int64_t> shape) {
  SmallVector<size_t> sizes;
  for (int64_t size : reverse(shape))
    sizes.push_back(size * (sizes.empty() ? 1 : sizes.back()));
  return sizes;
}

//===----------------------------------------------------------------------===//
// Shape and type
//===----------------------------------------------------------------------===//

static Expected<Shape> consumeShape(StringRef &text) {
  Shape shape;
  while (true) {
    StringRef digits = text.take_while(isDigit);
    if (digits.empty() || !text.substr(digits.size()).starts_with("x"))
      return shape;
    if (digits.getAsInteger(10, shape.emplace_back()))
      return makeError("the size {0} is too large", digits);
    text = text.drop_front(digits.size() + 1);
  }
}

/// Consumes a spelling of `type`, and gives its integers the signs spelled.
static bool consumeType(StringRef &text, ElementType &type) {
  text = text.ltrim();
  if (type.kind == CcclElementStruct) {
    if (!text.consume_front("struct"))
      return false;
    if (!text.consume_front("<"))
      return true;
    for (Field &field : type.fields) {
      if (!consumeType(text, field.type))
        return false;
      skipSeparator(text);
    }
    return text.consume_front(">");
  }

  if (type.kind == CcclElementInteger) {
    if (type.size == 8 && text.consume_front("index"))
      return true;
    if (text.starts_with("si"))
      type.signedness = Signedness::Signed;
    else if (text.starts_with("u"))
      type.signedness = Signedness::Unsigned;
    if (text.consume_front("u" + utostr(8 * type.size)))
      return true;
  }
  return text.consume_front(type.getSpelling()) ||
         (type.kind == CcclElementBool && text.consume_front("bool")) ||
         (type.kind == CcclElementOpaque && text.consume_front("opaque"));
}

/// Tells "4xf32" from a bare value such as "2.5", "inf" or "0xff".
static bool isShapeAndType(StringRef text) {
  return Regex("^([0-9]+x)*((s?i|ui?)[0-9]+|b?f16|f32|f64|index|bool|"
               "(complex|struct|opaque).*)$|^[1-9][0-9]*x")
      .match(text);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

namespace {
/// Parses a list of values, whose brackets must agree with the shape.
class ValueParser {
public:
  ValueParser(const ElementType &type, ArrayRef<int64_t> shape, size_t total)
      : type(type), groupSizes(getGroupSizes(shape)), total(total) {}

  /// Gives the bytes of no value, of one value to repeat, or of all values.
  Expected<std::vector<char>> parse(StringRef text);

private:
  struct Group {
    size_t start;
    /// The depth of the brackets inside it.
    size_t depth = 0;
  };

  Error parseValue(StringRef &text);
  Error closeGroup();

  const ElementType &type;
  SmallVector<size_t> groupSizes;
  size_t total;

  SmallVector<Group> openGroups;
  std::vector<char> bytes;
  size_t count = 0;
};
} // namespace

Expected<std::vector<char>> ValueParser::parse(StringRef text) {
  bool maySplat = total > 0 && !text.contains('[');
  while (!(text = text.ltrim()).empty()) {
    if (text.consume_front("[")) {
      openGroups.push_back({count});
      continue;
    }
    if (Error error = text.consume_front("]") ? closeGroup() : parseValue(text))
      return error;
    skipSeparator(text);
  }
  if (!openGroups.empty())
    return makeError("a '[' is not closed");
  if (count != total && !(maySplat && count <= 1))
    return makeMismatch(countOf(total, "value"), count);
  return std::move(bytes);
}

Error ValueParser::parseValue(StringRef &text) {
  bytes.resize(bytes.size() + type.size);
  return parseElement(text, type, bytes.data() + type.size * count++);
}

Error ValueParser::closeGroup() {
  if (openGroups.empty())
    return makeError("a ']' closes nothing");
  Group group = openGroups.pop_back_val();
  if (group.depth >= groupSizes.size())
    return makeError("the brackets are nested deeper than the rank, {0}",
                     groupSizes.size());
  if (!openGroups.empty())
    openGroups.back().depth = group.depth + 1;

  size_t size = count - group.start;
  if (size == total)
    return Error::success();
  if (size != groupSizes[group.depth])
    return makeMismatch(
        countOf(groupSizes[group.depth], "value") + " in brackets", size);
  if (size != 0 && group.start % size != 0)
    return makeError("a '[' is in the middle of a row");
  return Error::success();
}

static Expected<Array> parseValues(StringRef text, ElementType type,
                                   ArrayRef<int64_t> shape) {
  Expected<size_t> total = countElements(shape, type.size);
  if (!total)
    return total.takeError();
  auto bytes = ValueParser(type, shape, *total).parse(text);
  if (!bytes)
    return bytes.takeError();
  Expected<Array> array = Array::createZeroed(std::move(type), shape);
  if (array && !bytes->empty())
    for (size_t at = 0; at < array->getNumBytes(); at += bytes->size())
      copy(*bytes, array->getData() + at);
  return array;
}

Expected<Array> parseLiteral(StringRef text, const CcclValueType *type) {
  ElementType element = ElementType::get(ccclValueTypeGetElementType(type));
  std::string expected = element.getSpelling();
  text = text.trim();
  if (text.ends_with(".npy"))
    return makeError("to read a file, write @{0}", text);
  if (text.empty())
    return makeMismatch("a value", "nothing");
  if (!text.contains('=') && !isShapeAndType(text)) {
    if (ccclValueTypeGetRank(type) == 0)
      return parseValues(text, std::move(element), /*shape=*/{});
    return makeError("expected @FILE, or a shape and type as in 2x{0}=..., but "
                     "found '{1}'",
                     expected, text);
  }

  auto [spelling, values] = text.split('=');
  Expected<Shape> shape = consumeShape(spelling);
  if (!shape)
    return shape.takeError();
  if (StringRef rest = spelling;
      !consumeType(rest, element) || !rest.trim().empty())
    return makeMismatch(expected, "'" + spelling.str() + "'");
  if (Error error = checkShape(type, *shape))
    return error;
  return parseValues(values, std::move(element), *shape);
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

static void printRange(raw_ostream &os, const Array &array, size_t begin,
                       size_t end) {
  interleave(
      seq(begin, end), os,
      [&](size_t index) {
        printElement(os, array.getElementType(), array.getElement(index));
      },
      " ");
}

/// Prints the rows in brackets, but for the outermost pair.
static void printGroups(raw_ostream &os, const Array &array, size_t begin,
                        size_t end, ArrayRef<size_t> groupSizes) {
  if (groupSizes.size() <= 1)
    return printRange(os, array, begin, end);
  ArrayRef<size_t> inner = groupSizes.drop_back();
  for (; begin < end; begin += inner.back()) {
    os << '[';
    printGroups(os, array, begin, begin + inner.back(), inner);
    os << ']';
  }
}

void printLiteral(raw_ostream &os, const Array &array, size_t limit) {
  for (int64_t size : array.getShape())
    os << size << 'x';
  os << array.getElementType().getSpelling();
  size_t count = array.getNumElements();
  if (count == 0)
    return;
  os << '=';
  if (count <= limit)
    return printGroups(os, array, 0, count, getGroupSizes(array.getShape()));

  constexpr size_t kMaxEdgeItems = 8;
  size_t edge = std::min(kMaxEdgeItems, limit / 2);
  printRange(os, array, 0, edge);
  os << " ... ";
  printRange(os, array, count - edge, count);
}

} // namespace mlir::cccl::tools
