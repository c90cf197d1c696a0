//===- DiskCache.cpp - Compiled code that outlives a process --------------===//
//
// An entry holds a digest of the rest, the key, a null, and the value.
//
// Listing a full cache takes longer than many a compile. So each entry appends
// to a tally, one byte for each of its KiB, and the folder is listed only when
// the tally's length says that it is full.
//
//===----------------------------------------------------------------------===//

#include "cccl-mlir/Runtime/DiskCache.h"

#include "Errors.h"

#include <algorithm>
#include <charconv>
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
constexpr std::string_view kTallyName = "cccl-cache-tally";
constexpr uintmax_t kTallyUnit = 1024;

/// FNV-1a.
std::string runtime::getDigest(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : bytes)
    hash = (hash ^ byte) * 0x100000001b3;
  return concat(std::hex, std::setfill('0'), std::setw(kDigestSize), hash);
}

static Result<uintmax_t> getMaxBytes() {
  const char *variable = std::getenv("CCCL_MLIR_CACHE_SIZE");
  if (!variable || !*variable)
    return DiskCache::kDefaultMaxBytes;
  std::string_view text = variable;
  size_t power = std::string_view("KMG").find(
      static_cast<char>(std::toupper(static_cast<unsigned char>(text.back()))));
  size_t shift = power == std::string_view::npos ? 0 : 10 * (power + 1);
  text.remove_suffix(shift != 0);
  uintmax_t number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() ||
      number > UINTMAX_MAX >> shift)
    return makeError(CcclErrorInvalidArgument,
                     "CCCL_MLIR_CACHE_SIZE: expected a number of bytes, such "
                     "as 500M or 2G, got '",
                     variable, "'");
  return number << shift;
}

Result<DiskCache> DiskCache::getDefault() {
  Result<uintmax_t> maxBytes = getMaxBytes();
  RETURN_IF_FAILED(maxBytes);
  for (auto [variable, below] : {std::pair("CCCL_MLIR_CACHE_DIR", ""),
                                 std::pair("XDG_CACHE_HOME", "cccl-mlir"),
                                 std::pair("HOME", ".cache/cccl-mlir")})
    if (const char *value = std::getenv(variable);
        value && *value && *maxBytes != 0)
      return DiskCache(fs::path(value) / below, *maxBytes);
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
  // Entries hold code that will run, so a new folder is its owner's alone.
  if (fs::create_directories(folder, error))
    fs::permissions(folder, fs::perms::owner_all, error);
  fs::path partial =
      folder / concat(getDigest(key), '-', std::random_device()(), kExtension);
  std::string rest = concat(key, '\0', value);
  std::ofstream file(partial, std::ios::binary);
  file << getDigest(rest) << rest;
  file.close();
  uintmax_t bytes = kDigestSize + rest.size();
  bool isKept = file && bytes <= maxBytes;
  if (isKept)
    fs::rename(partial, getPath(key), error);
  fs::remove(partial, error);
  if (isKept && !addToTally(bytes))
    trim();
}

static uintmax_t countUnits(uintmax_t bytes) {
  return (bytes + kTallyUnit - 1) / kTallyUnit;
}

bool DiskCache::addToTally(uintmax_t bytes) const {
  fs::path tally = folder / kTallyName;
  std::error_code error;
  bool wasKept = fs::exists(tally, error);
  std::ofstream file(tally, std::ios::binary | std::ios::app);
  file << std::string(countUnits(bytes), '\0');
  file.close();
  return wasKept && file &&
         fs::file_size(tally, error) <= maxBytes / kTallyUnit;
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
  // The spare room puts off the next listing.
  uintmax_t seen = 0, keptUnits = 0, target = maxBytes - maxBytes / 8;
  for (const auto &[lastUse, size, path] : entries) {
    seen += size;
    if (seen > target && keptUnits != 0)
      fs::remove(path, error);
    else
      keptUnits += countUnits(size);
  }
  fs::resize_file(folder / kTallyName, keptUnits, error);
}
