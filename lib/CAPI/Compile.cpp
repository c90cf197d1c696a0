//===- Compile.cpp - The C API for errors, options and compiling ----------===//

#include "Wrap.h"

using namespace mlir::cccl;

const char *ccclGetVersion() { return CCCL_MLIR_VERSION; }

CcclErrorKind ccclErrorGetKind(const CcclError *error) {
  return unwrap(error)->kind;
}

const char *ccclErrorGetMessage(const CcclError *error) {
  return unwrap(error)->message.c_str();
}

void ccclErrorDestroy(CcclError *error) { delete unwrap(error); }

CcclOptions *ccclOptionsCreate() { return wrap(new CompileOptions); }

void ccclOptionsDestroy(CcclOptions *options) { delete unwrap(options); }

CcclError *ccclOptionsSet(CcclOptions *options, const char *name,
                          const char *value) {
  return toError(unwrap(options)->set(name, value));
}

void ccclOptionsSetRemarkHandler(CcclOptions *options,
                                 CcclRemarkHandler handler, void *userData) {
  unwrap(options)->onRemark = nullptr;
  if (handler)
    unwrap(options)->onRemark = [=](const std::string &remark) {
      handler(remark.c_str(), userData);
    };
}

CcclError *ccclOptionsAddLinkFile(CcclOptions *options, const char *path) {
  return toError(unwrap(options)->addLinkFile(path));
}

static std::string_view toBytes(const void *data, size_t size) {
  return {static_cast<const char *>(data), size};
}

void ccclOptionsAddLtoIr(CcclOptions *options, const char *name,
                         const void *data, size_t size) {
  unwrap(options)->ltoIr.push_back({name, std::string(toBytes(data, size))});
}

static const CompileOptions &orDefaults(const CcclOptions *options) {
  static const CompileOptions defaults;
  return options ? *unwrap(options) : defaults;
}

CcclError *ccclCompile(const char *name, const void *source, size_t size,
                       const CcclOptions *options, CcclProgram **program) {
  auto compiled = compile({name, toBytes(source, size)}, orDefaults(options));
  *program =
      compiled.failed() ? nullptr : wrap(new Program(std::move(*compiled)));
  return toError(compiled);
}

void ccclProgramDestroy(CcclProgram *program) { delete unwrap(program); }

CcclError *ccclEmit(const char *name, const void *source, size_t size,
                    const CcclOptions *options, CcclEmitKind kind,
                    CcclBytes **bytes) {
  auto emitted =
      emitKernels({name, toBytes(source, size)}, orDefaults(options), kind);
  *bytes =
      emitted.failed() ? nullptr : wrap(new std::string(std::move(*emitted)));
  return toError(emitted);
}

const void *ccclBytesGetData(const CcclBytes *bytes) {
  return unwrap(bytes)->data();
}

size_t ccclBytesGetSize(const CcclBytes *bytes) {
  return unwrap(bytes)->size();
}

void ccclBytesDestroy(CcclBytes *bytes) { delete unwrap(bytes); }
