//===- dialect.c - Types and passes through MLIR's C API ------------------===//

#include <cccl-mlir-c/Dialect.h>
#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/Pass.h>
#include <stdio.h>
#include <stdlib.h>

#define TEXT mlirStringRefCreateFromCString

static const char kSource[] =
    "func.func @sort(%x: memref<?xf32>) {\n"
    "  cccl.sort by [float] ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)\n"
    "  return\n"
    "}\n";

static void print(MlirStringRef text, void *file) {
  fwrite(text.data, 1, text.length, file);
}

static void printType(MlirType type, bool (*isExpected)(MlirType)) {
  if (mlirTypeIsNull(type) || !isExpected(type))
    exit(EXIT_FAILURE);
  mlirTypePrint(type, print, stdout);
  printf(", size %d, alignment %d\n", (int)mlirCCCLElementGetSize(type),
         (int)mlirCCCLElementGetAlignment(type));
}

static void printTypes(MlirContext context) {
  MlirLocation loc = mlirLocationUnknownGet(context);
  MlirType fields[] = {mlirIntegerTypeGet(context, 8), mlirF64TypeGet(context)};
  MlirStringRef names[] = {TEXT("tag"), TEXT("value")};
  int64_t packed[] = {0, 1}, length = 4;
  MlirType tensor =
      mlirRankedTensorTypeGet(1, &length, fields[1], mlirAttributeGetNull());

  printType(mlirCCCLStructTypeGet(loc, 2, fields, names),
            mlirTypeIsACCCLStruct);
  printType(mlirCCCLStructTypeGetWithLayout(loc, 2, fields, NULL, packed, 9, 1),
            mlirTypeIsACCCLStruct);
  printType(mlirCCCLOpaqueTypeGet(loc, 24, 8), mlirTypeIsACCCLOpaque);
  printType(mlirCCCLOperatorTypeGet(
                loc, mlirFunctionTypeGet(context, 2, fields, 1, fields)),
            mlirTypeIsACCCLOperator);
  printType(mlirCCCLInputIteratorTypeGet(loc, 2, fields),
            mlirTypeIsACCCLInputIterator);
  printType(mlirCCCLOutputIteratorTypeGet(loc, 1, fields, 1, &tensor),
            mlirTypeIsACCCLOutputIterator);
  if (mlirTypeIsNull(mlirCCCLOpaqueTypeGet(loc, 5, 4)))
    printf("5 bytes cannot be aligned to 4\n");
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirCCCLRegisterDialects(registry);
  mlirRegisterCCCLPasses();
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectHandleLoadDialect(mlirGetDialectHandle__cccl__(), context);
  printTypes(context);

  MlirModule module = mlirModuleCreateParse(context, TEXT(kSource));
  MlirPassManager passes = mlirPassManagerCreate(context);
  if (mlirModuleIsNull(module) ||
      mlirLogicalResultIsFailure(mlirOpPassManagerAddPipeline(
          mlirPassManagerGetAsOpPassManager(passes),
          TEXT("cccl-bufferization-pipeline,cccl-host-pipeline"), print,
          stderr)) ||
      mlirLogicalResultIsFailure(
          mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module))))
    return EXIT_FAILURE;
  mlirOperationPrint(mlirModuleGetOperation(module), print, stdout);

  mlirPassManagerDestroy(passes);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
}
