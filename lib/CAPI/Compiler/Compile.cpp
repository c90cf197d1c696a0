//===- Compile.cpp - The C API for options and compiling ------------------===//

#include "cccl-mlir/Compiler/Compile.h"
#include "../Wrap.h"

namespace mlir::cccl {
CCCL_DEFINE_HANDLE(CcclBytes, std::string)
CCCL_DEFINE_HANDLE(CcclOptions, CompileOptions)
} // namespace mlir::cccl

using namespace mlir::cccl;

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
  return giveProgram(
      compile({name, toBytes(source, size)}, orDefaults(options)), program);
}

/// Null for an embedded program.
static const CompiledProgram *asCompiled(const CcclProgram *program) {
  return unwrap(program)->isEmbedded()
             ? nullptr
             : static_cast<const CompiledProgram *>(unwrap(program));
}

bool ccclProgramIsReused(const CcclProgram *program) {
  return !asCompiled(program) || asCompiled(program)->isReused();
}

CcclError *ccclProgramSerialize(const CcclProgram *program, CcclBytes **bytes) {
  *bytes = nullptr;
  if (!asCompiled(program))
    return invalidArgument("an embedded program cannot be serialized");
  *bytes = wrap(new std::string(asCompiled(program)->serialize()));
  return nullptr;
}

CcclError *ccclProgramDeserialize(const void *data, size_t size,
                                  CcclProgram **program) {
  return giveProgram(CompiledProgram::deserialize(toBytes(data, size)),
                     program);
}

CcclError *ccclEmit(const char *name, const void *source, size_t size,
                    const CcclOptions *options, CcclEmitKind kind,
                    CcclBytes **bytes) {
  auto emitted = emit({name, toBytes(source, size)}, orDefaults(options), kind);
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
