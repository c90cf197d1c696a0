//===- Remarks.h - What the compiler says that it did -----------*- C++ -*-===//
//
// These are MLIR's optimization remarks, in the category "cccl". They cost
// nothing unless the context has a remark engine.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_REMARKS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_REMARKS_H

#include "mlir/IR/Remarks.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::cccl {

constexpr StringLiteral kRemarkCategory = "cccl";

/// "file:line:column", or nothing.
inline std::string spellLocation(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place || place.getFilename().empty())
    return {};
  return llvm::formatv("{0}:{1}:{2}", place.getFilename().strref(),
                       place.getLine(), place.getColumn());
}

inline remark::RemarkOpts getRemarkOptions(StringRef name) {
  return remark::RemarkOpts::name(name).category(kRemarkCategory);
}

/// An optimization that was made.
inline void remarkPassed(Location loc, StringRef name, const Twine &text) {
  if (auto remark = remark::passed(loc, getRemarkOptions(name)))
    remark << text.str();
}

/// One that was not, and why.
inline void remarkMissed(Location loc, StringRef name, const Twine &text) {
  if (auto remark = remark::missed(loc, getRemarkOptions(name)))
    remark << text.str();
}

/// A fact about the compiled program.
inline void remarkFact(Location loc, StringRef name, const Twine &text) {
  if (auto remark = remark::analysis(loc, getRemarkOptions(name)))
    remark << text.str();
}

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_REMARKS_H
