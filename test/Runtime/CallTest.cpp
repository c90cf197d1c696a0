//===- CallTest.cpp - Results, failures and globals on the host -----------===//

#include "Support.h"

#include <numeric>
#include <thread>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

namespace {
class HostCall : public testing::Test {
protected:
  Result<Results> run(const Body &body, std::vector<ValueType> results = {}) {
    return call(*host, {"f", {}, std::move(results)}, {}, body);
  }

  std::unique_ptr<Executable> host = Executable::createForHost();
};
} // namespace

TEST_F(HostCall, ResultsOwnTheirMemoryAndOutliveTheProgram) {
  Results results = valueOf(run(
      [](void **slots) {
        MemRef<1> all = allocateMemRef(6);
        std::iota(all.aligned, all.aligned + 6, 0);
        getMemRef(slots[0]) = all;
        getMemRef<2>(slots[1]) = {
            all.allocated, all.aligned, 5, {2, 2}, {-1, -3}};
        *static_cast<int32_t *>(slots[2]) = 42;
      },
      {arrayType(), arrayType({2, 2}), scalarType()}));
  host.reset();
  auto *base = static_cast<int32_t *>(results[0]->getView().data);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(base) % 256, 0U);
  EXPECT_EQ(results[1]->getView().strides[1], -12);
  std::fill_n(base, 6, -1);
  results[0].reset();
  EXPECT_EQ(read(*results[1]), (Ints{5, 2, 4, 1}));
  EXPECT_EQ(read(*results[2]), Ints{42});
}

TEST_F(HostCall, ReturnedArgumentIsCopied) {
  Ints values = {1, 2, 3};
  Results results = valueOf(call(
      *host, {"f", {arrayType()}, {arrayType()}}, {{&values[2], {2}, {-8}}},
      [](void **slots) { getMemRef(slots[1]) = getMemRef(slots[0]); }));
  values.assign(3, 0);
  EXPECT_EQ(read(*results[0]), (Ints{3, 1}));
}

TEST_F(HostCall, EmptyResult) {
  Results results = valueOf(run(
      [](void **slots) {
        ccclRtFree(allocateMemRef(0).allocated);
        getMemRef(slots[0]) = allocateMemRef(0);
      },
      {arrayType()}));
  EXPECT_EQ(read(*results[0]), Ints());
  EXPECT_NE(results[0]->getView().data, nullptr);
}

TEST_F(HostCall, FailureMessages) {
  constexpr std::array<int64_t, 2> kValues = {-3, 4};
  Result<Results> located = run([&](void **) {
    ccclRtFail("a.mlir:1:2", "{} is not {}, nor {}", kValues.data(), 2);
  });
  ASSERT_EQ(errorOf(located), "a.mlir:1:2: error: -3 is not 4, nor {}");
  EXPECT_EQ(located.error().kind, CcclErrorExecution);
  EXPECT_EQ(errorOf(run([&](void **) {
              ccclRtFail("", "only {}", kValues.data(), 2);
            })),
            "only -3");
}

TEST_F(HostCall, BadAllocations) {
  EXPECT_EQ(errorOf(run([](void **) { ccclRtAllocateHost(-2, 4); })),
            "expected a size that is not negative, got -2");
  for (int64_t elementSize : {1, 8}) {
    Result<Results> results = run(
        [&](void **) { ccclRtAllocateDevice(int64_t{1} << 62, elementSize); });
    ASSERT_TRUE(results.failed());
    EXPECT_EQ(results.error().kind, CcclErrorOutOfMemory);
  }
  EXPECT_CONTAINS(errorOf(run([](void **) {
                    void *pointer = ccclRtAllocateHost(1, 1);
                    ccclRtFree(pointer);
                    ccclRtFree(pointer);
                  })),
                  "already freed");
}

TEST_F(HostCall, GlobalsBelongToTheProgram) {
  static const int32_t initializer = 10;
  int32_t seen = 0;
  auto increment = [&](void **) {
    seen = ++*static_cast<int32_t *>(ccclRtGetDeviceGlobal(&initializer, 4));
  };
  valueOf(run(increment));
  valueOf(run(increment));
  EXPECT_EQ(seen, 12);
  host = Executable::createForHost();
  valueOf(run(increment));
  EXPECT_EQ(seen, 11);
}

TEST_F(HostCall, FailureEndsOnlyItsOwnCall) {
  auto failWith = [](const char *message) {
    ccclRtFail("", message, nullptr, 0);
  };
  EXPECT_EQ(errorOf(run([&](void **) {
              EXPECT_EQ(errorOf(run([&](void **) { failWith("inner"); })),
                        "inner");
              std::thread([&] {
                EXPECT_EQ(errorOf(run([&](void **) { failWith("thread"); })),
                          "thread");
              }).join();
              failWith("outer");
            })),
            "outer");
}
