//===- Nvrtc.cpp - CUDA C++ to LTO-IR -------------------------------------===//

#include "Toolkit/Nvrtc.h"

#include "Toolkit/Installation.h"

#include <nvrtc.h>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
namespace fs = std::filesystem;

namespace {
struct Nvrtc {
  SharedLibrary library;
  LIBRARY_FUNCTION(nvrtcAddNameExpression);
  LIBRARY_FUNCTION(nvrtcCompileProgram);
  LIBRARY_FUNCTION(nvrtcCreateProgram);
  LIBRARY_FUNCTION(nvrtcDestroyProgram);
  LIBRARY_FUNCTION(nvrtcGetErrorString);
  LIBRARY_FUNCTION(nvrtcGetLTOIR);
  LIBRARY_FUNCTION(nvrtcGetLTOIRSize);
  LIBRARY_FUNCTION(nvrtcGetLoweredName);
  LIBRARY_FUNCTION(nvrtcGetProgramLog);
  LIBRARY_FUNCTION(nvrtcGetProgramLogSize);
  LIBRARY_FUNCTION(nvrtcVersion);
  std::string version;

  Status check(nvrtcResult code) const {
    if (code == NVRTC_SUCCESS)
      return {};
    return makeError(CcclErrorCompile, "NVRTC failed with ",
                     nvrtcGetErrorString(code));
  }
};
} // namespace

static Result<Nvrtc> loadNvrtc() {
  Result<Nvrtc> nvrtc = loadComponent<Nvrtc>(Installation::Nvrtc);
  RETURN_IF_FAILED(nvrtc);
  int major = 0, minor = 0;
  RETURN_IF_FAILED(nvrtc->check(nvrtc->nvrtcVersion(&major, &minor)));
  nvrtc->version = concat(major, ".", minor);

  // NVRTC opens its builtins by name alone, which finds them only if they are
  // on the loader's path or already loaded.
  Result<fs::path> path = findComponent(Installation::Nvrtc);
  RETURN_IF_FAILED(path);
  RETURN_IF_FAILED(SharedLibrary::open(
      path->replace_filename("libnvrtc-builtins.so." + nvrtc->version)));
  return nvrtc;
}

Result<std::string> runtime::getNvrtcVersion() {
  Result<const Nvrtc *> nvrtc = loadOnce<Nvrtc, loadNvrtc>();
  RETURN_IF_FAILED(nvrtc);
  return (*nvrtc)->version;
}

static Result<NvrtcOutput> compile(const Nvrtc &nvrtc, nvrtcProgram program,
                                   const NvrtcInput &input, int arch) {
  for (const std::string &expression : input.expressions)
    RETURN_IF_FAILED(
        nvrtc.check(nvrtc.nvrtcAddNameExpression(program, expression.c_str())));
  std::string archOption = concat("-arch=compute_", arch);
  // The limit is the whole process's, and what it starts meanwhile inherits it.
  std::vector options = {archOption.c_str(), "-dlto", "-rdc=true",
                         "-modify-stack-limit=false"};
  for (const std::string &option : input.options)
    options.push_back(option.c_str());
  Status status = nvrtc.check(nvrtc.nvrtcCompileProgram(
      program, static_cast<int>(options.size()), options.data()));
  if (status.failed())
    return makeError(CcclErrorCompile, input.name, ": ", status.error().message,
                     ":\n",
                     readLog(program, nvrtc.nvrtcGetProgramLogSize,
                             nvrtc.nvrtcGetProgramLog));

  Result<std::string> ltoIr =
      readOutput(program, nvrtc.nvrtcGetLTOIRSize, nvrtc.nvrtcGetLTOIR);
  RETURN_IF_FAILED(ltoIr);
  NvrtcOutput output{std::move(*ltoIr)};
  for (const std::string &expression : input.expressions) {
    const char *name = nullptr;
    RETURN_IF_FAILED(nvrtc.check(
        nvrtc.nvrtcGetLoweredName(program, expression.c_str(), &name)));
    output.mangledNames.emplace_back(name);
  }
  return output;
}

Result<NvrtcOutput> runtime::runNvrtc(const NvrtcInput &input, int arch) {
  Result<const Nvrtc *> loaded = loadOnce<Nvrtc, loadNvrtc>();
  RETURN_IF_FAILED(loaded);
  const Nvrtc &nvrtc = **loaded;
  std::vector<const char *> names, texts;
  for (const EmbeddedHeader &header : input.headers) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  RETURN_IF_FAILED(nvrtc.check(nvrtc.nvrtcCreateProgram(
      &program, input.source.c_str(), input.name.c_str(),
      static_cast<int>(names.size()), texts.data(), names.data())));
  Result<NvrtcOutput> output = compile(nvrtc, program, input, arch);
  RETURN_IF_FAILED(nvrtc.check(nvrtc.nvrtcDestroyProgram(&program)));
  return output;
}
