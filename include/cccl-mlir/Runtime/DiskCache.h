//===- DiskCache.h - Compiled code that outlives a process ------*- C++ -*-===//
//
// Processes share the folder with no locks. Whatever goes wrong with it costs a
// compile, and is never an error.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_RUNTIME_DISKCACHE_H
#define CCCL_MLIR_RUNTIME_DISKCACHE_H

#include "cccl-mlir/Runtime/Result.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace mlir::cccl::runtime {

/// 16 hexadecimal digits, the same in every process.
std::string getDigest(std::string_view bytes);

class DiskCache {
public:
  static constexpr uintmax_t kDefaultMaxBytes = uintmax_t{1} << 30;

  /// $CCCL_MLIR_CACHE_DIR, or else `cccl-mlir` in the user's cache folder. It
  /// fails only if $CCCL_MLIR_CACHE_SIZE is not a size.
  static Result<DiskCache> getDefault();

  /// An empty `folder` keeps nothing.
  explicit DiskCache(std::filesystem::path folder,
                     uintmax_t maxBytes = kDefaultMaxBytes)
      : folder(std::move(folder)), maxBytes(maxBytes) {}

  std::optional<std::string> find(std::string_view key) const;
  /// Makes room by removing the entries that were used longest ago.
  void insert(std::string_view key, std::string_view value) const;

private:
  std::filesystem::path getPath(std::string_view key) const;
  /// Counts a new entry. False if the folder may now hold too much.
  bool addToTally(uintmax_t bytes) const;
  void trim() const;

  std::filesystem::path folder;
  uintmax_t maxBytes;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_DISKCACHE_H
