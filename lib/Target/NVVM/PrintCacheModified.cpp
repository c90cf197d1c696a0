//===- PrintCacheModified.cpp - Accesses with a cache modifier ------------===//

#include "FunctionPrinter.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"

using namespace mlir;
using namespace mlir::cccl;

using llvm::formatv;

static StringRef spell(CacheModifier modifier) {
  switch (modifier) {
  case CacheModifier::Streaming:
    return "cs";
  case CacheModifier::Global:
    return "cg";
  case CacheModifier::ReadOnly:
    return "nc";
  }
  llvm_unreachable("unknown cache modifier");
}

/// LLVM 7 cannot say these, so they are inline PTX, with a register for each
/// word.
LogicalResult FunctionPrinter::printCacheModified(Operation *op) {
  auto cache = op->getAttrOfType<CacheModifierAttr>(kCacheAttrName);
  auto store = dyn_cast<LLVM::StoreOp>(op);
  if (!cache || !isa<LLVM::LoadOp, LLVM::StoreOp>(op))
    return failure();
  Type type = store ? store.getValue().getType() : op->getResultTypes().front();
  auto word = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  auto vector = dyn_cast<VectorType>(type);
  if (!word || (vector && word.getWidth() < 32))
    return failure();

  // PTX has no 8-bit registers.
  unsigned width = std::max(word.getWidth(), 16u);
  std::string wordType = "i" + std::to_string(width);
  StringRef constraint = width == 16 ? "h" : width == 32 ? "r" : "l";
  int64_t numWords = vector ? vector.getNumElements() : 1;
  auto join = [&](function_ref<std::string(int64_t)> spellWord, StringRef by) {
    return llvm::join(llvm::map_to_vector(llvm::seq(numWords), spellWord), by);
  };
  std::string registers =
      join([](int64_t i) { return "$" + std::to_string(i); }, ", ");
  if (vector)
    registers = "{" + registers + "}";
  std::string constraints = join(
      [&](int64_t) { return ((store ? "" : "=") + constraint).str(); }, ",");
  std::string access =
      formatv("global.{0}{1}.b{2}", spell(cache.getValue()),
              vector ? ".v" + std::to_string(numWords) : "", word.getWidth());
  auto call = [&](StringRef result, StringRef ptx, StringRef operands) {
    return formatv(R"(call {0} asm sideeffect "{1}", "{2},l,~{{memory}"({3}))",
                   result, ptx, constraints, operands)
        .str();
  };

  if (store) {
    std::string value = typed(store.getValue());
    std::string words = join(
        [&](int64_t i) {
          if (vector)
            return wordType + " " +
                   temporary("extractelement {0}, i32 {1}", value, i);
          return width == word.getWidth()
                     ? value
                     : "i16 " + temporary("zext {0} to i16", value);
        },
        ", ");
    return define(
        op, "{0}",
        call("void",
             formatv("st.{0} [${1}], {2};", access, numWords, registers).str(),
             words + ", " + typed(store.getAddr())));
  }

  std::string result =
      vector ? "{ " + join([&](int64_t) { return wordType; }, ", ") + " }"
             : wordType;
  std::string loaded = temporary(
      "{0}",
      call(result,
           formatv("ld.{0} {1}, [${2}];", access, registers, numWords).str(),
           typed(op->getOperand(0))));
  if (!vector)
    return define(op, "{0} {1} {2} to {3}",
                  width == word.getWidth() ? "bitcast" : "trunc", result,
                  loaded, spellType(type));
  std::string filled = "undef";
  for (int64_t i : llvm::seq(numWords))
    filled = temporary(
        "insertelement {0} {1}, {2} {3}, i32 {4}", spellType(type), filled,
        wordType, temporary("extractvalue {0} {1}, {2}", result, loaded, i), i);
  return define(op, "bitcast {0} {1} to {0}", spellType(type), filled);
}
