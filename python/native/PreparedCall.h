//===- PreparedCall.h - A call that lacks only addresses --------*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_NATIVE_PREPAREDCALL_H
#define CCCL_MLIR_PYTHON_NATIVE_PREPAREDCALL_H

#include "Function.h"

namespace mlir::cccl::python {

/// For a caller that has raw addresses and microseconds to lose. The shapes of
/// contiguous arrays and the scalars are fixed, and the caller answers for the
/// element types. The function must have no results.
class PreparedCall {
public:
  /// Takes a tuple of sizes for each array, and an int for each `index`.
  PreparedCall(Function function, const nb::args &arguments);

  static void bind(nb::module_ &module);

  /// These take an address for each array. With a `scratch` of 0, the runtime's
  /// own memory is used.
  void call(uintptr_t stream, uintptr_t scratch, size_t scratchSize,
            const nb::args &addresses) const;
  size_t getScratchSize(uintptr_t stream, const nb::args &addresses) const;

private:
  struct Argument {
    bool isArray;
    size_t elementSize;
    std::vector<int64_t> shape;
    int64_t scalar;
  };

  std::vector<CcclArray> getViews(const nb::args &addresses) const;

  Function function;
  std::vector<Argument> arguments;
  size_t numArrays = 0;
};

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_NATIVE_PREPAREDCALL_H
