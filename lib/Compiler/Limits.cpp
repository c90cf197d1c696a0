//===- Limits.cpp - How much source the parser is given -------------------===//

#include "Limits.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/thread.h"

using namespace mlir;
using namespace mlir::cccl;

constexpr size_t kMaxSourceBytes = size_t{1} << 30;
/// Only the part that is used takes memory.
constexpr unsigned kStackBytes = 256 << 20;

runtime::Status cccl::checkSourceSize(Source source) {
  if (source.content.size() <= kMaxSourceBytes)
    return {};
  return runtime::Error{
      CcclErrorCompile,
      llvm::formatv("{0} has {1} bytes, but the limit is {2}; pass large "
                    "arrays as arguments",
                    source.name, source.content.size(), kMaxSourceBytes)};
}

SMLoc cccl::findTooDeepBracket(StringRef text) {
  SmallVector<char> open;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i], next = i + 1 < text.size() ? text[i + 1] : '\0';
    if (c == '/' && next == '/') {
      i = std::min(text.find_first_of("\r\n", i), text.size());
    } else if (c == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i)
        i += text[i] == '\\';
    } else if ((c == '-' && next == '>') || (c == '<' && next == '=')) {
      ++i;
    } else if (StringRef("([{<").contains(c)) {
      open.push_back(c);
      if (open.size() > kMaxBracketDepth)
        return SMLoc::getFromPointer(text.begin() + i);
    } else if (!open.empty() && (StringRef(")]}").contains(c) ||
                                 (c == '>' && open.back() == '<'))) {
      open.pop_back();
    }
  }
  return {};
}

void cccl::runWithDeepStack(function_ref<void()> work) {
  llvm::thread(std::optional(kStackBytes), work).join();
}
