//===- BufferizableOpInterfaceImpl.h - Bufferization ------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_BUFFERIZABLEOPINTERFACEIMPL_H
#define CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_BUFFERIZABLEOPINTERFACEIMPL_H

namespace mlir {
class DialectRegistry;

namespace cccl {
void registerBufferizableOpInterfaceExternalModels(DialectRegistry &registry);
} // namespace cccl
} // namespace mlir

#endif // CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_BUFFERIZABLEOPINTERFACEIMPL_H
