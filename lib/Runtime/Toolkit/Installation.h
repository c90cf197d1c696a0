//===- Installation.h - Finding CUDA 13's libraries -------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_TOOLKIT_INSTALLATION_H
#define CCCL_MLIR_LIB_RUNTIME_TOOLKIT_INSTALLATION_H

#include "SharedLibrary.h"

#include <filesystem>
#include <vector>

namespace mlir::cccl::runtime {

/// One toolkit, or one folder of NVIDIA's wheels. Libraries from two of them
/// may not read each other's LTO-IR.
class Installation {
public:
  enum Component { Nvvm, Libdevice, NvJitLink, Nvrtc };

  /// The installation that this process uses.
  static Result<const Installation *> get();

  explicit Installation(std::filesystem::path root) : root(std::move(root)) {}

  /// The error says what to install.
  Result<std::filesystem::path> find(Component component) const;

  const std::filesystem::path &getRoot() const { return root; }

private:
  std::filesystem::path root;
};

/// Where to look for what is installed in `lib/cccl-mlir`.
std::vector<std::filesystem::path> getResourceFolders();

/// The folder there with the headers of the pinned CCCL.
Result<std::filesystem::path> findCccl();

Result<std::filesystem::path> findComponent(Installation::Component component);

/// Makes `Functions`, a struct of a `library` and its LIBRARY_FUNCTIONs.
template <typename Functions>
Result<Functions> loadComponent(Installation::Component component) {
  Result<std::filesystem::path> path = findComponent(component);
  RETURN_IF_FAILED(path);
  Result<SharedLibrary> library = SharedLibrary::open(*path);
  RETURN_IF_FAILED(library);
  Functions functions{std::move(*library)};
  RETURN_IF_FAILED(functions.library.checkComplete());
  return functions;
}

/// Reads an output of one of the libraries, which all give a size and then the
/// bytes, and all return zero for success.
template <typename Handle, typename GetSize, typename GetBytes>
Result<std::string> readOutput(Handle handle, GetSize getSize,
                               GetBytes getBytes) {
  size_t size = 0;
  int code = getSize(handle, &size);
  std::string bytes(size, '\0');
  if (code == 0 && size != 0)
    code = getBytes(handle, bytes.data());
  if (code != 0)
    return makeError(CcclErrorCompile,
                     "reading the output of a CUDA library failed with error ",
                     code);
  return bytes;
}

/// Reads a log, and drops the blanks and the null at its end.
template <typename Handle, typename GetSize, typename GetBytes>
std::string readLog(Handle handle, GetSize getSize, GetBytes getBytes) {
  Result<std::string> log = readOutput(handle, getSize, getBytes);
  if (log.failed())
    return log.error().message;
  using namespace std::string_view_literals;
  return log->substr(0, log->find_last_not_of(" \n\0"sv) + 1);
}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_TOOLKIT_INSTALLATION_H
