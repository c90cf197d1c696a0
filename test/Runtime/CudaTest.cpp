//===- CudaTest.cpp - Calls on a mock GPU ---------------------------------===//

#include "MockDriver.h"
#include "Support.h"

#include <algorithm>
#include <numeric>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

static void launch(const char *kernel, void *first, void *second) {
  ccclRtLaunch(kernel, 1, 32, /*sharedBytes=*/0,
               std::array<void *, 2>{&first, &second}.data());
}

/// Returns one element, which a kernel sets to 7.
static void returnSeven(void **slots) {
  static int32_t seven = 7;
  getMemRef(slots[0]) = allocateMemRef(1);
  launch("copy", getMemRef(slots[0]).aligned, &seven);
}

namespace {
using Calls = std::vector<std::string>;

constexpr const char *kSetMode = "cuThreadExchangeStreamCaptureMode";
constexpr size_t kCachedWorkspaceBytes = 128 * 1024;

class Cuda : public testing::Test {
protected:
  void SetUp() override {
    mock.kernels["copy"] = {[](int32_t *to, int32_t *from) { *to = *from; }};
    program = valueOf(Executable::createForCuda(valueOf(getGpu()), "cubin"));
    mock.calls.clear();
  }

  void TearDown() override {
    mock.inject = nullptr;
    program.reset();
    EXPECT_EQ(countLeaks(), 0);
    EXPECT_EQ(mock.numModules, 0);
    EXPECT_TRUE(mock.contextStack.empty());
  }

  int countLeaks() {
    mock.runAllStreams();
    return mock.numEvents +
           std::ranges::count_if(mock.allocations, [](auto &entry) {
             return entry.second.bytes != kCachedWorkspaceBytes;
           });
  }

  Result<Results> run(const Body &body, CUstream stream = nullptr,
                      std::vector<ValueType> results = {}) {
    mock.calls.clear();
    return call(*program, {"f", {}, std::move(results)}, {}, body, stream);
  }

  /// The workspace that a kernel is given, whose start it expects to be zero.
  void *useWorkspace(CUstream stream, int64_t bytes = 64) {
    mock.kernels["check"] = {[](int32_t *workspace, int32_t *) {
      EXPECT_EQ(Ints(workspace, workspace + 4), Ints(4));
    }};
    void *workspace = nullptr;
    valueOf(run(
        [&](void **) {
          workspace = ccclRtGetWorkspace(bytes);
          launch("check", workspace, nullptr);
          ccclRtFree(workspace);
        },
        stream));
    return workspace;
  }

  void *useScratch(CUstream stream) {
    void *scratch = nullptr;
    valueOf(run(
        [&](void **) {
          scratch = allocateMemRef(4).allocated;
          ccclRtFree(scratch);
        },
        stream));
    return scratch;
  }

  int countCalls(const char *name) {
    return std::ranges::count(mock.calls, name);
  }

  MockDriver &mock = MockDriver::load(CCCL_MLIR_MOCK_DRIVER);
  std::unique_ptr<Executable> program;
};
} // namespace

TEST_F(Cuda, CurrentContextIsFollowedAndRestored) {
  EXPECT_EQ(valueOf(getGpu()).arch, 90);
  std::vector<CUcontext> callers = {&mock.primaryContexts[1]};
  mock.contextStack = callers;
  EXPECT_EQ(valueOf(getGpu()).ordinal, 1);
  EXPECT_EQ(valueOf(getGpu()).arch, 86);
  EXPECT_EQ(errorOf(run([&](void **) {
              EXPECT_EQ(mock.contextStack.back()->device, 0);
              ccclRtAllocateDevice(1, 4);
              ccclRtGetWorkspace(1 << 20);
              ccclRtFail("", "failed", nullptr, 0);
            })),
            "failed");
  EXPECT_EQ(std::exchange(mock.contextStack, {}), callers);
}

TEST_F(Cuda, PrimaryContextIsRetainedAgainAfterAReset) {
  mock.inject = [&](const std::string &name) {
    return name == "cuCtxGetId" && !countCalls("cuDevicePrimaryCtxRetain")
               ? CUDA_ERROR_CONTEXT_IS_DESTROYED
               : CUDA_SUCCESS;
  };
  EXPECT_EQ(errorOf(getGpu()), "");
  EXPECT_EQ(errorOf(getGpu()), "");
  EXPECT_EQ(countCalls("cuDevicePrimaryCtxRetain"), 1);
}

TEST_F(Cuda, WarmCallOnlyLaunches) {
  mock.contextStack = {mock.primaryContexts.data()};
  EXPECT_EQ(useWorkspace(nullptr), useWorkspace(CU_STREAM_LEGACY));
  EXPECT_EQ(mock.calls,
            (Calls{"cuCtxGetCurrent", kSetMode, "cuLaunchKernel", kSetMode}));
  CUstream stream = mock.createStream();
  EXPECT_EQ(useWorkspace(stream), useWorkspace(stream));
  EXPECT_EQ(mock.calls,
            (Calls{"cuCtxGetCurrent", kSetMode, "cuStreamIsCapturing",
                   "cuStreamGetId", "cuLaunchKernel", kSetMode}));
  EXPECT_NE(useWorkspace(stream), useWorkspace(nullptr));
  mock.contextStack.clear();
}

TEST_F(Cuda, NothingCostsNoDriverCall) {
  Results results = valueOf(run(
      [](void **slots) {
        getMemRef(slots[0]) = allocateMemRef(0);
        ccclRtZero(getMemRef(slots[0]).aligned, 0);
        ccclRtFree(allocateMemRef(0).allocated);
        ccclRtLaunch("copy", 0, 32, /*sharedBytes=*/0, nullptr);
      },
      nullptr, {arrayType()}));
  EXPECT_EQ(results[0]->getView().memory, CcclMemoryCuda);
  EXPECT_EQ(read(*results[0]), Ints());
  results.clear();
  EXPECT_EQ(mock.calls, (Calls{"cuCtxGetCurrent", "cuCtxPushCurrent", kSetMode,
                               kSetMode, "cuCtxPopCurrent"}));
}

TEST_F(Cuda, WorkspacesThatCannotBeCached) {
  void *cached = useWorkspace(nullptr);
  EXPECT_NE(useWorkspace(nullptr, kCachedWorkspaceBytes + 1), cached);
  valueOf(run([](void **) {
    EXPECT_NE(ccclRtGetWorkspace(16), ccclRtGetWorkspace(16));
  }));

  CUstream stream = mock.createStream();
  cached = useWorkspace(stream);
  stream->isCapturing = true;
  EXPECT_NE(useWorkspace(stream), cached);
}

TEST_F(Cuda, CachedWorkspacesAreBounded) {
  // On the second GPU, so that the other tests still get theirs.
  program =
      valueOf(Executable::createForCuda(valueOf(getGpu(nullptr, 1)), "cubin"));
  for (int i = 0; i < 200; ++i)
    useWorkspace(mock.createStream());
  mock.runAllStreams();
  EXPECT_EQ(std::ranges::count_if(
                mock.allocations,
                [](auto &entry) { return entry.second.device == 1; }),
            64);
}

TEST_F(Cuda, ResultOutlivesItsStreamAndProgram) {
  CUstream stream = mock.createStream();
  Results results = valueOf(run(returnSeven, stream, {arrayType()}));
  EXPECT_EQ(stream->numDone, 0U);
  stream->isDestroyed = true;
  EXPECT_EQ(read(*results[0]), Ints{7});
  program.reset();
  EXPECT_EQ(read(*results[0]), Ints{7});
}

TEST_F(Cuda, ResultIsFreedAfterTheWorkOfItsCall) {
  CUstream stream = mock.createStream();
  valueOf(run(returnSeven, stream, {arrayType()}));
  EXPECT_EQ(errorOf(program->synchronize(nullptr)), "");
  EXPECT_EQ(stream->numDone, 1U);
}

TEST_F(Cuda, OnlyTheLegacyStreamReusesADroppedResult) {
  auto getResult = [&](CUstream stream) {
    return valueOf(run(returnSeven, stream, {arrayType()}));
  };
  void *dropped = getResult(nullptr)[0]->getView().data;
  EXPECT_NE(getResult(mock.createStream())[0]->getView().data, dropped);
  Results held = getResult(nullptr);
  EXPECT_EQ(countCalls("cuMemAllocFromPoolAsync"), 0);
  EXPECT_EQ(held[0]->getView().data, dropped);
  EXPECT_NE(getResult(nullptr)[0]->getView().data, dropped);
}

TEST_F(Cuda, FewDroppedResultsAreKept) {
  auto drop = [&](int length) {
    valueOf(
        run([&](void **slots) { getMemRef(slots[0]) = allocateMemRef(length); },
            nullptr, {arrayType()}));
  };
  constexpr int kLongest = (1 << 20) / sizeof(int32_t);
  drop(kLongest + 1);
  EXPECT_EQ(countLeaks(), 0);
  for (int length = 1; length <= 20; ++length)
    drop(length);
  EXPECT_EQ(countLeaks(), 16);

  // Large ones are counted apart, and the oldest goes first.
  for (int length : {5000, 6000, kLongest})
    drop(length);
  EXPECT_EQ(countLeaks(), 18);
  for (int length : {5, 6000, kLongest, 5000}) {
    drop(length);
    EXPECT_EQ(countCalls("cuMemAllocFromPoolAsync"), length == 5000);
  }
}

TEST_F(Cuda, ScratchMemoryIsReusedOnlyOnItsOwnStream) {
  CUstream stream = mock.createStream();
  void *scratch = useScratch(stream);
  EXPECT_NE(useScratch(nullptr), scratch);
  EXPECT_NE(useScratch(mock.createStream()), scratch);
  EXPECT_EQ(useScratch(stream), scratch);
  EXPECT_EQ(countCalls("cuMemAllocFromPoolAsync"), 0);
  EXPECT_EQ(countCalls("cuMemFreeAsync"), 0);
}

TEST_F(Cuda, GraphHasScratchMemoryOfItsOwn) {
  CUstream stream = mock.createStream();
  void *kept = useScratch(stream);
  stream->isCapturing = true;
  EXPECT_NE(useScratch(stream), kept);
  EXPECT_EQ(countCalls("cuMemFreeAsync"), 1);
}

TEST_F(Cuda, FewStreamsKeepScratchMemory) {
  for (int i = 0; i < 20; ++i)
    useScratch(mock.createStream());
  EXPECT_EQ(countLeaks(), 8);
  useScratch(nullptr);
  EXPECT_EQ(countLeaks(), 9);
}

TEST_F(Cuda, ScratchMemoryStaysIfItsProgramCannotWait) {
  void *scratch = useScratch(mock.createStream());
  mock.inject = [](const std::string &name) {
    return name == "cuCtxSynchronize" ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                                      : CUDA_SUCCESS;
  };
  program.reset();
  EXPECT_EQ(countCalls("cuMemFreeAsync"), 0);

  mock.allocations.erase(reinterpret_cast<CUdeviceptr>(scratch));
  std::free(scratch);
  mock.numModules = 0;
}

TEST_F(Cuda, ResultsShareAnEventThatFollowsAllTheirCopies) {
  auto returnTwo = [](void **slots) {
    returnSeven(slots);
    returnSeven(slots + 1);
  };
  auto returnOneTwice = [](void **slots) {
    returnSeven(slots);
    getMemRef(slots[1]) = getMemRef(slots[0]);
  };
  for (const Body &body : {Body(returnTwo), Body(returnOneTwice)}) {
    Results results =
        valueOf(run(body, mock.createStream(), {arrayType(), arrayType()}));
    EXPECT_EQ(mock.numEvents, 1);
    results[0].reset();
    EXPECT_EQ(read(*results[1]), Ints{7});
  }
}

TEST_F(Cuda, OrderStreams) {
  CUstream producer = mock.createStream(), waiter = mock.createStream();
  Results results = valueOf(run(returnSeven, producer, {arrayType()}));
  EXPECT_EQ(errorOf(program->orderStreams(producer, waiter)), "");
  EXPECT_EQ(errorOf(program->synchronize(waiter)), "");
  EXPECT_EQ(producer->numDone, 1U);
}

TEST_F(Cuda, OrderStreamsKeepsACaptureValid) {
  CUstream captured = mock.createStream(), other = mock.createStream();
  captured->isCapturing = true;
  for (CUstream producer : {other, CUstream()})
    EXPECT_CONTAINS(errorOf(program->orderStreams(producer, captured)),
                    "captured in a graph cannot wait for one that is not");
  EXPECT_CONTAINS(errorOf(program->orderStreams(captured, nullptr)),
                  "the legacy default stream cannot wait");
  EXPECT_EQ(countCalls("cuEventRecord"), 0);

  // Another stream may join the capture, and leave it again.
  EXPECT_EQ(errorOf(program->orderStreams(captured, other)), "");
  other->isCapturing = true;
  EXPECT_EQ(errorOf(program->orderStreams(other, captured)), "");
  EXPECT_EQ(countCalls("cuStreamWaitEvent"), 2);
}

TEST_F(Cuda, DeviceArraysAreUsedInPlaceOnTheirOwnGpu) {
  Results results = valueOf(run(returnSeven, nullptr, {arrayType()}));
  View view = {results[0]->getView().data, {1}, {}, CcclMemoryCuda};
  auto use = [&](const Executable &executable) {
    return errorOf(
        call(executable, {"f", {written()}}, {view}, [&](void **slots) {
          EXPECT_EQ(getMemRef(slots[0]).aligned, view.data);
        }));
  };
  EXPECT_EQ(use(*program), "");
  EXPECT_EQ(countCalls("cuStreamSynchronize"), 0);
  EXPECT_EQ(
      use(*valueOf(Executable::createForCuda(valueOf(getGpu(nullptr, 1)), ""))),
      "argument 0 of @f: expected an array on GPU 1, got one on GPU 0");
}

TEST_F(Cuda, StagingKeepsLayoutAndCopiesBackOnlyWrittenElements) {
  Ints memory(16), other = {50, 51};
  std::iota(memory.begin(), memory.end(), 0);
  mock.kernels["negate"] = {[](int32_t *begin, int32_t *end) {
    std::transform(begin, end, begin, std::negate());
  }};
  View input = {&memory[1], {4}}, reversed = {&memory[9], {3}, {-12}},
       tail = {&memory[8], {3}};
  valueOf(call(
      *program, {"f", {written(), arrayType(), arrayType(), arrayType()}},
      {reversed, viewOf(other), tail, input},
      [&](void **slots) {
        int32_t *first = getMemRef(slots[3]).aligned,
                *apart = getMemRef(slots[1]).aligned;
        EXPECT_NE(first, &memory[1]);
        EXPECT_EQ(reinterpret_cast<uintptr_t>(first) % 16, 4U);
        EXPECT_EQ(getMemRef(slots[0]).aligned, first + 8);
        EXPECT_EQ(getMemRef(slots[0]).strides[0], -3);
        EXPECT_EQ(getMemRef(slots[2]).aligned, first + 7);
        launch("negate", first, first + 10);
        launch("negate", apart, apart + 2);
      },
      mock.createStream()));
  EXPECT_EQ(memory,
            (Ints{0, 1, 2, -3, 4, 5, -6, 7, 8, -9, 10, 11, 12, 13, 14, 15}));
  EXPECT_EQ(other, (Ints{50, 51}));
  EXPECT_EQ(countCalls("cuMemcpyAsync"), 2);
}

TEST_F(Cuda, MoreSharedMemoryThanTheDeviceHas) {
  EXPECT_CONTAINS(errorOf(call(*program, {"f", {}}, {},
                               [](void **) {
                                 ccclRtLaunch("copy", 1, 32, 1 << 20, nullptr);
                               })),
                  "cannot launch kernel 'copy': cuFuncSetAttribute failed");
}

TEST_F(Cuda, FailedCallLeavesHostArraysAlone) {
  Ints values = {1, 2};
  CUstream stream = mock.createStream();
  EXPECT_EQ(errorOf(call(
                *program, {"f", {written()}}, {viewOf(values)},
                [](void **slots) {
                  ccclRtZero(getMemRef(slots[0]).aligned, 8);
                  launch("missing", nullptr, nullptr);
                },
                stream)),
            "cannot launch kernel 'missing': cuModuleGetFunction failed with "
            "CUDA_ERROR_NOT_FOUND: description");
  // The copy from the host has ended.
  EXPECT_GE(stream->numDone, 1U);
  mock.runAllStreams();
  EXPECT_EQ(values, (Ints{1, 2}));
}

TEST_F(Cuda, GlobalIsUploadedOnceForAllStreams) {
  static const Ints initializer = {1, 2, 3};
  auto returnReversed = [](void **slots) {
    auto *global =
        static_cast<int32_t *>(ccclRtGetDeviceGlobal(initializer.data(), 12));
    getMemRef(slots[0]) = {global, global, 2, {2}, {-2}};
  };
  Results first =
      valueOf(run(returnReversed, mock.createStream(), {arrayType()}));
  Results second =
      valueOf(run(returnReversed, mock.createStream(), {arrayType()}));
  EXPECT_EQ(countCalls("cuMemcpyHtoDAsync"), 0);
  EXPECT_EQ(read(*second[0]), (Ints{3, 1}));
  program.reset();
  mock.runAllStreams();
  EXPECT_EQ(read(*first[0]), (Ints{3, 1}));
}

TEST_F(Cuda, CaptureRefusesWhatAGraphCannotDo) {
  CUstream stream = mock.createStream();
  stream->isCapturing = true;
  Ints values = {1};
  EXPECT_CONTAINS(errorOf(run(returnSeven, stream, {arrayType()})),
                  "@f cannot return an array from the pool while its stream is "
                  "captured in a graph; give the call scratch memory");
  EXPECT_CONTAINS(errorOf(call(
                      *program, {"f", {arrayType()}}, {viewOf(values)},
                      [](void **) {}, stream)),
                  "cannot take an array in host memory");
  EXPECT_CONTAINS(errorOf(run(
                      [&](void **) {
                        ccclRtCopyToHost(values.data(),
                                         allocateMemRef(1).aligned, 4, 1);
                      },
                      stream)),
                  "cannot read device memory");
}

TEST_F(Cuda, GlobalIsUploadedOutsideACapture) {
  static const int32_t initializer = 5;
  CUstream stream = mock.createStream();
  stream->isCapturing = true;
  mock.inject = [&](const std::string &name) {
    return name == "cuStreamSynchronize" &&
                   mock.captureMode != CU_STREAM_CAPTURE_MODE_RELAXED
               ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
               : CUDA_SUCCESS;
  };
  valueOf(run(
      [](void **) {
        EXPECT_EQ(
            *static_cast<int32_t *>(ccclRtGetDeviceGlobal(&initializer, 4)), 5);
      },
      stream));
  EXPECT_TRUE(stream->work.empty());
  EXPECT_EQ(mock.captureMode, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

TEST_F(Cuda, OutOfMemoryTrimsAndRetries) {
  // More than a program keeps for reuse.
  auto allocate = [](void **) { allocateMemRef(1000000); };
  bool trimmingHelps = true;
  mock.inject = [&](const std::string &name) {
    bool hasRoom = trimmingHelps && countCalls("cuCtxSynchronize") &&
                   countCalls("cuMemPoolTrimTo");
    return name == "cuMemAllocFromPoolAsync" && !hasRoom
               ? CUDA_ERROR_OUT_OF_MEMORY
               : CUDA_SUCCESS;
  };
  EXPECT_EQ(errorOf(run(allocate)), "");
  trimmingHelps = false;
  Result<Results> results = run(allocate);
  ASSERT_TRUE(results.failed());
  EXPECT_EQ(results.error().kind, CcclErrorOutOfMemory);
  EXPECT_CONTAINS(errorOf(results), "cannot allocate 4000000 bytes on GPU 0");
}

TEST_F(Cuda, EachDriverFailureIsReportedByNameAndLeaksNothing) {
  static const int32_t initializer = 5;
  Ints values(4);
  int32_t scalar = 0;
  auto useEverything = [&](void **slots) {
    MemRef<1> result = getMemRef(slots[1]) = allocateMemRef(1);
    ccclRtZero(result.aligned, 4);
    ccclRtGetWorkspace(1 << 20);
    ccclRtGetWorkspace(16);
    launch("copy", result.aligned, ccclRtGetDeviceGlobal(&initializer, 4));
    launch("copy", getMemRef(slots[0]).aligned, result.aligned);
    ccclRtCopyToHost(&scalar, result.aligned, 4, 1);
  };
  CUstream stream = mock.createStream();
  useWorkspace(stream);
  for (int numBefore = 0;; ++numBefore) {
    std::string failed;
    mock.inject = [&, remaining = numBefore](const std::string &name) mutable {
      // Nothing can be done about a failure to release.
      if (name == "cuMemFreeAsync" || name == "cuCtxPopCurrent" ||
          (name == kSetMode &&
           mock.captureMode == CU_STREAM_CAPTURE_MODE_RELAXED) ||
          remaining-- != 0)
        return CUDA_SUCCESS;
      failed = name;
      return CUDA_ERROR_UNKNOWN;
    };
    {
      Result<Results> results =
          call(*program, {"f", {written()}, {arrayType()}}, {viewOf(values)},
               useEverything, stream);
      mock.inject = nullptr;
      if (failed.empty()) {
        EXPECT_EQ(read(*valueOf(std::move(results))[0]), Ints{5});
        EXPECT_GT(numBefore, 20);
        break;
      }
      EXPECT_CONTAINS(errorOf(results), failed + " failed with error 999");
    }
    program = valueOf(Executable::createForCuda(valueOf(getGpu()), "cubin"));
    EXPECT_EQ(countLeaks(), 0) << failed;
    EXPECT_TRUE(mock.contextStack.empty()) << failed;
  }
  EXPECT_EQ(values[0], 5);
  EXPECT_EQ(scalar, 5);
}
