//===- LinkInputFuzzer.cpp - LTO-IR, fatbins and object files -------------===//

#include "Fuzzer.h"
#include "Toolkit/LinkInput.h"

using namespace mlir::cccl::runtime;

void fuzz(std::string_view input) {
  NamedBytes file{"input", std::string(input)};
  Result<LinkInput> identified = identifyLinkInput(file, /*arch=*/90);
  if (identified.failed())
    require(identified.error().message.starts_with(file.name),
            "an error names the file", identified.error().message);
}
