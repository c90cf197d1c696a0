//===- Stream.cpp - CUDA streams ------------------------------------------===//

#include "Stream.h"

using namespace mlir::cccl::python;

Stream Stream::fromPython(nb::handle stream) {
  if (stream.is_none())
    return {};
  uintptr_t handle = 0;
  if (PyLong_CheckExact(stream.ptr()) && nb::try_cast(stream, handle))
    return Stream(handle);
  return Stream(nb::cast<uintptr_t>(getConversion("stream_handle")(stream)));
}

void Stream::waitFor(Stream producer, const CcclProgram *program) const {
  if (producer != *this)
    check(
        ccclProgramOrderStreams(program, producer.getPointer(), getPointer()));
}
