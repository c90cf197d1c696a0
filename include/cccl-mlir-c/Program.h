//===- Program.h - Compile and run cccl IR from C -----------------*- C -*-===//
//
// The API of the self-contained library. It takes IR as text or bytecode and
// exposes no MLIR handle, so it can share a process with any other MLIR.
//
// A function that can fail returns null on success, or an error that the caller
// destroys. Programs are immutable and may be called from many threads.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_C_PROGRAM_H
#define CCCL_MLIR_C_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CCCL_MLIR_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct CcclBytes CcclBytes;
typedef struct CcclElementType CcclElementType;
typedef struct CcclError CcclError;
typedef struct CcclFunction CcclFunction;
typedef struct CcclOptions CcclOptions;
typedef struct CcclProgram CcclProgram;
typedef struct CcclResult CcclResult;
typedef struct CcclValueType CcclValueType;

/// The library's version, such as "0.1.0".
CCCL_MLIR_EXPORT const char *ccclGetVersion(void);

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

typedef enum CcclErrorKind {
  /// An option, argument or file is not what was expected.
  CcclErrorInvalidArgument = 1,
  /// The IR or a link input was rejected.
  CcclErrorCompile = 2,
  /// The driver, a GPU or one of CUDA's libraries is missing.
  CcclErrorUnavailable = 3,
  CcclErrorOutOfMemory = 4,
  /// A check in the program failed, or the device reported a fault.
  CcclErrorExecution = 5,
} CcclErrorKind;

CCCL_MLIR_EXPORT CcclErrorKind ccclErrorGetKind(const CcclError *error);
/// Valid until the error is destroyed. A message about the IR starts with
/// "file:line:column: error: "; others are plain sentences.
CCCL_MLIR_EXPORT const char *ccclErrorGetMessage(const CcclError *error);
CCCL_MLIR_EXPORT void ccclErrorDestroy(CcclError *error);

//===----------------------------------------------------------------------===//
// Compiling
//===----------------------------------------------------------------------===//

CCCL_MLIR_EXPORT CcclOptions *ccclOptionsCreate(void);
CCCL_MLIR_EXPORT void ccclOptionsDestroy(CcclOptions *options);

/// Sets one option:
///   device    auto, cuda, host or sim; by default $CCCL_MLIR_DEVICE, or auto
///   backend   auto, native or cub; by default $CCCL_MLIR_BACKEND, or auto. cub
///             needs the device cuda.
///   function  the one function to compile; by default every entry point
///   arch      such as sm_90; required by ccclEmit, and used only there
///   tuning    tile overrides, such as "block-threads=64,items-per-thread=4";
///             the keys are the options of the pass convert-cccl-to-gpu
///   checked   true to check offsets, edges and indices that are in device
///             memory, which waits for the device, and not to fuse; by default
///             false
///   fuse      false to give each op its own kernels; by default true
CCCL_MLIR_EXPORT CcclError *ccclOptionsSet(CcclOptions *options,
                                           const char *name, const char *value);

/// `remark` is one line, such as "sum.mlir:7:8: remark: kernel
/// cccl_sum_reduce", and is valid only during the call.
typedef void (*CcclRemarkHandler)(const char *remark, void *userData);
/// While compiling, tells `handler` what was fused, what was not and why, the
/// kernels, and where the host waits. It is called on the compiling thread.
/// Null turns that off.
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
CCCL_MLIR_EXPORT void ccclProgramDestroy(CcclProgram *program);

typedef enum CcclEmitKind {
  /// The kernels after linking, with external functions inlined.
  CcclEmitPtx = 1,
  CcclEmitCubin = 2,
  /// The kernels before linking.
  CcclEmitLtoIr = 3,
} CcclEmitKind;

/// Compiles the kernels for the `arch` option. Needs no GPU and no driver.
CCCL_MLIR_EXPORT CcclError *ccclEmit(const char *name, const void *source,
                                     size_t size, const CcclOptions *options,
                                     CcclEmitKind kind, CcclBytes **bytes);
CCCL_MLIR_EXPORT const void *ccclBytesGetData(const CcclBytes *bytes);
CCCL_MLIR_EXPORT size_t ccclBytesGetSize(const CcclBytes *bytes);
CCCL_MLIR_EXPORT void ccclBytesDestroy(CcclBytes *bytes);

//===----------------------------------------------------------------------===//
// Looking at a program. What these return lives as long as the program.
//===----------------------------------------------------------------------===//

/// "cuda", "host" or "sim".
CCCL_MLIR_EXPORT const char *ccclProgramGetDevice(const CcclProgram *program);
/// The ordinal of the program's GPU, or -1.
CCCL_MLIR_EXPORT int ccclProgramGetGpuOrdinal(const CcclProgram *program);
CCCL_MLIR_EXPORT size_t ccclProgramGetNumFunctions(const CcclProgram *program);
CCCL_MLIR_EXPORT const CcclFunction *
ccclProgramGetFunction(const CcclProgram *program, size_t index);
/// Finds a function by name. A null name finds the only function, or `main`.
CCCL_MLIR_EXPORT CcclError *
ccclProgramLookupFunction(const CcclProgram *program, const char *name,
                          const CcclFunction **function);

CCCL_MLIR_EXPORT const char *ccclFunctionGetName(const CcclFunction *function);
CCCL_MLIR_EXPORT size_t
ccclFunctionGetNumArguments(const CcclFunction *function);
CCCL_MLIR_EXPORT size_t ccclFunctionGetNumResults(const CcclFunction *function);
CCCL_MLIR_EXPORT const CcclValueType *
ccclFunctionGetArgumentType(const CcclFunction *function, size_t index);
CCCL_MLIR_EXPORT const CcclValueType *
ccclFunctionGetResultType(const CcclFunction *function, size_t index);

/// The type as the IR spells it.
CCCL_MLIR_EXPORT const char *
ccclValueTypeGetSpelling(const CcclValueType *type);
/// True for a tensor or memref, false for a scalar.
CCCL_MLIR_EXPORT bool ccclValueTypeIsArray(const CcclValueType *type);
/// Whether the function may write to this argument.
CCCL_MLIR_EXPORT bool ccclValueTypeIsWritten(const CcclValueType *type);
/// Whether the type admits only row-major arrays, as `memref<?xf32>` does.
CCCL_MLIR_EXPORT bool ccclValueTypeIsRowMajor(const CcclValueType *type);
CCCL_MLIR_EXPORT size_t ccclValueTypeGetRank(const CcclValueType *type);
/// The size of a dimension, or -1 if it is dynamic.
CCCL_MLIR_EXPORT int64_t ccclValueTypeGetDimSize(const CcclValueType *type,
                                                 size_t dim);
CCCL_MLIR_EXPORT const CcclElementType *
ccclValueTypeGetElementType(const CcclValueType *type);

typedef enum CcclElementKind {
  /// `i1`, as one byte that is 0 or 1.
  CcclElementBool = 1,
  /// A signless integer, or `index` as 8 bytes.
  CcclElementInteger = 2,
  CcclElementFloat = 3,
  CcclElementBFloat16 = 4,
  CcclElementComplex = 5,
  CcclElementStruct = 6,
  CcclElementOpaque = 7,
} CcclElementKind;

CCCL_MLIR_EXPORT CcclElementKind
ccclElementTypeGetKind(const CcclElementType *type);
CCCL_MLIR_EXPORT size_t ccclElementTypeGetSize(const CcclElementType *type);
CCCL_MLIR_EXPORT size_t
ccclElementTypeGetAlignment(const CcclElementType *type);
CCCL_MLIR_EXPORT size_t
ccclElementTypeGetNumFields(const CcclElementType *type);
/// The field's name, or "" if the struct does not name its fields.
CCCL_MLIR_EXPORT const char *
ccclElementTypeGetFieldName(const CcclElementType *type, size_t field);
CCCL_MLIR_EXPORT size_t
ccclElementTypeGetFieldOffset(const CcclElementType *type, size_t field);
CCCL_MLIR_EXPORT const CcclElementType *
ccclElementTypeGetFieldType(const CcclElementType *type, size_t field);

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

typedef enum CcclMemory {
  CcclMemoryHost = 0,
  CcclMemoryCuda = 1,
} CcclMemory;

/// A view of an array. A scalar is a host array of rank 0.
typedef struct CcclArray {
  /// The element whose indices are all zero.
  void *data;
  size_t elementSize;
  size_t rank;
  const int64_t *shape;
  /// In bytes, of either sign. Null means row-major.
  const int64_t *strides;
  CcclMemory memory;
  bool readOnly;
} CcclArray;

/// Calls a function and fills `results`, which the caller destroys.
///
/// On `cuda` the work goes on `stream` (a CUstream; null is the legacy default
/// stream), and arrays in GPU memory are used where they lie. If some arrays
/// are in host memory they are copied to the GPU, those that the function
/// writes are copied back, and the call waits for them.
CCCL_MLIR_EXPORT CcclError *ccclFunctionCall(const CcclFunction *function,
                                             const CcclArray *arguments,
                                             size_t numArguments,
                                             CcclResult **results,
                                             size_t numResults, void *stream);

/// A view of the result, valid until the result is destroyed. On `cuda` an
/// array is in GPU memory, and ready in the order of the call's stream.
CCCL_MLIR_EXPORT CcclArray ccclResultGetArray(const CcclResult *result);
/// Waits for the result, and copies it to host memory in row-major order.
CCCL_MLIR_EXPORT CcclError *ccclResultCopyToHost(const CcclResult *result,
                                                 void *destination);
/// A result may outlive its program, and the stream that made it. Its memory is
/// reused in the order of the legacy default stream, after the call's own work.
CCCL_MLIR_EXPORT void ccclResultDestroy(CcclResult *result);

/// Waits on the host for the work on a stream of the program's GPU, and reports
/// its faults. Does nothing on `host` and `sim`.
CCCL_MLIR_EXPORT CcclError *ccclProgramSynchronize(const CcclProgram *program,
                                                   void *stream);
/// Makes later work on `waiter` wait for the work now on `producer`.
CCCL_MLIR_EXPORT CcclError *ccclProgramOrderStreams(const CcclProgram *program,
                                                    void *producer,
                                                    void *waiter);

#ifdef __cplusplus
}
#endif

#endif // CCCL_MLIR_C_PROGRAM_H
