//===- LowerReshapes.cpp - Expansions as explicit strides -----------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_LOWERRESHAPESPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static void lower(memref::ExpandShapeOp op) {
  MemRefType type = op.getResultType();
  if (type.hasStaticShape())
    return;
  Emitter e(op);
  auto source = memref::ExtractStridedMetadataOp::create(e, op.getSrc());
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  auto asTyped = [&](int64_t known, Value computed) {
    return ShapedType::isStatic(known) ? OpFoldResult(e.getIndexAttr(known))
                                       : computed;
  };

  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape(),
                            strides(type.getRank());
  for (auto [group, innermost] :
       llvm::zip_equal(op.getReassociationIndices(), source.getStrides())) {
    Val stride = e.val(innermost);
    for (int64_t dim : llvm::reverse(group)) {
      Val size = e.val(sizes[dim]);
      sizes[dim] = asTyped(type.getDimSize(dim), size);
      strides[dim] = asTyped(staticStrides[dim], stride);
      stride = stride * size;
    }
  }
  op.replaceAllUsesWith(memref::ReinterpretCastOp::create(
                            e, type, op.getSrc(),
                            asTyped(staticOffset, source.getOffset()), sizes,
                            strides)
                            .getResult());
  op.erase();
}

namespace {

struct LowerReshapes : cccl::impl::LowerReshapesPassBase<LowerReshapes> {
  void runOnOperation() override { getOperation()->walk(lower); }
};

} // namespace
