//===- Lowering.h - What all lowerings to LLVM share ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOLLVM_LOWERING_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOLLVM_LOWERING_H

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::cccl {

/// The benefit of our patterns over upstream's for the same op.
constexpr unsigned kOverride = 10;

/// Lowers one `builtin.module` or `gpu.module`. It starts with the patterns
/// that every target uses, and a pass adds its own.
class Lowering {
public:
  explicit Lowering(Operation *module);

  /// Adds math through libm, and `printf`.
  void addCpuPatterns();

  /// Reports the first op that has no lowering.
  LogicalResult run();

  LLVM::LLVMFuncOp declare(StringRef name, LLVM::LLVMFunctionType type);

  /// Calls a C function, and declares it if need be.
  Value call(OpBuilder &b, Location loc, StringRef name, ValueRange arguments,
             Type result = {});

  /// A pointer to a null-terminated constant.
  Value getString(OpBuilder &b, Location loc, StringRef text);
  /// "file:line:column", or an empty string.
  Value getLocationString(OpBuilder &b, Location loc);

  /// After `run`, wraps a function in one that takes an array of pointers: to
  /// a value of each of `arguments`, and then to room for each result.
  void addPackedWrapper(LLVM::LLVMFuncOp callee, StringRef name,
                        TypeRange arguments, size_t numResults);

  /// What `run` renames a function with a body to, so that it cannot clash with
  /// libm or an external function.
  static std::string getInternalName(StringRef name) {
    return ("user." + name).str();
  }

  Operation *module;
  LLVMTypeConverter converter;
  RewritePatternSet patterns;
  ConversionTarget target;
  /// The places so far at which simulated threads meet.
  int64_t numSites = 0;

private:
  LogicalResult renameUserSymbols();
  /// Undoes what upstream's patterns assume and our programs do not keep to.
  void finish();

  llvm::StringMap<LLVM::GlobalOp> strings;
  llvm::StringMap<LLVM::LLVMFuncOp> functions;
};

/// A pattern that can reach its `Lowering`.
template <typename Op>
struct LoweringPattern : ConvertOpToLLVMPattern<Op> {
  explicit LoweringPattern(Lowering &lowering)
      : ConvertOpToLLVMPattern<Op>(lowering.converter, kOverride),
        lowering(lowering) {}

  Lowering &lowering;
};

Value createConstant(OpBuilder &b, Location loc, Type type, int64_t value);
inline Value createI64(OpBuilder &b, Location loc, int64_t value) {
  return createConstant(b, loc, b.getI64Type(), value);
}

/// Stack memory, which `Lowering::run` moves to the function's entry.
Value createAlloca(OpBuilder &b, Location loc, Type type, int64_t count = 1,
                   int64_t align = 0);

/// A pointer to an array on the stack that holds `values`, all of `type`.
Value createStackArray(OpBuilder &b, Location loc, Type type,
                       ValueRange values);

/// Replaces `op` with a branch to `fail`, which does not return, unless
/// `condition` holds.
void replaceWithCheck(Operation *op, Value condition, RewriterBase &rewriter,
                      function_ref<void()> fail);

/// An `i1` as the byte that C expects. Other values stay as they are.
Value widenBool(OpBuilder &b, Location loc, Value value);

/// Carries each `bf16` of the LLVM dialect between blocks, and through selects,
/// as an `i16`. On x86 it would go as an `f32`, and a signalling NaN would come
/// back quiet.
void keepBFloat16AsBits(Operation *module);

/// Structs, opaque elements and external functions.
void populateElementPatterns(Lowering &lowering);
void populateAtomicPatterns(Lowering &lowering);
void populateCubCallPatterns(Lowering &lowering);

/// What a function with `cccl.export` was before the lowering.
struct ExportedFunction {
  StringRef name;
  FunctionType type;
  ArrayRef<int32_t> structSizes;
};

/// Removes the marks of the functions that it gives.
SmallVector<ExportedFunction> takeExportedFunctions(Operation *module);
/// After `run`, replaces `lowered` with a function that has its old name and
/// the external ABI.
void giveExternalAbi(Lowering &lowering, LLVM::LLVMFuncOp lowered,
                     const ExportedFunction &function);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOLLVM_LOWERING_H
