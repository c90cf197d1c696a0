//===- CCCLToLLVM.h - Elements in upstream's lowerings ----------*- C++ -*-===//

#ifndef CCCL_MLIR_CONVERSION_CCCLTOLLVM_CCCLTOLLVM_H
#define CCCL_MLIR_CONVERSION_CCCLTOLLVM_CCCLTOLLVM_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::cccl {

/// Lets upstream's conversions to LLVM and NVVM take structs and opaque
/// elements.
void registerConvertToLLVMInterface(DialectRegistry &registry);

} // namespace mlir::cccl

#endif // CCCL_MLIR_CONVERSION_CCCLTOLLVM_CCCLTOLLVM_H
