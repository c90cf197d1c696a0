//===- LiteralFuzzer.cpp - A literal reads back as it is printed ----------===//

#include "ArgumentTypes.h"
#include "Fuzzer.h"
#include "cccl-run/Literal.h"

using namespace mlir::cccl::tools;

/// A few characters can rightly ask for an array that would fill the memory.
static bool isLargeButPossible(llvm::StringRef text) {
  double count = 1;
  text = text.ltrim();
  for (uint64_t size = 0;
       !text.consumeInteger(10, size) && text.consume_front("x");)
    count *= static_cast<double>(size);
  return count > 1e3 && count < 1e14;
}

void fuzz(std::string_view input) {
  if (isLargeButPossible(input))
    return;
  for (const CcclValueType *type : getArgumentTypes()) {
    llvm::Expected<Array> array = parseLiteral(input, type);
    if (!array) {
      llvm::consumeError(array.takeError());
      continue;
    }
    std::string printed = spell(*array);
    llvm::Expected<Array> again = parseLiteral(printed, type);
    if (!again)
      require(false, "what is printed parses",
              printed + ": " + llvm::toString(again.takeError()));
    require(spell(*again) == printed, "it has the same values", printed);
  }
}
