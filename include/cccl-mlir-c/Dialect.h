//===- Dialect.h - The dialect, for users of MLIR's C API ---------*- C -*-===//
//
// This is in CCCLDialectCAPI, which uses the caller's MLIR. Ops are made with
// `mlirOperationCreate`, and attributes with `mlirAttributeParseGet`. To run a
// module, give its bytecode to `ccclCompile`.
//
// A constructor that is given an invalid type emits a diagnostic at `location`,
// and returns a null type.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_C_DIALECT_H
#define CCCL_MLIR_C_DIALECT_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(CCCL, cccl);

/// Adds the dialect, and every dialect and interface that its pipelines need.
MLIR_CAPI_EXPORTED void mlirCCCLRegisterDialects(MlirDialectRegistry registry);

/// Makes the passes and the pipelines known to `mlirParsePassPipeline`.
MLIR_CAPI_EXPORTED void mlirRegisterCCCLPasses(void);

/// A struct with the layout that a C compiler would choose. `names` may be
/// null.
MLIR_CAPI_EXPORTED MlirType mlirCCCLStructTypeGet(MlirLocation location,
                                                  intptr_t numFields,
                                                  const MlirType *fields,
                                                  const MlirStringRef *names);
/// The offsets, the size and the alignment are in bytes.
MLIR_CAPI_EXPORTED MlirType mlirCCCLStructTypeGetWithLayout(
    MlirLocation location, intptr_t numFields, const MlirType *fields,
    const MlirStringRef *names, const int64_t *offsets, int64_t size,
    int64_t alignment);
MLIR_CAPI_EXPORTED MlirType mlirCCCLOpaqueTypeGet(MlirLocation location,
                                                  int64_t size,
                                                  int64_t alignment);
/// `signature` is a function type.
MLIR_CAPI_EXPORTED MlirType mlirCCCLOperatorTypeGet(MlirLocation location,
                                                    MlirType signature);
MLIR_CAPI_EXPORTED MlirType mlirCCCLInputIteratorTypeGet(
    MlirLocation location, intptr_t numElements, const MlirType *elements);
/// `tensors` are those that a write through the iterator updates.
MLIR_CAPI_EXPORTED MlirType mlirCCCLOutputIteratorTypeGet(
    MlirLocation location, intptr_t numElements, const MlirType *elements,
    intptr_t numTensors, const MlirType *tensors);

MLIR_CAPI_EXPORTED bool mlirTypeIsACCCLStruct(MlirType type);
MLIR_CAPI_EXPORTED bool mlirTypeIsACCCLOpaque(MlirType type);
MLIR_CAPI_EXPORTED bool mlirTypeIsACCCLOperator(MlirType type);
MLIR_CAPI_EXPORTED bool mlirTypeIsACCCLInputIterator(MlirType type);
MLIR_CAPI_EXPORTED bool mlirTypeIsACCCLOutputIterator(MlirType type);

/// In bytes, or 0 if `type` is not an element.
MLIR_CAPI_EXPORTED int64_t mlirCCCLElementGetSize(MlirType type);
MLIR_CAPI_EXPORTED int64_t mlirCCCLElementGetAlignment(MlirType type);

#ifdef __cplusplus
}
#endif

#endif // CCCL_MLIR_C_DIALECT_H
