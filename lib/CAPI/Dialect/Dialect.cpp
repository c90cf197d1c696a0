//===- Dialect.cpp - The dialect, for users of MLIR's C API ---------------===//

#include "cccl-mlir-c/Dialect.h"

#include "cccl-mlir/Compiler/Pipelines.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.h"
#include "mlir/CAPI/Registration.h"

using namespace mlir;
using namespace mlir::cccl;

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(CCCL, cccl, CCCLDialect)

void mlirCCCLRegisterDialects(MlirDialectRegistry registry) {
  registerDialects(*unwrap(registry));
}

void mlirRegisterCCCLPasses() {
  // Registering a pipeline twice is fatal.
  [[maybe_unused]] static bool isDone = (registerPassesAndPipelines(), true);
}

static SmallVector<Type> unwrapTypes(intptr_t size, const MlirType *types) {
  SmallVector<Type> unwrapped;
  (void)unwrapList(size, types, unwrapped);
  return unwrapped;
}

template <typename T, typename... Parameters>
static MlirType getChecked(MlirLocation location, Parameters... parameters) {
  Location loc = unwrap(location);
  loc.getContext()->loadDialect<CCCLDialect>();
  return wrap(T::getChecked([&] { return emitError(loc); }, loc.getContext(),
                            parameters...));
}

MlirType mlirCCCLStructTypeGet(MlirLocation location, intptr_t numFields,
                               const MlirType *fields,
                               const MlirStringRef *names) {
  SmallVector<Type> types = unwrapTypes(numFields, fields);
  MlirType unnamed = getChecked<StructType>(location, ArrayRef(types));
  auto layout = cast_or_null<StructType>(unwrap(unnamed));
  if (!layout)
    return unnamed;
  return mlirCCCLStructTypeGetWithLayout(location, numFields, fields, names,
                                         layout.getOffsets().data(),
                                         layout.getSize(), layout.getAlign());
}

MlirType mlirCCCLStructTypeGetWithLayout(MlirLocation location,
                                         intptr_t numFields,
                                         const MlirType *fields,
                                         const MlirStringRef *names,
                                         const int64_t *offsets, int64_t size,
                                         int64_t alignment) {
  SmallVector<Type> types = unwrapTypes(numFields, fields);
  SmallVector<StringAttr> fieldNames;
  for (MlirStringRef name : ArrayRef(names, names ? numFields : 0))
    fieldNames.push_back(
        StringAttr::get(unwrap(location).getContext(), unwrap(name)));
  return getChecked<StructType>(location, ArrayRef(types), ArrayRef(fieldNames),
                                ArrayRef(offsets, numFields), size, alignment);
}

MlirType mlirCCCLOpaqueTypeGet(MlirLocation location, int64_t size,
                               int64_t alignment) {
  return getChecked<cccl::OpaqueType>(location, size, alignment);
}

MlirType mlirCCCLOperatorTypeGet(MlirLocation location, MlirType signature) {
  if (auto function = dyn_cast<FunctionType>(unwrap(signature)))
    return getChecked<OperatorType>(location, function);
  emitError(unwrap(location))
      << "expected a function type, but found " << unwrap(signature);
  return {};
}

MlirType mlirCCCLInputIteratorTypeGet(MlirLocation location,
                                      intptr_t numElements,
                                      const MlirType *elements) {
  return getChecked<InputIteratorType>(
      location, ArrayRef<Type>(unwrapTypes(numElements, elements)));
}

MlirType mlirCCCLOutputIteratorTypeGet(MlirLocation location,
                                       intptr_t numElements,
                                       const MlirType *elements,
                                       intptr_t numTensors,
                                       const MlirType *tensors) {
  return getChecked<OutputIteratorType>(
      location, ArrayRef<Type>(unwrapTypes(numElements, elements)),
      ArrayRef<Type>(unwrapTypes(numTensors, tensors)));
}

bool mlirTypeIsACCCLStruct(MlirType type) {
  return isa<StructType>(unwrap(type));
}

bool mlirTypeIsACCCLOpaque(MlirType type) {
  return isa<cccl::OpaqueType>(unwrap(type));
}

bool mlirTypeIsACCCLOperator(MlirType type) {
  return isa<OperatorType>(unwrap(type));
}

bool mlirTypeIsACCCLInputIterator(MlirType type) {
  return isa<InputIteratorType>(unwrap(type));
}

bool mlirTypeIsACCCLOutputIterator(MlirType type) {
  return isa<OutputIteratorType>(unwrap(type));
}

int64_t mlirCCCLElementGetSize(MlirType type) {
  return isElementType(unwrap(type)) ? getElementSize(unwrap(type)) : 0;
}

int64_t mlirCCCLElementGetAlignment(MlirType type) {
  return isElementType(unwrap(type)) ? getElementAlign(unwrap(type)) : 0;
}
