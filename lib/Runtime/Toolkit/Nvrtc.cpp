//===- Nvrtc.cpp - CUDA C++ to LTO-IR -------------------------------------===//

#include "Toolkit/Installation.h"
#include "cccl-mlir/Runtime/Toolkit.h"

#include <nvrtc.h>
#include <vector>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
namespace fs = std::filesystem;

namespace {
struct Nvrtc {
  SharedLibrary library;
  LIBRARY_FUNCTION(nvrtcCompileProgram);
  LIBRARY_FUNCTION(nvrtcCreateProgram);
  LIBRARY_FUNCTION(nvrtcDestroyProgram);
  LIBRARY_FUNCTION(nvrtcGetErrorString);
  LIBRARY_FUNCTION(nvrtcGetLTOIR);
  LIBRARY_FUNCTION(nvrtcGetLTOIRSize);
  LIBRARY_FUNCTION(nvrtcGetProgramLog);
  LIBRARY_FUNCTION(nvrtcGetProgramLogSize);
  LIBRARY_FUNCTION(nvrtcVersion);
  std::vector<std::string> includeOptions;

  Status check(nvrtcResult code) const {
    if (code == NVRTC_SUCCESS)
      return {};
    return makeError(CcclErrorCompile, "NVRTC failed with ",
                     nvrtcGetErrorString(code));
  }
};
} // namespace

/// NVRTC opens its builtins by name alone, which finds them only if they are on
/// the loader's path or already loaded.
static Status loadBuiltins(const Nvrtc &nvrtc) {
  int major = 0, minor = 0;
  RETURN_IF_FAILED(nvrtc.check(nvrtc.nvrtcVersion(&major, &minor)));
  Result<fs::path> path = findComponent(Installation::Nvrtc);
  RETURN_IF_FAILED(path);
  RETURN_IF_FAILED(SharedLibrary::open(path->replace_filename(
      concat("libnvrtc-builtins.so.", major, ".", minor))));
  return {};
}

static Result<Nvrtc> loadNvrtc() {
  Result<Nvrtc> nvrtc = loadComponent<Nvrtc>(Installation::Nvrtc);
  RETURN_IF_FAILED(nvrtc);
  RETURN_IF_FAILED(loadBuiltins(*nvrtc));
  Result<const Installation *> installation = Installation::get();
  RETURN_IF_FAILED(installation);
  std::error_code error;
  for (const char *folder : {"include", "include/cccl"})
    if (fs::path path = (*installation)->getRoot() / folder;
        fs::is_directory(path, error))
      nvrtc->includeOptions.push_back("--include-path=" + path.string());
  return nvrtc;
}

static Result<std::string> compile(const Nvrtc &nvrtc, nvrtcProgram program,
                                   const std::string &name, int arch) {
  std::string archOption = concat("-arch=compute_", arch);
  std::vector options = {archOption.c_str(), "-dlto", "-rdc=true"};
  for (const std::string &option : nvrtc.includeOptions)
    options.push_back(option.c_str());
  Status status = nvrtc.check(nvrtc.nvrtcCompileProgram(
      program, static_cast<int>(options.size()), options.data()));
  if (status.failed())
    return makeError(CcclErrorCompile, name, ": ", status.error().message,
                     ":\n",
                     readLog(program, nvrtc.nvrtcGetProgramLogSize,
                             nvrtc.nvrtcGetProgramLog));
  return readOutput(program, nvrtc.nvrtcGetLTOIRSize, nvrtc.nvrtcGetLTOIR);
}

Result<std::string> runtime::compileCudaSource(const NamedBytes &source,
                                               int arch) {
  // NVRTC would stop reading at the first.
  if (source.bytes.find('\0') != std::string::npos)
    return makeError(
        CcclErrorCompile, source.name,
        ": expected CUDA C++ source in UTF-8, got a file with null bytes");
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const char *text = source.bytes.c_str();
  if (source.bytes.starts_with(kByteOrderMark))
    text += kByteOrderMark.size();

  Result<const Nvrtc *> loaded = loadOnce<Nvrtc, loadNvrtc>();
  RETURN_IF_FAILED(loaded);
  const Nvrtc &nvrtc = **loaded;
  nvrtcProgram program = nullptr;
  RETURN_IF_FAILED(nvrtc.check(nvrtc.nvrtcCreateProgram(
      &program, text, source.name.c_str(), 0, nullptr, nullptr)));
  Result<std::string> ltoIr = compile(nvrtc, program, source.name, arch);
  RETURN_IF_FAILED(nvrtc.check(nvrtc.nvrtcDestroyProgram(&program)));
  return ltoIr;
}
