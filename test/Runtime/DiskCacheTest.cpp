//===- DiskCacheTest.cpp - The folder of compiled code --------------------===//

#include "cccl-mlir/Runtime/DiskCache.h"

#include <algorithm>
#include <fstream>
#include <gtest/gtest.h>
#include <random>
#include <sstream>

using namespace mlir::cccl::runtime;
using namespace std::chrono_literals;
using namespace std::string_literals;
namespace fs = std::filesystem;

static std::string readFile(const fs::path &path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

static void writeFile(const fs::path &path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

/// Spares the tests a wait for the file system's clock.
static void setAge(const fs::path &path, std::chrono::hours age) {
  fs::last_write_time(path, fs::file_time_type::clock::now() - age);
}

namespace {

class DiskCacheTest : public testing::Test {
protected:
  DiskCacheTest() { fs::create_directories(root); }
  ~DiskCacheTest() override { fs::remove_all(root); }

  fs::path getEntry(std::string_view key) const {
    return folder / (getDigest(key) + ".cccl-cache");
  }
  ptrdiff_t countFiles() const {
    return std::ranges::count(
        fs::directory_iterator(folder), ".cccl-cache",
        [](const fs::path &path) { return path.extension(); });
  }

  fs::path root = fs::path(testing::TempDir()) /
                  ("cccl-cache-" + std::to_string(std::random_device()()));
  fs::path folder = root / "not" / "made";
  DiskCache cache{folder};
};

} // namespace

TEST_F(DiskCacheTest, DigestIsFnv1a) {
  EXPECT_EQ(getDigest(""), "cbf29ce484222325");
  EXPECT_EQ(getDigest("foobar"), "85944171f73967e8");
}

TEST_F(DiskCacheTest, RoundTrip) {
  EXPECT_EQ(cache.find("key"), std::nullopt);
  for (const std::string &value : {"\0\xff\r\n\0"s, ""s, "replaced"s}) {
    cache.insert("key", value);
    EXPECT_EQ(DiskCache(folder).find("key"), value);
    EXPECT_EQ(countFiles(), 1);
  }
}

TEST_F(DiskCacheTest, WrongKey) {
  cache.insert("key", "value");
  for (const char *other : {"ke", "keys", "Key"}) {
    EXPECT_EQ(cache.find(other), std::nullopt) << other;
    // As if the digests collided.
    fs::copy_file(getEntry("key"), getEntry(other));
    EXPECT_EQ(cache.find(other), std::nullopt) << other;
  }
}

TEST_F(DiskCacheTest, AnyDamageIsAMiss) {
  cache.insert("key", "value");
  std::string whole = readFile(getEntry("key"));
  ASSERT_FALSE(whole.empty());
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string flipped = whole;
    flipped[i] ^= 1;
    for (const std::string &damaged :
         {flipped, whole.substr(0, i), whole + whole[i]}) {
      writeFile(getEntry("key"), damaged);
      EXPECT_EQ(cache.find("key"), std::nullopt) << "at byte " << i;
    }
  }
  cache.insert("key", "value");
  EXPECT_EQ(cache.find("key"), "value");
}

TEST_F(DiskCacheTest, EvictsTheLeastRecentlyUsed) {
  cache.insert("a", "value");
  // An eighth is kept free, which leaves room for three.
  DiskCache small(folder, 4 * fs::file_size(getEntry("a")));
  small.insert("b", "value");
  small.insert("c", "value");
  setAge(getEntry("a"), 3h);
  setAge(getEntry("b"), 2h);
  setAge(getEntry("c"), 1h);

  EXPECT_EQ(small.find("a"), "value");
  small.insert("d", "value");
  EXPECT_EQ(small.find("b"), std::nullopt);
  for (const char *kept : {"a", "c", "d"})
    EXPECT_EQ(small.find(kept), "value") << kept;
}

TEST_F(DiskCacheTest, StaysBoundedWithOrWithoutItsTally) {
  constexpr uintmax_t kMaxBytes = 200000;
  DiskCache bounded(folder, kMaxBytes);
  for (int i = 0; i < 300; ++i) {
    if (i % 70 == 0)
      fs::remove(folder / "cccl-cache-tally");
    bounded.insert(std::to_string(i), std::string(10 * size_t(i), 'x'));
    uintmax_t total = 0;
    for (const fs::directory_entry &file : fs::directory_iterator(folder))
      total += file.path().extension() == ".cccl-cache" ? file.file_size() : 0;
    ASSERT_LE(total, kMaxBytes) << i;
    ASSERT_TRUE(i < 250 || total > kMaxBytes * 3 / 4) << i;
  }
}

TEST_F(DiskCacheTest, ForeignFilesStayAndTakeNoRoom) {
  fs::create_directories(folder / "below");
  std::string large(1000, 'x');
  for (const char *name : {"old.txt", "new.txt", "below/entry.cccl-cache"})
    writeFile(folder / name, large);
  setAge(folder / "old.txt", 1h);
  setAge(folder / "new.txt", -1h);

  DiskCache small(folder, 100);
  small.insert("key", "value");
  EXPECT_EQ(small.find("key"), "value");
  small.insert("large", large);
  EXPECT_EQ(small.find("large"), std::nullopt);
  for (const char *name : {"old.txt", "new.txt", "below/entry.cccl-cache"})
    EXPECT_EQ(readFile(folder / name), large) << name;
}

TEST_F(DiskCacheTest, AnUnusableFolderKeepsNothing) {
  writeFile(root / "file", "text");
  for (const fs::path &path : {fs::path(), root / "file", root / "file/in"}) {
    DiskCache(path).insert("key", "value");
    EXPECT_EQ(DiskCache(path).find("key"), std::nullopt) << path;
  }
  EXPECT_EQ(readFile(root / "file"), "text");
}
