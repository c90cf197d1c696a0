//===- ProgramTest.c - The C API, from C ----------------------------------===//

#include "cccl-mlir-c/Compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define CHECK_TEXT(actual, expected) CHECK(strcmp((actual), (expected)) == 0)
#define CHECK_OK(call) checkOk((call), __LINE__)
#define CHECK_ERROR(call, kind, part) checkError((call), kind, part, __LINE__)

static void check(bool holds, const char *message, int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, line, message);
  exit(EXIT_FAILURE);
}

static void checkOk(const CcclError *error, int line) {
  check(!error, error ? ccclErrorGetMessage(error) : "", line);
}

static void checkError(CcclError *error, CcclErrorKind kind, const char *part,
                       int line) {
  check(error, "expected an error", line);
  const char *message = ccclErrorGetMessage(error);
  check(ccclErrorGetKind(error) == kind && strstr(message, part), message,
        line);
  ccclErrorDestroy(error);
}

static const char kSource[] =
    "func.func @scan(%x: memref<?xi32>, %out: memref<?xi32>) {\n"
    "  cccl.scan ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)\n"
    "    operator (%a: i32, %b: i32) {\n"
    "      %sum = arith.addi %a, %b : i32\n"
    "      cccl.yield %sum : i32\n"
    "    }\n"
    "  return\n"
    "}\n"
    "func.func @scale(%x: tensor<?xf32>, %k: f32) -> (tensor<?xf32>, f32) {\n"
    "  %y = cccl.transform ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>)\n"
    "    operator (%v: f32) {\n"
    "      %kv = arith.mulf %k, %v : f32\n"
    "      cccl.yield %kv : f32\n"
    "    }\n"
    "  return %y, %k : tensor<?xf32>, f32\n"
    "}\n";

static const char kExternSource[] =
    "cccl.extern @my_negate(f32) -> f32\n"
    "func.func @negate(%x: memref<?xf32>) {\n"
    "  %op = cccl.operator @my_negate : !cccl.operator<(f32) -> f32>\n"
    "  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)\n"
    "    using(%op : !cccl.operator<(f32) -> f32>)\n"
    "  return\n"
    "}\n";

static CcclOptions *createOptions(const char *name, const char *value) {
  CcclOptions *options = ccclOptionsCreate();
  CHECK_OK(ccclOptionsSet(options, name, value));
  return options;
}

static CcclError *compileWith(const char *source, const CcclOptions *options,
                              CcclProgram **program) {
  return ccclCompile("test.mlir", source, strlen(source), options, program);
}

static CcclProgram *compileFor(const char *device, const char *source) {
  CcclOptions *options = createOptions("device", device);
  CcclProgram *program;
  CHECK_OK(compileWith(source, options, &program));
  ccclOptionsDestroy(options);
  return program;
}

static CcclError *emit(const char *source, const CcclOptions *options,
                       CcclEmitKind kind, CcclBytes **bytes) {
  return ccclEmit("test.mlir", source, strlen(source), options, kind, bytes);
}

static const CcclFunction *lookup(const CcclProgram *program,
                                  const char *name) {
  const CcclFunction *function;
  CHECK_OK(ccclProgramLookupFunction(program, name, &function));
  return function;
}

/// A contiguous 1-d array of 4-byte elements.
static CcclArray viewOf(void *data, const int64_t *length) {
  return (CcclArray){
      .data = data, .elementSize = 4, .rank = 1, .shape = length};
}

static bool contains(const CcclBytes *bytes, const char *text) {
  const char *data = ccclBytesGetData(bytes);
  for (size_t i = 0; i + strlen(text) <= ccclBytesGetSize(bytes); ++i)
    if (memcmp(data + i, text, strlen(text)) == 0)
      return true;
  return false;
}

//===----------------------------------------------------------------------===//
// Compiling
//===----------------------------------------------------------------------===//

static void testBadOptions(void) {
  static const char *const cases[][3] = {
      {"colour", "red", "unknown option 'colour'"},
      {"device", "tpu", "unknown device 'tpu'"},
      {"backend", "other", "unknown backend 'other'"},
      {"arch", "sm_50", "unknown architecture 'sm_50'"},
      {"tuning", "warps=2", "unknown tuning key 'warps'"},
      {"tuning", "sm=80", "unknown tuning key 'sm'"},
      {"tuning", "tree-radix=x", "tree-radix must be a whole number"}};
  CcclOptions *options = ccclOptionsCreate();
  for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); ++i)
    CHECK_ERROR(ccclOptionsSet(options, cases[i][0], cases[i][1]),
                CcclErrorInvalidArgument, cases[i][2]);
  CHECK_ERROR(ccclOptionsAddLinkFile(options, "absent.ltoir"),
              CcclErrorInvalidArgument, "cannot read 'absent.ltoir'");
  ccclOptionsDestroy(options);
}

static void testNullOptions(void) {
  CcclProgram *program;
  CHECK_OK(compileWith("func.func @f() { return }", NULL, &program));
  const char *device = getenv("CCCL_MLIR_DEVICE");
  if (device && strcmp(device, "auto") != 0)
    CHECK_TEXT(ccclProgramGetDevice(program), device);
  ccclProgramDestroy(program);
}

static void testSourceNeedsNoTerminator(void) {
  const char *source = "func.func @f() { return } and text past the size";
  CcclOptions *options = createOptions("device", "host");
  CcclProgram *program;
  CHECK_OK(ccclCompile("test.mlir", source, strcspn(source, "}") + 1, options,
                       &program));
  ccclProgramDestroy(program);
  ccclOptionsDestroy(options);
}

static void testCompileErrors(void) {
  CcclOptions *options = createOptions("device", "host");
  CcclProgram *program;
  CHECK_ERROR(
      compileWith("func.func @f() {\n  cccl.absent\n}", options, &program),
      CcclErrorCompile, "test.mlir:2:3: error: ");
  CHECK(!program);
  CHECK_ERROR(compileWith("", options, &program), CcclErrorCompile,
              "no public function");
  CHECK_ERROR(compileWith(kExternSource, options, &program), CcclErrorCompile,
              "my_negate");
  ccclOptionsDestroy(options);
}

static void testEmit(void) {
  CcclOptions *options = createOptions("arch", "sm_90");
  CHECK_OK(ccclOptionsSet(options, "function", "scale"));
  CcclBytes *ptx, *cubin, *ltoIr;
  CHECK_OK(emit(kSource, options, CcclEmitPtx, &ptx));
  CHECK(contains(ptx, ".target sm_90") && contains(ptx, ".entry cccl_scale"));
  CHECK(!contains(ptx, "cccl_scan"));
  CHECK_OK(emit(kSource, options, CcclEmitCubin, &cubin));
  CHECK(memcmp(ccclBytesGetData(cubin), "\177ELF", 4) == 0);
  CHECK_OK(emit(kSource, options, CcclEmitLtoIr, &ltoIr));
  CHECK(memcmp(ccclBytesGetData(ltoIr), "\xED\x43\x4E\x7F", 4) == 0);
  ccclBytesDestroy(ptx);
  ccclBytesDestroy(cubin);
  ccclBytesDestroy(ltoIr);
  ccclOptionsDestroy(options);
}

static void testEmitErrors(void) {
  CcclBytes *bytes;
  CHECK_ERROR(emit(kSource, NULL, CcclEmitPtx, &bytes),
              CcclErrorInvalidArgument, "needs an architecture");
  CHECK(!bytes);

  CcclOptions *options = createOptions("arch", "sm_90");
  CHECK_ERROR(emit(kExternSource, options, CcclEmitPtx, &bytes),
              CcclErrorCompile, "no symbol 'my_negate'");
  ccclOptionsAddLtoIr(options, "damaged", "not LTO-IR", 10);
  CHECK_ERROR(emit(kExternSource, options, CcclEmitPtx, &bytes),
              CcclErrorCompile, "damaged");
  ccclOptionsDestroy(options);
}

//===----------------------------------------------------------------------===//
// Looking at a program
//===----------------------------------------------------------------------===//

static void testFunctions(void) {
  CcclProgram *program = compileFor("host", kSource);
  CHECK(ccclProgramGetNumFunctions(program) == 2);
  const CcclFunction *function = ccclProgramGetFunction(program, 1);
  CHECK(function == lookup(program, "scale"));
  CHECK_TEXT(ccclFunctionGetName(function), "scale");
  CHECK(ccclFunctionGetNumArguments(function) == 2);
  CHECK(ccclFunctionGetNumResults(function) == 2);

  CHECK_ERROR(ccclProgramLookupFunction(program, "sort", &function),
              CcclErrorInvalidArgument, "'sort'; there is 'scan', 'scale'");
  CHECK(!function);
  CHECK_ERROR(ccclProgramLookupFunction(program, NULL, &function),
              CcclErrorInvalidArgument, "none is 'main'");
  ccclProgramDestroy(program);

  program = compileFor("host", "func.func @f() { return }\n"
                               "func.func @main() { return }");
  CHECK_TEXT(ccclFunctionGetName(lookup(program, NULL)), "main");
  ccclProgramDestroy(program);
}

static void testValueTypes(void) {
  CcclProgram *program = compileFor("host", kSource);
  const CcclFunction *scan = lookup(program, "scan");
  CHECK(!ccclValueTypeIsWritten(ccclFunctionGetArgumentType(scan, 0)));
  CHECK(ccclValueTypeIsWritten(ccclFunctionGetArgumentType(scan, 1)));
  CHECK(ccclValueTypeIsRowMajor(ccclFunctionGetArgumentType(scan, 1)));

  const CcclFunction *scale = lookup(program, "scale");
  const CcclValueType *tensor = ccclFunctionGetArgumentType(scale, 0);
  CHECK_TEXT(ccclValueTypeGetSpelling(tensor), "tensor<?xf32>");
  CHECK(ccclValueTypeIsArray(tensor) && ccclValueTypeGetRank(tensor) == 1);
  CHECK(ccclValueTypeGetDimSize(tensor, 0) == -1);
  CHECK(!ccclValueTypeIsWritten(tensor) && !ccclValueTypeIsRowMajor(tensor));

  const CcclValueType *scalar = ccclFunctionGetResultType(scale, 1);
  CHECK(!ccclValueTypeIsArray(scalar) && ccclValueTypeGetRank(scalar) == 0);
  ccclProgramDestroy(program);
}

static void testElementTypes(void) {
  CcclProgram *program = compileFor(
      "host", "func.func @f(%x: memref<3x!cccl.struct<\"flag\": i1, "
              "\"at\": index, \"h\": bf16, \"x\": f32, \"z\": complex<f64>, "
              "\"blob\": !cccl.opaque<size = 6, align = 2>>>) { return }");
  struct Record {
    bool flag;
    int64_t at;
    uint16_t h;
    float x;
    double z[2];
    uint16_t blob[3];
  } record;
#define FIELD(name, kind)                                                      \
  {                                                                            \
    #name, kind, offsetof(struct Record, name), sizeof(record.name)            \
  }
  const struct {
    const char *name;
    CcclElementKind kind;
    size_t offset, size;
  } fields[] = {FIELD(flag, CcclElementBool),  FIELD(at, CcclElementInteger),
                FIELD(h, CcclElementBFloat16), FIELD(x, CcclElementFloat),
                FIELD(z, CcclElementComplex),  FIELD(blob, CcclElementOpaque)};
#undef FIELD

  const CcclValueType *array =
      ccclFunctionGetArgumentType(lookup(program, NULL), 0);
  CHECK(ccclValueTypeGetDimSize(array, 0) == 3);
  const CcclElementType *type = ccclValueTypeGetElementType(array);
  CHECK(ccclElementTypeGetKind(type) == CcclElementStruct);
  CHECK(ccclElementTypeGetSize(type) == sizeof(record));
  CHECK(ccclElementTypeGetAlignment(type) == _Alignof(struct Record));
  CHECK(ccclElementTypeGetNumFields(type) == sizeof(fields) / sizeof(*fields));
  for (size_t i = 0; i < ccclElementTypeGetNumFields(type); ++i) {
    const CcclElementType *field = ccclElementTypeGetFieldType(type, i);
    CHECK_TEXT(ccclElementTypeGetFieldName(type, i), fields[i].name);
    CHECK(ccclElementTypeGetFieldOffset(type, i) == fields[i].offset);
    CHECK(ccclElementTypeGetKind(field) == fields[i].kind);
    CHECK(ccclElementTypeGetSize(field) == fields[i].size);
  }
  ccclProgramDestroy(program);
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

static void testWritesArgument(const CcclProgram *program) {
  enum { Length = 1000 };
  int64_t length = Length;
  int32_t x[Length], out[Length] = {0};
  for (int32_t i = 0; i < Length; ++i)
    x[i] = i;
  CcclArray arguments[] = {viewOf(x, &length), viewOf(out, &length)};
  arguments[0].readOnly = true;
  CHECK_OK(
      ccclFunctionCall(lookup(program, "scan"), arguments, 2, NULL, 0, NULL));
  CHECK_OK(ccclProgramOrderStreams(program, NULL, NULL));
  CHECK_OK(ccclProgramSynchronize(program, NULL));
  for (int32_t i = 0; i < Length; ++i)
    CHECK(out[i] == i * (i + 1) / 2);
}

static void testCallErrors(const CcclProgram *program) {
  const CcclFunction *scan = lookup(program, "scan");
  int32_t x[3] = {1, 2, 3}, out[3] = {0};
  int64_t three = 3, two = 2;
  CcclArray arguments[] = {viewOf(x, &three), viewOf(out, &two)};
  CcclResult *result;
  CHECK_ERROR(ccclFunctionCall(scan, arguments, 1, NULL, 0, NULL),
              CcclErrorInvalidArgument, "expected 2 arguments, got 1");
  CHECK_ERROR(ccclFunctionCall(scan, arguments, 2, &result, 1, NULL),
              CcclErrorInvalidArgument, "has 0 results");
  CHECK_ERROR(ccclFunctionCall(scan, arguments, 2, NULL, 0, NULL),
              CcclErrorExecution, "test.mlir:2:3: error: 'cccl.scan' op");

  arguments[1].shape = &three;
  arguments[1].readOnly = true;
  CHECK_ERROR(ccclFunctionCall(scan, arguments, 2, NULL, 0, NULL),
              CcclErrorInvalidArgument, "read-only");
  CHECK(out[0] == 0 && out[1] == 0 && out[2] == 0);
}

static void testResultsOutliveProgram(const char *device) {
  CcclProgram *program = compileFor(device, kSource);
  float x[] = {1, 2, 3, 4, 5}, factor = 10;
  int64_t length = 3, stride = -2 * (int64_t)sizeof(float);
  CcclArray arguments[] = {viewOf(&x[4], &length),
                           {.data = &factor, .elementSize = sizeof(factor)}};
  arguments[0].strides = &stride;
  CcclResult *results[2];
  CHECK_OK(ccclFunctionCall(lookup(program, "scale"), arguments, 2, results, 2,
                            NULL));
  ccclProgramDestroy(program);

  CcclArray view = ccclResultGetArray(results[0]);
  CHECK(view.rank == 1 && view.shape[0] == 3 && view.elementSize == 4);
  CHECK(view.memory == CcclMemoryHost && *(float *)view.data == 50);
  float y[3], returned;
  CHECK_OK(ccclResultCopyToHost(results[0], y));
  CHECK(y[0] == 50 && y[1] == 30 && y[2] == 10 && x[4] == 5);
  CHECK_OK(ccclResultCopyToHost(results[1], &returned));
  CHECK(returned == factor);
  ccclResultDestroy(results[0]);
  ccclResultDestroy(results[1]);
}

static void countKernels(const char *remark, void *count) {
  *(int *)count += strstr(remark, ": remark: kernel cccl_f_transform") != NULL;
}

static void testRemarks(void) {
  const char *source = "func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {\n"
                       "  %a = math.exp %x : tensor<?xf32>\n"
                       "  %b = math.sin %a : tensor<?xf32>\n"
                       "  return %b : tensor<?xf32>\n"
                       "}";
  const struct {
    const char *fuse;
    CcclRemarkHandler handler;
    int numKernels;
  } cases[] = {
      {"true", countKernels, 1}, {"false", countKernels, 2}, {"true", NULL, 0}};
  CcclOptions *options = createOptions("device", "sim");
  for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); ++i) {
    int count = 0;
    CcclProgram *program = NULL;
    CHECK_OK(ccclOptionsSet(options, "fuse", cases[i].fuse));
    ccclOptionsSetRemarkHandler(options, cases[i].handler, &count);
    CHECK_OK(compileWith(source, options, &program));
    CHECK(count == cases[i].numKernels);
    ccclProgramDestroy(program);
  }
  ccclOptionsDestroy(options);
}

static void testDevice(const char *device) {
  CcclProgram *program = compileFor(device, kSource);
  CHECK_TEXT(ccclProgramGetDevice(program), device);
  CHECK(ccclProgramGetGpuOrdinal(program) == -1);
  // The errors come first, to show that they leave the program usable.
  testCallErrors(program);
  testWritesArgument(program);
  ccclProgramDestroy(program);
  testResultsOutliveProgram(device);
}

int main(void) {
  CHECK_TEXT(ccclGetVersion(), CCCL_MLIR_VERSION);
  testBadOptions();
  testNullOptions();
  testSourceNeedsNoTerminator();
  testCompileErrors();
  testRemarks();
  testEmit();
  testEmitErrors();
  testFunctions();
  testValueTypes();
  testElementTypes();
  testDevice("host");
  testDevice("sim");
  return EXIT_SUCCESS;
}
