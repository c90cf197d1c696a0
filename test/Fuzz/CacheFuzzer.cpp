//===- CacheFuzzer.cpp - Entries of the cache, which never run ------------===//

#include "Compiler/Artifact.h"
#include "Cub/Unit.h"
#include "Fuzzer.h"
#include "cccl-mlir/Runtime/DiskCache.h"
#include "cccl-mlir/Runtime/Encoding.h"

#include <fstream>
#include <unistd.h>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
namespace fs = std::filesystem;

constexpr std::string_view kKey = "key";

namespace {
/// A cache with one entry, whose file is ours to overwrite.
struct ScratchCache {
  ScratchCache() {
    cache.insert(kKey, "");
    for (const fs::directory_entry &file : fs::directory_iterator(folder))
      if (file.path().stem() == getDigest(kKey))
        entry = file.path();
    require(!entry.empty(), "the cache names an entry by its key");
  }
  ~ScratchCache() { fs::remove_all(folder); }

  std::optional<std::string> find(std::string_view bytes) const {
    std::ofstream(entry, std::ios::binary) << bytes;
    return cache.find(kKey);
  }

  fs::path folder =
      fs::temp_directory_path() / ("cccl-fuzz-" + std::to_string(getpid()));
  DiskCache cache{folder};
  fs::path entry;
};
} // namespace

/// The input is the value of an entry.
void fuzz(std::string_view input) {
  static const ScratchCache scratch;
  for (const std::string &file :
       {std::string(input), getDigest(input).append(input)})
    if (std::optional<std::string> found = scratch.find(file))
      require(file.ends_with(*found), "a value is the end of its file");

  if (Artifact artifact; decode(input, artifact))
    require(encode(artifact).size() == input.size(),
            "an artifact keeps all that it was read from");
  if (CubUnit unit{*CubAlgorithm::find("reduce")}; unit.read(input))
    require(unit.shapes.size() == unit.algorithm.kernels.size(),
            "each of CUB's kernels has a shape");
}
