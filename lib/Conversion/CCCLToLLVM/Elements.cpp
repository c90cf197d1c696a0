//===- Elements.cpp - Structs, opaque elements and external functions -----===//

#include "CStruct.h"
#include "Lowering.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/CCCLToLLVM.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

struct ToWordsLowering : ConvertOpToLLVMPattern<ToWordsOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(ToWordsOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    SmallVector<Value> words;
    for (unsigned i : llvm::seq(op.getNumResults()))
      words.push_back(LLVM::ExtractValueOp::create(rewriter, op.getLoc(),
                                                   adaptor.getSource(), i));
    rewriter.replaceOp(op, words);
    return success();
  }
};

struct FromWordsLowering : ConvertOpToLLVMPattern<FromWordsOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(FromWordsOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Value array = LLVM::PoisonOp::create(
        rewriter, op.getLoc(), typeConverter->convertType(op.getType()));
    for (auto [i, word] : llvm::enumerate(adaptor.getWords()))
      array =
          LLVM::InsertValueOp::create(rewriter, op.getLoc(), array, word, i);
    rewriter.replaceOp(op, array);
    return success();
  }
};

struct ExternLowering : LoweringPattern<ExternOp> {
  using LoweringPattern::LoweringPattern;

  LogicalResult
  matchAndRewrite(ExternOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    FunctionType signature = op.getSignature();
    size_t numPointers = !op.getStateTypes().empty() +
                         signature.getNumInputs() +
                         (signature.getNumResults() != 0);
    auto function = rewriter.replaceOpWithNewOp<LLVM::LLVMFuncOp>(
        op, op.getSymName(),
        LLVM::LLVMFunctionType::get(
            getVoidType(), SmallVector<Type>(numPointers, getPtrType())));
    function.setPrivate();
    function->setAttr(kExternAttrName, rewriter.getUnitAttr());
    return success();
  }
};

struct CallExternLowering : LoweringPattern<CallExternOp> {
  using LoweringPattern::LoweringPattern;

  /// Puts `values` in a C struct, with a pointer for each array.
  Value spill(OpBuilder &b, Location loc, TypeRange types,
              ValueRange values) const {
    SmallVector<Type> members = llvm::map_to_vector(types, [&](Type type) {
      return isa<MemRefType>(type) ? b.getIndexType() : type;
    });
    CStruct copy(b, loc, members);
    for (auto [i, type, value] : llvm::enumerate(types, values)) {
      auto array = dyn_cast<MemRefType>(type);
      copy.store(i, array ? MemRefDescriptor(value).bufferPtr(
                                b, loc, *getTypeConverter(), array)
                          : value);
    }
    return copy.getPointer();
  }

  LogicalResult
  matchAndRewrite(CallExternOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    SmallVector<Value> pointers;
    if (!op.getState().empty())
      pointers.push_back(
          spill(rewriter, loc, op.getState().getTypes(), adaptor.getState()));
    if (Value offset = adaptor.getOffset())
      LLVM::CallOp::create(
          rewriter, loc, TypeRange(), op.getAdvanceAttr(),
          {pointers.front(), spill(rewriter, loc, offset.getType(), offset)});
    for (auto [argument, value] :
         llvm::zip(op.getArguments(), adaptor.getArguments()))
      pointers.push_back(spill(rewriter, loc, argument.getType(), value));

    std::optional<CStruct> result;
    if (op.getNumResults() != 0)
      pointers.push_back(
          result.emplace(rewriter, loc, op.getResultTypes()).getPointer());
    LLVM::CallOp::create(rewriter, loc, TypeRange(), op.getCalleeAttr(),
                         pointers);

    SmallVector<Value> results;
    for (auto [i, type] : llvm::enumerate(op.getResultTypes()))
      results.push_back(result->load(i, typeConverter->convertType(type)));
    rewriter.replaceOp(op, results);
    return success();
  }
};

} // namespace

static void populateWordPatterns(LLVMTypeConverter &converter,
                                 RewritePatternSet &patterns) {
  // An array of words has the element's size, and lets loads use its alignment.
  auto convertAggregate = [](Type type) -> Type {
    SmallVector<Type> words = getWordTypes(type);
    return LLVM::LLVMArrayType::get(words.front(), words.size());
  };
  converter.addConversion([=](StructType t) { return convertAggregate(t); });
  converter.addConversion(
      [=](cccl::OpaqueType t) { return convertAggregate(t); });
  patterns.add<FromWordsLowering, ToWordsLowering>(converter);
}

void cccl::populateElementPatterns(Lowering &lowering) {
  populateWordPatterns(lowering.converter, lowering.patterns);
  lowering.patterns.add<CallExternLowering, ExternLowering>(lowering);
}

namespace {

struct ElementConversion : ConvertToLLVMPatternInterface {
  using ConvertToLLVMPatternInterface::ConvertToLLVMPatternInterface;

  void populateConvertToLLVMConversionPatterns(
      ConversionTarget &, LLVMTypeConverter &converter,
      RewritePatternSet &patterns) const final {
    populateWordPatterns(converter, patterns);
  }
};

} // namespace

void cccl::registerConvertToLLVMInterface(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, CCCLDialect *dialect) {
    dialect->addInterfaces<ElementConversion>();
  });
}
