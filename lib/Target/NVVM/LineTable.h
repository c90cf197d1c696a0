//===- LineTable.h - Source lines as LLVM 7 metadata ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_TARGET_NVVM_LINETABLE_H
#define CCCL_MLIR_LIB_TARGET_NVVM_LINETABLE_H

#include "mlir/IR/Location.h"

namespace mlir::cccl {

/// Spells what follows a function's head or an instruction.
class LineTable {
public:
  /// Its metadata is numbered from `firstNode`.
  explicit LineTable(size_t firstNode) : unit(firstNode) {}

  /// The instructions after this belong to that function.
  std::string beginFunction(StringRef name, Location loc);
  std::string spellLocation(Location loc) const;

  void print(raw_ostream &os) const;

private:
  size_t unit;
  SmallVector<std::string> functions;
  StringAttr unitFile, functionFile;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_TARGET_NVVM_LINETABLE_H
