//===- ElementLiteral.cpp - One element as text ---------------------------===//

#include "ElementLiteral.h"

#include "common/Errors.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <array>
#include <charconv>
#include <cmath>

using namespace llvm;

namespace mlir::cccl::tools {

static const fltSemantics &getSemantics(const ElementType &type) {
  if (type.kind == CcclElementBFloat16)
    return APFloat::BFloat();
  if (type.size == 2)
    return APFloat::IEEEhalf();
  return type.size == 4 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

/// The values between the parentheses of a complex number or a struct.
static std::vector<Field> getMembers(const ElementType &type) {
  if (type.kind == CcclElementStruct)
    return type.fields;
  ElementType part = type.getPartType();
  return {{"real", 0, part}, {"imaginary", part.size, part}};
}

static void store(const APInt &bits, char *element) {
  StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(element),
                   bits.getBitWidth() / 8);
}

static APInt load(const ElementType &type, const char *element) {
  APInt bits(8 * type.size, 0);
  LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(element),
                    type.size);
  return bits;
}

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

static StringRef peekWord(StringRef text) {
  return text.take_until(
      [](char c) { return isSpace(c) || StringRef(",()[]").contains(c); });
}

/// Says that `text` does not start with what was expected.
static Error makeUnexpected(const Twine &expected, StringRef text) {
  if (text.empty())
    return makeMismatch(expected.str(), "nothing");
  StringRef found = text.take_front(std::max<size_t>(peekWord(text).size(), 1));
  return makeMismatch(expected.str(), "'" + found.str() + "'");
}

static Error parseBool(StringRef text, char *element) {
  std::string word = peekWord(text).lower();
  if (!is_contained({"true", "1", "false", "0"}, word))
    return makeUnexpected("true, false, 1 or 0", text);
  *element = word == "true" || word == "1" ? 1 : 0;
  return Error::success();
}

static Error parseInteger(StringRef text, const ElementType &type,
                          char *element) {
  StringRef digits = peekWord(text);
  bool isNegative = digits.consume_front("-");
  if (!isNegative)
    digits.consume_front("+");
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  APInt magnitude;
  if (digits.getAsInteger(radix, magnitude))
    return makeUnexpected("an integer", text);
  APSInt value(magnitude.zext(magnitude.getBitWidth() + 1),
               /*isUnsigned=*/false);
  if (isNegative)
    value.negate();

  unsigned width = 8 * type.size;
  APSInt min =
      APSInt::getMinValue(width, type.signedness == Signedness::Unsigned);
  APSInt max =
      APSInt::getMaxValue(width, type.signedness != Signedness::Signed);
  if (APSInt::compareValues(value, min) < 0 ||
      APSInt::compareValues(value, max) > 0)
    return makeError("{0} is out of range for {1}, which holds {2} to {3}",
                     peekWord(text), type.getSpelling(), min, max);
  store(value.extOrTrunc(width), element);
  return Error::success();
}

static Error parseFloat(StringRef text, const ElementType &type,
                        char *element) {
  // APFloat alone would take "1e" and "e5" for numbers.
  static const Regex syntax("^[-+]?(nan|inf|infinity|"
                            "([0-9]+\\.?[0-9]*|\\.[0-9]+)(e[-+]?[0-9]+)?)$");
  std::string word = peekWord(text).lower();
  if (!syntax.match(word))
    return makeUnexpected("a number", text);

  APFloat value(getSemantics(type));
  StringRef magnitude = StringRef(word).ltrim("-+");
  auto status =
      value.convertFromString(magnitude == "infinity" ? "inf" : magnitude,
                              APFloat::rmNearestTiesToEven);
  if (!status)
    return status.takeError();
  if (*status & APFloat::opOverflow)
    return makeError("{0} is out of range for {1}", peekWord(text),
                     type.getSpelling());
  if (word.starts_with('-'))
    value.changeSign();
  store(value.bitcastToAPInt(), element);
  return Error::success();
}

static Error parseOpaque(StringRef text, size_t size, char *element) {
  StringRef digits = peekWord(text);
  std::string bytes;
  if (!digits.consume_front_insensitive("0x") || digits.size() != 2 * size ||
      !tryGetFromHex(digits, bytes))
    return makeUnexpected("0x and " + Twine(2 * size) + " hex digits", text);
  copy(bytes, element);
  return Error::success();
}

static Error parseTuple(StringRef &text, const ElementType &type,
                        char *element) {
  std::vector<Field> members = getMembers(type);
  auto reject = [&] {
    return makeUnexpected(formatv("{0} values in parentheses for {1}",
                                  members.size(), type.getSpelling()),
                          text);
  };
  if (!text.consume_front("("))
    return reject();
  text = text.ltrim();
  for (const Field &member : members) {
    if (text.starts_with(")"))
      return reject();
    if (Error error = parseElement(text, member.type, element + member.offset))
      return error;
    skipSeparator(text);
  }
  return text.consume_front(")") ? Error::success() : reject();
}

Error parseElement(StringRef &text, const ElementType &type, char *element) {
  auto takeWord = [&] {
    return std::exchange(text, text.drop_front(peekWord(text).size()));
  };
  switch (type.kind) {
  case CcclElementBool:
    return parseBool(takeWord(), element);
  case CcclElementInteger:
    return parseInteger(takeWord(), type, element);
  case CcclElementFloat:
  case CcclElementBFloat16:
    return parseFloat(takeWord(), type, element);
  case CcclElementOpaque:
    return parseOpaque(takeWord(), type.size, element);
  case CcclElementComplex:
  case CcclElementStruct:
    return parseTuple(text, type, element);
  }
  llvm_unreachable("unknown element kind");
}

void skipSeparator(StringRef &text) {
  text = text.ltrim();
  if (text.consume_front(","))
    text = text.ltrim();
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

/// The decimal with the fewest digits that rounds to a finite `value`.
static double shorten(const APFloat &value) {
  for (int digits = 1;; ++digits) {
    std::string text;
    raw_string_ostream(text) << format("%.*g", digits, value.convertToDouble());
    if (APFloat(value.getSemantics(), text).bitwiseIsEqual(value))
      return APFloat(APFloat::IEEEdouble(), text).convertToDouble();
  }
}

static void printFloat(raw_ostream &os, const APFloat &value) {
  if (!value.isFinite()) {
    os << (value.isNaN() ? "nan" : value.isNegative() ? "-inf" : "inf");
    return;
  }
  double number = shorten(value);
  // An exponent appears where Python would print one.
  bool isFixed =
      number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
  std::array<char, 32> text;
  char *end = std::to_chars(text.data(), text.data() + text.size(), number,
                            isFixed ? std::chars_format::fixed
                                    : std::chars_format::scientific)
                  .ptr;
  os.write(text.data(), end - text.data());
}

void printElement(raw_ostream &os, const ElementType &type,
                  const char *element) {
  switch (type.kind) {
  case CcclElementBool:
    os << (*element ? "true" : "false");
    return;
  case CcclElementInteger:
    load(type, element).print(os, type.signedness != Signedness::Unsigned);
    return;
  case CcclElementFloat:
  case CcclElementBFloat16:
    printFloat(os, APFloat(getSemantics(type), load(type, element)));
    return;
  case CcclElementOpaque:
    os << "0x" << toHex(StringRef(element, type.size), /*LowerCase=*/true);
    return;
  case CcclElementComplex:
  case CcclElementStruct:
    os << '(';
    interleave(
        getMembers(type), os,
        [&](const Field &member) {
          printElement(os, member.type, element + member.offset);
        },
        ",");
    os << ')';
    return;
  }
}

} // namespace mlir::cccl::tools
