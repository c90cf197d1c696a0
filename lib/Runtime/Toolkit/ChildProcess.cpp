//===- ChildProcess.cpp - Running code that may crash ---------------------===//

#include "Toolkit/ChildProcess.h"

#include "Errors.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// Far more than an ordinary link needs. A damaged size field can ask for much
/// more.
constexpr unsigned kDeadlineSeconds = 300;
constexpr rlim_t kMaxNewBytes = rlim_t{4} << 30;

namespace {
/// The start of the file that the child fills. It is written last.
struct Header {
  size_t size;
  /// Zero if the bytes that follow are a value, and not a message.
  int errorKind;
  int isComplete;
};
} // namespace

/// Calls pread or pwrite until all the bytes have moved.
template <typename Transfer, typename Byte>
static bool transferAll(Transfer transfer, int file, Byte *bytes, size_t size,
                        off_t offset) {
  while (size != 0) {
    ssize_t count = transfer(file, bytes, size, offset);
    if (count < 0 && errno == EINTR)
      continue;
    if (count <= 0)
      return false;
    bytes += count;
    offset += count;
    size -= count;
  }
  return true;
}

static void limitMemory(unsigned scale) {
  rlim_t numPages = 0;
  rlimit limit = {};
  if (!(std::ifstream("/proc/self/statm") >> numPages) ||
      getrlimit(RLIMIT_AS, &limit) != 0)
    return;
  limit.rlim_cur =
      std::min(limit.rlim_cur, numPages * getpagesize() + scale * kMaxNewBytes);
  setrlimit(RLIMIT_AS, &limit);
}

/// Keeps a crash from reaching the parent's handlers, files or terminal.
static void isolateChild(unsigned scale) {
  for (int signal = 1; signal < NSIG; ++signal)
    if (std::signal(signal, SIG_DFL) == SIG_IGN && signal != SIGALRM)
      std::signal(signal, SIG_IGN);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_DUMPABLE, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(scale * kDeadlineSeconds);
  std::atexit([] { _exit(EXIT_FAILURE); });
  int sink = open("/dev/null", O_WRONLY);
  dup2(sink, STDOUT_FILENO);
  dup2(sink, STDERR_FILENO);
}

[[noreturn]] static void
runChild(int file, const std::function<Result<std::string>()> &action,
         unsigned scale) {
  // If the parent has closed its standard streams, `file` may be one of them.
  file = fcntl(file, F_DUPFD, STDERR_FILENO + 1);
  limitMemory(scale);
  isolateChild(scale);
  Result<std::string> result = action();
  const std::string &bytes = result.failed() ? result.error().message : *result;
  Header header = {bytes.size(), result.failed() ? result.error().kind : 0,
                   /*isComplete=*/1};
  bool written =
      transferAll(pwrite, file, bytes.data(), bytes.size(), sizeof(header)) &&
      transferAll(pwrite, file, reinterpret_cast<const char *>(&header),
                  sizeof(header), 0);
  _exit(written ? EXIT_SUCCESS : EXIT_FAILURE);
}

static std::optional<Result<std::string>> readResult(int file) {
  Header header = {};
  if (!transferAll(pread, file, reinterpret_cast<char *>(&header),
                   sizeof(header), 0) ||
      !header.isComplete)
    return std::nullopt;
  std::string bytes(header.size, '\0');
  if (!transferAll(pread, file, bytes.data(), bytes.size(), sizeof(header)))
    return std::nullopt;
  if (header.errorKind != 0)
    return Error{static_cast<CcclErrorKind>(header.errorKind),
                 std::move(bytes)};
  return bytes;
}

static Error describeSystemError(const char *function) {
  std::string reason = std::generic_category().message(errno);
  return makeError(CcclErrorUnavailable,
                   "cannot start a child process: ", function, ": ", reason);
}

std::optional<Result<std::string>>
runtime::runInChildProcess(const std::function<Result<std::string>()> &action,
                           unsigned scale) {
  // Unlike a pipe, a file is not held open by what other threads fork.
  int file = memfd_create("cccl-mlir", MFD_CLOEXEC);
  if (file < 0)
    return describeSystemError("memfd_create");
  pid_t child = fork();
  if (child == 0)
    runChild(file, action, scale);

  std::optional<Result<std::string>> result;
  if (child < 0) {
    result = describeSystemError("fork");
  } else {
    // The exit status is lost if the process ignores SIGCHLD, so only the file
    // says how the child ended.
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR)
      continue;
    result = readResult(file);
  }
  close(file);
  return result;
}
