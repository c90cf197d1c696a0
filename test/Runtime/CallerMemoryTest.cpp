//===- CallerMemoryTest.cpp - Allocators and scratch, on a mock GPU -------===//

#include "MockDriver.h"
#include "Support.h"

#include <algorithm>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

constexpr CUdeviceptr kAlignment = 256;

/// Needs 1024 + 512 bytes at once, and returns one zero.
static void useMemory(void **slots) {
  void *first = ccclRtAllocateDevice(1000, 1);
  void *workspace = ccclRtGetWorkspace(300);
  ccclRtLaunch("check", 1, 32, 0,
               std::array<void *, 2>{&workspace, &first}.data());
  ccclRtFree(first);
  getMemRef(slots[0]) = allocateMemRef(1);
  ccclRtZero(getMemRef(slots[0]).aligned, 4);
  ccclRtAllocateDevice(700, 1);
}

namespace {
class CallerMemoryTest : public testing::Test {
protected:
  void SetUp() override {
    mock.kernels["check"] = {[](int32_t *workspace, int32_t *) {
      EXPECT_EQ(Ints(workspace, workspace + 4), Ints(4));
    }};
    memory.fill(-1);
    mock.allocations[getBase()] = {sizeof(memory)};
    stream->isCapturing = true;
    mock.calls.clear();
  }

  void TearDown() override {
    EXPECT_EQ(std::ranges::count(mock.calls, "cuMemAllocFromPoolAsync"), 0);
    mock.runAllStreams();
    mock.allocations.erase(getBase());
  }

  CUdeviceptr getBase() { return reinterpret_cast<CUdeviceptr>(memory.data()); }

  Result<Results> run(CallerMemory &source) {
    stream->isCapturing = true;
    Result<Results> results =
        call(*program, signature, {}, useMemory, stream, &source);
    stream->isCapturing = false;
    return results;
  }

  /// Fails after `numLeft` allocations.
  AllocatorMemory getAllocator() {
    auto allocate = [](void *data, size_t size, void *stream) -> void * {
      auto &self = *static_cast<CallerMemoryTest *>(data);
      EXPECT_EQ(stream, self.stream);
      if (self.numLeft-- == 0)
        return nullptr;
      void *pointer = &self.memory[self.next += 1024];
      self.live[pointer] = size;
      return pointer;
    };
    auto deallocate = [](void *data, void *pointer, size_t size, void *stream) {
      auto &self = *static_cast<CallerMemoryTest *>(data);
      EXPECT_EQ(stream, self.stream);
      EXPECT_EQ(self.live.extract(pointer).mapped(), size);
    };
    return {{allocate, deallocate, this}, stream};
  }

  alignas(kAlignment) std::array<char, 32768> memory;
  MockDriver &mock = MockDriver::load(CCCL_MLIR_MOCK_DRIVER);
  CUstream stream = mock.createStream();
  std::unique_ptr<Executable> program =
      valueOf(Executable::createForCuda(valueOf(getGpu()), "cubin"));
  Signature signature = {"f", {}, {arrayType()}};
  std::map<void *, size_t> live;
  size_t next = 0;
  int numLeft = -1;
};
} // namespace

TEST_F(CallerMemoryTest, AFailingAllocatorLosesNothing) {
  for (int limit = 0; limit < 4; ++limit) {
    numLeft = limit;
    AllocatorMemory allocator = getAllocator();
    EXPECT_CONTAINS(errorOf(run(allocator)), "the caller's allocator has no");
    EXPECT_TRUE(live.empty());
  }
  AllocatorMemory allocator = getAllocator();
  Results results = valueOf(run(allocator));
  EXPECT_EQ(read(*results[0]), Ints{0});
  EXPECT_EQ(live, (decltype(live){{results[0]->getView().data, 4}}));
  results.clear();
  EXPECT_TRUE(live.empty());
}

TEST_F(CallerMemoryTest, MisalignedMemoryIsGivenBack) {
  next = 8;
  AllocatorMemory allocator = getAllocator();
  EXPECT_CONTAINS(errorOf(run(allocator)), "aligned to 256 bytes");
  EXPECT_TRUE(live.empty());
}

TEST_F(CallerMemoryTest, TheMeasuredSizeServesAnyAlignment) {
  size_t size = valueOf(program->getScratchSize(signature, useMemory, {}));
  EXPECT_EQ(size, 1024 + 512 + kAlignment - 1);
  EXPECT_TRUE(stream->work.empty());
  EXPECT_EQ(std::ranges::count(mock.calls, "cuLaunchKernel"), 0);
  for (size_t offset : {0, 1, 255}) {
    memory.fill(-1);
    ScratchMemory scratch(&memory[offset], size);
    EXPECT_EQ(read(*valueOf(run(scratch))[0]), Ints{0});
  }
  ScratchMemory tooSmall(&memory[1], size - 1);
  EXPECT_EQ(errorOf(run(tooSmall)),
            "out of memory: the scratch memory has 1790 bytes, but the call "
            "needs at least 1791");
}

TEST_F(CallerMemoryTest, AnArgumentInTheScratchIsRefused) {
  ScratchMemory scratch(memory.data(), 1024);
  View inside = {&memory[1020], {2}, {}, CcclMemoryCuda};
  EXPECT_EQ(errorOf(call(
                *program, {"f", {arrayType()}}, {inside}, [](void **) {},
                nullptr, &scratch)),
            "argument 0 of @f: expected an array outside the scratch memory");
}
