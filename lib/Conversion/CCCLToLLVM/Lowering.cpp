//===- Lowering.cpp - What all lowerings to LLVM share --------------------===//

#include "Lowering.h"

#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/Transforms/LegalizeForExport.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;

Value cccl::createConstant(OpBuilder &b, Location loc, Type type,
                           int64_t value) {
  return LLVM::ConstantOp::create(b, loc, type, value);
}

Value cccl::createAlloca(OpBuilder &b, Location loc, Type type, int64_t count,
                         int64_t align) {
  return LLVM::AllocaOp::create(b, loc, b.getType<LLVM::LLVMPointerType>(),
                                type, createI64(b, loc, count), align);
}

static Value getElementAddress(OpBuilder &b, Location loc, Value array,
                               Type type, size_t index) {
  return LLVM::GEPOp::create(
      b, loc, array.getType(), type, array,
      ArrayRef<LLVM::GEPArg>(static_cast<int32_t>(index)));
}

Value cccl::createStackArray(OpBuilder &b, Location loc, Type type,
                             ValueRange values) {
  Value array = createAlloca(b, loc, type, std::ssize(values));
  for (auto [i, value] : llvm::enumerate(values))
    LLVM::StoreOp::create(b, loc, value,
                          getElementAddress(b, loc, array, type, i));
  return array;
}

namespace {

struct CpuPrintfLowering : LoweringPattern<gpu::PrintfOp> {
  using LoweringPattern::LoweringPattern;

  LogicalResult
  matchAndRewrite(gpu::PrintfOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    SmallVector<Value> arguments = {
        lowering.getString(rewriter, op.getLoc(), op.getFormat())};
    llvm::append_range(arguments, adaptor.getArgs());
    auto type = LLVM::LLVMFunctionType::get(getVoidType(), getPtrType(),
                                            /*isVarArg=*/true);
    LLVM::CallOp::create(rewriter, op.getLoc(),
                         lowering.declare("ccclRtPrintf", type), arguments);
    rewriter.eraseOp(op);
    return success();
  }
};

} // namespace

/// Upstream would call an `rsqrt` that libm does not have.
static LogicalResult expandRsqrt(math::RsqrtOp op, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value one = arith::ConstantOp::create(b, b.getOneAttr(op.getType()));
  rewriter.replaceOpWithNewOp<arith::DivFOp>(
      op, one, math::SqrtOp::create(b, op.getOperand()));
  return success();
}

Lowering::Lowering(Operation *module)
    : module(module), converter(module->getContext()),
      patterns(module->getContext()), target(*module->getContext()) {
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addLegalOp<UnrealizedConversionCastOp>();
  target.markUnknownOpDynamicallyLegal(
      [=](Operation *op) { return op == module; });

  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateAtomicPatterns(*this);
  populateElementPatterns(*this);
}

void Lowering::addCpuPatterns() {
  populateMathToLibmConversionPatterns(patterns, kOverride);
  patterns.add<CpuPrintfLowering>(*this);
  patterns.add(expandRsqrt, kOverride + 1);
}

LogicalResult Lowering::renameUserSymbols() {
  // One pass over the uses, where `SymbolTable::rename` would make one for
  // each.
  DenseMap<Attribute, FlatSymbolRefAttr> renamed;
  for (auto symbol : module->getRegion(0).getOps<SymbolOpInterface>()) {
    if (!isa<func::FuncOp, memref::GlobalOp>(symbol))
      continue;
    if (symbol.isDeclaration())
      return symbol.emitOpError(
          "has no definition; for a function in LTO-IR or "
          "CUDA C++, use 'cccl.extern'");
    auto oldName = FlatSymbolRefAttr::get(symbol.getNameAttr());
    symbol.setName(getInternalName(symbol.getName()));
    renamed[oldName] = FlatSymbolRefAttr::get(symbol.getNameAttr());
  }
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](SymbolRefAttr name) {
    FlatSymbolRefAttr newName = renamed.lookup(name);
    return std::pair(newName ? newName : name, WalkResult::skip());
  });
  for (auto function : module->getRegion(0).getOps<FunctionOpInterface>())
    replacer.recursivelyReplaceElementsIn(function);
  return success();
}

void Lowering::finish() {
  module->walk([](Operation *operation) {
    TypeSwitch<Operation *>(operation)
        // Addressing a memref claims not to wrap, which a negative stride does.
        .Case([](LLVM::GEPOp op) {
          op.setNoWrapFlags(LLVM::GEPNoWrapFlags::none);
        })
        .Case<LLVM::AddOp, LLVM::MulOp>([](auto op) {
          op.setOverflowFlags(bitEnumClear(op.getOverflowFlags(),
                                           LLVM::IntegerOverflowFlags::nuw));
        })
        // In a loop it would grow the stack, and could not become registers.
        .Case([](LLVM::AllocaOp op) {
          IntegerAttr count;
          if (!matchPattern(op.getArraySize(), m_Constant(&count)))
            return;
          Block &entry = op->getParentRegion()->front();
          op->moveBefore(&entry, entry.begin());
          OpBuilder b(op);
          op.getArraySizeMutable().set(
              createI64(b, op.getLoc(), count.getInt()));
        });
  });
  LLVM::ensureDistinctSuccessors(module);
}

LogicalResult Lowering::run() {
  if (failed(renameUserSymbols()) ||
      failed(applyFullConversion(module, target, std::move(patterns))))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  for (auto function : module->getRegion(0).getOps<LLVM::LLVMFuncOp>())
    function.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  finish();
  return success();
}

static OpBuilder atStartOf(Operation *module) {
  return OpBuilder::atBlockBegin(&module->getRegion(0).front());
}

LLVM::LLVMFuncOp Lowering::declare(StringRef name,
                                   LLVM::LLVMFunctionType type) {
  LLVM::LLVMFuncOp &function = functions[name];
  if (!function) {
    OpBuilder b = atStartOf(module);
    function = LLVM::LLVMFuncOp::create(b, module->getLoc(), name, type);
  }
  return function;
}

Value Lowering::call(OpBuilder &b, Location loc, StringRef name,
                     ValueRange arguments, Type result) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : b.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(arguments.getTypes()));
  return LLVM::CallOp::create(b, loc, declare(name, type), arguments)
      .getResult();
}

Value Lowering::getString(OpBuilder &b, Location loc, StringRef text) {
  LLVM::GlobalOp &global = strings[text];
  if (!global) {
    OpBuilder atStart = atStartOf(module);
    global = LLVM::GlobalOp::create(
        atStart, loc, LLVM::LLVMArrayType::get(b.getI8Type(), text.size() + 1),
        /*isConstant=*/true, LLVM::Linkage::Private,
        "string." + std::to_string(strings.size()),
        b.getStringAttr(text.str() + '\0'));
  }
  return LLVM::AddressOfOp::create(b, loc, global);
}

Value Lowering::getLocationString(OpBuilder &b, Location loc) {
  return getString(b, loc, spellLocation(loc));
}

void Lowering::addPackedWrapper(LLVM::LLVMFuncOp callee, StringRef name,
                                TypeRange arguments, size_t numResults) {
  OpBuilder b(callee);
  Location loc = callee.getLoc();
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  auto wrapper = LLVM::LLVMFuncOp::create(
      b, loc, getPackedName(name),
      LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(), pointer));
  b.setInsertionPointToStart(wrapper.addEntryBlock(b));
  size_t numSlots = 0;
  auto getNextSlot = [&]() -> Value {
    return LLVM::LoadOp::create(
        b, loc, pointer,
        getElementAddress(b, loc, wrapper.getArgument(0), pointer, numSlots++));
  };

  SmallVector<Value> operands;
  for (Type type : arguments) {
    Value value = LLVM::LoadOp::create(b, loc, converter.convertType(type),
                                       getNextSlot(), /*alignment=*/1);
    if (auto memref = dyn_cast<MemRefType>(type))
      MemRefDescriptor::unpack(b, loc, value, memref, operands);
    else
      operands.push_back(value);
  }
  Value results = LLVM::CallOp::create(b, loc, callee, operands).getResult();
  for (size_t i : llvm::seq(numResults)) {
    Value result = numResults == 1
                       ? results
                       : LLVM::ExtractValueOp::create(b, loc, results, i);
    LLVM::StoreOp::create(b, loc, widenBool(b, loc, result), getNextSlot(),
                          /*alignment=*/1);
  }
  LLVM::ReturnOp::create(b, loc, ValueRange());
  callee.setLinkage(LLVM::Linkage::Internal);
}

Value cccl::widenBool(OpBuilder &b, Location loc, Value value) {
  if (!value.getType().isInteger(1))
    return value;
  return LLVM::ZExtOp::create(b, loc, b.getI8Type(), value);
}

void cccl::replaceWithCheck(Operation *op, Value condition,
                            RewriterBase &rewriter, function_ref<void()> fail) {
  Block *before = op->getBlock();
  Block *after = rewriter.splitBlock(before, op->getIterator());
  Block *failure = rewriter.createBlock(after);
  fail();
  LLVM::UnreachableOp::create(rewriter, op->getLoc());
  rewriter.setInsertionPointToEnd(before);
  LLVM::CondBrOp::create(rewriter, op->getLoc(), condition, after, failure);
  rewriter.eraseOp(op);
}
