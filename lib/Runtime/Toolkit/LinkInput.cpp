//===- LinkInput.cpp - What a file given to the linker holds --------------===//

#include "Toolkit/LinkInput.h"

#include "Errors.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <optional>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

constexpr std::string_view kLtoIrMagic = "\xED\x43\x4E\x7F";
constexpr std::string_view kFatbinMagic = "\x50\xED\x55\xBA";

namespace {
/// The start of LTO-IR. Pairs of a 16-bit key and value follow.
struct LtoIrHeader {
  uint32_t magic;
  std::array<uint8_t, 8> versions;
  uint16_t size;
};

struct LtoIrProperty {
  static constexpr uint16_t kArchTimesTen = 1;

  uint16_t key;
  uint16_t value;
};

struct FatbinHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t size;
  uint64_t entriesSize;
};

struct FatbinEntry {
  static constexpr uint16_t kLtoIr = 8;

  uint16_t kind;
  uint16_t version;
  uint32_t size;
  uint64_t payloadSize;
  std::array<uint32_t, 3> unused;
  uint32_t arch;
};
} // namespace

template <typename T>
static std::optional<T> readAt(std::string_view bytes, size_t offset = 0) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(T))
    return std::nullopt;
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

static Error damaged(const char *what) {
  return makeError(CcclErrorCompile, "the ", what, " is truncated or damaged");
}

template <typename... Parts>
static Error notLtoIr(int arch, const Parts &...found) {
  return makeError(CcclErrorCompile, "expected LTO-IR, got ", found...,
                   "; make it with `nvcc -dc -ltoir -gencode arch=compute_",
                   arch, ",code=lto_", arch, "`");
}

static Status checkArch(unsigned built, int arch) {
  if (built <= static_cast<unsigned>(arch))
    return {};
  return makeError(CcclErrorCompile, "the LTO-IR is for sm_", built,
                   ", which is newer than the target, sm_", arch,
                   "; build it for sm_", arch, " or older");
}

static Status checkLtoIr(std::string_view bytes, int arch) {
  auto header = readAt<LtoIrHeader>(bytes);
  auto first =
      header ? readAt<LtoIrProperty>(bytes, header->size) : std::nullopt;
  if (!first)
    return damaged("LTO-IR");
  // Should a later format move the architecture, the linker still checks it.
  return first->key == LtoIrProperty::kArchTimesTen
             ? checkArch(first->value / 10, arch)
             : Status();
}

static Status checkFatbin(std::string_view bytes, int arch, const char *what) {
  auto header = readAt<FatbinHeader>(bytes);
  if (!header || header->size > bytes.size() ||
      header->entriesSize > bytes.size() - header->size)
    return damaged(what);
  std::optional<unsigned> oldest;
  for (std::string_view rest = bytes.substr(header->size, header->entriesSize);
       !rest.empty();) {
    auto entry = readAt<FatbinEntry>(rest);
    if (!entry || entry->size < sizeof(FatbinEntry) ||
        entry->size > rest.size() ||
        entry->payloadSize > rest.size() - entry->size)
      return damaged(what);
    if (entry->kind == FatbinEntry::kLtoIr)
      oldest = std::min(oldest.value_or(entry->arch), entry->arch);
    rest.remove_prefix(entry->size + entry->payloadSize);
  }
  if (!oldest)
    return notLtoIr(arch, "only machine code or PTX in the ", what);
  return checkArch(*oldest, arch);
}

static Status checkObject(std::string_view bytes, int arch) {
  auto header = readAt<Elf64_Ehdr>(bytes);
  if (!header)
    return damaged("object file");
  if (header->e_machine == EM_CUDA)
    return notLtoIr(arch, "a cubin");
  if (header->e_type != ET_REL)
    return notLtoIr(arch, "a host library or program");
  if (header->e_shoff > bytes.size() ||
      header->e_shnum * sizeof(Elf64_Shdr) > bytes.size() - header->e_shoff)
    return damaged("object file");
  size_t fatbin = bytes.find(kFatbinMagic);
  if (fatbin == std::string_view::npos)
    return notLtoIr(arch, "an object file with no device code");
  return checkFatbin(bytes.substr(fatbin), arch, "object file");
}

Result<LinkInput> runtime::identifyLinkInput(const NamedBytes &file, int arch) {
  auto admit = [&](nvJitLinkInputType type,
                   const Status &status) -> Result<LinkInput> {
    if (status.failed())
      return makeError(status.error().kind, file.name, ": ",
                       status.error().message);
    return LinkInput{&file, type};
  };
  std::string_view bytes = file.bytes;
  if (bytes.starts_with(kLtoIrMagic))
    return admit(NVJITLINK_INPUT_LTOIR, checkLtoIr(bytes, arch));
  if (bytes.starts_with(kFatbinMagic))
    return admit(NVJITLINK_INPUT_FATBIN, checkFatbin(bytes, arch, "fatbin"));
  if (bytes.starts_with(ELFMAG))
    return admit(NVJITLINK_INPUT_OBJECT, checkObject(bytes, arch));
  return admit(
      NVJITLINK_INPUT_NONE,
      notLtoIr(arch, bytes.empty()
                         ? "an empty file"
                         : "something that is not LTO-IR, or is damaged"));
}
