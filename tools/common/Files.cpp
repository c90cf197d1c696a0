//===- Files.cpp - Reading files, and replacing them safely ---------------===//

#include "common/Files.h"

#include "common/Errors.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace mlir::cccl::tools {

Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef path) {
  // A device may never end.
  if (path != "-" && fs::get_file_type(path) == fs::file_type::character_file)
    return makeError("cannot read '{0}': it is a device, not a file", path);
  auto buffer = MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return makeError("cannot read '{0}': {1}", path,
                     buffer.getError().message());
  return std::move(*buffer);
}

static Error checkWrite(StringRef path, std::error_code code) {
  if (!code)
    return Error::success();
  if (path == "-")
    return makeError("cannot write to standard output: {0}", code.message());
  return makeError("cannot write '{0}': {1}", path, code.message());
}

Error flushStream(raw_fd_ostream &stream, StringRef path) {
  stream.flush();
  std::error_code code = stream.error();
  stream.clear_error();
  return checkWrite(path, code);
}

/// The file that a write to `path` would change or create.
static std::filesystem::path resolve(StringRef path, std::error_code &code) {
  std::filesystem::path resolved = std::filesystem::absolute(path.str(), code);
  // Canonicalization reports a cycle, but stops at a link to a missing file.
  while (!code) {
    resolved = std::filesystem::weakly_canonical(resolved, code);
    if (code || !fs::is_symlink_file(resolved.native()))
      break;
    resolved.replace_filename(std::filesystem::read_symlink(resolved, code));
  }
  return resolved;
}

Expected<std::unique_ptr<OutputFile>> OutputFile::create(StringRef path,
                                                         Content content) {
  if (path.empty())
    return makeError("the path of an output file is empty");
  std::unique_ptr<OutputFile> file(new OutputFile(path));
  if (Error error = checkWrite(path, file->open()))
    return error;
  if (content == Content::Binary && file->stream->is_displayed())
    return makeError("refusing to write binary output to a terminal; name a "
                     "file, or redirect it");
  return file;
}

std::error_code OutputFile::open() {
  fs::file_status old;
  bool exists = !fs::status(path, old);
  std::error_code code;
  if (path == "-" || (exists && !fs::is_regular_file(old))) {
    stream = std::make_unique<raw_fd_ostream>(path, code);
    return code;
  }
  if (!exists)
    return openTemporary();

  // Renaming would replace even a write-protected file.
  code = fs::access(path, fs::AccessMode::Write);
  if (!code)
    code = openTemporary();
  return code ? code : fs::setPermissions(temporary, old.permissions());
}

std::error_code OutputFile::openTemporary() {
  std::error_code code;
  std::filesystem::path resolved = resolve(path, code);
  if (code)
    return code;
  target = resolved;

  // `fs::TempFile` would also randomize each '%' in the name of the folder.
  SmallString<32> name;
  fs::createUniquePath(".cccl-%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
  resolved.replace_filename(name.c_str());
  stream = std::make_unique<raw_fd_ostream>(resolved.native(), code,
                                            fs::CD_CreateNew);
  if (!code) {
    temporary = resolved;
    sys::RemoveFileOnSignal(temporary);
  }
  return code;
}

OutputFile::~OutputFile() {
  if (stream)
    consumeError(flush());
  if (!temporary.empty()) {
    consumeError(errorCodeToError(fs::remove(temporary)));
    sys::DontRemoveFileOnSignal(temporary);
  }
}

bool OutputFile::replaces(StringRef other) const {
  std::error_code code;
  return !target.empty() && other != "-" && resolve(other, code) == target;
}

Error OutputFile::commit() {
  if (temporary.empty())
    return flush();
  stream->close();
  if (Error error = flush())
    return error;
  return checkWrite(path, fs::rename(temporary, target));
}

} // namespace mlir::cccl::tools
