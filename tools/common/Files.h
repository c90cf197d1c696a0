//===- Files.h - Reading files, and replacing them safely -------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_COMMON_FILES_H
#define CCCL_MLIR_TOOLS_COMMON_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <string>

namespace mlir::cccl::tools {

/// Reads a file or a pipe, or standard input for "-".
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path);

/// Flushes a stream, and takes over its error, which would otherwise be fatal.
llvm::Error flushStream(llvm::raw_fd_ostream &stream, llvm::StringRef path);

/// An output that takes the place of the file at its path only when committed.
/// Standard output ("-"), pipes and devices are written directly.
///
/// Unlike `llvm::writeToOutput` it keeps symbolic links and permissions, and
/// lets several files be complete before any is replaced.
class OutputFile {
public:
  enum class Content : uint8_t { Text, Binary };

  static llvm::Expected<std::unique_ptr<OutputFile>>
  create(llvm::StringRef path, Content content);
  ~OutputFile();

  llvm::raw_ostream &getStream() { return *stream; }
  /// Whether committing replaces the file at `other`.
  bool replaces(llvm::StringRef other) const;
  /// Reports whether all the writes so far succeeded.
  llvm::Error flush() { return flushStream(*stream, path); }
  llvm::Error commit();

private:
  explicit OutputFile(llvm::StringRef path) : path(path) {}
  std::error_code open();
  std::error_code openTemporary();

  std::string path;
  /// Both are empty if the output is written directly.
  std::string target, temporary;
  std::unique_ptr<llvm::raw_fd_ostream> stream;
};

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_COMMON_FILES_H
