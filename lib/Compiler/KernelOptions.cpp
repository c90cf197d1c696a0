//===- KernelOptions.cpp - The shapes of kernels, from text ---------------===//

#include "KernelOptions.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::cccl;

FailureOr<ConvertCCCLToGPUPassOptions>
cccl::parseKernelOptions(StringRef text, raw_ostream &errors, bool takesArch) {
  ConvertCCCLToGPUPassOptions options;
  const std::pair<StringRef, std::variant<unsigned *, int *>> fields[] = {
      {"sm", &options.sm},
      {"block-threads", &options.blockThreads},
      {"items-per-thread", &options.itemsPerThread},
      {"items-per-run", &options.itemsPerRun},
      {"resident-blocks", &options.residentBlocks},
      {"tree-radix", &options.treeRadix},
      {"max-blocks", &options.maxBlocks},
      {"prefetch-bytes", &options.prefetchBytes},
      {"position-bits", &options.positionBits}};

  SmallVector<StringRef> entries;
  llvm::SplitString(text, entries, ", ");
  for (StringRef entry : entries) {
    auto [key, value] = entry.split('=');
    const auto *field =
        llvm::find_if(fields, [&](const auto &f) { return f.first == key; });
    if (field == std::end(fields) || (key == "sm" && !takesArch)) {
      errors << "unknown tuning key '" << key << "'; the keys are ";
      llvm::interleaveComma(llvm::make_first_range(llvm::drop_begin(fields)),
                            errors);
      return failure();
    }
    if (std::visit(
            [&](auto *number) { return value.getAsInteger(10, *number); },
            field->second)) {
      errors << key << " must be a whole number, but is '" << value << "'";
      return failure();
    }
  }
  return options;
}
