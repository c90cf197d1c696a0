//===- ChildProcessTest.cpp - Surviving code that crashes -----------------===//

#include "Toolkit/ChildProcess.h"
#include "Support.h"

#include <csignal>
#include <cstdio>
#include <sys/mman.h>

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

TEST(ChildProcess, ReturnsValuesAndErrors) {
  for (const std::string &value : {std::string(), std::string(3 << 20, '\0')})
    EXPECT_EQ(valueOf(runInChildProcess([&] { return value; }).value()), value);
  Result<std::string> result =
      runInChildProcess([] { return Error{CcclErrorCompile, "no"}; }).value();
  ASSERT_EQ(errorOf(result), "no");
  EXPECT_EQ(result.error().kind, CcclErrorCompile);
}

TEST(ChildProcess, CrashIsSilentAndRunsNoHandlerOfTheParent) {
  testing::internal::CaptureStderr();
  auto previous = std::signal(SIGSEGV, [](int) {});
  EXPECT_FALSE(runInChildProcess([] {
    std::fputs("noise", stderr);
    std::raise(SIGSEGV);
    return std::string();
  }));
  std::signal(SIGSEGV, previous);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(ChildProcess, ExitFlushesNoFileOfTheParent) {
  std::FILE *file = std::tmpfile();
  std::fputs("once", file);
  EXPECT_FALSE(runInChildProcess([]() -> std::string { std::exit(0); }));
  std::fseek(file, 0, SEEK_END);
  EXPECT_EQ(std::ftell(file), 4);
  std::fclose(file);
}

TEST(ChildProcess, MemoryIsLimited) {
  auto reserve = []() -> std::string {
    void *pages = mmap(nullptr, size_t{8} << 30, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? "refused" : "granted";
  };
  EXPECT_EQ(valueOf(runInChildProcess(reserve).value()), "refused");
}
