//===- HostToLLVM.cpp - Host code as calls of the runtime -----------------===//
//
// The functions called here are declared in Runtime/HostAbi.h.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CONVERTHOSTTOLLVMPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// The product of `sizes`. If one is negative or the product overflows, it is a
/// count that the runtime refuses for that reason.
static Value multiplyWithoutWrapping(OpBuilder &builder, Location loc,
                                     ValueRange sizes) {
  if (sizes.size() <= 1)
    return sizes.empty() ? createI64(builder, loc, 1) : sizes.front();
  ImplicitLocOpBuilder b(loc, builder);
  Value zero = createI64(b, loc, 0),
        scale = createConstant(b, loc, b.getI32Type(), 0);
  Value product = createI64(b, loc, 1), least = zero;
  for (Value size : sizes) {
    product = LLVM::CallIntrinsicOp::create(
                  b, b.getI64Type(), b.getStringAttr("llvm.smul.fix.sat"),
                  ValueRange{product, size, scale})
                  .getResult(0);
    least = LLVM::SMinOp::create(b, least, size);
  }
  return LLVM::SelectOp::create(
      b, LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::slt, least, zero), least,
      product);
}

/// The reads of device memory after which their call takes no more of it.
static DenseSet<Operation *> findLastWaits(func::FuncOp entryPoint) {
  auto mayAllocate = [](Operation &op) {
    return isa<CubCallOp, func::CallOp, gpu::AllocOp, WorkspaceOp>(op);
  };
  // The blocks that have a path to one that allocates.
  SetVector<Block *> early;
  for (Block &block : entryPoint)
    if (llvm::any_of(block, mayAllocate))
      early.insert_range(block.getPredecessors());
  for (size_t i = 0; i < early.size(); ++i)
    early.insert_range(early[i]->getPredecessors());

  DenseSet<Operation *> waits;
  for (Block &block : entryPoint) {
    for (Operation &op : llvm::reverse(block)) {
      if (early.contains(&block) || mayAllocate(op))
        break;
      if (isa<gpu::MemcpyOp>(op))
        waits.insert(&op);
    }
  }
  return waits;
}

namespace {

template <typename Op>
struct RuntimePattern : LoweringPattern<Op> {
  using LoweringPattern<Op>::LoweringPattern;

protected:
  Value getData(OpBuilder &b, Value original, Value descriptor) const {
    return MemRefDescriptor(descriptor)
        .bufferPtr(b, original.getLoc(), *this->getTypeConverter(),
                   cast<MemRefType>(original.getType()));
  }

  /// The size of a contiguous memref.
  Value getNumBytes(ConversionPatternRewriter &rewriter, Value original,
                    Value descriptor) const {
    auto type = cast<MemRefType>(original.getType());
    Location loc = original.getLoc();
    Value bytes = this->getSizeInBytes(loc, type.getElementType(), rewriter);
    for (int64_t dim : llvm::seq(type.getRank()))
      bytes = LLVM::MulOp::create(
          rewriter, loc, bytes,
          MemRefDescriptor(descriptor).size(rewriter, loc, dim));
    return bytes;
  }

  /// Replaces `op` with a row-major memref at what `allocate` returns for a
  /// number of elements.
  LogicalResult
  replaceWithAllocation(Op op, ValueRange dynamicSizes,
                        ConversionPatternRewriter &rewriter,
                        function_ref<Value(Value)> allocate) const {
    auto type = cast<MemRefType>(op->getResultTypes().front());
    if (!this->isConvertibleAndHasIdentityMaps(type))
      return failure();
    SmallVector<Value> sizes, strides;
    Value count;
    this->getMemRefDescriptorSizes(op.getLoc(), type, dynamicSizes, rewriter,
                                   sizes, strides, count,
                                   /*sizeInBytes=*/false);
    Value pointer =
        allocate(multiplyWithoutWrapping(rewriter, op.getLoc(), sizes));
    rewriter.replaceOp(
        op, {this->createMemRefDescriptor(op.getLoc(), type, pointer, pointer,
                                          sizes, strides, rewriter)});
    return success();
  }
};

template <typename Op>
struct AllocLowering : RuntimePattern<Op> {
  using RuntimePattern<Op>::RuntimePattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    StringRef callee = std::is_same_v<Op, gpu::AllocOp> ? "ccclRtAllocateDevice"
                                                        : "ccclRtAllocateHost";
    return this->replaceWithAllocation(
        op, adaptor.getDynamicSizes(), rewriter, [&](Value count) {
          Value elementSize = this->getSizeInBytes(
              op.getLoc(), op.getType().getElementType(), rewriter);
          return this->lowering.call(rewriter, op.getLoc(), callee,
                                     {count, elementSize}, this->getPtrType());
        });
  }
};

struct WorkspaceLowering : RuntimePattern<WorkspaceOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(WorkspaceOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    return replaceWithAllocation(
        op, adaptor.getBytes(), rewriter, [&](Value bytes) {
          return lowering.call(rewriter, op.getLoc(), "ccclRtGetWorkspace",
                               bytes, getPtrType());
        });
  }
};

struct DeviceGlobalLowering : RuntimePattern<DeviceGlobalOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(DeviceGlobalOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    return replaceWithAllocation(op, /*dynamicSizes=*/{}, rewriter, [&](Value) {
      return lowering.call(
          rewriter, op.getLoc(), "ccclRtGetDeviceGlobal",
          {getData(rewriter, op.getGlobal(), adaptor.getGlobal()),
           getNumBytes(rewriter, op.getGlobal(), adaptor.getGlobal())},
          getPtrType());
    });
  }
};

template <typename Op>
struct DeallocLowering : LoweringPattern<Op> {
  using LoweringPattern<Op>::LoweringPattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Value pointer = MemRefDescriptor(adaptor.getMemref())
                        .allocatedPtr(rewriter, op.getLoc());
    this->lowering.call(rewriter, op.getLoc(), "ccclRtFree", pointer);
    rewriter.eraseOp(op);
    return success();
  }
};

struct MemsetLowering : RuntimePattern<gpu::MemsetOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(gpu::MemsetOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getAsyncToken() || !matchPattern(op.getValue(), m_Zero()))
      return failure();
    lowering.call(rewriter, op.getLoc(), "ccclRtZero",
                  {getData(rewriter, op.getDst(), adaptor.getDst()),
                   getNumBytes(rewriter, op.getDst(), adaptor.getDst())});
    rewriter.eraseOp(op);
    return success();
  }
};

/// Only `cccl-place-on-device` makes these, to read one element on the host.
struct MemcpyLowering : RuntimePattern<gpu::MemcpyOp> {
  MemcpyLowering(Lowering &lowering, const DenseSet<Operation *> &lastWaits)
      : RuntimePattern(lowering), lastWaits(lastWaits) {}

  LogicalResult
  matchAndRewrite(gpu::MemcpyOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getAsyncToken() || op.getSrc().getType().getRank() != 0)
      return failure();
    lowering.call(rewriter, op.getLoc(), "ccclRtCopyToHost",
                  {getData(rewriter, op.getDst(), adaptor.getDst()),
                   getData(rewriter, op.getSrc(), adaptor.getSrc()),
                   getNumBytes(rewriter, op.getSrc(), adaptor.getSrc()),
                   createConstant(rewriter, op.getLoc(), rewriter.getI32Type(),
                                  !lastWaits.contains(op))});
    rewriter.eraseOp(op);
    return success();
  }

  const DenseSet<Operation *> &lastWaits;
};

struct LaunchLowering : LoweringPattern<gpu::LaunchFuncOp> {
  using LoweringPattern::LoweringPattern;

  LogicalResult
  matchAndRewrite(gpu::LaunchFuncOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto isOne = [](Value size) { return matchPattern(size, m_One()); };
    if (op.getAsyncToken() ||
        !llvm::all_of(ValueRange{op.getGridSizeY(), op.getGridSizeZ(),
                                 op.getBlockSizeY(), op.getBlockSizeZ()},
                      isOne))
      return failure();

    Location loc = op.getLoc();
    SmallVector<Value> parameters = getTypeConverter()->promoteOperands(
        loc, op.getKernelOperands(), adaptor.getKernelOperands(), rewriter);
    for (Value &parameter : parameters) {
      Value value = widenBool(rewriter, loc, parameter);
      parameter = createStackArray(rewriter, loc, value.getType(), value);
    }
    Value sharedBytes = adaptor.getDynamicSharedMemorySize();
    if (!sharedBytes)
      sharedBytes = createConstant(rewriter, loc, rewriter.getI32Type(), 0);
    lowering.call(rewriter, loc, "ccclRtLaunch",
                  {lowering.getString(rewriter, loc, op.getKernelName()),
                   adaptor.getGridSizeX(), adaptor.getBlockSizeX(), sharedBytes,
                   createStackArray(rewriter, loc, getPtrType(), parameters)});
    rewriter.eraseOp(op);
    return success();
  }
};

template <typename Op>
struct AssertLowering : LoweringPattern<Op> {
  using LoweringPattern<Op>::LoweringPattern;

  static StringRef getMessage(AssertOp op) { return op.getMessage(); }
  static StringRef getMessage(cf::AssertOp op) { return op.getMsg(); }

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Lowering &lowering = this->lowering;
    Location loc = op.getLoc();
    ValueRange values = adaptor.getOperands().drop_front();
    replaceWithCheck(op, adaptor.getOperands().front(), rewriter, [&] {
      lowering.call(
          rewriter, loc, "ccclRtFail",
          {lowering.getLocationString(rewriter, loc),
           lowering.getString(rewriter, loc, getMessage(op)),
           createStackArray(rewriter, loc, rewriter.getI64Type(), values),
           createI64(rewriter, loc, std::ssize(values))});
    });
    return success();
  }
};

struct ConvertHostToLLVM
    : cccl::impl::ConvertHostToLLVMPassBase<ConvertHostToLLVM> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<std::pair<StringRef, FunctionType>> entryPoints;
    DenseSet<Operation *> lastWaits;
    DenseSet<StringRef> callees;
    module.walk([&](func::CallOp call) { callees.insert(call.getCallee()); });
    for (auto function : module.getOps<func::FuncOp>()) {
      if (!function.isPublic())
        continue;
      entryPoints.emplace_back(function.getName(), function.getFunctionType());
      if (!callees.contains(function.getName()))
        lastWaits.insert_range(findLastWaits(function));
    }

    Lowering lowering(module);
    lowering.addCpuPatterns();
    populateCubCallPatterns(lowering);
    lowering.patterns
        .add<AllocLowering<gpu::AllocOp>, AllocLowering<memref::AllocOp>,
             AssertLowering<AssertOp>, AssertLowering<cf::AssertOp>,
             DeallocLowering<gpu::DeallocOp>,
             DeallocLowering<memref::DeallocOp>, DeviceGlobalLowering,
             LaunchLowering, MemsetLowering, WorkspaceLowering>(lowering);
    lowering.patterns.add<MemcpyLowering>(lowering, lastWaits);
    lowering.target.addLegalOp<gpu::GPUModuleOp, gpu::BinaryOp>();
    lowering.target.markOpRecursivelyLegal<gpu::GPUModuleOp>();
    if (failed(lowering.run()))
      return signalPassFailure();

    SymbolTable symbols(module);
    for (auto [name, type] : entryPoints)
      lowering.addPackedWrapper(
          symbols.lookup<LLVM::LLVMFuncOp>(Lowering::getInternalName(name)),
          name, type.getInputs(), type.getNumResults());
  }
};

} // namespace
