//===- IrMutator.cpp - Changing IR by words and lines ---------------------===//
//
// Nearly every change to a byte stops in the lexer, far from our verifiers.
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace llvm;

using Pieces = std::vector<StringRef>;

/// A word of a group may stand for any other.
static const std::vector<Pieces> &getGroups() {
  static const std::vector<Pieces> groups = {
      {"i0", "i1", "i7", "i8", "i16", "i32", "i64", "i128", "ui8", "index"},
      {"f8E5M2", "f16", "bf16", "f32", "f64", "f80", "f128"},
      {"f32", "i32", "complex<f32>", "vector<2xf32>", "!cccl.struct<i8, f64>",
       "!cccl.opaque<size = 3, align = 1>"},
      {"0", "1", "2", "3", "-1", "33", "4294967296", "9223372036854775807"},
      {"?x", "", "0x", "1x", "4x", "?x?x", "*x", "4611686018427387904x"},
      {"tensor", "memref"},
      {"ins", "outs", "init", "count", "out_count", "segments", "with"},
      {"cccl.reduce", "cccl.scan", "cccl.scan exclusive", "cccl.scan reverse",
       "cccl.reduce along []", "cccl.reduce along [0]", "cccl.scan along [0]"},
      {"cccl.transform", "cccl.sort by [signed]", "cccl.top_k by [float]",
       "cccl.unique", "cccl.select", "cccl.sort", "cccl.for_each"}};
  return groups;
}

static bool isInWord(char c) {
  return isAlnum(c) || StringRef("_.%@!#^").contains(c);
}

/// Words, dimensions such as "4x", and single characters.
static Pieces splitWords(StringRef text) {
  Pieces words;
  while (!text.empty()) {
    size_t size = text.size() - text.ltrim("0123456789?*").size();
    bool isDimension = size != 0 && text.substr(size).starts_with("x");
    size = isDimension ? size + 1 : text.take_while(isInWord).size();
    words.push_back(text.take_front(std::max<size_t>(size, 1)));
    text = text.drop_front(words.back().size());
  }
  return words;
}

static Pieces splitLines(StringRef text) {
  SmallVector<StringRef> lines;
  text.split(lines, '\n');
  return {lines.begin(), lines.end()};
}

namespace {
class Mutator {
public:
  explicit Mutator(unsigned seed) : random(seed) {}

  size_t below(size_t limit) { return random() % limit; }

  std::string changeWord(StringRef text) {
    Pieces words = splitWords(text);
    for (size_t tries = 0; tries < words.size(); ++tries) {
      StringRef &word = words[below(words.size())];
      Pieces choices = getStandIns(word, words);
      if (choices.empty())
        continue;
      StringRef old = word;
      word = choices[below(choices.size())];
      if (below(4) != 0 && !old.starts_with("%"))
        std::ranges::replace(words, old, StringRef(word));
      break;
    }
    return join(words, "");
  }

  /// Drops, repeats or moves a few of `pieces`.
  std::string rearrange(Pieces pieces, StringRef separator) {
    auto first = pieces.begin() + below(pieces.size());
    auto last = first + 1 + below(std::min<size_t>(pieces.end() - first, 8));
    Pieces chosen(first, last);
    size_t action = below(3);
    if (action != 0)
      pieces.erase(first, last);
    if (action != 1)
      pieces.insert(pieces.begin() + below(pieces.size() + 1), chosen.begin(),
                    chosen.end());
    return join(pieces, separator);
  }

private:
  static Pieces getStandIns(StringRef word, const Pieces &words) {
    Pieces found;
    if (StringRef("%@!#^").contains(word.front()))
      copy_if(words, std::back_inserter(found),
              [&](StringRef other) { return other.front() == word.front(); });
    for (const Pieces &group : getGroups())
      if (is_contained(group, word))
        append_range(found, group);
    return found;
  }

  std::mt19937 random;
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  Mutator mutator(seed);
  size_t kind = mutator.below(8);
  if (kind == 0 || size == 0)
    return LLVMFuzzerMutate(data, size, maxSize);
  StringRef text = toStringRef(ArrayRef(data, size));
  std::string changed;
  if (kind == 1)
    changed = mutator.rearrange(splitWords(text), "");
  else if (kind == 2)
    changed = mutator.rearrange(splitLines(text), "\n");
  else
    changed = mutator.changeWord(text);
  return changed.copy(reinterpret_cast<char *>(data), maxSize);
}
// NOLINTEND(readability-identifier-naming)
