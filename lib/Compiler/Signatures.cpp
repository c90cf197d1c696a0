//===- Signatures.cpp - Describing entry points to the runtime ------------===//

#include "Signatures.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::cccl;

static runtime::ElementType describeElement(Type type) {
  CcclElementKind kind =
      TypeSwitch<Type, CcclElementKind>(type)
          .Case([](BFloat16Type) { return CcclElementBFloat16; })
          .Case([](FloatType) { return CcclElementFloat; })
          .Case([](ComplexType) { return CcclElementComplex; })
          .Case([](StructType) { return CcclElementStruct; })
          .Case([](cccl::OpaqueType) { return CcclElementOpaque; })
          .Default(type.isInteger(1) ? CcclElementBool : CcclElementInteger);
  runtime::ElementType element{kind, static_cast<size_t>(getElementSize(type)),
                               static_cast<size_t>(getElementAlign(type))};
  if (auto record = dyn_cast<StructType>(type)) {
    ArrayRef<StringAttr> names = record.getFieldNames();
    for (auto [i, field, offset] :
         llvm::enumerate(record.getFieldTypes(), record.getOffsets()))
      element.fields.push_back({names.empty() ? "" : names[i].str(),
                                static_cast<size_t>(offset),
                                describeElement(field)});
  }
  return element;
}

static runtime::Extent toExtent(int64_t value) {
  return ShapedType::isDynamic(value) ? std::nullopt : runtime::Extent(value);
}

static runtime::ValueType describe(Type type, Type original) {
  runtime::ValueType result{llvm::formatv("{0}", original),
                            describeElement(getElementTypeOrSelf(type))};
  if (auto array = dyn_cast<MemRefType>(type)) {
    auto [strides, offset] = array.getStridesAndOffset();
    result.isArray = true;
    result.isRowMajor = array.getLayout().isIdentity();
    llvm::append_range(result.shape,
                       llvm::map_range(array.getShape(), toExtent));
    llvm::append_range(result.strides, llvm::map_range(strides, toExtent));
    result.offset = toExtent(offset);
  }
  return result;
}

static bool mayWrite(Operation *user, Value array) {
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(user))
    return effects.getEffectOnValue<MemoryEffects::Write>(array).has_value();
  return isa<CallOpInterface>(user);
}

OriginalFunction::OriginalFunction(func::FuncOp function)
    : type(function.getFunctionType()) {
  int numSteps = 0;
  function.walk([&](Operation *op) {
    // A callee may have any number.
    if (isa<CallOpInterface>(op) &&
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
      numSteps += 2;
    else if (!isa<tensor::EmptyOp>(op))
      numSteps += isa<AlgorithmOpInterface>(op) ||
                  isa<DestinationStyleOpInterface>(op) ||
                  llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
  });
  hasIntermediates = numSteps > 1;
}

runtime::Signature cccl::getSignature(func::FuncOp function,
                                      const OriginalFunction &original) {
  runtime::Signature signature{function.getName().str()};
  BufferViewFlowAnalysis views(function);
  auto isWritten = [&](BlockArgument argument, Type written) {
    if (isa<TensorType>(written) && getDeclaredWritable(argument) == false)
      return false;
    return llvm::any_of(views.resolve(argument), [](Value view) {
      return llvm::any_of(view.getUsers(), [&](Operation *user) {
        return mayWrite(user, view);
      });
    });
  };

  for (auto [argument, type] :
       llvm::zip_equal(function.getArguments(), original.type.getInputs())) {
    signature.arguments.push_back(describe(argument.getType(), type));
    signature.arguments.back().isWritten =
        isa<ShapedType>(type) && isWritten(argument, type);
  }
  bool writesAny =
      llvm::any_of(signature.arguments, [](const runtime::ValueType &type) {
        return type.isWritten;
      });
  for (auto [argument, type] :
       llvm::zip_equal(signature.arguments, original.type.getInputs()))
    argument.mustKeepValues = original.hasIntermediates && writesAny &&
                              isa<TensorType>(type) && !argument.isWritten;
  for (auto [result, type] :
       llvm::zip_equal(function.getResultTypes(), original.type.getResults()))
    signature.results.push_back(describe(result, type));
  return signature;
}
