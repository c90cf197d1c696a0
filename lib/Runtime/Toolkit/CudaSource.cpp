//===- CudaSource.cpp - Users' CUDA C++, as they save it ------------------===//

#include "Toolkit/Installation.h"
#include "Toolkit/Nvrtc.h"

#include <fstream>
#include <map>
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

/// The name in `#include "name"`, as a part of `line`, or else nothing.
static std::string_view getIncludedName(std::string_view line) {
  for (std::string_view token : {"#", "include", "\""}) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(token))
      return {};
    line.remove_prefix(token.size());
  }
  return line.substr(0, line.find('"'));
}

namespace {
/// NVRTC cannot read a byte-order mark in a header, but prefers a header in
/// memory. It knows that only by its spelling in `#include`, so the copies
/// include each other by their whole paths.
struct HeaderCopies {
  /// Copies what `text` includes from `folder`, and returns it with those
  /// paths.
  std::string follow(const std::string &text, const fs::path &folder) {
    std::istringstream lines(text);
    std::string result;
    for (std::string line; std::getline(lines, line); result += line + "\n") {
      std::string_view name = getIncludedName(line);
      std::error_code error;
      if (name.empty() || !fs::is_regular_file(folder / name, error))
        continue;
      fs::path path = fs::canonical(folder / name, error);
      line.replace(name.data() - line.data(), name.size(), path.string());
      copy(path);
    }
    return result;
  }

  void copy(const fs::path &path) {
    auto [entry, isNew] = texts.try_emplace(path);
    if (!isNew)
      return;
    std::ifstream file(path, std::ios::binary);
    if (!file) {
      texts.erase(entry);
      return;
    }
    std::string text(std::istreambuf_iterator<char>(file), {});
    hasMark |= text.starts_with(kByteOrderMark);
    entry->second = follow(withoutMark(std::move(text)), path.parent_path());
  }

  std::map<std::string, std::string> texts;
  bool hasMark = false;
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

  HeaderCopies copies;
  std::string followed =
      copies.follow(input.source, fs::path(source.name).parent_path());
  std::vector<EmbeddedHeader> headers;
  if (copies.hasMark) {
    for (const auto &[path, text] : copies.texts)
      headers.push_back({path.c_str(), text.c_str()});
    input.headers = headers;
    input.source = std::move(followed);
  }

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

  Result<NvrtcOutput> output = runNvrtc(input, arch);
  if (output.failed() &&
      output.error().message.find(kByteOrderMark) != std::string::npos)
    return makeError(CcclErrorCompile, output.error().message,
                     "\nNVRTC cannot read this header's byte-order mark; save "
                     "it without one, or include it by a name in quotes");
  RETURN_IF_FAILED(output);
  return std::move(output->ltoIr);
}
