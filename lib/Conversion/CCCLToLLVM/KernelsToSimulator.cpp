//===- KernelsToSimulator.cpp - Kernels as simulated threads --------------===//
//
// The functions called here are declared in Runtime/SimulatorAbi.h.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Runtime/SimulatorAbi.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CONVERTKERNELSTOSIMULATORPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static bool isWholeWarp(Value lanes) {
  APInt mask;
  return matchPattern(lanes, m_ConstantInt(&mask)) && mask.isAllOnes();
}

namespace {

template <typename Op>
struct IndexLowering : LoweringPattern<Op> {
  /// Grids are 1-d, and the op is `inOtherDims` along y and z.
  IndexLowering(Lowering &lowering, StringRef callee, int64_t inOtherDims)
      : LoweringPattern<Op>(lowering), callee(callee),
        inOtherDims(inOtherDims) {}

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(op,
                       op.getDimension() == gpu::Dimension::x
                           ? this->lowering.call(rewriter, op.getLoc(), callee,
                                                 {}, rewriter.getI64Type())
                           : createI64(rewriter, op.getLoc(), inOtherDims));
    return success();
  }

  StringRef callee;
  int64_t inOtherDims;
};

/// An op at which threads meet. Each has a number, so that the simulator can
/// tell when they arrive at different ones.
template <typename Op>
struct MeetingPattern : LoweringPattern<Op> {
  using LoweringPattern<Op>::LoweringPattern;

  Value meet(OpBuilder &b, Location loc, StringRef callee,
             SmallVector<Value> arguments, Type result = {}) const {
    arguments.push_back(createI64(b, loc, this->lowering.numSites++));
    arguments.push_back(this->lowering.getLocationString(b, loc));
    return this->lowering.call(b, loc, callee, arguments, result);
  }
};

struct BarrierLowering : MeetingPattern<gpu::BarrierOp> {
  using MeetingPattern::MeetingPattern;

  LogicalResult
  matchAndRewrite(gpu::BarrierOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    meet(rewriter, op.getLoc(), "ccclSimBarrier", {});
    rewriter.eraseOp(op);
    return success();
  }
};

struct ShuffleLowering : MeetingPattern<gpu::ShuffleOp> {
  using MeetingPattern::MeetingPattern;

  LogicalResult
  matchAndRewrite(gpu::ShuffleOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    APInt width;
    Type i32 = rewriter.getI32Type();
    if (op.getValue().getType() != i32 ||
        !matchPattern(op.getWidth(), m_ConstantInt(&width)) || width != 32)
      return failure();

    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    Value thread =
        lowering.call(b, op.getLoc(), "ccclSimThreadId", {}, b.getI64Type());
    Value lane = LLVM::URemOp::create(b, LLVM::TruncOp::create(b, i32, thread),
                                      adaptor.getWidth());
    Value source = adaptor.getOffset();
    if (op.getMode() == gpu::ShuffleMode::UP)
      source = LLVM::SubOp::create(b, lane, source);
    else if (op.getMode() == gpu::ShuffleMode::DOWN)
      source = LLVM::AddOp::create(b, lane, source);
    else if (op.getMode() == gpu::ShuffleMode::XOR)
      source = LLVM::XOrOp::create(b, lane, source);
    rewriter.replaceOp(op, {meet(b, op.getLoc(), "ccclSimShuffle",
                                 {adaptor.getValue(), source}, i32),
                            LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ult,
                                                 source, adaptor.getWidth())});
    return success();
  }
};

struct BallotLowering : MeetingPattern<NVVM::VoteSyncOp> {
  using MeetingPattern::MeetingPattern;

  LogicalResult
  matchAndRewrite(NVVM::VoteSyncOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getKind() != NVVM::VoteSyncKind::ballot ||
        !isWholeWarp(op.getMask()))
      return failure();
    Value vote = LLVM::ZExtOp::create(rewriter, op.getLoc(), op.getType(),
                                      adaptor.getPred());
    rewriter.replaceOp(
        op, meet(rewriter, op.getLoc(), "ccclSimBallot", {vote}, op.getType()));
    return success();
  }
};

struct SyncWarpLowering : MeetingPattern<NVVM::SyncWarpOp> {
  using MeetingPattern::MeetingPattern;

  LogicalResult
  matchAndRewrite(NVVM::SyncWarpOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!isWholeWarp(op.getMask()))
      return failure();
    Type i32 = rewriter.getI32Type();
    meet(rewriter, op.getLoc(), "ccclSimBallot",
         {createConstant(rewriter, op.getLoc(), i32, 0)}, i32);
    rewriter.eraseOp(op);
    return success();
  }
};

struct MatchLowering : MeetingPattern<NVVM::MatchSyncOp> {
  using MeetingPattern::MeetingPattern;

  LogicalResult
  matchAndRewrite(NVVM::MatchSyncOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getKind() != NVVM::MatchSyncKind::any ||
        !op.getVal().getType().isInteger(32) ||
        !isWholeWarp(op.getThreadMask()))
      return failure();
    rewriter.replaceOp(op, meet(rewriter, op.getLoc(), "ccclSimMatch",
                                {adaptor.getVal()}, op.getType()));
    return success();
  }
};

struct KernelAssertLowering : LoweringPattern<cf::AssertOp> {
  using LoweringPattern::LoweringPattern;

  LogicalResult
  matchAndRewrite(cf::AssertOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    replaceWithCheck(op, adaptor.getArg(), rewriter, [&] {
      lowering.call(rewriter, loc, "ccclSimFail",
                    {lowering.getLocationString(rewriter, loc),
                     lowering.getString(rewriter, loc, op.getMsg())});
    });
    return success();
  }
};

} // namespace

/// Makes a plain function of a kernel, which asks for its shared memory.
static void replaceWithFunction(gpu::GPUFuncOp kernel, Lowering &lowering) {
  OpBuilder b(kernel);
  Location loc = kernel.getLoc();
  auto function =
      func::FuncOp::create(b, loc, kernel.getName(), kernel.getFunctionType());
  DataLayout layout = DataLayout::closest(kernel);

  Block &entry = kernel.front();
  b.setInsertionPointToStart(&entry);
  for (auto [i, shared] : llvm::enumerate(kernel.getWorkgroupAttributions())) {
    auto type = cast<MemRefType>(shared.getType());
    int64_t bytes = type.getNumElements() *
                    layout.getTypeSize(
                        lowering.converter.convertType(type.getElementType()));
    Value memory =
        lowering.call(b, loc, "ccclSimSharedMemory",
                      {createI64(b, loc, i), createI64(b, loc, bytes)},
                      b.getType<LLVM::LLVMPointerType>());
    Value descriptor = MemRefDescriptor::fromStaticShape(
        b, loc, lowering.converter, type, memory);
    Value(shared).replaceAllUsesWith(
        UnrealizedConversionCastOp::create(b, loc, type, descriptor)
            .getResult(0));
  }
  entry.eraseArguments(function.getNumArguments(),
                       kernel.getNumWorkgroupAttributions());
  function.getBody().takeBody(kernel.getBody());
  kernel.erase();
  function.walk([&](gpu::ReturnOp op) {
    IRRewriter(op).replaceOpWithNewOp<func::ReturnOp>(op);
  });
}

static bool isOnStack(Value pointer) {
  while (auto offset = pointer.getDefiningOp<LLVM::GEPOp>()) {
    if (!llvm::all_of(offset.getDynamicIndices(), [](Value index) {
          return matchPattern(index, m_Constant());
        }))
      return false;
    pointer = offset.getBase();
  }
  return pointer.getDefiningOp<LLVM::AllocaOp>();
}

static void insertAccessChecks(Lowering &lowering) {
  DataLayout layout = DataLayout::closest(lowering.module);
  auto check = [&](Operation *op, Value pointer, int64_t bytes, int64_t align,
                   CcclSimAccess access) {
    if (isOnStack(pointer))
      return;
    OpBuilder b(op);
    Location loc = op->getLoc();
    Value generic = b.createOrFold<LLVM::AddrSpaceCastOp>(
        loc, b.getType<LLVM::LLVMPointerType>(), pointer);
    lowering.call(b, loc, "ccclSimCheckAccess",
                  {generic, createI64(b, loc, bytes), createI64(b, loc, align),
                   createConstant(b, loc, b.getI32Type(), access),
                   lowering.getLocationString(b, loc)});
  };
  auto checkValue = [&](auto op, Value pointer, Type type,
                        CcclSimAccess access) {
    // MLIR's default layout aligns an `i64` to only 4 bytes.
    uint64_t align = type.isInteger(64) ? 8 : layout.getTypeABIAlignment(type);
    check(op, pointer, layout.getTypeSize(type),
          op.getAlignment().value_or(align), access);
  };
  auto isAtomic = [](auto op) {
    return op.getOrdering() != LLVM::AtomicOrdering::not_atomic;
  };

  lowering.module->walk([&](Operation *operation) {
    TypeSwitch<Operation *>(operation)
        .Case([&](LLVM::LoadOp op) {
          checkValue(op, op.getAddr(), op.getType(),
                     isAtomic(op) ? CcclSimAtomicRead : CcclSimRead);
        })
        .Case([&](LLVM::StoreOp op) {
          checkValue(op, op.getAddr(), op.getValue().getType(),
                     isAtomic(op) ? CcclSimAtomicWrite : CcclSimWrite);
        })
        .Case<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>([&](auto op) {
          checkValue(op, op.getPtr(), op.getVal().getType(),
                     CcclSimAtomicWrite);
        })
        .Case([&](NVVM::CpAsyncBulkPrefetchOp op) {
          APInt bytes;
          if (matchPattern(op.getSize(), m_ConstantInt(&bytes)))
            check(op, op.getSrcMem(), bytes.getSExtValue(), 16, CcclSimRead);
          op.erase();
        });
  });
}

namespace {

struct ConvertKernelsToSimulator
    : cccl::impl::ConvertKernelsToSimulatorPassBase<ConvertKernelsToSimulator> {
  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    Lowering lowering(module);
    lowering.converter.addTypeAttributeConversion(
        [](BaseMemRefType, gpu::AddressSpaceAttr space) {
          return Builder(space.getContext()).getI64IntegerAttr(0);
        });
    lowering.addCpuPatterns();
    RewritePatternSet &patterns = lowering.patterns;
    patterns.add<BallotLowering, BarrierLowering, KernelAssertLowering,
                 MatchLowering, ShuffleLowering, SyncWarpLowering>(lowering);
    patterns.add<IndexLowering<gpu::ThreadIdOp>>(lowering, "ccclSimThreadId",
                                                 0);
    patterns.add<IndexLowering<gpu::BlockIdOp>>(lowering, "ccclSimBlockId", 0);
    patterns.add<IndexLowering<gpu::BlockDimOp>>(lowering, "ccclSimBlockDim",
                                                 1);
    patterns.add<IndexLowering<gpu::GridDimOp>>(lowering, "ccclSimGridDim", 1);
    lowering.target.addLegalOp<NVVM::CpAsyncBulkPrefetchOp>();

    SmallVector<StringRef> kernelNames;
    for (auto kernel :
         llvm::make_early_inc_range(module.getOps<gpu::GPUFuncOp>())) {
      kernelNames.push_back(kernel.getName());
      replaceWithFunction(kernel, lowering);
    }
    if (failed(lowering.run()))
      return signalPassFailure();
    keepBFloat16AsBits(module);
    insertAccessChecks(lowering);

    SymbolTable symbols(module);
    for (StringRef name : kernelNames) {
      auto kernel =
          symbols.lookup<LLVM::LLVMFuncOp>(Lowering::getInternalName(name));
      lowering.addPackedWrapper(kernel, name, kernel.getArgumentTypes(),
                                /*numResults=*/0);
    }
  }
};

} // namespace
