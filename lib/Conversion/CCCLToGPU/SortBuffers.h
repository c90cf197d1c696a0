//===- SortBuffers.h - A sort's items between passes ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_SORTBUFFERS_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_SORTBUFFERS_H

#include "Memory.h"

namespace mlir::cccl {

/// Whether some output of `op` may lie over an input.
Val mayBeInPlace(Kernel &k, AlgorithmOpInterface op);

/// Two arrays that the passes of a sort write in turn. The last pass but one
/// writes the first. So the second can be the sort's own outputs, where those
/// are contiguous and written whole.
class SortBuffers {
public:
  /// Allocates, on the host, for a sort that has at most `numPasses`.
  SortBuffers(Kernel &k, SortOp op, TypeRange types, Val numPasses,
              Val mayUseOutputs);

  /// What the pass writes after which `numLater` passes remain.
  GlobalArray get(Val numLater) const;

private:
  GlobalArray first, second;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_SORTBUFFERS_H
