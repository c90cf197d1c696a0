//===- KernelNames.h - Saying which ops a kernel holds ----------*- C++ -*-===//
//
// The kinds of op that an algorithm has taken in are kept in its location,
// which every rewrite passes on and no comparison of ops sees.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_KERNELNAMES_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_KERNELNAMES_H

#include "mlir/IR/Operation.h"

namespace mlir::cccl {

/// Records that `host` does the work of `guest`, and of all that `guest` holds.
void noteHeld(Operation *host, Operation *guest);

/// Such as "_with_select_transform" for the other kinds that `op` holds, apart
/// from one that is `alreadyNamed`.
std::string spellHeldOps(Operation *op, StringRef alreadyNamed = {});

/// `name` with an underscore for all but its letters and digits.
std::string toIdentifier(const Twine &name);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_KERNELNAMES_H
