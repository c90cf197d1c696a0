//===- Npy.cpp - NumPy's file format --------------------------------------===//

#include "Npy.h"

#include "Dtype.h"
#include "common/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;

namespace mlir::cccl::tools {

// A file has the magic string, a major and a minor version, the length of the
// header, the header, and the data. The length has 2 bytes in version 1, and 4
// after that. The header is Latin-1 before version 3, and UTF-8 from then on.
constexpr StringLiteral kMagic = "\x93NUMPY";
constexpr size_t kVersionSize = 2;

static size_t getLengthSize(unsigned major) { return major == 1 ? 2 : 4; }

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

static Expected<StringRef> takeBytes(StringRef &contents, size_t size,
                                     StringRef what) {
  if (contents.size() < size)
    return makeError("the file is truncated: expected {0} of {1}, but found "
                     "{2}",
                     countOf(size, "byte"), what, contents.size());
  return std::exchange(contents, contents.drop_front(size)).take_front(size);
}

static std::string decodeLatin1(StringRef text) {
  SmallVector<UTF32> codePoints(text.bytes());
  std::string result;
  convertUTF32ToUTF8String(codePoints, result);
  return result;
}

/// Consumes all that precedes the data, and gives the header in UTF-8.
static Expected<std::string> takeHeader(StringRef &contents) {
  if (contents.empty())
    return makeError("the file is empty");
  if (contents.starts_with("PK"))
    return makeError("this is a zip archive, such as .npz; save one array with "
                     "numpy.save");
  if (!contents.consume_front(kMagic))
    return makeError("this is not a .npy file; save one with numpy.save");

  Expected<StringRef> version = takeBytes(contents, kVersionSize, "version");
  if (!version)
    return version.takeError();
  unsigned major = version->bytes_begin()[0], minor = version->bytes_begin()[1];
  if (major < 1 || major > 3 || minor != 0)
    return makeMismatch("format version 1.0, 2.0 or 3.0",
                        formatv("{0}.{1}", major, minor).str());

  Expected<StringRef> length =
      takeBytes(contents, getLengthSize(major), "header length");
  if (!length)
    return length.takeError();
  size_t size = major == 1 ? support::endian::read16le(length->data())
                           : support::endian::read32le(length->data());
  // Parsing takes many times the header's size in memory.
  constexpr size_t kMaxHeaderSize = 1 << 20;
  if (size > kMaxHeaderSize)
    return makeError("the header claims {0} bytes, but the limit is {1}", size,
                     kMaxHeaderSize);
  Expected<StringRef> header = takeBytes(contents, size, "header");
  if (!header)
    return header.takeError();
  return major < 3 ? decodeLatin1(*header) : header->str();
}

static void decodeRowMajor(const Encoding &encoding, StringRef stored,
                           Array &array) {
  if (encoding.isVerbatim()) {
    copy(stored, array.getData());
    return;
  }
  for (size_t i = 0; i < array.getNumElements(); ++i)
    encoding.decode(stored.data() + i * encoding.getStoredSize(),
                    array.getElement(i));
}

static void decodeColumnMajor(const Encoding &encoding, StringRef stored,
                              Array &array) {
  for (size_t i = 0; i < array.getNumElements(); ++i) {
    // The digits of a column-major position, reversed, are the row-major one.
    size_t rest = i, position = 0;
    for (size_t size : array.getShape()) {
      position = position * size + rest % size;
      rest /= size;
    }
    encoding.decode(stored.data() + i * encoding.getStoredSize(),
                    array.getElement(position));
  }
}

static Expected<Value> readData(StringRef contents, Encoding encoding,
                                ArrayRef<int64_t> shape, bool isColumnMajor) {
  // Allocate only for data that is really there.
  Expected<size_t> count = countElements(shape, encoding.getStoredSize());
  if (!count)
    return count.takeError();
  Expected<StringRef> data =
      takeBytes(contents, *count * encoding.getStoredSize(), "data");
  if (!data)
    return data.takeError();
  Expected<Array> array = Array::createZeroed(encoding.getElementType(), shape);
  if (!array)
    return array.takeError();
  if (isColumnMajor)
    decodeColumnMajor(encoding, *data, *array);
  else
    decodeRowMajor(encoding, *data, *array);
  return Value{std::move(*array), std::move(encoding)};
}

Expected<Value> readNpy(StringRef contents, const CcclValueType *type) {
  Expected<std::string> text = takeHeader(contents);
  if (!text)
    return text.takeError();
  Expected<PythonLiteral> header = PythonLiteral::parse(*text);
  if (!header)
    return addContext("the header is damaged", header.takeError());
  const PythonLiteral *descr = header->lookup("descr");
  const PythonLiteral *order = header->lookup("fortran_order");
  const PythonLiteral *extents = header->lookup("shape");
  if (!descr || !order || !extents ||
      !is_contained({"True", "False"}, order->spelling))
    return makeError("the header is damaged: it must have 'descr', 'shape' and "
                     "a boolean 'fortran_order'");

  Expected<Encoding> encoding = Encoding::get(
      *descr, ElementType::get(ccclValueTypeGetElementType(type)));
  if (!encoding)
    return encoding.takeError();
  Expected<Shape> shape = parseShape(*extents);
  if (!shape)
    return shape.takeError();
  if (Error error = checkShape(type, *shape))
    return error;
  return readData(contents, std::move(*encoding), *shape,
                  order->spelling == "True");
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

static void writeHeader(raw_ostream &os, StringRef descr,
                        ArrayRef<int64_t> shape) {
  std::string header = formatv(
      "{{'descr': {0}, 'fortran_order': False, 'shape': ({1}{2}), }", descr,
      make_range(shape.begin(), shape.end()), shape.size() == 1 ? "," : "");

  // Use the oldest version that can hold the header, and align the data.
  constexpr size_t kAlignment = 64;
  unsigned major = 3;
  if (isASCII(header))
    major = isUInt<16>(header.size() + kAlignment) ? 1 : 2;
  size_t start = kMagic.size() + kVersionSize + getLengthSize(major);
  header.resize(alignTo(start + header.size() + 1, kAlignment) - start, ' ');
  header.back() = '\n';

  os << kMagic << static_cast<char>(major) << '\0';
  if (major == 1)
    support::endian::write<uint16_t>(os, header.size(), endianness::little);
  else
    support::endian::write<uint32_t>(os, header.size(), endianness::little);
  os << header;
}

Error writeNpy(raw_ostream &os, const Value &value) {
  const Array &array = value.array;
  Expected<Encoding> encoding =
      value.encoding ? *value.encoding
                     : Encoding::getNative(array.getElementType());
  if (!encoding)
    return encoding.takeError();
  writeHeader(os, encoding->getDescr(), array.getShape());
  if (encoding->isVerbatim()) {
    os.write(array.getData(), array.getNumBytes());
    return Error::success();
  }
  std::string stored;
  for (size_t i = 0; i < array.getNumElements(); ++i) {
    stored.resize(encoding->getStoredSize());
    encoding->encode(array.getElement(i), stored.data());
    os << stored;
  }
  return Error::success();
}

} // namespace mlir::cccl::tools
