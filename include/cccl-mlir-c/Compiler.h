//===- Compiler.h - Compile cccl IR from C ------------------------*- C -*-===//
//
// The API of libcccl-mlir, the self-contained library. It takes IR as text or
// bytecode and exposes no MLIR handle, so it can share a process with any other
// MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_C_COMPILER_H
#define CCCL_MLIR_C_COMPILER_H

#include "cccl-mlir-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct CcclBytes CcclBytes;
typedef struct CcclOptions CcclOptions;

CCCL_MLIR_EXPORT CcclOptions *ccclOptionsCreate(void);
CCCL_MLIR_EXPORT void ccclOptionsDestroy(CcclOptions *options);

/// Sets one option:
///   device    auto, cuda, host or sim; by default $CCCL_MLIR_DEVICE, or auto
///   backend   auto, native or cub; by default $CCCL_MLIR_BACKEND, or auto. cub
///             needs the device cuda.
///   function  the one function to compile; by default every entry point
///   arch      such as sm_90; required by ccclEmit, and used only there. For an
///             object or a program it is a list, such as "host,sm_80,sm_90".
///   symbol    the C identifier that starts the names in an object and a header
///   tuning    tile overrides, such as "block-threads=64,items-per-thread=4";
///             the keys are the options of the pass convert-cccl-to-gpu
///   checked   true to check offsets, edges and indices that are in device
///             memory, which waits for the device, and not to fuse; by default
///             false
///   fuse      false to give each op its own kernels; by default true
///   line-info true to give the kernels the lines of the IR's locations, for a
///             profiler; by default false
///   cache     false to leave the program out of the disk cache; by default
///   true
CCCL_MLIR_EXPORT CcclError *ccclOptionsSet(CcclOptions *options,
                                           const char *name, const char *value);

/// `remark` is one line, such as "sum.mlir:7:8: remark: kernel
/// cccl_sum_reduce", and is valid only during the call.
typedef void (*CcclRemarkHandler)(const char *remark, void *userData);
/// Tells `handler` what was fused, what was not and why, the kernels, and where
/// the host waits. It is called on the compiling thread, also for a program
/// from the cache. Null turns that off.
CCCL_MLIR_EXPORT void ccclOptionsSetRemarkHandler(CcclOptions *options,
                                                  CcclRemarkHandler handler,
                                                  void *userData);

/// Adds a file that defines external functions: LTO-IR, CUDA C++ source (.cu),
/// or a shared library for `host` and `sim`. Each device uses the kinds that it
/// can run, so one list serves all devices.
CCCL_MLIR_EXPORT CcclError *ccclOptionsAddLinkFile(CcclOptions *options,
                                                   const char *path);
/// Adds a copy of LTO-IR from memory. Errors call it `name`.
CCCL_MLIR_EXPORT void ccclOptionsAddLtoIr(CcclOptions *options,
                                          const char *name, const void *data,
                                          size_t size);

/// Compiles IR text or bytecode. Diagnostics call the source `name`. `options`
/// may be null.
CCCL_MLIR_EXPORT CcclError *ccclCompile(const char *name, const void *source,
                                        size_t size, const CcclOptions *options,
                                        CcclProgram **program);

/// Whether the program's code came from the cache or from serialized bytes, so
/// that making it compiled nothing.
CCCL_MLIR_EXPORT bool ccclProgramIsReused(const CcclProgram *program);

/// Writes the program's code, and all that it was compiled from. Host libraries
/// are kept as their paths. An embedded program cannot be serialized.
CCCL_MLIR_EXPORT CcclError *ccclProgramSerialize(const CcclProgram *program,
                                                 CcclBytes **bytes);
/// Loads a program for the device that it had. With another build of this
/// library, or another kind of GPU or CPU, it is compiled again. The bytes hold
/// machine code, so load only those that you trust.
CCCL_MLIR_EXPORT CcclError *
ccclProgramDeserialize(const void *data, size_t size, CcclProgram **program);

typedef enum CcclEmitKind {
  /// The kernels after linking, with external functions inlined.
  CcclEmitPtx = 1,
  CcclEmitCubin = 2,
  /// The kernels before linking.
  CcclEmitLtoIr = 3,
  /// An object file with the host code and the cubins, for
  /// ccclProgramLoadEmbedded.
  CcclEmitObject = 4,
  /// The C header of that object.
  CcclEmitHeader = 5,
  /// A program for the device cuda, with code for each architecture, for
  /// ccclProgramDeserialize.
  CcclEmitProgram = 6,
} CcclEmitKind;

/// Compiles for the `arch` option. Needs no GPU and no driver.
CCCL_MLIR_EXPORT CcclError *ccclEmit(const char *name, const void *source,
                                     size_t size, const CcclOptions *options,
                                     CcclEmitKind kind, CcclBytes **bytes);
CCCL_MLIR_EXPORT const void *ccclBytesGetData(const CcclBytes *bytes);
CCCL_MLIR_EXPORT size_t ccclBytesGetSize(const CcclBytes *bytes);
CCCL_MLIR_EXPORT void ccclBytesDestroy(CcclBytes *bytes);

#ifdef __cplusplus
}
#endif

#endif // CCCL_MLIR_C_COMPILER_H
