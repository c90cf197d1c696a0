//===- Encoding.h - Plain data as bytes -------------------------*- C++ -*-===//
//
// Stored programs depend on this format. A number, bool or enum is 8 bytes,
// little-endian. A string or a vector is its length and its items, an optional
// is a vector of at most one, and a struct is what its `visitFields` lists.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_ENCODING_H
#define CCCL_MLIR_RUNTIME_ENCODING_H

#include "cccl-mlir/Runtime/Image.h"

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace mlir::cccl::runtime {

template <typename T>
concept EncodedAsNumber = std::is_integral_v<T> || std::is_enum_v<T>;

class Encoder {
public:
  template <typename... Values>
  void operator()(const Values &...values) {
    (write(values), ...);
  }

  std::string bytes;

private:
  template <EncodedAsNumber T>
  void write(const T &number) {
    for (int shift = 0; shift < 64; shift += 8)
      bytes += static_cast<char>(static_cast<uint64_t>(number) >> shift);
  }
  void write(std::string_view text) {
    write(text.size());
    bytes += text;
  }
  void write(const std::string &text) { write(std::string_view(text)); }
  template <typename T>
  void write(const std::vector<T> &items) {
    write(items.size());
    for (const T &item : items)
      write(item);
  }
  template <typename T>
  void write(const std::optional<T> &item) {
    write(item.has_value());
    if (item)
      write(*item);
  }
  template <typename T>
  void write(const T &fields) {
    // One list of the fields serves both directions.
    const_cast<T &>(fields).visitFields(*this);
  }
};

/// After bytes that cannot be right, it reads only zeros and empty values.
class Decoder {
public:
  explicit Decoder(std::string_view bytes) : rest(bytes) {}

  template <typename... Values>
  void operator()(Values &...values) {
    (read(values), ...);
  }

  bool failed() const { return hasFailed; }
  bool atEnd() const { return !hasFailed && rest.empty(); }

private:
  static constexpr size_t kNumberBytes = 8;
  static constexpr int kMaxDepth = 1024;

  std::string_view take(uint64_t size) {
    hasFailed = hasFailed || size > rest.size();
    std::string_view taken = rest.substr(0, hasFailed ? 0 : size);
    rest.remove_prefix(taken.size());
    return taken;
  }
  uint64_t takeNumber() {
    uint64_t number = 0;
    int shift = -8;
    for (unsigned char byte : take(kNumberBytes))
      number |= uint64_t{byte} << (shift += 8);
    return number;
  }

  template <typename Enum>
  void readUpTo(Enum last, Enum &value) {
    uint64_t number = takeNumber();
    hasFailed = hasFailed || number > static_cast<uint64_t>(last);
    value = static_cast<Enum>(hasFailed ? 0 : number);
  }

  template <std::integral T>
  void read(T &number) {
    number = static_cast<T>(takeNumber());
  }
  void read(CcclElementKind &kind) { readUpTo(CcclElementOpaque, kind); }
  void read(Device &device) { readUpTo(Device::Simulator, device); }
  void read(std::string_view &text) { text = take(takeNumber()); }
  void read(std::string &text) { text = take(takeNumber()); }
  template <typename T>
  void read(std::vector<T> &items) {
    hasFailed = ++depth > kMaxDepth || hasFailed;
    for (uint64_t left = takeNumber(); left != 0 && !hasFailed; --left)
      read(items.emplace_back());
    --depth;
  }
  template <typename T>
  void read(std::optional<T> &item) {
    if (takeNumber() != 0)
      read(item.emplace());
  }
  template <typename T>
  void read(T &fields) {
    fields.visitFields(*this);
  }

  std::string_view rest;
  bool hasFailed = false;
  int depth = 0;
};

template <typename... Values>
std::string encode(const Values &...values) {
  Encoder encoder;
  encoder(values...);
  return std::move(encoder.bytes);
}

/// Whether `bytes` are exactly those of `values`.
template <typename... Values>
[[nodiscard]] bool decode(std::string_view bytes, Values &...values) {
  Decoder decoder(bytes);
  decoder(values...);
  return decoder.atEnd();
}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_ENCODING_H
