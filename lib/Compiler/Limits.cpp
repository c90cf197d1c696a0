//===- Limits.cpp - What MLIR must not be given ---------------------------===//

#include "Limits.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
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

static bool startsArrayOfIndex(StringRef before, StringRef after) {
  return before.rtrim().ends_with("array") &&
         after.ltrim().starts_with("index");
}

std::optional<ParserHazard> cccl::findParserHazard(StringRef text) {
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
      SMLoc place = SMLoc::getFromPointer(text.begin() + i);
      if (open.size() > kMaxBracketDepth)
        return ParserHazard{
            place, llvm::formatv("brackets are nested more than {0} deep",
                                 kMaxBracketDepth)};
      if (c == '<' &&
          startsArrayOfIndex(text.take_front(i), text.drop_front(i + 1)))
        return ParserHazard{place,
                            "a dense array cannot hold 'index'; use 'i64'"};
    } else if (!open.empty() && (StringRef(")]}").contains(c) ||
                                 (c == '>' && open.back() == '<'))) {
      open.pop_back();
    }
  }
  return std::nullopt;
}

LogicalResult cccl::checkVerifierHazards(Operation *root) {
  WalkResult result = root->walk([](tensor::ConcatOp op) -> WalkResult {
    IntegerAttr dim = op.getDimAttr();
    if (!dim || !dim.getValue().isNegative())
      return success();
    // A diagnostic on the op itself would verify it, in order to print it.
    return emitError(op.getLoc(), "'tensor.concat' op has the dimension ")
           << dim.getValue().getSExtValue() << "; dimensions count from 0";
  });
  return failure(result.wasInterrupted());
}

void cccl::runWithDeepStack(function_ref<void()> work) {
  llvm::thread(std::optional(kStackBytes), work).join();
}
