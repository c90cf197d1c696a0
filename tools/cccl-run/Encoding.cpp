//===- Encoding.cpp - Elements between a file and memory ------------------===//

#include "Encoding.h"

#include "Dtype.h"
#include "common/Errors.h"

#include <algorithm>

using namespace llvm;

namespace mlir::cccl::tools {

using Piece = Encoding::Piece;

static size_t countScalars(const ElementType &type) {
  size_t count = type.kind == CcclElementStruct ? 0 : 1;
  for (const Field &field : type.fields)
    count += countScalars(field.type);
  return count;
}

static size_t countScalars(const Dtype &dtype) {
  if (dtype.kind == Dtype::Kind::Subarray)
    return dtype.count * countScalars(dtype.fields.front().type);
  size_t count = dtype.kind == Dtype::Kind::Record ? 0 : 1;
  for (const DtypeField &field : dtype.fields)
    count += countScalars(field.type);
  return count;
}

static bool hasSameKind(const Dtype &dtype, const ElementType &type) {
  switch (dtype.kind) {
  case Dtype::Kind::Bool:
    return type.kind == CcclElementBool;
  case Dtype::Kind::Signed:
  case Dtype::Kind::Unsigned:
    return type.kind == CcclElementInteger;
  case Dtype::Kind::Float:
    return type.kind == CcclElementFloat;
  case Dtype::Kind::Complex:
    return type.kind == CcclElementComplex;
  case Dtype::Kind::Void:
    return type.kind == CcclElementOpaque || type.kind == CcclElementBFloat16;
  case Dtype::Kind::Record:
  case Dtype::Kind::Subarray:
    return type.kind == CcclElementStruct;
  }
  llvm_unreachable("unknown dtype kind");
}

static bool namesFields(const Dtype &dtype) {
  return dtype.kind == Dtype::Kind::Record &&
         any_of(enumerate(dtype.fields), [](const auto &field) {
           return field.value().name != getDefaultFieldName(field.index());
         });
}

/// Whether `dtype` is a sub-array that stands for one field for each item,
/// starting with a field of `type`, rather than for that field alone.
static bool isSpread(const Dtype &dtype, const ElementType &type) {
  if (dtype.kind != Dtype::Kind::Subarray)
    return false;
  bool isOneRecord =
      dtype.count == 1 && dtype.fields.front().type.kind == Dtype::Kind::Record;
  return type.kind != CcclElementStruct || isOneRecord ||
         countScalars(dtype) != countScalars(type);
}

namespace {
/// Pairs each scalar of a dtype with one of an element type, in order.
class Matcher {
public:
  explicit Matcher(std::vector<Piece> &pieces) : pieces(pieces) {}

  Error match(const Dtype &dtype, size_t fileOffset, ElementType &type,
              size_t memoryOffset);

private:
  /// A struct whose fields are being matched.
  struct Cursor {
    MutableArrayRef<Field> rest;
    size_t memoryOffset;
    bool ranOut = false;
  };

  Error matchStruct(const Dtype &dtype, size_t fileOffset, ElementType &type,
                    size_t memoryOffset);
  Error matchItems(const Dtype &subarray, size_t fileOffset, Cursor &cursor);
  /// Advances past what `dtype` stands for. An empty `name` matches any.
  Error matchField(const Dtype &dtype, StringRef name, size_t fileOffset,
                   Cursor &cursor);

  std::vector<Piece> &pieces;
};
} // namespace

Error Matcher::match(const Dtype &dtype, size_t fileOffset, ElementType &type,
                     size_t memoryOffset) {
  bool isStruct = type.kind == CcclElementStruct;
  if (!hasSameKind(dtype, type) || (!isStruct && dtype.size != type.size))
    return makeMismatch(type.getSpelling(), dtype.getSpelling());
  if (isStruct)
    return matchStruct(dtype, fileOffset, type, memoryOffset);

  if (dtype.kind == Dtype::Kind::Unsigned)
    type.signedness = Signedness::Unsigned;
  Piece::Action action = Piece::Action::Copy;
  if (type.kind == CcclElementBool)
    action = Piece::Action::NormalizeBool;
  else if (dtype.isSwapped && type.kind != CcclElementOpaque)
    action = Piece::Action::Swap;
  size_t size = type.kind == CcclElementComplex ? type.size / 2 : type.size;
  for (size_t at = 0; at < type.size; at += size)
    pieces.push_back({fileOffset + at, memoryOffset + at, size, action});
  return Error::success();
}

Error Matcher::matchStruct(const Dtype &dtype, size_t fileOffset,
                           ElementType &type, size_t memoryOffset) {
  std::string expected = type.getSpelling();
  Cursor cursor{type.fields, memoryOffset};
  if (dtype.kind == Dtype::Kind::Subarray) {
    if (Error error = matchItems(dtype, fileOffset, cursor))
      return error;
  } else {
    bool isNamed = namesFields(dtype);
    for (const DtypeField &field : dtype.fields)
      if (Error error = matchField(field.type, isNamed ? field.name : "",
                                   fileOffset + field.offset, cursor))
        return addContext("field '" + field.name + "'", std::move(error));
  }
  if (cursor.ranOut || !cursor.rest.empty())
    return makeMismatch(expected, dtype.getSpelling());
  return Error::success();
}

Error Matcher::matchItems(const Dtype &subarray, size_t fileOffset,
                          Cursor &cursor) {
  const Dtype &item = subarray.fields.front().type;
  for (size_t at = 0; at < subarray.size && !cursor.ranOut; at += item.size)
    if (Error error = matchField(item, /*name=*/"", fileOffset + at, cursor))
      return error;
  return Error::success();
}

Error Matcher::matchField(const Dtype &dtype, StringRef name, size_t fileOffset,
                          Cursor &cursor) {
  if (cursor.rest.empty()) {
    cursor.ranOut = true;
    return Error::success();
  }
  if (isSpread(dtype, cursor.rest.front().type))
    return matchItems(dtype, fileOffset, cursor);
  Field &field = cursor.rest.consume_front();
  if (!name.empty() && !field.name.empty() && name != field.name)
    return makeError("expected the name '{0}'; fields are matched in order",
                     field.name);
  return match(dtype, fileOffset, field.type,
               cursor.memoryOffset + field.offset);
}

Expected<Encoding> Encoding::get(const PythonLiteral &descr, ElementType type) {
  Expected<Dtype> dtype = Dtype::parse(descr);
  if (!dtype)
    return dtype.takeError();
  Encoding encoding;
  if (Error error = Matcher(encoding.pieces).match(*dtype, 0, type, 0))
    return error;
  encoding.descr = descr.spelling;
  encoding.type = std::move(type);
  encoding.storedSize = dtype->size;
  return encoding;
}

Expected<Encoding> Encoding::getNative(const ElementType &type) {
  std::string text = tools::getDescr(type);
  Expected<PythonLiteral> descr = PythonLiteral::parse(text);
  if (!descr)
    return descr.takeError();
  return get(*descr, type);
}

bool Encoding::isVerbatim() const {
  size_t covered = 0;
  for (const Piece &piece : pieces) {
    if (piece.action != Piece::Action::Copy)
      return false;
    covered += piece.size;
  }
  return covered == type.size && covered == storedSize;
}

static void transfer(const Piece &piece, const char *from, char *to) {
  switch (piece.action) {
  case Piece::Action::Copy:
    std::copy_n(from, piece.size, to);
    return;
  case Piece::Action::Swap:
    std::reverse_copy(from, from + piece.size, to);
    return;
  case Piece::Action::NormalizeBool:
    // NumPy takes any byte but 0 for true.
    *to = *from ? 1 : 0;
    return;
  }
}

void Encoding::decode(const char *stored, char *element) const {
  for (const Piece &piece : pieces)
    transfer(piece, stored + piece.fileOffset, element + piece.memoryOffset);
}

void Encoding::encode(const char *element, char *stored) const {
  for (const Piece &piece : pieces)
    transfer(piece, element + piece.memoryOffset, stored + piece.fileOffset);
}

} // namespace mlir::cccl::tools
