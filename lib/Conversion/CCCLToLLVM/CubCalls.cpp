//===- CubCalls.cpp - Both sides of a cccl.cub_call -----------------------===//
//
// The host puts the state in a buffer, a kernel gets a copy, and each exported
// function takes it apart again. Every value there starts at a multiple of 8.
//
//===----------------------------------------------------------------------===//

#include "CStruct.h"
#include "Lowering.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

using namespace mlir;
using namespace mlir::cccl;

constexpr unsigned kStateAlignment = 8;

static int64_t getSlotSize(Type type) {
  return static_cast<int64_t>(
      llvm::alignTo(DataLayout().getTypeSize(type), kStateAlignment));
}

static Value addBytes(OpBuilder &b, Location loc, Value pointer,
                      int64_t bytes) {
  return LLVM::GEPOp::create(b, loc, pointer.getType(), b.getI8Type(), pointer,
                             createI64(b, loc, bytes));
}

//===----------------------------------------------------------------------===//
// On the host
//===----------------------------------------------------------------------===//

/// Whether a function is a few plain loads, stores and sums.
static bool isLight(func::FuncOp function) {
  constexpr int kMaxOps = 64;
  int numOps = 0;
  return !function.getBody()
              .walk([&](Operation *op) {
                numOps += !op->hasTrait<OpTrait::ConstantLike>();
                bool isHeavy = isa<CallExternOp, func::CallOp>(op) ||
                               op->getName().getDialectNamespace() == "math";
                return WalkResult(failure(isHeavy || numOps > kMaxOps));
              })
              .wasInterrupted();
}

/// Leaves what the compiler must build for `op` on the module.
static void recordRequest(Operation *module, SymbolTableCollection &symbols,
                          CubCallOp op, int64_t stateBytes) {
  Builder b(op.getContext());
  SmallVector<Attribute> requests;
  if (auto earlier = module->getAttrOfType<ArrayAttr>(kCubRequestsAttrName))
    llvm::append_range(requests, earlier);
  NamedAttrList functions;
  bool areLight = true;
  for (NamedAttribute role : op.getFunctions()) {
    auto function = symbols.lookupSymbolIn<func::FuncOp>(
        module, cast<SymbolRefAttr>(role.getValue()));
    int64_t numPointers =
        function->getAttrOfType<DenseI32ArrayAttr>(kExportAttrName).size() +
        (function.getNumResults() != 0);
    functions.append(role.getName(),
                     b.getArrayAttr({function.getSymNameAttr(),
                                     b.getI64IntegerAttr(numPointers)}));
    areLight = areLight && isLight(function);
  }
  requests.push_back(b.getDictionaryAttr(
      {{"name", op.getNameAttr()},
       {"algorithm", op.getAlgorithmAttr()},
       {"descriptor", op.getDescriptor()},
       {"functions", functions.getDictionary(op.getContext())},
       {"state_bytes", b.getI64IntegerAttr(stateBytes)},
       {"light", b.getBoolAttr(areLight)},
       {"location", LocationAttr(op.getLoc())}}));
  module->setAttr(kCubRequestsAttrName, b.getArrayAttr(requests));
}

namespace {

struct CubCallLowering : LoweringPattern<CubCallOp> {
  using LoweringPattern::LoweringPattern;

  LogicalResult
  matchAndRewrite(CubCallOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    SmallVector<Value> values = getTypeConverter()->promoteOperands(
        loc, op.getState(), adaptor.getState(), rewriter);
    int64_t stateBytes = 0;
    for (Value value : values)
      stateBytes += getSlotSize(value.getType());
    Value state =
        createAlloca(rewriter, loc, rewriter.getI8Type(),
                     std::max<int64_t>(stateBytes, 8), kStateAlignment);
    int64_t offset = 0;
    for (Value value : values) {
      LLVM::StoreOp::create(rewriter, loc, widenBool(rewriter, loc, value),
                            addBytes(rewriter, loc, state, offset),
                            kStateAlignment);
      offset += getSlotSize(value.getType());
    }

    Type i64 = rewriter.getI64Type();
    lowering.call(rewriter, loc, "ccclRtCallCub",
                  {lowering.getString(rewriter, loc, op.getName()),
                   createStackArray(rewriter, loc, i64, adaptor.getSizes()),
                   createStackArray(rewriter, loc, i64, adaptor.getAddresses()),
                   state});
    recordRequest(lowering.module, symbols, op, stateBytes);
    rewriter.eraseOp(op);
    return success();
  }

  mutable SymbolTableCollection symbols;
};

} // namespace

void cccl::populateCubCallPatterns(Lowering &lowering) {
  lowering.patterns.add<CubCallLowering>(lowering);
}

//===----------------------------------------------------------------------===//
// On the device
//===----------------------------------------------------------------------===//

SmallVector<ExportedFunction> cccl::takeExportedFunctions(Operation *module) {
  SmallVector<ExportedFunction> exported;
  for (auto function : module->getRegion(0).getOps<func::FuncOp>())
    if (Attribute sizes = function->removeAttr(kExportAttrName))
      exported.push_back({function.getName(), function.getFunctionType(),
                          cast<DenseI32ArrayAttr>(sizes)});
  return exported;
}

/// Every array of the host code is in global memory, which the compiler cannot
/// tell from a pointer that was loaded.
static Value loadState(ImplicitLocOpBuilder &b, Value address, Type type) {
  if (!isa<LLVM::LLVMPointerType>(type))
    return LLVM::LoadOp::create(b, type, address, kStateAlignment);
  auto global = b.getType<LLVM::LLVMPointerType>(
      static_cast<unsigned>(NVVM::NVVMMemorySpace::Global));
  Value bits = LLVM::LoadOp::create(b, b.getI64Type(), address);
  return LLVM::AddrSpaceCastOp::create(
      b, type, LLVM::IntToPtrOp::create(b, global, bits));
}

void cccl::giveExternalAbi(Lowering &lowering, LLVM::LLVMFuncOp lowered,
                           const ExportedFunction &function) {
  ImplicitLocOpBuilder b(lowered.getLoc(), lowered);
  Location loc = b.getLoc();
  ArrayRef<int32_t> sizes = function.structSizes;
  ArrayRef<Type> members = function.type.getInputs().drop_front(sizes.front());
  ArrayRef<Type> results = function.type.getResults();
  auto exported = LLVM::LLVMFuncOp::create(
      b, function.name,
      LLVM::LLVMFunctionType::get(
          b.getType<LLVM::LLVMVoidType>(),
          SmallVector<Type>(sizes.size() + !results.empty(),
                            b.getType<LLVM::LLVMPointerType>())));
  exported->setAttr(kExportAttrName, b.getUnitAttr());
  b.setInsertionPointToStart(exported.addEntryBlock(b));

  SmallVector<Value> operands;
  int64_t offset = 0;
  for (Type type : lowered.getArgumentTypes().drop_back(members.size())) {
    operands.push_back(
        loadState(b, addBytes(b, loc, exported.getArgument(0), offset), type));
    offset += getSlotSize(type);
  }
  for (auto [size, pointer] :
       llvm::drop_begin(llvm::zip(sizes, exported.getArguments()))) {
    CStruct argument(b, loc, members.take_front(size), pointer);
    for (auto [i, type] : llvm::enumerate(members.take_front(size)))
      operands.push_back(
          argument.load(i, lowering.converter.convertType(type)));
    members = members.drop_front(size);
  }

  LLVM::BrOp::create(b, operands, &lowered.front());
  exported.getBody().getBlocks().splice(exported.end(),
                                        lowered.getBody().getBlocks());
  lowered.erase();
  for (auto exit : exported.getOps<LLVM::ReturnOp>()) {
    b.setInsertionPoint(exit);
    CStruct result(b, loc, results, exported.getArguments().back());
    for (size_t i : llvm::seq(results.size()))
      result.store(
          i, results.size() == 1
                 ? exit.getArg()
                 : b.createOrFold<LLVM::ExtractValueOp>(exit.getArg(), i));
    exit.getArgMutable().clear();
  }
}
