//===- LinkInput.h - What a file given to the linker holds ------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_TOOLKIT_LINKINPUT_H
#define CCCL_MLIR_LIB_RUNTIME_TOOLKIT_LINKINPUT_H

#include "cccl-mlir/Runtime/Toolkit.h"

#include <nvJitLink.h>

namespace mlir::cccl::runtime {

struct LinkInput {
  const NamedBytes *file;
  nvJitLinkInputType type;
  /// Whether we made it, and the user did not.
  bool isOwn = false;
};

/// Admits LTO-IR, and a fatbin or an object file that has LTO-IR for `arch`.
/// The linker would take machine code too, but could not inline it.
Result<LinkInput> identifyLinkInput(const NamedBytes &file, int arch);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_TOOLKIT_LINKINPUT_H
