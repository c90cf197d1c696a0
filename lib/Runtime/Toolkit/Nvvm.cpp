//===- Nvvm.cpp - NVVM IR to LTO-IR ---------------------------------------===//

#include "Toolkit/Installation.h"
#include "cccl-mlir/Runtime/Toolkit.h"

#include <fstream>
#include <nvvm.h>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

namespace {
struct Nvvm {
  SharedLibrary library;
  LIBRARY_FUNCTION(nvvmAddModuleToProgram);
  LIBRARY_FUNCTION(nvvmCompileProgram);
  LIBRARY_FUNCTION(nvvmCreateProgram);
  LIBRARY_FUNCTION(nvvmDestroyProgram);
  LIBRARY_FUNCTION(nvvmGetCompiledResult);
  LIBRARY_FUNCTION(nvvmGetCompiledResultSize);
  LIBRARY_FUNCTION(nvvmGetErrorString);
  LIBRARY_FUNCTION(nvvmGetProgramLog);
  LIBRARY_FUNCTION(nvvmGetProgramLogSize);
  LIBRARY_FUNCTION(nvvmIRVersion);
  LIBRARY_FUNCTION(nvvmLazyAddModuleToProgram);
  LIBRARY_FUNCTION(nvvmVerifyProgram);
  std::string libdevice;

  Status check(nvvmResult code, nvvmProgram program = nullptr) const {
    if (code == NVVM_SUCCESS)
      return {};
    std::string log =
        program ? readLog(program, nvvmGetProgramLogSize, nvvmGetProgramLog)
                : "";
    return makeError(CcclErrorCompile, "libNVVM failed with ",
                     nvvmGetErrorString(code), log.empty() ? "" : ": ", log);
  }
};
} // namespace

static Result<Nvvm> loadNvvm() {
  Result<Nvvm> nvvm = loadComponent<Nvvm>(Installation::Nvvm);
  RETURN_IF_FAILED(nvvm);
  Result<std::filesystem::path> path = findComponent(Installation::Libdevice);
  RETURN_IF_FAILED(path);
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(*path, std::ios::binary).rdbuf()))
    return makeError(CcclErrorUnavailable, "cannot read ", path->string());
  nvvm->libdevice = bytes.str();
  return nvvm;
}

Result<std::array<int, 4>> runtime::getNvvmIrVersion() {
  Result<const Nvvm *> nvvm = loadOnce<Nvvm, loadNvvm>();
  RETURN_IF_FAILED(nvvm);
  int major = 0, minor = 0, debugMajor = 0, debugMinor = 0;
  RETURN_IF_FAILED((*nvvm)->check(
      (*nvvm)->nvvmIRVersion(&major, &minor, &debugMajor, &debugMinor)));
  return std::array{major, minor, debugMajor, debugMinor};
}

static Result<std::string> compile(const Nvvm &nvvm, nvvmProgram program,
                                   std::string_view ir, int arch) {
  auto check = [&](nvvmResult code) { return nvvm.check(code, program); };
  std::string archOption = concat("-arch=compute_", arch);
  std::array options = {archOption.c_str(), "-gen-lto"};
  RETURN_IF_FAILED(check(
      nvvm.nvvmAddModuleToProgram(program, ir.data(), ir.size(), "kernels")));
  // The compiler assumes valid IR.
  nvvmResult verdict =
      nvvm.nvvmVerifyProgram(program, options.size(), options.data());
  if (verdict == NVVM_ERROR_INVALID_OPTION)
    return makeError(CcclErrorCompile, "this libNVVM does not know sm_", arch);
  RETURN_IF_FAILED(check(verdict));
  RETURN_IF_FAILED(check(nvvm.nvvmLazyAddModuleToProgram(
      program, nvvm.libdevice.data(), nvvm.libdevice.size(), "libdevice")));
  RETURN_IF_FAILED(
      check(nvvm.nvvmCompileProgram(program, options.size(), options.data())));
  return readOutput(program, nvvm.nvvmGetCompiledResultSize,
                    nvvm.nvvmGetCompiledResult);
}

Result<std::string> runtime::compileNvvmIr(std::string_view ir, int arch) {
  Result<const Nvvm *> loaded = loadOnce<Nvvm, loadNvvm>();
  RETURN_IF_FAILED(loaded);
  const Nvvm &nvvm = **loaded;
  nvvmProgram program = nullptr;
  RETURN_IF_FAILED(nvvm.check(nvvm.nvvmCreateProgram(&program)));
  Result<std::string> ltoIr = compile(nvvm, program, ir, arch);
  RETURN_IF_FAILED(nvvm.check(nvvm.nvvmDestroyProgram(&program)));
  return ltoIr;
}
