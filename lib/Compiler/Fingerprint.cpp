//===- Fingerprint.cpp - What compiled code depends on --------------------===//

#include "Fingerprint.h"

#include "HostTarget.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

#include <link.h>

using namespace mlir;
using namespace mlir::cccl;

static std::string findBuildId(const dl_phdr_info &file,
                               const ElfW(Phdr) & segment) {
  StringRef notes(
      reinterpret_cast<const char *>(file.dlpi_addr + segment.p_vaddr),
      segment.p_memsz);
  while (notes.size() >= sizeof(ElfW(Nhdr))) {
    const auto *note = reinterpret_cast<const ElfW(Nhdr) *>(notes.begin());
    StringRef name = notes.substr(sizeof(*note), note->n_namesz);
    notes = notes.substr(sizeof(*note) + llvm::alignTo(note->n_namesz, 4));
    if (note->n_type == NT_GNU_BUILD_ID && name.starts_with("GNU"))
      return llvm::toHex(notes.take_front(note->n_descsz));
    notes = notes.substr(llvm::alignTo(note->n_descsz, 4));
  }
  return {};
}

static std::string describeFile(const dl_phdr_info &file) {
  for (const ElfW(Phdr) &segment : ArrayRef(file.dlpi_phdr, file.dlpi_phnum))
    if (segment.p_type == PT_NOTE)
      if (std::string id = findBuildId(file, segment); !id.empty())
        return id;
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(*file.dlpi_name ? file.dlpi_name : "/proc/self/exe",
                            status))
    return "unknown";
  return llvm::formatv(
      "{0} {1}", status.getSize(),
      status.getLastModificationTime().time_since_epoch().count());
}

/// Identifies the library or program that holds this code. Two builds of one
/// version may well differ.
static std::string describeThisBuild() {
  auto visit = [](dl_phdr_info *file, size_t, void *text) {
    uintptr_t self =
        reinterpret_cast<uintptr_t>(&describeThisBuild) - file->dlpi_addr;
    for (const ElfW(Phdr) &segment :
         ArrayRef(file->dlpi_phdr, file->dlpi_phnum))
      if (segment.p_type == PT_LOAD && self - segment.p_vaddr < segment.p_memsz)
        *static_cast<std::string *>(text) = describeFile(*file);
    return 0;
  };
  std::string text;
  dl_iterate_phdr(visit, &text);
  return text;
}

std::string cccl::getFingerprint(Target target) {
  static const std::string build = describeThisBuild();
  std::string text = llvm::formatv(
      "cccl-mlir {0} ({1}), LLVM {2}, {3}, {4}", CCCL_MLIR_VERSION, build,
      LLVM_VERSION_STRING, llvm::sys::getProcessTriple(),
      getDeviceName(target.device));
  if (target.device == Device::Cuda)
    return text + " sm_" + std::to_string(target.arch);
  static const std::string cpu = getHash(describeThisCpu());
  return text + " " + cpu;
}

std::string cccl::getHash(StringRef bytes) {
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(bytes)));
}
