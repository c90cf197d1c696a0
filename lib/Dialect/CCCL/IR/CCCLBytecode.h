//===- CCCLBytecode.h - The version of the dialect in bytecode --*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_IR_CCCLBYTECODE_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_IR_CCCLBYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace mlir::cccl {

/// Types and attributes are stored as their text, and an op's properties in
/// order. So a change to either needs a new version, and a reader for the
/// earlier ones that the files in test/Frozen then check.
struct CCCLBytecodeInterface : BytecodeDialectInterface {
  explicit CCCLBytecodeInterface(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  static constexpr uint64_t kVersion = 1;

  struct Version : DialectVersion {
    explicit Version(uint64_t number) : number(number) {}
    uint64_t number;
  };

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(kVersion);
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    uint64_t number = 0;
    if (failed(reader.readVarInt(number)))
      return nullptr;
    if (number <= kVersion)
      return std::make_unique<Version>(number);
    reader.emitError() << "the bytecode has version " << number
                       << " of the cccl dialect, but this release reads "
                       << "versions up to " << kVersion;
    return nullptr;
  }
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_IR_CCCLBYTECODE_H
