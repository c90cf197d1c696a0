//===- Steps.h - From Python's objects to a compiled call -------*- C++ -*-===//
//
// cccl_mlir._dispatch builds a tree of steps, and says what they mean. Walking
// it is most of a call's overhead, so that is done here.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_PYTHON_NATIVE_STEPS_H
#define CCCL_MLIR_PYTHON_NATIVE_STEPS_H

#include "Support.h"

namespace mlir::cccl::python {

void bindSteps(nb::module_ &module);

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_NATIVE_STEPS_H
