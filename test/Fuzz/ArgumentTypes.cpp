//===- ArgumentTypes.cpp - What fuzzed arrays are read as -----------------===//

#include "ArgumentTypes.h"

#include "cccl-run/Literal.h"
#include "common/Handles.h"

using namespace mlir::cccl::tools;

constexpr std::string_view kFunction = R"(
!pair = !cccl.struct<"a": i8, "b": f64>
!triple = !cccl.struct<f32, f32, f32>
!nested = !cccl.struct<i1, !cccl.struct<i16, complex<f32>>>
!blob = !cccl.opaque<size = 3, align = 1>
func.func @main(
    %0: i1, %1: i32, %2: f32, %3: complex<f64>, %4: tensor<f64>,
    %5: tensor<?xi1>, %6: tensor<?xi8>, %7: tensor<?xi16>, %8: tensor<?xi64>,
    %9: tensor<?xf16>, %10: tensor<?xbf16>, %11: tensor<?xf32>,
    %12: tensor<?xf64>, %13: tensor<?xcomplex<f32>>, %14: tensor<?x!pair>,
    %15: tensor<?x!triple>, %16: tensor<?x!nested>, %17: tensor<?x!blob>,
    %18: tensor<?x?xi32>, %19: tensor<?x?x?xi32>, %20: tensor<2x?xf32>) {
  return
})";

static std::vector<const CcclValueType *> compileArgumentTypes() {
  Owned<CcclOptions> options(ccclOptionsCreate());
  llvm::cantFail(toError(ccclOptionsSet(options.get(), "device", "host")));
  llvm::cantFail(toError(ccclOptionsSet(options.get(), "cache", "false")));
  static CcclProgram *program = nullptr;
  llvm::cantFail(toError(ccclCompile(
      "types", kFunction.data(), kFunction.size(), options.get(), &program)));
  const CcclFunction *function = nullptr;
  llvm::cantFail(
      toError(ccclProgramLookupFunction(program, "main", &function)));
  std::vector<const CcclValueType *> types(
      ccclFunctionGetNumArguments(function));
  for (size_t i = 0; i < types.size(); ++i)
    types[i] = ccclFunctionGetArgumentType(function, i);
  return types;
}

const std::vector<const CcclValueType *> &getArgumentTypes() {
  static const auto types = compileArgumentTypes();
  return types;
}

std::string spell(const Array &array) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printLiteral(os, array, /*limit=*/SIZE_MAX);
  return text;
}
