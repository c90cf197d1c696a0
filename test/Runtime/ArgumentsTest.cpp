//===- ArgumentsTest.cpp - Checks and descriptors of arguments ------------===//

#include "Support.h"

#include <cstring>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

namespace {
class Arguments : public testing::Test {
protected:
  /// The complaint about `view` as the second argument.
  std::string check(const ValueType &type, const View &view) {
    bool ran = false;
    Result<Results> results =
        call(*host, {"f", {scalarType(), type}}, {{data}, view},
             [&](void **) { ran = true; });
    EXPECT_NE(ran, results.failed());
    if (!results.failed())
      return "";
    EXPECT_EQ(results.error().kind, CcclErrorInvalidArgument);
    constexpr std::string_view kPrefix = "argument 1 of @f: ";
    EXPECT_EQ(errorOf(results).substr(0, kPrefix.size()), kPrefix);
    return errorOf(results).substr(kPrefix.size());
  }

  MemRef<2> describe(const ValueType &type, const View &view) {
    MemRef<2> descriptor = {};
    valueOf(call(*host, {"f", {type}}, {view},
                 [&](void **slots) { descriptor = getMemRef<2>(slots[0]); }));
    return descriptor;
  }

  std::unique_ptr<Executable> host = Executable::createForHost();
  Ints storage = Ints(64);
  int32_t *data = storage.data();
  ValueType matrix = arrayType({kDynamic, kDynamic});
};

using Pair = std::array<int64_t, 2>;
} // namespace

TEST_F(Arguments, Count) {
  EXPECT_EQ(errorOf(call(*host, {"f", {arrayType()}}, {}, [](void **) {})),
            "@f: expected 1 argument, got 0");
}

TEST_F(Arguments, Shape) {
  EXPECT_EQ(check(arrayType({2, kDynamic}), {data, {2, 5}}), "");
  EXPECT_EQ(check(arrayType({2, kDynamic}), {data, {3, 5}}),
            "expected TYPE, got an array of rank 2 and shape (3, 5)");
  EXPECT_EQ(check(matrix, {data, {3}}),
            "expected TYPE, got an array of rank 1 and shape (3)");
  EXPECT_EQ(check(scalarType(), {data, {1}}),
            "expected i32, got an array of rank 1 and shape (1)");
  EXPECT_CONTAINS(check(matrix, {data, {-1, 2}}), "shape (-1, 2)");
}

TEST_F(Arguments, SizeOverflow) {
  constexpr int64_t kHuge = int64_t{1} << 61;
  EXPECT_CONTAINS(check(matrix, {data, {kHuge, 8}, {0, 0}}), "63 bits");
  EXPECT_CONTAINS(check(matrix, {data, {3, 3}, {kHuge, -kHuge}}), "63 bits");
  EXPECT_EQ(check(matrix, {data, {0, kHuge}}), "");
}

TEST_F(Arguments, ElementSize) {
  EXPECT_EQ(
      check(arrayType(), {.data = data, .shape = {2}, .elementSize = 8}),
      "expected TYPE, whose elements have 4 bytes, got elements of 8 bytes");
}

TEST_F(Arguments, Address) {
  char *odd = reinterpret_cast<char *>(data) + 2;
  EXPECT_CONTAINS(check(arrayType(), {odd, {2}}),
                  "expected data aligned to 4 bytes");
  EXPECT_EQ(check(arrayType(), {nullptr, {2}}),
            "expected TYPE, got a null pointer");
  EXPECT_EQ(check(arrayType(), {odd, {0}}), "");
  EXPECT_EQ(check(arrayType(), {nullptr, {0}}), "");
}

TEST_F(Arguments, Strides) {
  EXPECT_EQ(check(matrix, {data, {2, 2}, {12, 6}}),
            "expected byte strides that are multiples of the element size, 4, "
            "got (12, 6)");
  matrix.strides[1] = 2;
  EXPECT_EQ(check(matrix, {data, {2, 2}, {32, 8}}), "");
  EXPECT_EQ(check(matrix, {data, {2, 2}}),
            "expected TYPE, whose dimension 1 has a stride of 8 bytes, got 4");
}

TEST_F(Arguments, RowMajor) {
  matrix.isRowMajor = true;
  EXPECT_EQ(check(matrix, {data, {2, 3}, {12, 4}}), "");
  EXPECT_EQ(check(matrix, {data, {2, 3}, {4, 8}}),
            "expected a contiguous row-major array for TYPE, got shape (2, 3) "
            "and byte strides (4, 8)");
}

TEST_F(Arguments, UnusedStridesAreReplaced) {
  matrix.isRowMajor = true;
  EXPECT_EQ(describe(matrix, {data, {1, 3}, {7, 4}}).strides, (Pair{3, 1}));
  EXPECT_EQ(describe(matrix, {data, {0, 3}, {7, 9}}).strides, (Pair{3, 1}));
  matrix.isRowMajor = false;
  matrix.strides[0] = 10;
  EXPECT_EQ(describe(matrix, {data, {1, 3}}).strides, (Pair{10, 1}));
}

TEST_F(Arguments, ReadOnly) {
  View view = {.data = data, .shape = {2}, .readOnly = true};
  EXPECT_EQ(check(arrayType(), view), "");
  EXPECT_EQ(check(written(), view),
            "expected a writable array, got a read-only one");
}

TEST_F(Arguments, CudaMemory) {
  EXPECT_CONTAINS(check(arrayType(), {data, {2}, {}, CcclMemoryCuda}),
                  "only the device 'cuda'");
  EXPECT_EQ(check(scalarType(), {data, {}, {}, CcclMemoryCuda}),
            "expected a scalar i32 in host memory, got one in CUDA memory");
}

TEST_F(Arguments, Descriptor) {
  View view = {data + 20, {2, 3}, {-40, 8}};
  MemRef<2> descriptor = describe(matrix, view);
  EXPECT_EQ(descriptor.aligned, data + 20);
  EXPECT_EQ(descriptor.offset, 0);
  EXPECT_EQ(descriptor.sizes, (Pair{2, 3}));
  EXPECT_EQ(descriptor.strides, (Pair{-10, 2}));

  matrix.offset = 5;
  descriptor = describe(matrix, view);
  EXPECT_EQ(descriptor.aligned, data + 15);
  EXPECT_EQ(descriptor.offset, 5);
}

TEST_F(Arguments, UnalignedScalarArrivesAligned) {
  char *odd = reinterpret_cast<char *>(data) + 1;
  int32_t value = 1234567;
  std::memcpy(odd, &value, sizeof(value));
  valueOf(call(*host, {"f", {scalarType()}}, {{odd}}, [&](void **slots) {
    ASSERT_EQ(reinterpret_cast<uintptr_t>(slots[0]) % 4, 0U);
    EXPECT_EQ(*static_cast<int32_t *>(slots[0]), value);
  }));
}
