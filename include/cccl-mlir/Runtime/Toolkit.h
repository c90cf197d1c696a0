//===- Toolkit.h - libNVVM, NVRTC and nvJitLink -----------------*- C++ -*-===//
//
// Each library is loaded at first use. None needs a GPU or the driver.
// An architecture is a compute capability such as 90.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_TOOLKIT_H
#define CCCL_MLIR_RUNTIME_TOOLKIT_H

#include "cccl-mlir/Runtime/Result.h"

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace mlir::cccl::runtime {

/// Source text or LTO-IR, and what errors call it.
struct NamedBytes {
  std::string name;
  std::string bytes;

  void visitFields(auto &visit) { visit(name, bytes); }
};

/// Without a data layout libNVVM can crash.
constexpr std::string_view kNvvmIrHeader =
    R"(target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"

)";

/// Changes when any of the libraries is replaced. It loads none of them.
Result<std::string> getToolkitFingerprint();

/// The folder that holds CCCL's headers is `lib/cccl-mlir` in an install. It is
/// found beside libcccl-mlir.so, and from a program in `bin`. Any other program
/// that links the compiler calls this before it uses the CUB back end.
void setResourceFolder(const std::string &path);

/// Loads nvJitLink before it is needed, which is worth another thread. A
/// failure is reported at first use.
void preloadLinker();

/// The four numbers of `!nvvmir.version`.
Result<std::array<int, 4>> getNvvmIrVersion();

/// Compiles LLVM 7 text, with libdevice, to LTO-IR.
Result<std::string> compileNvvmIr(std::string_view ir, int arch);

/// Compiles CUDA C++ device functions to LTO-IR.
Result<std::string> compileCudaSource(const NamedBytes &source, int arch);

enum class LinkOutput { Cubin, Ptx };

struct LinkOptions {
  int arch;
  LinkOutput output = LinkOutput::Cubin;
  bool keepLines = false;
};

/// Links LTO-IR with the kernels first, and inputs of equal content once. An
/// error names the input at fault, or has "no symbol 'NAME'" for each external
/// function that nothing defines.
///
/// An input may also be a fatbin or an object file that holds LTO-IR. The first
/// `numOwn` are trusted. Any other may be damaged, so the link then runs in a
/// child process.
Result<std::string> link(std::span<const NamedBytes> inputs,
                         LinkOptions options, size_t numOwn = 1);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_TOOLKIT_H
