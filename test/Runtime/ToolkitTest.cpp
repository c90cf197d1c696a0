//===- ToolkitTest.cpp - Compiling and linking, with no GPU ---------------===//

#include "cccl-mlir/Runtime/Toolkit.h"
#include "Support.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>
#include <set>
#include <sstream>
#include <sys/resource.h>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

constexpr int kArch = 90;

constexpr const char *kKernelIr = R"(
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
declare void @my_add(float*, float*, float*)
declare float @__nv_expf(float)
define void @kernel(float* %a, float* %b) {
  call void @my_add(float* %a, float* %b, float* %a)
  %x = load float, float* %a
  %y = call float @__nv_expf(float %x)
  store float %y, float* %b
  ret void
}
@llvm.used = appending global [1 x i8*] [i8* bitcast (void (float*, float*)* @kernel to i8*)], section "llvm.metadata"
!nvvm.annotations = !{!0}
!0 = !{void (float*, float*)* @kernel, !"kernel", i32 1}
!nvvmir.version = !{!1}
)";

constexpr const char *kAdd = R"(
extern "C" __device__ void my_add(float *a, float *b, float *r) {
  *r = *a + *b;
})";

static NamedBytes compileKernel(int arch = kArch) {
  std::string version;
  for (int number : valueOf(getNvvmIrVersion()))
    version += (version.empty() ? "i32 " : ", i32 ") + std::to_string(number);
  return {"kernels", valueOf(compileNvvmIr(
                         kKernelIr + ("!1 = !{" + version + "}\n"), arch))};
}

static NamedBytes compile(const std::string &name, const std::string &source,
                          int arch = kArch) {
  return {name, valueOf(compileCudaSource({"op.cu", source}, arch))};
}

namespace {
class Toolkit : public testing::Test {
protected:
  void SetUp() override { testing::internal::CaptureStderr(); }
  void TearDown() override {
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }

  Result<std::string> linkWith(std::vector<NamedBytes> inputs,
                               LinkOutput output = LinkOutput::Cubin) {
    inputs.insert(inputs.begin(), kernel);
    return link(inputs, {kArch, output});
  }

  void expectInlined(const std::vector<NamedBytes> &inputs) {
    std::string ptx = valueOf(linkWith(inputs, LinkOutput::Ptx));
    EXPECT_CONTAINS(ptx, ".entry kernel(");
    EXPECT_CONTAINS(ptx, "add.f32");
    EXPECT_EQ(ptx.find("call"), std::string::npos) << ptx;
    EXPECT_EQ(ptx.find('\0'), std::string::npos);
    EXPECT_TRUE(valueOf(linkWith(inputs)).starts_with("\177ELF"));
  }

  NamedBytes kernel = compileKernel();
  NamedBytes add = compile("add.ltoir", kAdd);
};
} // namespace

TEST_F(Toolkit, OperatorIsInlined) {
  expectInlined({add});
  expectInlined({compile("old.ltoir", kAdd, 75)});
}

TEST_F(Toolkit, EqualInputsCountOnce) {
  expectInlined({add, {"copy.ltoir", add.bytes}});
}

TEST_F(Toolkit, LinksWhereChildrenAreNotWaitedFor) {
  std::signal(SIGCHLD, SIG_IGN);
  expectInlined({add});
  std::signal(SIGCHLD, SIG_DFL);
}

TEST_F(Toolkit, SourceWithByteOrderMarkAndCrlf) {
  expectInlined({compile(
      "op.cu",
      "\xEF\xBB\xBF#define ONE \\\r\n 1\r\nstatic_assert(ONE);\r\n"s + kAdd)});
}

TEST_F(Toolkit, SourceFindsTheToolkitsHeaders) {
  std::string source;
  if (fs::exists(CCCL_MLIR_CUDA_ROOT "/include/cuda_fp16.h"))
    source += "#include <cuda_fp16.h>\n";
  if (fs::exists(CCCL_MLIR_CUDA_ROOT "/include/cccl"))
    source += "#include <cuda/std/cstdint>\n";
  expectInlined({compile("op.cu", source + kAdd)});
}

TEST_F(Toolkit, CompilingLeavesTheStackLimitAlone) {
  auto getLimit = [] {
    rlimit limit = {};
    getrlimit(RLIMIT_STACK, &limit);
    return limit.rlim_cur;
  };
  std::set limits = {getLimit()};
  auto compiling =
      std::async(std::launch::async, compile, "op.cu", kAdd, kArch);
  while (compiling.wait_for(std::chrono::microseconds(200)) !=
         std::future_status::ready)
    limits.insert(getLimit());
  EXPECT_EQ(limits.size(), 1U);
}

TEST_F(Toolkit, BadSource) {
  Result<std::string> result =
      compileCudaSource({"op.cu", "\nint x = y;"}, kArch);
  ASSERT_TRUE(result.failed());
  EXPECT_EQ(result.error().kind, CcclErrorCompile);
  EXPECT_CONTAINS(errorOf(result),
                  "op.cu(2): error: identifier \"y\" is undefined");
  EXPECT_CONTAINS(
      errorOf(compileCudaSource({"op.cu", std::string("i\0n\0", 4)}, kArch)),
      "op.cu: expected CUDA C++ source in UTF-8");
  EXPECT_CONTAINS(errorOf(compileNvvmIr("define nonsense", kArch)),
                  "expected type");
}

TEST_F(Toolkit, MissingSymbols) {
  NamedBytes mangled = compile(
      "ops.ltoir", "__device__ void my_add(float *, float *, float *) {}");
  NamedBytes needy = compile("needy.ltoir", R"(
      extern "C" __device__ int first(int), second();
      extern "C" __device__ void my_add(float *a, float *, float *) {
        printf("%d", first(*a) + second());
      })");
  for (LinkOutput output : {LinkOutput::Cubin, LinkOutput::Ptx}) {
    EXPECT_EQ(
        errorOf(linkWith({mangled}, output)),
        "ops.ltoir: no symbol 'my_add'; declare it extern \"C\" __device__");
    EXPECT_EQ(errorOf(linkWith({}, output)),
              "no symbol 'my_add'; declare it extern \"C\" __device__, and "
              "link its LTO-IR or CUDA C++ source");
    std::string both = errorOf(linkWith({needy}, output));
    EXPECT_CONTAINS(both, "no symbol 'first'");
    EXPECT_CONTAINS(both, "no symbol 'second'");
    EXPECT_EQ(both.find("printf"), std::string::npos);
  }
}

TEST_F(Toolkit, SymbolDefinedTwice) {
  EXPECT_EQ(errorOf(linkWith({add, compile("again.ltoir",
                                           kAdd + "__device__ int other;"s)})),
            "again.ltoir: symbol 'my_add' is also defined by another input");
}

TEST_F(Toolkit, WrongArchitecture) {
  EXPECT_EQ(errorOf(linkWith({compile("new.ltoir", kAdd, 120)})),
            "new.ltoir: the LTO-IR is for sm_120, which is newer than the "
            "target, sm_90; build it for sm_90 or older");
  EXPECT_CONTAINS(errorOf(link(std::array{kernel, add}, {91})),
                  "CUDA 13 cannot compile for sm_91");
  EXPECT_CONTAINS(errorOf(compileNvvmIr(kKernelIr, 91)), "does not know sm_91");
}

TEST_F(Toolkit, NotLtoIr) {
  EXPECT_CONTAINS(errorOf(linkWith({{"x", ""}})),
                  "x: expected LTO-IR, got an empty file");
  EXPECT_CONTAINS(errorOf(linkWith({{"x", kAdd}})),
                  "x: expected LTO-IR, got something that is not");
  EXPECT_CONTAINS(errorOf(linkWith({{"x", valueOf(linkWith({add}))}})),
                  "x: expected LTO-IR, got a cubin");
}

TEST_F(Toolkit, Truncated) {
  NamedBytes other = compile("other.ltoir", "__device__ int other;");
  for (size_t size = 4; size < add.bytes.size() - 16; size += size / 2) {
    std::string message =
        errorOf(linkWith({other, {"cut.ltoir", add.bytes.substr(0, size)}}));
    EXPECT_TRUE(message.starts_with("cut.ltoir: ")) << message;
    EXPECT_CONTAINS(message, "damaged");
  }
}

/// About one flip in sixty crashes nvJitLink. Many go unnoticed, and link.
TEST_F(Toolkit, FlippedBits) {
  std::mt19937 random; // NOLINT(bugprone-random-generator-seed)
  NamedBytes other = compile("other.ltoir", "__device__ int other;");
  int numErrors = 0;
  for (int trial = 0; trial < 100; ++trial) {
    NamedBytes damaged = add;
    damaged.bytes[random() % damaged.bytes.size()] ^= 1 << trial % 8;
    if (Result<std::string> linked = linkWith({other, damaged});
        errorOf(linked).find("damaged") != std::string::npos) {
      ++numErrors;
      EXPECT_TRUE(errorOf(linked).starts_with("add.ltoir: "))
          << errorOf(linked);
    }
  }
  EXPECT_GT(numErrors, 30);
}

TEST_F(Toolkit, FilesFromNvcc) {
  const std::string nvcc = CCCL_MLIR_CUDA_ROOT "/bin/nvcc";
  std::string folder = testing::TempDir() + "cccl-nvcc-XXXXXX";
  if (!fs::exists(nvcc))
    GTEST_SKIP() << "there is no " << nvcc;
  ASSERT_TRUE(mkdtemp(folder.data()));
  std::ofstream(folder + "/op.cu") << kAdd;
  auto build = [&](const std::string &flags) {
    std::string command =
        "cd '" + folder + "' && '" + nvcc + "' -dc op.cu -o op " + flags;
    // NOLINTNEXTLINE(bugprone-command-processor)
    EXPECT_EQ(std::system(command.c_str()), 0);
    std::ostringstream bytes;
    bytes << std::ifstream(folder + "/op", std::ios::binary).rdbuf();
    return NamedBytes{"op", bytes.str()};
  };
  for (const char *format : {"-ltoir", "-fatbin", ""}) {
    NamedBytes file =
        build(std::string("-gencode arch=compute_90,code=lto_90 ") + format);
    expectInlined({file});
    file.bytes.resize(file.bytes.size() / 2);
    EXPECT_CONTAINS(errorOf(linkWith({file})), "damaged");
  }
  EXPECT_CONTAINS(errorOf(linkWith({build(
                      "-gencode arch=compute_100,code=lto_100 -fatbin")})),
                  "op: the LTO-IR is for sm_100");
  EXPECT_CONTAINS(errorOf(linkWith({build("-arch=sm_90 -fatbin")})),
                  "op: expected LTO-IR, got only machine code or PTX");
  fs::remove_all(folder);
}

TEST(ToolkitDeathTest, ChosenRootIsTheOnlyOne) {
  expectInFreshProcess(
      [] {
        setenv("CCCL_MLIR_CUDA_ROOT", "/nonexistent", /*replace=*/1);
        return errorOf(getNvvmIrVersion()) +
               errorOf(compileCudaSource({}, kArch));
      },
      "^CCCL_MLIR_CUDA_ROOT: /nonexistent has no "
      "libnvvm.so.4;.*nvidia-nvvm.*has no libnvrtc.so.13;.*nvidia-cuda-nvrtc");
}
