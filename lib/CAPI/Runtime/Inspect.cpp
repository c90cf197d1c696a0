//===- Inspect.cpp - The C API for looking at errors and programs ---------===//

#include "../Wrap.h"

using namespace mlir::cccl;

const char *ccclGetVersion() { return CCCL_MLIR_VERSION; }

CcclErrorKind ccclErrorGetKind(const CcclError *error) {
  return unwrap(error)->kind;
}

const char *ccclErrorGetMessage(const CcclError *error) {
  return unwrap(error)->message.c_str();
}

void ccclErrorDestroy(CcclError *error) { delete unwrap(error); }

const char *ccclProgramGetDevice(const CcclProgram *program) {
  return getDeviceName(unwrap(program)->getDevice());
}

int ccclProgramGetGpuOrdinal(const CcclProgram *program) {
  return unwrap(program)->getGpuOrdinal();
}

int ccclProgramGetGpuArch(const CcclProgram *program) {
  return unwrap(program)->getGpuArch();
}

size_t ccclProgramGetNumFunctions(const CcclProgram *program) {
  return unwrap(program)->getFunctions().size();
}

const CcclFunction *ccclProgramGetFunction(const CcclProgram *program,
                                           size_t index) {
  return wrap(&unwrap(program)->getFunctions()[index]);
}

CcclError *ccclProgramLookupFunction(const CcclProgram *program,
                                     const char *name,
                                     const CcclFunction **function) {
  auto found = name ? unwrap(program)->lookup(name) : unwrap(program)->lookup();
  *function = found.failed() ? nullptr : wrap(*found);
  return toError(found);
}

const char *ccclFunctionGetName(const CcclFunction *function) {
  return unwrap(function)->signature.name.c_str();
}

size_t ccclFunctionGetNumArguments(const CcclFunction *function) {
  return unwrap(function)->signature.arguments.size();
}

size_t ccclFunctionGetNumResults(const CcclFunction *function) {
  return unwrap(function)->signature.results.size();
}

const CcclValueType *ccclFunctionGetArgumentType(const CcclFunction *function,
                                                 size_t index) {
  return wrap(&unwrap(function)->signature.arguments[index]);
}

const CcclValueType *ccclFunctionGetResultType(const CcclFunction *function,
                                               size_t index) {
  return wrap(&unwrap(function)->signature.results[index]);
}

const char *ccclValueTypeGetSpelling(const CcclValueType *type) {
  return unwrap(type)->spelling.c_str();
}

bool ccclValueTypeIsArray(const CcclValueType *type) {
  return unwrap(type)->isArray;
}

bool ccclValueTypeIsWritten(const CcclValueType *type) {
  return unwrap(type)->isWritten;
}

bool ccclValueTypeIsRowMajor(const CcclValueType *type) {
  return unwrap(type)->isRowMajor;
}

size_t ccclValueTypeGetRank(const CcclValueType *type) {
  return unwrap(type)->shape.size();
}

int64_t ccclValueTypeGetDimSize(const CcclValueType *type, size_t dim) {
  return unwrap(type)->shape[dim].value_or(-1);
}

const CcclElementType *ccclValueTypeGetElementType(const CcclValueType *type) {
  return wrap(&unwrap(type)->element);
}

CcclElementKind ccclElementTypeGetKind(const CcclElementType *type) {
  return unwrap(type)->kind;
}

size_t ccclElementTypeGetSize(const CcclElementType *type) {
  return unwrap(type)->size;
}

size_t ccclElementTypeGetAlignment(const CcclElementType *type) {
  return unwrap(type)->alignment;
}

size_t ccclElementTypeGetNumFields(const CcclElementType *type) {
  return unwrap(type)->fields.size();
}

const char *ccclElementTypeGetFieldName(const CcclElementType *type,
                                        size_t field) {
  return unwrap(type)->fields[field].name.c_str();
}

size_t ccclElementTypeGetFieldOffset(const CcclElementType *type,
                                     size_t field) {
  return unwrap(type)->fields[field].offset;
}

const CcclElementType *ccclElementTypeGetFieldType(const CcclElementType *type,
                                                   size_t field) {
  return wrap(&unwrap(type)->fields[field].type);
}
