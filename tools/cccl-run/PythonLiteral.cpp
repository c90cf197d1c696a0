//===- PythonLiteral.cpp - The Python in a .npy header --------------------===//

#include "PythonLiteral.h"

#include "common/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <array>

using namespace llvm;

namespace mlir::cccl::tools {
namespace {
/// Each method consumes a piece of syntax, or stops at what it cannot parse.
class Parser {
public:
  explicit Parser(StringRef text) : rest(text) {}

  bool parseValue(PythonLiteral &value, unsigned depth);
  StringRef getRest() const { return rest.ltrim(); }

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  bool parseItems(PythonLiteral &value, PythonLiteral::Kind kind,
                  StringRef close, unsigned depth);
  bool parseWord(PythonLiteral &value);
  bool parseString(std::string &string);
  bool parseEscape(std::string &string);
  bool parseCodePoint(size_t numDigits, std::string &string);

  StringRef rest;
};
} // namespace

bool Parser::parseValue(PythonLiteral &value, unsigned depth) {
  constexpr unsigned kMaxDepth = 200;
  if (depth > kMaxDepth)
    return false;
  using enum PythonLiteral::Kind;
  StringRef start = rest = rest.ltrim();
  bool parsed = consume("(")   ? parseItems(value, Tuple, ")", depth)
                : consume("[") ? parseItems(value, List, "]", depth)
                : consume("{") ? parseItems(value, Dict, "}", depth)
                               : parseWord(value);
  value.spelling = start.drop_back(rest.size());
  return parsed;
}

bool Parser::parseItems(PythonLiteral &value, PythonLiteral::Kind kind,
                        StringRef close, unsigned depth) {
  value.kind = kind;
  auto parseItem = [&] {
    return parseValue(value.items.emplace_back(), depth + 1);
  };
  while (!consume(close)) {
    if (!parseItem())
      return false;
    if (kind == PythonLiteral::Kind::Dict && !(consume(":") && parseItem()))
      return false;
    if (!consume(","))
      return consume(close);
  }
  return true;
}

bool Parser::parseWord(PythonLiteral &value) {
  StringRef word = rest.take_while(
      [](char c) { return isAlnum(c) || StringRef("+-.").contains(c); });
  rest = rest.drop_front(word.size());
  if (!rest.starts_with("'") && !rest.starts_with("\""))
    return !word.empty();
  value.kind = PythonLiteral::Kind::String;
  return is_contained({"", "u", "b"}, word) && parseString(value.string);
}

bool Parser::parseString(std::string &string) {
  StringRef quote = rest.take_front();
  rest = rest.drop_front();
  while (!rest.consume_front(quote)) {
    if (rest.empty())
      return false;
    if (!rest.consume_front("\\")) {
      string += rest.front();
      rest = rest.drop_front();
    } else if (!parseEscape(string)) {
      return false;
    }
  }
  return true;
}

/// Knows the escapes that `repr` writes.
bool Parser::parseEscape(std::string &string) {
  if (rest.consume_front("x"))
    return parseCodePoint(2, string);
  if (rest.consume_front("u"))
    return parseCodePoint(4, string);
  if (rest.consume_front("U"))
    return parseCodePoint(8, string);
  constexpr StringLiteral kEscapes = "\\'\"nrt", kMeanings = "\\'\"\n\r\t";
  size_t index = rest.empty() ? StringRef::npos : kEscapes.find(rest.front());
  if (index == StringRef::npos)
    return false;
  string += kMeanings[index];
  rest = rest.drop_front();
  return true;
}

bool Parser::parseCodePoint(size_t numDigits, std::string &string) {
  unsigned codePoint = 0;
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes;
  char *end = bytes.data();
  if (rest.take_front(numDigits).getAsInteger(16, codePoint) ||
      !ConvertCodePointToUTF8(codePoint, end))
    return false;
  string.append(bytes.data(), end);
  rest = rest.substr(numDigits);
  return true;
}

Expected<PythonLiteral> PythonLiteral::parse(StringRef text) {
  Parser parser(text);
  PythonLiteral value;
  if (!parser.parseValue(value, /*depth=*/0) || !parser.getRest().empty())
    return makeError("invalid syntax at byte {0}",
                     text.size() - parser.getRest().size());
  return value;
}

const PythonLiteral *PythonLiteral::lookup(StringRef key) const {
  if (kind == Kind::Dict)
    for (size_t i = 0; i < items.size(); i += 2)
      if (items[i].string == key)
        return &items[i + 1];
  return nullptr;
}

std::string quoteForPython(StringRef text) {
  std::string quoted = "'";
  for (char c : text) {
    if (c == '\'' || c == '\\' || (isASCII(c) && !isPrint(c)))
      quoted += "\\x" + toHex(StringRef(&c, 1));
    else
      quoted += c;
  }
  return quoted + "'";
}

} // namespace mlir::cccl::tools
