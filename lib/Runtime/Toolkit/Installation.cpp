//===- Installation.cpp - Finding CUDA 13's libraries ---------------------===//

#include "Toolkit/Installation.h"

#include "cccl-mlir/Runtime/Toolkit.h"

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <link.h>
#include <vector>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
namespace fs = std::filesystem;

namespace {
struct ComponentFile {
  const char *name;
  const char *wheel;
};
} // namespace

/// In the order of Installation::Component.
constexpr std::array<ComponentFile, 4> kFiles = {{
    {"libnvvm.so.4", "nvidia-nvvm"},
    {"libdevice.10.bc", "nvidia-nvvm"},
    {"libnvJitLink.so.13", "nvidia-nvjitlink"},
    {"libnvrtc.so.13", "nvidia-cuda-nvrtc"},
}};

constexpr const char *kRootVariable = "CCCL_MLIR_CUDA_ROOT";

Result<fs::path> Installation::find(Component component) const {
  const ComponentFile &file = kFiles[component];
  std::error_code error;
  for (const char *folder : {"lib64", "lib", "nvvm/lib64", "nvvm/libdevice"})
    if (fs::path path = root / folder / file.name; fs::exists(path, error))
      return path;
  return makeError(CcclErrorUnavailable, root.string(), " has no ", file.name,
                   "; install the CUDA 13 toolkit, or run `pip install '",
                   file.wheel, "==13.*'`");
}

static const char *getVariable(const char *name) {
  const char *value = std::getenv(name);
  return value && *value ? value : nullptr;
}

/// The folder of the library or program that holds the runtime.
static fs::path getOwnFolder() {
  // A library's name may be relative, so this is found before any chdir.
  static const fs::path folder = [] {
    Dl_info info;
    link_map *self = nullptr;
    dladdr1(&kFiles, &info, reinterpret_cast<void **>(&self), RTLD_DL_LINKMAP);
    std::error_code error;
    return fs::canonical(
               self && *self->l_name ? self->l_name : "/proc/self/exe", error)
        .parent_path();
  }();
  return folder;
}
[[maybe_unused]] static const fs::path kFoundAtLoad = getOwnFolder();

static fs::path &getGivenResourceFolder() {
  static auto &folder = *new fs::path;
  return folder;
}

void runtime::setResourceFolder(const std::string &path) {
  getGivenResourceFolder() = path;
}

std::vector<fs::path> runtime::getResourceFolders() {
  if (!getGivenResourceFolder().empty())
    return {getGivenResourceFolder()};
  return {getOwnFolder() / "cccl-mlir", getOwnFolder() / "../lib/cccl-mlir"};
}

static std::vector<fs::path> getCandidateRoots() {
  std::vector<fs::path> roots;
  auto add = [&](const fs::path &root) {
    if (!root.empty() && std::ranges::count(roots, root) == 0)
      roots.push_back(root);
  };
  // The Python package has this library in site-packages/cccl_mlir/lib.
  add((getOwnFolder() / "../../nvidia/cu13").lexically_normal());
  add(CCCL_MLIR_CUDA_ROOT);
  for (const char *name : {"CUDA_HOME", "CUDA_PATH"})
    if (const char *value = getVariable(name))
      add(value);
  add("/usr/local/cuda");
  return roots;
}

static Result<Installation> findInstallation() {
  if (const char *root = getVariable(kRootVariable))
    return Installation(root);

  // Only CUB and CUDA C++ need NVRTC, so a root without it is second best.
  std::vector<fs::path> roots = getCandidateRoots();
  for (bool needsNvrtc : {true, false}) {
    for (const fs::path &root : roots) {
      Installation candidate(root);
      auto has = [&](Installation::Component component) {
        return !candidate.find(component).failed();
      };
      if (has(Installation::Nvvm) && has(Installation::Libdevice) &&
          has(Installation::NvJitLink) &&
          (has(Installation::Nvrtc) || !needsNvrtc))
        return candidate;
    }
  }
  std::string searched;
  for (const fs::path &root : roots)
    searched += concat(searched.empty() ? "" : ", ", root.string());
  return makeError(
      CcclErrorUnavailable,
      "CUDA 13's libNVVM and nvJitLink were not found in ", searched,
      "; run `pip install 'nvidia-nvvm==13.*' 'nvidia-nvjitlink==13.*' "
      "'nvidia-cuda-nvrtc==13.*'`, or install the CUDA 13 toolkit and set ",
      kRootVariable, " to it");
}

Result<const Installation *> Installation::get() {
  return loadOnce<Installation, findInstallation>();
}

/// A wheel's file names have no minor version, and asking a library for its own
/// takes longer than a cached program may.
static Result<std::string> describeFiles() {
  Result<const Installation *> installation = Installation::get();
  RETURN_IF_FAILED(installation);
  std::string text;
  for (size_t i = 0; i < kFiles.size(); ++i) {
    Result<fs::path> path =
        (*installation)->find(static_cast<Installation::Component>(i));
    if (path.failed())
      continue;
    std::error_code error;
    text +=
        concat(fs::canonical(*path, error), fs::file_size(*path, error), ' ',
               fs::last_write_time(*path, error).time_since_epoch().count());
  }
  return text;
}

Result<std::string> runtime::getToolkitFingerprint() {
  Result<const std::string *> text = loadOnce<std::string, describeFiles>();
  RETURN_IF_FAILED(text);
  return **text;
}

Result<fs::path> runtime::findComponent(Installation::Component component) {
  Result<const Installation *> installation = Installation::get();
  RETURN_IF_FAILED(installation);
  Result<fs::path> path = (*installation)->find(component);
  if (path.failed() && getVariable(kRootVariable))
    return makeError(CcclErrorUnavailable, kRootVariable, ": ",
                     path.error().message);
  return path;
}

Result<fs::path> runtime::findCccl() {
  std::vector<fs::path> folders = getResourceFolders();
  std::error_code error;
  for (const fs::path &folder : folders)
    if (fs::exists(folder / CCCL_MLIR_CCCL_FOLDER / "include/cub", error))
      return folder / CCCL_MLIR_CCCL_FOLDER / "include";
  return makeError(CcclErrorUnavailable, "CCCL's headers are not in ",
                   (folders.front() / CCCL_MLIR_CCCL_FOLDER).string(),
                   "; install cccl-mlir again");
}
