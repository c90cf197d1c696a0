//===- NpyFuzzer.cpp - A .npy file reads back as it is written ------------===//

#include "ArgumentTypes.h"
#include "Fuzzer.h"
#include "cccl-run/Npy.h"

using namespace mlir::cccl::tools;

void fuzz(std::string_view input) {
  for (const CcclValueType *type : getArgumentTypes()) {
    llvm::Expected<Value> value = readNpy(input, type);
    if (!value) {
      llvm::consumeError(value.takeError());
      continue;
    }
    std::string written;
    llvm::raw_string_ostream os(written);
    llvm::cantFail(writeNpy(os, *value));
    llvm::Expected<Value> again = readNpy(written, type);
    if (!again)
      require(false, "what is written can be read",
              llvm::toString(again.takeError()));
    require(spell(again->array) == spell(value->array),
            "it has the same values", spell(value->array));
  }
}
