//===- Runtime.h - Run compiled programs from C -------------------*- C -*-===//
//
// The API of libcccl-mlir-runtime, which holds no LLVM. libcccl-mlir has all of
// it too.
//
// A function that can fail returns null on success, or an error that the caller
// destroys. One program may be called from many threads, on many streams and on
// several GPUs at once. A call that fails leaks nothing.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_C_RUNTIME_H
#define CCCL_MLIR_C_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CCCL_MLIR_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct CcclElementType CcclElementType;
typedef struct CcclEmbeddedProgram CcclEmbeddedProgram;
typedef struct CcclError CcclError;
typedef struct CcclFunction CcclFunction;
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
// Loading
//===----------------------------------------------------------------------===//

/// Loads what `cccl-compile --emit=object` or `--emit=shared` wrote. `device`
/// is "auto", "cuda" or "host"; null means $CCCL_MLIR_DEVICE, or "auto". That
/// is "host" only if the program has code for it, and either has none for a GPU
/// or finds no GPU.
CCCL_MLIR_EXPORT CcclError *
ccclProgramLoadEmbedded(const CcclEmbeddedProgram *embedded, const char *device,
                        CcclProgram **program);

/// Waits for the contexts that the program has run in. That spoils a capture in
/// progress there. The program must outlive the graphs that hold its calls.
CCCL_MLIR_EXPORT void ccclProgramDestroy(CcclProgram *program);

//===----------------------------------------------------------------------===//
// Looking at a program. What these return lives as long as the program.
//===----------------------------------------------------------------------===//

/// "cuda", "host" or "sim".
CCCL_MLIR_EXPORT const char *ccclProgramGetDevice(const CcclProgram *program);
/// The GPU that was current when the program was made, or -1. A thread with no
/// context of its own uses it.
CCCL_MLIR_EXPORT int ccclProgramGetGpuOrdinal(const CcclProgram *program);
/// That GPU's compute capability, such as 90, or 0.
CCCL_MLIR_EXPORT int ccclProgramGetGpuArch(const CcclProgram *program);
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
/// stream), in that stream's context. For a default stream that is the thread's
/// current context. A context must outlive the programs and results that used
/// it.
///
/// Arrays in GPU memory are used where they lie. If some arrays are in host
/// memory they are copied to the GPU, those that the function writes are copied
/// back, and the call waits for them. Scratch memory and results come from a
/// stream-ordered pool.
CCCL_MLIR_EXPORT CcclError *ccclFunctionCall(const CcclFunction *function,
                                             const CcclArray *arguments,
                                             size_t numArguments,
                                             CcclResult **results,
                                             size_t numResults, void *stream);

/// Device memory, which is host memory on `sim`. A program on `host` needs
/// none.
typedef struct CcclAllocator {
  /// Gives memory that is aligned to 256 bytes and usable in the order of
  /// `stream`, or null.
  void *(*allocate)(void *userData, size_t size, void *stream);
  /// Takes what `allocate` took and gave. Work on `stream` may still use the
  /// memory.
  void (*deallocate)(void *userData, void *pointer, size_t size, void *stream);
  void *userData;
} CcclAllocator;

/// Takes scratch memory and results from `allocator`. Its `userData` and
/// `stream` must outlive the results.
CCCL_MLIR_EXPORT CcclError *
ccclFunctionCallWithAllocator(const CcclFunction *function,
                              const CcclArray *arguments, size_t numArguments,
                              CcclResult **results, size_t numResults,
                              void *stream, const CcclAllocator *allocator);

/// The scratch memory that a call with these arguments needs. This runs the
/// function's host code, but touches no array and launches nothing. It fails if
/// the function allocates after it has waited for a value from the device.
CCCL_MLIR_EXPORT CcclError *
ccclFunctionGetScratchSize(const CcclFunction *function,
                           const CcclArray *arguments, size_t numArguments,
                           void *stream, size_t *scratchSize);

/// Allocates no device memory, but for the program's globals at their first
/// use. `scratch` may have any alignment and content. The arrays among the
/// results lie in it, perhaps over each other. They last until it is used
/// again, and `stream` must outlive them.
CCCL_MLIR_EXPORT CcclError *
ccclFunctionCallWithScratch(const CcclFunction *function,
                            const CcclArray *arguments, size_t numArguments,
                            CcclResult **results, size_t numResults,
                            void *stream, void *scratch, size_t scratchSize);

/// A view of the result, valid until the result is destroyed. On `cuda` an
/// array is in GPU memory, and ready in the order of the call's stream.
CCCL_MLIR_EXPORT CcclArray ccclResultGetArray(const CcclResult *result);
/// The GPU that holds the result, or -1.
CCCL_MLIR_EXPORT int ccclResultGetGpuOrdinal(const CcclResult *result);
/// Waits for the result, and copies it to host memory in row-major order.
CCCL_MLIR_EXPORT CcclError *ccclResultCopyToHost(const CcclResult *result,
                                                 void *destination);
/// A result may outlive its program. One from the pool may also outlive the
/// stream that made it: its memory is reused in the order of the legacy default
/// stream, after the call's own work.
CCCL_MLIR_EXPORT void ccclResultDestroy(CcclResult *result);

/// Waits on the host for the work on a stream, and reports its faults.
/// Does nothing on `host` and `sim`.
CCCL_MLIR_EXPORT CcclError *ccclProgramSynchronize(const CcclProgram *program,
                                                   void *stream);
/// Makes later work on `waiter` wait for the work now on `producer`.
CCCL_MLIR_EXPORT CcclError *ccclProgramOrderStreams(const CcclProgram *program,
                                                    void *producer,
                                                    void *waiter);

#ifdef __cplusplus
}
#endif

#endif // CCCL_MLIR_C_RUNTIME_H
