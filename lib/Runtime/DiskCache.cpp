//===- DiskCache.cpp - Compiled code that outlives a process --------------===//
//
// An entry holds a digest of the rest, the key, a null, and the value.
//
//===----------------------------------------------------------------------===//

#include "DiskCache.h"

#include "Errors.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <random>
#include <vector>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
namespace fs = std::filesystem;

constexpr int kDigestSize = 16;
/// Only files that end in this are ever removed.
constexpr std::string_view kExtension = ".cccl-cache";

/// FNV-1a.
std::string runtime::getDigest(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : bytes)
    hash = (hash ^ byte) * 0x100000001b3;
  return concat(std::hex, std::setfill('0'), std::setw(kDigestSize), hash);
}

DiskCache DiskCache::getDefault() {
  for (auto [variable, below] : {std::pair("CCCL_MLIR_CACHE_DIR", ""),
                                 std::pair("XDG_CACHE_HOME", "cccl-mlir"),
                                 std::pair("HOME", ".cache/cccl-mlir")})
    if (const char *value = std::getenv(variable); value && *value)
      return DiskCache(fs::path(value) / below);
  return DiskCache({});
}

fs::path DiskCache::getPath(std::string_view key) const {
  return folder / concat(getDigest(key), kExtension);
}

std::optional<std::string> DiskCache::find(std::string_view key) const {
  std::ostringstream bytes;
  if (folder.empty() ||
      !(bytes << std::ifstream(getPath(key), std::ios::binary).rdbuf()))
    return std::nullopt;
  std::string_view entry = bytes.view();
  if (entry.size() < kDigestSize)
    return std::nullopt;
  std::string_view rest = entry.substr(kDigestSize);
  if (!entry.starts_with(getDigest(rest)) ||
      !rest.starts_with(concat(key, '\0')))
    return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(getPath(key), fs::file_time_type::clock::now(), ignored);
  return std::string(rest.substr(key.size() + 1));
}

void DiskCache::insert(std::string_view key, std::string_view value) const {
  if (folder.empty())
    return;
  std::error_code error;
  fs::create_directories(folder, error);
  fs::path partial =
      folder / concat(getDigest(key), '-', std::random_device()(), kExtension);
  std::string rest = concat(key, '\0', value);
  std::ofstream file(partial, std::ios::binary);
  file << getDigest(rest) << rest;
  file.close();
  if (file)
    fs::rename(partial, getPath(key), error);
  fs::remove(partial, error);
  trim();
}

void DiskCache::trim() const {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error)) {
    std::error_code isGone;
    uintmax_t size = file->file_size(isGone);
    if (!isGone && file->path().extension() == kExtension)
      entries.emplace_back(file->last_write_time(isGone), size, file->path());
  }
  std::ranges::sort(entries, std::greater());
  uintmax_t kept = 0;
  for (const auto &[lastUse, size, path] : entries) {
    kept += size;
    if (kept > maxBytes)
      fs::remove(path, error);
  }
}
