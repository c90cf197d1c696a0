//===- LineTable.h - Source lines as LLVM 7 metadata ------------*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_LINETABLE_H
#define CCCL_MLIR_RUNTIME_LINETABLE_H

#include <string>
#include <string_view>
#include <vector>

namespace mlir::cccl::runtime {

/// Line 0 stands for no line.
struct SourcePlace {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

/// Spells what follows a function's head or an instruction, for libNVVM.
class LineTable {
public:
  /// Its metadata is numbered from `firstNode`.
  explicit LineTable(size_t firstNode) : unit(firstNode) {}

  /// The instructions after this belong to that function.
  std::string beginFunction(std::string_view name, const SourcePlace &place);
  std::string spellPlace(const SourcePlace &place) const;

  /// What the module needs, after its functions.
  std::string spellMetadata() const;

private:
  size_t unit;
  std::vector<std::string> functions;
  std::string unitFile, functionFile;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_LINETABLE_H
