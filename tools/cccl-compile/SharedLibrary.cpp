//===- SharedLibrary.cpp - Linking an object with the system's linker -----===//

#include "SharedLibrary.h"

#include "cccl-mlir-c/Runtime.h"
#include "common/Errors.h"
#include "common/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>

using namespace llvm;

namespace mlir::cccl::tools {

static std::string getRuntimePath() {
  Dl_info compiler = {};
  dladdr(ccclGetVersion(), &compiler);
  SmallString<128> path;
  if (sys::fs::real_path(compiler.dli_fname, path))
    path = compiler.dli_fname;
  return (sys::path::parent_path(path) + "/libcccl-mlir-runtime.so").str();
}

static bool isSharedLibrary(StringRef path) {
  constexpr size_t kTypeOffset = 16;
  constexpr char kSharedType = 3;
  auto file = MemoryBuffer::getFile(path);
  StringRef bytes = file ? (*file)->getBuffer() : "";
  return bytes.starts_with("\177ELF") && bytes.size() > kTypeOffset &&
         bytes[kTypeOffset] == kSharedType;
}

/// By name, so that a library with no soname may also move.
static void addLibrary(StringRef path, SmallVectorImpl<std::string> &command) {
  SmallString<128> absolute(path);
  if (sys::fs::make_absolute(absolute))
    absolute = path;
  std::string folder = sys::path::parent_path(absolute).str();
  command.append({"-L" + folder, "-l:" + sys::path::filename(path).str(),
                  "-Xlinker", "-rpath", "-Xlinker", folder});
}

static Error run(ArrayRef<std::string> command, const std::string &logPath) {
  ErrorOr<std::string> program = sys::findProgramByName(command.front());
  if (!program)
    return makeError("--emit=shared needs a C compiler to link with, but there "
                     "is no '{0}'; set CC, or use --emit=object",
                     command.front());
  std::string failure;
  if (sys::ExecuteAndWait(*program, to_vector_of<StringRef>(command),
                          /*Env=*/std::nullopt, {"", logPath, logPath},
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0,
                          &failure) == 0)
    return Error::success();
  auto log = MemoryBuffer::getFile(logPath);
  return makeError("linking with '{0}' failed: {1}\n{2}", command.front(),
                   failure, log ? (*log)->getBuffer() : "");
}

Expected<std::string> linkSharedLibrary(StringRef object,
                                        ArrayRef<std::string> linkInputs) {
  SmallString<128> folder;
  if (std::error_code error =
          sys::fs::createUniqueDirectory("cccl-compile", folder))
    return makeError("cannot make a temporary folder: {0}", error.message());
  scope_exit cleanUp([&] {
    consumeError(errorCodeToError(sys::fs::remove_directories(folder)));
  });
  std::string stem = (folder + "/program").str();

  auto objectFile =
      OutputFile::create(stem + ".o", OutputFile::Content::Binary);
  if (!objectFile)
    return objectFile.takeError();
  (*objectFile)->getStream() << object;
  if (Error error = (*objectFile)->commit())
    return error;

  // As in make, the variable may hold flags too.
  SmallVector<StringRef> words;
  const char *compiler = std::getenv("CC");
  SplitString(compiler ? compiler : "", words);
  SmallVector<std::string> command(words.begin(), words.end());
  if (command.empty())
    command.emplace_back("cc");
  command.append({"-shared", stem + ".o", "-o", stem + ".so",
                  "-Wl,--no-undefined", "-Wl,-rpath,$ORIGIN"});
  for (const std::string &input :
       make_filter_range(linkInputs, isSharedLibrary))
    addLibrary(input, command);
  // Whoever opens the library then finds the runtime's functions through it.
  command.emplace_back("-Wl,--no-as-needed");
  addLibrary(getRuntimePath(), command);
  command.emplace_back("-lm");
  if (Error error = run(command, stem + ".log"))
    return error;

  auto library = readFile(stem + ".so");
  if (!library)
    return library.takeError();
  return (*library)->getBuffer().str();
}

} // namespace mlir::cccl::tools
