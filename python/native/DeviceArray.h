//===- DeviceArray.h - A result in GPU memory -------------------*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_DEVICEARRAY_H
#define CCCL_MLIR_PYTHON_DEVICEARRAY_H

#include "BorrowedArray.h"
#include "Stream.h"

namespace mlir::cccl::python {

/// The legacy default stream waits for every call that makes or uses one of
/// these, because the runtime frees results in that stream's order. Consumers
/// can then wait for that stream, and the call's own may be destroyed.
class DeviceArray {
public:
  DeviceArray(ProgramHandle program, ResultHandle result,
              const CcclElementType *element, nb::object dtype, Stream stream)
      : program(std::move(program)), result(std::move(result)),
        element(element), dtype(std::move(dtype)), lastStream(stream) {}

  static void bind(nb::module_ &module);

  /// `other` may differ in the signs of integers and the names of fields.
  DeviceArray viewAs(const nb::object &other) const;

  /// Lends the array to a call on `stream`. Afterwards the caller makes the
  /// legacy default stream wait for that.
  BorrowedArray borrow(Stream stream);

private:
  nb::handle getDtype() const { return dtype; }
  CcclArray getView() const { return ccclResultGetArray(result.get()); }
  int getGpuOrdinal() const { return ccclResultGetGpuOrdinal(result.get()); }
  nb::tuple getShape() const;
  nb::tuple getByteStrides() const;
  nb::tuple getDLPackDevice() const;
  /// The address, bytes, GPU, shape and dtype of some numbers in row-major
  /// order, or None for any other array.
  nb::object describeBlock() const;
  nb::dict getCudaArrayInterface() const;
  void makeReadyOn(Stream stream) const;
  nb::object copyToHost() const;
  nb::object toNumPy(nb::handle newDtype, nb::handle copy) const;
  nb::object toDLPack(nb::handle stream, nb::handle maxVersion,
                      nb::handle device, nb::handle copy) const;

  ProgramHandle program;
  ResultHandle result;
  const CcclElementType *element;
  nb::object dtype;
  /// Only compared, to spare a chain of calls on one stream its waits.
  Stream lastStream;
};

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_DEVICEARRAY_H
