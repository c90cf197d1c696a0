//===- SimulatorTest.cpp - Hand-written kernels on the simulator ----------===//

#include "Support.h"
#include "cccl-mlir/Runtime/SimulatorAbi.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <thread>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

constexpr const char *kHere = "k.mlir:1:1";
constexpr const char *kThere = "k.mlir:2:2";

static int threadId() { return ccclSimThreadId(); }
static int blockId() { return ccclSimBlockId(); }

static int32_t load(const int32_t *pointer,
                    CcclSimAccess access = CcclSimRead) {
  ccclSimCheckAccess(pointer, 4, 4, access, kHere);
  return *pointer;
}

static void store(int32_t *pointer, int32_t value,
                  CcclSimAccess access = CcclSimWrite) {
  ccclSimCheckAccess(pointer, 4, 4, access, kHere);
  *pointer = value;
}

static int32_t *getShared(int64_t index, int64_t size) {
  return static_cast<int32_t *>(ccclSimSharedMemory(index, size * 4));
}

using Kernel = std::function<void()>;

static void launch(int64_t blocks, int64_t threads, const Kernel &kernel) {
  ccclRtLaunch("k", blocks, threads, /*sharedBytes=*/0,
               std::array<void *, 1>{const_cast<Kernel *>(&kernel)}.data());
}

namespace {
class Simulator : public testing::Test {
protected:
  void TearDown() override { unsetenv("CCCL_MLIR_SIM_SEED"); }

  static void setSeed(int seed) {
    setenv("CCCL_MLIR_SIM_SEED", std::to_string(seed).c_str(), /*replace=*/1);
  }

  /// Runs host code whose arguments are `in` and `out`, and returns its error.
  std::string runHost(const std::function<void()> &body) {
    return errorOf(call(*simulator, {"f", {arrayType(), written()}},
                        {viewOf(in), viewOf(out)}, [&](void **) { body(); }));
  }

  std::string run(int64_t blocks, int64_t threads, const Kernel &kernel) {
    return runHost([&] { launch(blocks, threads, kernel); });
  }

  std::unique_ptr<Executable> simulator = Executable::createForSimulator(
      {{"k",
        [](void **parameters) { (*static_cast<Kernel *>(parameters[0]))(); }}});
  Ints in = Ints(100);
  Ints out = Ints(100);
};
} // namespace

TEST_F(Simulator, EachThreadRunsOnce) {
  for (auto [blocks, threads] :
       {std::pair{0, 32}, {70, 1}, {50, 96}, {9, 1024}}) {
    out.assign(blocks * threads, 0);
    EXPECT_EQ(run(blocks, threads,
                  [&] {
                    int32_t *mine =
                        &out[blockId() * ccclSimBlockDim() + threadId()];
                    store(mine, load(mine) + ccclSimGridDim());
                  }),
              "");
    EXPECT_EQ(out, Ints(blocks * threads, blocks));
  }
}

TEST_F(Simulator, BadLaunches) {
  EXPECT_CONTAINS(run(1, 48, [] {}), "one thread or of whole warps, got 48");
  EXPECT_CONTAINS(run(1, 2048, [] {}), "got 1 of 2048");
  EXPECT_CONTAINS(run(int64_t{1} << 31, 32, [] {}), "got 2147483648 of 32");
  EXPECT_CONTAINS(
      runHost([] { ccclRtLaunch("other", 1, 1, /*sharedBytes=*/0, nullptr); }),
      "no such kernel");
}

TEST_F(Simulator, ShufflesAndBallots) {
  out.resize(3 * 64);
  EXPECT_EQ(run(3, 64,
                [&] {
                  int lane = threadId() % 32, sum = threadId();
                  for (int distance = 1; distance < 32; distance *= 2)
                    if (int earlier =
                            ccclSimShuffle(sum, lane - distance, 1, kHere);
                        lane >= distance)
                      sum += earlier;
                  store(&out[blockId() * 64 + threadId()], sum);
                  EXPECT_EQ(ccclSimShuffle(lane, 32, 2, kHere), lane);
                  EXPECT_EQ(ccclSimShuffle(lane, -1, 3, kHere), lane);
                  EXPECT_EQ(ccclSimBallot(lane & 2, 4, kHere),
                            static_cast<int32_t>(0xcccccccc));
                  EXPECT_EQ(ccclSimMatch(lane % 4, 5, kHere),
                            static_cast<int32_t>(0x11111111U << lane % 4));
                }),
            "");
  for (int i = 0; i < 3 * 64; ++i)
    EXPECT_EQ(out[i], (i % 32 + 1) * (2 * (i % 64) - i % 32) / 2);
}

TEST_F(Simulator, MissingBarrierShows) {
  auto countWrong = [&](bool hasBarrier) {
    int numWrong = 0;
    EXPECT_EQ(run(40, 128,
                  [&] {
                    int32_t *shared = getShared(0, 128);
                    store(&shared[threadId()], blockId());
                    if (hasBarrier)
                      ccclSimBarrier(1, kHere);
                    numWrong += load(&shared[127 - threadId()]) != blockId();
                  }),
              "");
    return numWrong;
  };
  EXPECT_EQ(countWrong(true), 0);
  EXPECT_GT(countWrong(false), 0);
}

TEST_F(Simulator, LookBackReallyWaits) {
  for (int threads : {32, 1024}) {
    out.assign(100, 0);
    int numWaits = 0;
    EXPECT_EQ(run(100, threads,
                  [&] {
                    if (threadId() < 32) {
                      int32_t earlier = 0;
                      while (blockId() > 0 &&
                             ccclSimBallot(!(earlier = load(&out[blockId() - 1],
                                                            CcclSimAtomicRead)),
                                           1, kHere))
                        ++numWaits;
                      if (threadId() == 0)
                        store(&out[blockId()], earlier + 1, CcclSimAtomicWrite);
                    }
                    ccclSimBarrier(2, kHere);
                  }),
              "");
    EXPECT_EQ(out.back(), 100);
    EXPECT_GT(numWaits, 0);
  }
}

TEST_F(Simulator, SeedDecidesTheOrder) {
  auto getOrder = [&](int seed) {
    setSeed(seed);
    Ints order;
    EXPECT_EQ(run(4, 64, [&] { order.push_back(blockId() * 64 + threadId()); }),
              "");
    return order;
  };
  EXPECT_EQ(getOrder(1), getOrder(1));
  EXPECT_NE(getOrder(1), getOrder(2));
  setSeed(-1);
  EXPECT_EQ(
      run(1, 1, [] {}),
      "CCCL_MLIR_SIM_SEED: expected an unsigned 64-bit integer, got '-1'");
}

TEST_F(Simulator, Deadlock) {
  auto spinOnTwo = [&] {
    while (!load(&out[0], CcclSimAtomicRead) &&
           !load(&out[1], CcclSimAtomicRead))
      ccclSimBallot(0, 1, kThere);
  };
  EXPECT_CONTAINS(run(2, 64, spinOnTwo), "k.mlir:1:1: error: deadlock");
  // No GPU promises to start a later block while an earlier one waits.
  EXPECT_CONTAINS(run(1000, 1,
                      [&] {
                        if (blockId() == 999)
                          store(&out[0], 1, CcclSimAtomicWrite);
                        while (!load(&out[0], CcclSimAtomicRead))
                          continue;
                      }),
                  "deadlock");
}

TEST_F(Simulator, ManyDifferentAtomicReadsAreNoDeadlock) {
  in.resize(3'000'000);
  EXPECT_EQ(run(1, 1,
                [&] {
                  for (const int32_t &value : in)
                    load(&value, CcclSimAtomicRead);
                }),
            "");
}

TEST_F(Simulator, Divergence) {
  auto barrier = [](int site) { ccclSimBarrier(site, site ? kHere : kThere); };
  auto shuffle = [](int site) {
    ccclSimShuffle(0, 0, 2 + site, site ? kHere : kThere);
  };
  // Each is reported whichever thread comes first.
  for (int seed = 0; seed < 16; ++seed) {
    setSeed(seed);
    std::string sites = run(1, 64, [&] { barrier(threadId() / 32); });
    EXPECT_CONTAINS(sites, "divergent barrier");
    EXPECT_CONTAINS(sites, kHere);
    EXPECT_CONTAINS(sites, kThere);
    EXPECT_CONTAINS(run(1, 64, [&] { shuffle(threadId() % 2); }),
                    "divergent shuffle");
    EXPECT_CONTAINS(
        run(1, 32, [&] { threadId() % 2 ? shuffle(0) : barrier(0); }),
        "wait at a different");
    EXPECT_CONTAINS(run(1, 64, [&] { threadId() < 32 ? barrier(1) : void(); }),
                    "k.mlir:1:1: error: divergent barrier");
    EXPECT_CONTAINS(run(1, 32, [&] { threadId() % 2 ? shuffle(1) : void(); }),
                    "has exited");
    EXPECT_EQ(run(1, 64, [&] { threadId() < 32 ? shuffle(0) : void(); }), "");
  }
  EXPECT_CONTAINS(run(1, 1, [&] { shuffle(0); }), "only one thread");
  EXPECT_EQ(run(2, 1, [&] { barrier(0); }), "");
}

TEST_F(Simulator, OutOfBounds) {
  EXPECT_EQ(
      run(4, 32,
          [&] {
            if (int i = blockId() * 32 + threadId(); i <= 100)
              store(out.data() + i, 0);
          }),
      "k.mlir:1:1: error: write of 4 bytes is out of bounds: it is at offset "
      "400 of argument 1, which has 400 bytes (kernel 'k', block 3, thread 4)");
  EXPECT_CONTAINS(
      run(1, 1, [&] { ccclSimCheckAccess(&in[98], 16, 4, CcclSimRead, ""); }),
      "read of 16 bytes is out of bounds");
  EXPECT_CONTAINS(run(1, 1, [] { load(getShared(3, 8) - 1); }),
                  "offset -4 of shared array 3");
  EXPECT_CONTAINS(run(1, 1, [] { load(nullptr); }),
                  "no argument or live device allocation");
  EXPECT_CONTAINS(runHost([&] { ccclRtZero(out.data(), 404); }),
                  "out of bounds");
  EXPECT_CONTAINS(runHost([&] { ccclRtCopyToHost(out.data(), &in[99], 8, 1); }),
                  "out of bounds");
}

TEST_F(Simulator, MisalignedOrReadOnly) {
  EXPECT_CONTAINS(
      run(1, 1, [&] { ccclSimCheckAccess(&in[1], 16, 16, CcclSimRead, ""); }),
      "read of 16 bytes is misaligned: its address is 4 past a multiple of 16");
  EXPECT_CONTAINS(run(1, 1, [&] { store(&in[1], 0); }),
                  "write of 4 bytes to argument 0, which is read-only");
}

TEST_F(Simulator, OnlyLiveDeviceMemoryIsValid) {
  static const int32_t initializer = 7;
  auto touch = [&](const std::function<void *()> &get) {
    return runHost([&] {
      auto *pointer = static_cast<int32_t *>(get());
      launch(1, 1, [=] { load(pointer); });
    });
  };
  EXPECT_EQ(touch([] { return ccclRtAllocateDevice(1, 4); }), "");
  EXPECT_EQ(touch([] { return ccclRtGetDeviceGlobal(&initializer, 4); }), "");
  EXPECT_CONTAINS(touch([] { return ccclRtAllocateHost(1, 4); }),
                  "out of bounds");
  EXPECT_CONTAINS(touch([] {
                    void *pointer = ccclRtAllocateDevice(1, 4);
                    ccclRtFree(pointer);
                    return pointer;
                  }),
                  "out of bounds");
}

TEST_F(Simulator, StacksAreLargeAndPrivate) {
  EXPECT_EQ(run(2, 32,
                [] {
                  std::array<int32_t, 100'000> local;
                  store(&local.front(), threadId());
                  ccclSimBarrier(1, kHere);
                  EXPECT_EQ(load(&local.front()), threadId());
                }),
            "");
  const int32_t *foreign = nullptr;
  EXPECT_CONTAINS(run(1, 32,
                      [&] {
                        int32_t local = 0;
                        foreign = &local;
                        ccclSimBarrier(1, kHere);
                        load(foreign);
                      }),
                  "out of bounds");
}

TEST_F(Simulator, FreshMemoryIsPoisoned) {
  auto isPoison = [](int32_t bits) {
    return std::isnan(std::bit_cast<float>(bits));
  };
  EXPECT_EQ(runHost([&] {
              EXPECT_TRUE(isPoison(allocateMemRef(3).aligned[2]));
              auto *workspace = static_cast<int32_t *>(ccclRtGetWorkspace(20));
              EXPECT_EQ(workspace[3], 0);
              EXPECT_TRUE(isPoison(workspace[4]));
            }),
            "");
  EXPECT_EQ(run(100, 1,
                [&] {
                  EXPECT_TRUE(isPoison(load(getShared(0, 1))));
                  store(getShared(0, 1), 0);
                }),
            "");
}

TEST_F(Simulator, WorkspaceMustBeLeftZero) {
  auto dirty = [&](int index) {
    return runHost([&] {
      auto *word = static_cast<int32_t *>(ccclRtGetWorkspace(20)) + index;
      launch(1, 1, [=] { store(word, 1); });
    });
  };
  EXPECT_EQ(dirty(4), "");
  EXPECT_EQ(
      dirty(3),
      "kernel 'k' did not leave the first 16 bytes of its workspace zero");
}

TEST_F(Simulator, FaultsOnManyHostThreadsStayApart) {
  std::vector<std::jthread> threads(4);
  for (int id = 0; std::jthread &thread : threads)
    thread = std::jthread([this, id = id++] {
      for (int i = 0; i < 50; ++i)
        EXPECT_EQ(run(4, 256,
                      [id] {
                        ccclSimBarrier(1, kHere);
                        if (blockId() == id && threadId() == 9)
                          ccclSimFail("", "failed");
                        ccclSimBarrier(2, kHere);
                      }),
                  "failed (kernel 'k', block " + std::to_string(id) +
                      ", thread 9)");
    });
}
