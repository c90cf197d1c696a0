//===- CudaSource.cpp - Users' CUDA C++, as they save it ------------------===//

#include "Toolkit/Installation.h"
#include "Toolkit/Nvrtc.h"

#include <fstream>
#include <map>
#include <optional>
#include <sstream>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
namespace fs = std::filesystem;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

static std::string withoutMark(std::string text) {
  if (text.starts_with(kByteOrderMark))
    text.erase(0, kByteOrderMark.size());
  return text;
}

/// The first file whose mark `log` quotes, under a line "FILE(1): error".
static std::optional<std::string> findMarkedFile(std::string_view log) {
  size_t mark = log.find(concat("\n  ", kByteOrderMark));
  if (mark == std::string_view::npos)
    return std::nullopt;
  std::string_view line = log.substr(0, mark);
  line.remove_prefix(line.rfind('\n') + 1);
  return std::string(line.substr(0, line.rfind("(1): ")));
}

namespace {
/// NVRTC opens headers itself, and cannot read a byte-order mark. It prefers a
/// header in memory, which it knows only by its spelling in `#include`.
class UnmarkedHeaders {
public:
  /// The spelling is some tail of the path, and each call tries a shorter one.
  /// Fails when none is left.
  bool guess(const fs::path &reported) {
    // Each new folder to search gives NVRTC another path to the same file.
    std::error_code error;
    fs::path file = fs::canonical(reported, error);
    if (auto known = copies.find(file); known != copies.end()) {
      std::string &name = known->second.name;
      size_t slash = name.find('/');
      name.erase(0, slash + 1);
      return slash != std::string::npos;
    }
    std::ostringstream text;
    if (!(text << std::ifstream(file, std::ios::binary).rdbuf()))
      return false;
    copies[file] = {reported.lexically_normal(), withoutMark(text.str())};
    return true;
  }

  Result<NvrtcOutput> compile(NvrtcInput input, int arch) const {
    std::vector<EmbeddedHeader> headers;
    for (const auto &[path, copy] : copies) {
      headers.push_back({copy.name.c_str(), copy.text.c_str()});
      // A header in memory has no folder in which to find its own headers.
      input.options.push_back("--include-path=" + path.parent_path().string());
    }
    input.headers = headers;
    return runNvrtc(input, arch);
  }

private:
  struct Copy {
    std::string name, text;
  };

  std::map<fs::path, Copy> copies;
};
} // namespace

Result<std::string> runtime::compileCudaSource(const NamedBytes &source,
                                               int arch) {
  // NVRTC would stop reading at the first.
  if (source.bytes.find('\0') != std::string::npos)
    return makeError(
        CcclErrorCompile, source.name,
        ": expected CUDA C++ source in UTF-8, got a file with null bytes");
  NvrtcInput input{source.name, withoutMark(source.bytes)};

  Result<const Installation *> installation = Installation::get();
  RETURN_IF_FAILED(installation);
  std::error_code error;
  for (const char *folder : {"include", "include/cccl"})
    if (fs::path path = (*installation)->getRoot() / folder;
        fs::is_directory(path, error))
      input.options.push_back("--include-path=" + path.string());
  // NVIDIA's wheels of the libraries have no headers.
  if (Result<fs::path> cccl = findCccl(); !cccl.failed())
    input.options.push_back("--include-path=" + cccl->string());

  for (UnmarkedHeaders headers;;) {
    Result<NvrtcOutput> output = headers.compile(input, arch);
    if (!output.failed())
      return std::move(output->ltoIr);
    std::optional<std::string> marked = findMarkedFile(output.error().message);
    if (!marked)
      return output.error();
    if (!headers.guess(*marked))
      return makeError(CcclErrorCompile, output.error().message,
                       "\nNVRTC cannot read the byte-order mark of ", *marked,
                       "; save that file as UTF-8 without one");
  }
}
