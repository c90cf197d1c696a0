//===- ProgramTest.cpp - Embedded programs, on mock GPUs ------------------===//

#include "cccl-mlir/Runtime/Program.h"

#include "MockDriver.h"
#include "Support.h"
#include "cccl-mlir/Runtime/Encoding.h"

#include <algorithm>
#include <list>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

/// Returns `Arch`, in device memory.
template <int32_t Arch>
static void returnArch(void **slots) {
  static int32_t arch = Arch;
  getMemRef(slots[0]) = allocateMemRef(1);
  void *to = getMemRef(slots[0]).aligned, *from = &arch;
  if (Arch == 0)
    *static_cast<int32_t *>(to) = 0;
  else
    ccclRtLaunch("copy", 1, 32, 0, std::array<void *, 2>{&to, &from}.data());
}

namespace {
class Embedded : public testing::Test {
protected:
  void SetUp() override {
    mock.kernels["copy"] = {[](int32_t *to, int32_t *from) { *to = *from; }};
    mock.loads.clear();
  }

  void TearDown() override {
    mock.contextStack.clear();
    mock.runAllStreams();
    EXPECT_EQ(mock.numModules, 0);
  }

  template <int32_t... Archs>
  Result<std::unique_ptr<Program>> load(Device device = Device::Auto,
                                        uint64_t version = kEmbeddedVersion) {
    auto add = [&](int arch, const PackedFunction *entry) {
      const std::string &bytes =
          encoded.emplace_back(encode(Image{arch ? Device::Cuda : Device::Host,
                                            arch,
                                            {{"f", {}, {arrayType()}}},
                                            std::to_string(arch)}));
      return EmbeddedImage{bytes.data(), bytes.size(), entry};
    };
    images = {add(Archs, &kEntry<Archs>)...};
    return Program::loadEmbedded({version, images.size(), images.data()},
                                 device);
  }

  /// The architecture whose code ran, and the GPU of its result.
  static std::pair<int, int> run(const Program &program,
                                 CUstream stream = nullptr) {
    Results results = valueOf(valueOf(program.lookup())->call({}, stream));
    return {read(*results[0])[0], results[0]->getGpuOrdinal()};
  }

  template <int32_t Arch>
  static constexpr PackedFunction kEntry = returnArch<Arch>;

  MockDriver &mock = MockDriver::load(CCCL_MLIR_MOCK_DRIVER);
  std::list<std::string> encoded;
  std::vector<EmbeddedImage> images;
};
} // namespace

TEST_F(Embedded, EachGpuGetsItsOwnCodeOnce) {
  auto program = valueOf(load<0, 75, 80, 89, 90>());
  CUcontext second = &mock.primaryContexts[1];
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(run(*program), std::pair(90, 0));
    // That GPU is sm_86.
    EXPECT_EQ(run(*program, mock.createStream(second)), std::pair(80, 1));
    mock.contextStack = {second};
    EXPECT_EQ(run(*program), std::pair(80, 1));
    EXPECT_EQ(run(*program, mock.createStream()), std::pair(90, 0));
    EXPECT_EQ(std::exchange(mock.contextStack, {}), std::vector{second});
  }
  EXPECT_EQ(mock.loads,
            (decltype(mock.loads){{mock.primaryContexts.data(), "90"},
                                  {second, "80"}}));
}

TEST_F(Embedded, RunsInTheCallersOwnContext) {
  static CUctx_st own = {.device = 0, .id = 100};
  mock.contextStack = {&own};
  auto program = valueOf(load<90>());
  mock.calls.clear();
  EXPECT_EQ(run(*program), std::pair(90, 0));
  EXPECT_EQ(mock.loads, (decltype(mock.loads){{&own, "90"}}));
  EXPECT_EQ(std::ranges::count(mock.calls, "cuCtxPushCurrent"), 0);
}

TEST_F(Embedded, AResetContextIsANewOne) {
  static CUctx_st own = {.device = 0, .id = 200};
  mock.contextStack = {&own};
  auto program = valueOf(load<90>());
  ++own.id;
  --mock.numModules;
  EXPECT_EQ(run(*program), std::pair(90, 0));
  EXPECT_EQ(mock.loads.size(), 2U);
}

TEST_F(Embedded, AGpuWithNoCodeIsAnErrorAndNotTheHost) {
  std::string error = errorOf(load<0, 80, 100>());
  EXPECT_EQ(error, "the program has no code for sm_90; it was compiled with "
                   "--arch=host,sm_80,sm_100");

  auto program = valueOf(load<0, 90>());
  CUstream other = mock.createStream(&mock.primaryContexts[1]);
  EXPECT_CONTAINS(errorOf(program->getFunctions()[0].call({}, other)),
                  "no code for sm_86");
  EXPECT_EQ(run(*program), std::pair(90, 0));
}

TEST_F(Embedded, ChoosesADevice) {
  EXPECT_EQ(run(*valueOf(load<0, 90>(Device::Host))), std::pair(0, -1));
  EXPECT_EQ(run(*valueOf(load<0>())), std::pair(0, -1));
  EXPECT_CONTAINS(errorOf(load<0>(Device::Cuda)), "no code for cuda");
  EXPECT_CONTAINS(errorOf(load<90>(Device::Host)), "no code for host");
}

TEST_F(Embedded, AFunctionOfALaterRuntimeIsNamed) {
  void *address = nullptr;
  EmbeddedImport import = {"ccclRtLater", &address};
  EXPECT_EQ(errorOf(Program::loadEmbedded(
                {kEmbeddedVersion, 0, nullptr, 1, &import})),
            "the program calls 'ccclRtLater', which only a later runtime has");
}

TEST_F(Embedded, ALaterFormatIsRefused) {
  EXPECT_CONTAINS(errorOf(load<90>(Device::Auto, 2)),
                  "has format 2, but this runtime reads format 1");
}

TEST_F(Embedded, EachCallIsARangeForAProfiler) {
  expectInFreshProcess(
      [&] {
        setenv("NVTX_INJECTION64_PATH", CCCL_MLIR_MOCK_DRIVER, 1);
        auto program = valueOf(load<90>());
        mock.inject = [&](const std::string &name) {
          mock.profile += name == "cuLaunchKernel" ? " launch" : "";
          return CUDA_SUCCESS;
        };
        run(*program);
        run(*program);
        return mock.profile;
      },
      "^cccl-mlir:<f launch><f launch>$");
}

TEST(Encoding, NoPrefixOfAnImageDecodes) {
  std::string bytes = encode(Image{Device::Cuda,
                                   90,
                                   {{"f", {arrayType({3, kDynamic})}, {}}},
                                   "cubin",
                                   {{"call", "scan", {{1, -2}, {}}}}});
  Image image;
  ASSERT_TRUE(decode(bytes, image));
  EXPECT_EQ(image.signatures[0].arguments[0].shape,
            (std::vector<Extent>{3, kDynamic}));
  EXPECT_EQ(image.cubCalls[0].shapes[0], (std::vector{1, -2}));
  EXPECT_EQ(encode(image), bytes);
  for (size_t size = 0; size < bytes.size(); ++size) {
    Image partial;
    EXPECT_FALSE(decode(bytes.substr(0, size), partial)) << size;
  }
}

TEST(Encoding, AnUnknownEnumeratorDoesNotDecode) {
  Device device{};
  CcclElementKind kind = CcclElementBool;
  EXPECT_TRUE(decode(encode(3, 7), device, kind));
  EXPECT_FALSE(decode(encode(4, 7), device, kind));
  EXPECT_FALSE(decode(encode(3, 8), device, kind));
}
