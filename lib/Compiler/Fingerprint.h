//===- Fingerprint.h - What compiled code depends on ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_FINGERPRINT_H
#define CCCL_MLIR_LIB_COMPILER_FINGERPRINT_H

#include "cccl-mlir/Compiler/Options.h"

namespace mlir::cccl {

/// The same for two processes only if each can run what the other compiled for
/// `target`.
std::string getFingerprint(Target target);

/// A cryptographic hash, in hexadecimal.
std::string getHash(StringRef bytes);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_FINGERPRINT_H
