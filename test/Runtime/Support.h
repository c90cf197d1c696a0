//===- Support.h - Hand-written stand-ins for generated code ----*- C++ -*-===//

#ifndef CCCL_MLIR_TEST_RUNTIME_SUPPORT_H
#define CCCL_MLIR_TEST_RUNTIME_SUPPORT_H

#include "cccl-mlir/Runtime/Executable.h"
#include "cccl-mlir/Runtime/HostAbi.h"

#include <cstdlib>
#include <functional>
#include <gtest/gtest.h>
#include <iostream>

namespace mlir::cccl::runtime::test {

using Ints = std::vector<int32_t>;

constexpr Extent kDynamic = std::nullopt;

/// The descriptor of a memref of i32.
template <size_t Rank>
struct MemRef {
  int32_t *allocated;
  int32_t *aligned;
  int64_t offset;
  std::array<int64_t, Rank> sizes;
  std::array<int64_t, Rank> strides;
};

template <size_t Rank = 1>
MemRef<Rank> &getMemRef(void *slot) {
  return *static_cast<MemRef<Rank> *>(slot);
}

inline MemRef<1> allocateMemRef(int64_t size) {
  auto *data =
      static_cast<int32_t *>(ccclRtAllocateDevice(size, sizeof(int32_t)));
  return {data, data, 0, {size}, {1}};
}

inline ValueType scalarType() { return {"i32", {CcclElementInteger, 4, 4}}; }

/// An array of i32 with any strides and offset.
inline ValueType arrayType(std::vector<Extent> shape = {kDynamic}) {
  ValueType type = scalarType();
  type.spelling = "TYPE";
  type.isArray = true;
  type.strides.resize(shape.size());
  type.shape = std::move(shape);
  return type;
}

inline ValueType written(ValueType type = arrayType()) {
  type.isWritten = true;
  return type;
}

/// A CcclArray of i32 that owns its shape and its byte strides.
struct View {
  operator CcclArray() const {
    return {data,
            elementSize,
            shape.size(),
            shape.data(),
            strides.empty() ? nullptr : strides.data(),
            memory,
            readOnly};
  }

  void *data;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  CcclMemory memory = CcclMemoryHost;
  bool readOnly = false;
  size_t elementSize = 4;
};

inline View viewOf(Ints &values) {
  return {values.data(), {std::ssize(values)}};
}

using Body = std::function<void(void **)>;

/// Calls `body` as the entry point of `signature`. Like generated code, it must
/// hold nothing with a destructor where it may fail.
inline Result<Results> call(const Executable &executable,
                            const Signature &signature,
                            const std::vector<View> &views, const Body &body,
                            void *stream = nullptr,
                            CallerMemory *memory = nullptr) {
  static thread_local const Body *current;
  current = &body;
  std::vector<CcclArray> arguments(views.begin(), views.end());
  return executable.call(
      signature, [](void **slots) { (*current)(slots); }, arguments, stream,
      memory);
}

/// The message, or "" after a success.
template <typename T>
std::string errorOf(const Result<T> &result) {
  return result.failed() ? result.error().message : "";
}

/// Ends the tests on an error, as there is no value to go on with.
template <typename T>
T valueOf(Result<T> result) {
  if (result.failed()) {
    ADD_FAILURE() << result.error().message;
    std::abort();
  }
  return std::move(*result);
}

inline Ints read(const OwnedArray &array) {
  CcclArray view = array.getView();
  size_t size = 1;
  for (int64_t extent : std::span(view.shape, view.rank))
    size *= extent;
  Ints values(size);
  EXPECT_EQ(errorOf(array.copyToHost(values.data())), "");
  return values;
}

/// Runs `getText` in a fresh process, which has loaded no CUDA library, and
/// expects a clean exit and text that matches `pattern`.
inline void expectInFreshProcess(const std::function<std::string()> &getText,
                                 const std::string &pattern) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((std::cerr << getText(), std::exit(0)),
              testing::ExitedWithCode(0), pattern);
}

} // namespace mlir::cccl::runtime::test

#define EXPECT_CONTAINS(text, part)                                            \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

#endif // CCCL_MLIR_TEST_RUNTIME_SUPPORT_H
