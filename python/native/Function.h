//===- Function.h - Calling a compiled function -----------------*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_FUNCTION_H
#define CCCL_MLIR_PYTHON_FUNCTION_H

#include "Parameter.h"

#include <span>

namespace mlir::cccl::python {

class Function {
public:
  Function(ProgramHandle program, const CcclFunction *function);

  static void bind(nb::module_ &module);

  const CcclFunction *getHandle() const { return function; }
  const char *getName() const { return ccclFunctionGetName(function); }
  bool isOnGpu() const { return ccclProgramGetGpuOrdinal(program.get()) >= 0; }

  /// Gives None, the one result, or a tuple.
  nb::object call(const nb::args &objects, nb::handle streamObject,
                  nb::handle scratchObject);
  size_t getScratchSize(const nb::args &objects, nb::handle streamObject);

private:
  struct Argument {
    BorrowedArray array;
    uint64_t word = 0;
  };

  nb::list callForList(const nb::tuple &objects, Stream stream,
                       nb::handle scratchObject);
  std::vector<Argument> borrowArguments(const nb::tuple &objects,
                                        Stream stream);
  std::optional<BorrowedArray> borrowScratch(nb::handle object,
                                             Stream stream) const;
  std::vector<CcclArray> getViews(std::span<const Argument> arguments) const;
  std::vector<ResultHandle>
  run(std::span<const Argument> arguments, Stream stream,
      const std::optional<BorrowedArray> &scratch) const;
  /// Makes each array's own stream, which may go on to use it or to free it,
  /// wait for the call.
  void giveBack(std::span<const Argument> arguments,
                const std::optional<BorrowedArray> &scratch, Stream stream,
                bool madeDeviceArray) const;
  bool keepsResultsOnGpu(std::span<const Argument> arguments) const;
  nb::object wrapResult(size_t index, ResultHandle result, bool onGpu,
                        Stream stream) const;

  ProgramHandle program;
  const CcclFunction *function;
  std::vector<Parameter> parameters;
  std::vector<nb::object> resultDtypes;
};

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_FUNCTION_H
