//===- Linker.cpp - LTO-IR to a cubin or PTX ------------------------------===//
//
// LTO-IR has no checksum, and one flipped bit can crash nvJitLink. So a link
// with any input besides our own kernels runs in a child process.
//
//===----------------------------------------------------------------------===//

#include "Toolkit/ChildProcess.h"
#include "Toolkit/Installation.h"
#include "Toolkit/LinkInput.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <vector>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// Marks a failure that the library lays on no input in particular.
constexpr std::string_view kProbablyDamaged =
    ", so the LTO-IR is probably damaged";

namespace {
struct NvJitLink {
  SharedLibrary library;
  LIBRARY_FUNCTION(nvJitLinkAddData);
  LIBRARY_FUNCTION(nvJitLinkComplete);
  LIBRARY_FUNCTION(nvJitLinkCreate);
  LIBRARY_FUNCTION(nvJitLinkDestroy);
  LIBRARY_FUNCTION(nvJitLinkGetErrorLog);
  LIBRARY_FUNCTION(nvJitLinkGetErrorLogSize);
  LIBRARY_FUNCTION(nvJitLinkGetLinkedCubin);
  LIBRARY_FUNCTION(nvJitLinkGetLinkedCubinSize);
  LIBRARY_FUNCTION(nvJitLinkGetLinkedPtx);
  LIBRARY_FUNCTION(nvJitLinkGetLinkedPtxSize);
  LIBRARY_FUNCTION(nvJitLinkVersion);
};

class Linker {
public:
  Linker(const NvJitLink &api, std::span<const LinkInput> inputs,
         LinkOptions request)
      : api(api), inputs(inputs), request(request) {}

  Result<std::string> link() const;

private:
  Result<std::string> runLibrary(LinkOutput output) const;
  Result<std::string> addAndComplete(nvJitLinkHandle handle,
                                     LinkOutput output) const;
  Status checkSymbols(std::string_view ptx) const;
  Error explain(nvJitLinkHandle handle, nvJitLinkResult code,
                const LinkInput *culprit) const;

  const NvJitLink &api;
  std::span<const LinkInput> inputs;
  LinkOptions request;
};
} // namespace

static Result<NvJitLink> loadNvJitLink() {
  return loadComponent<NvJitLink>(Installation::NvJitLink);
}

void runtime::preloadLinker() { (void)loadOnce<NvJitLink, loadNvJitLink>(); }

/// The names of the user's inputs, and a colon; or nothing.
static std::string getExternalPrefix(std::span<const LinkInput> inputs) {
  std::string prefix;
  for (const LinkInput &input : inputs)
    if (!input.isOwn)
      prefix += input.file->name + (&input == &inputs.back() ? ": " : ", ");
  return prefix;
}

/// The text between `open` and the next `close`, or nothing.
static std::string_view findBetween(std::string_view text,
                                    std::string_view open,
                                    std::string_view close) {
  size_t start = text.find(open);
  if (start == std::string_view::npos)
    return {};
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(close));
}

Error Linker::explain(nvJitLinkHandle handle, nvJitLinkResult code,
                      const LinkInput *culprit) const {
  std::string log =
      readLog(handle, api.nvJitLinkGetErrorLogSize, api.nvJitLinkGetErrorLog);
  // A complaint about one input starts a line with its name.
  for (const LinkInput &input : inputs)
    for (const char *separator : {": ", " ("})
      if (!culprit && log.find(concat("\n", input.file->name, separator)) !=
                          std::string::npos)
        culprit = &input;
  std::string prefix =
      culprit ? culprit->file->name + ": " : getExternalPrefix(inputs);
  std::string details =
      concat(" (nvJitLink error ", code, log.empty() ? "" : ": ", log, ")");

  if (code == NVJITLINK_ERROR_UNRECOGNIZED_ARCH ||
      code == NVJITLINK_ERROR_UNSUPPORTED_ARCH)
    return makeError(CcclErrorCompile, "CUDA 13 cannot compile for sm_",
                     request.arch, details);
  if (log.find("symbol multiply defined") != std::string::npos)
    return makeError(CcclErrorCompile, prefix, "symbol '",
                     findBetween(log, "named '", "'"),
                     "' is also defined by another input");
  if (culprit && !culprit->isOwn)
    return makeError(
        CcclErrorCompile, prefix,
        "the LTO-IR is truncated or damaged, or from a newer CUDA release",
        details);
  bool isSuspect =
      !culprit && !inputs.back().isOwn && code == NVJITLINK_ERROR_NVVM_COMPILE;
  return makeError(CcclErrorCompile, prefix, "linking failed",
                   isSuspect ? kProbablyDamaged : "", details);
}

Result<std::string> Linker::addAndComplete(nvJitLinkHandle handle,
                                           LinkOutput output) const {
  for (const LinkInput &input : inputs)
    if (nvJitLinkResult code = api.nvJitLinkAddData(
            handle, input.type, input.file->bytes.data(),
            input.file->bytes.size(), input.file->name.c_str()))
      return explain(handle, code, &input);
  if (nvJitLinkResult code = api.nvJitLinkComplete(handle))
    return explain(handle, code, nullptr);
  if (output == LinkOutput::Cubin)
    return readOutput(handle, api.nvJitLinkGetLinkedCubinSize,
                      api.nvJitLinkGetLinkedCubin);
  Result<std::string> ptx = readOutput(handle, api.nvJitLinkGetLinkedPtxSize,
                                       api.nvJitLinkGetLinkedPtx);
  RETURN_IF_FAILED(ptx);
  return ptx->substr(0, ptx->find('\0'));
}

Result<std::string> Linker::runLibrary(LinkOutput output) const {
  std::string archOption = concat("-arch=sm_", request.arch);
  // The cache belongs to the driver, which a child process may not call.
  std::vector options = {archOption.c_str(), "-lto", "-no-cache"};
  if (output == LinkOutput::Ptx)
    options.push_back("-ptx");
  if (request.keepLines)
    options.push_back("-lineinfo");
  // In 13.0 the default search for address spaces can loop for ever on a struct
  // that a loop carries. The other one gives the same code.
  if (unsigned major = 0, minor = 0;
      !api.nvJitLinkVersion(&major, &minor) && major == 13 && minor == 0)
    options.insert(options.end(), {"-Xnvvm=-Xllc", "-Xnvvm=-mem-space-alg=1"});
  nvJitLinkHandle handle = nullptr;
  nvJitLinkResult code =
      api.nvJitLinkCreate(&handle, options.size(), options.data());
  if (!handle)
    return makeError(CcclErrorCompile, "nvJitLinkCreate failed with error ",
                     code);
  Result<std::string> linked =
      code ? explain(handle, code, nullptr) : addAndComplete(handle, output);
  if (code = api.nvJitLinkDestroy(&handle); code && !linked.failed())
    return makeError(CcclErrorCompile, "nvJitLinkDestroy failed with error ",
                     code);
  return linked;
}

/// Reports each function that `ptx` declares, and the driver does not supply.
Status Linker::checkSymbols(std::string_view ptx) const {
  constexpr std::array<std::string_view, 4> kSystemCalls = {
      "vprintf", "malloc", "free", "__assertfail"};
  constexpr std::string_view kDeclaration = "\n.extern .func ";
  std::string message;
  for (size_t at = ptx.find(kDeclaration); at != std::string_view::npos;
       at = ptx.find(kDeclaration, at + 1)) {
    // The name ends the line, but for the parentheses of no parameters.
    std::string_view line = findBetween(ptx.substr(at), "\n", "\n");
    std::string_view name = line.substr(line.rfind(' ') + 1);
    name = name.substr(0, name.find('('));
    if (std::ranges::count(kSystemCalls, name) == 0)
      message += concat(
          message.empty() ? "" : "\n", getExternalPrefix(inputs), "no symbol '",
          name, "'; declare it extern \"C\" __device__",
          inputs.back().isOwn ? ", and link its LTO-IR or CUDA C++ source"
                              : "");
  }
  if (message.empty())
    return {};
  return Error{CcclErrorCompile, message};
}

/// The library ignores missing functions when it makes PTX, and names only the
/// first when it makes a cubin. The PTX declares them all.
Result<std::string> Linker::link() const {
  LinkOutput output = request.output;
  Result<std::string> linked = runLibrary(output);
  if (output == LinkOutput::Ptx && !linked.failed())
    RETURN_IF_FAILED(checkSymbols(*linked));
  if (output == LinkOutput::Cubin && linked.failed())
    if (Result<std::string> ptx = runLibrary(LinkOutput::Ptx); !ptx.failed())
      RETURN_IF_FAILED(checkSymbols(*ptx));
  return linked;
}

static Result<std::string> linkInChildProcess(const NvJitLink &api,
                                              std::span<const LinkInput> inputs,
                                              LinkOptions options) {
  // That is about 160 of our kernels, which take a minute.
  constexpr size_t kOrdinaryBytes = 4 << 20;
  size_t ownBytes = 0;
  for (const LinkInput &input : inputs)
    ownBytes += input.isOwn ? input.file->bytes.size() : 0;
  auto tryLink = [&](std::span<const LinkInput> some) -> Result<std::string> {
    if (auto linked =
            runInChildProcess([&] { return Linker(api, some, options).link(); },
                              1 + ownBytes / kOrdinaryBytes))
      return std::move(*linked);
    return makeError(CcclErrorCompile, getExternalPrefix(some),
                     "the linker crashed or hung", kProbablyDamaged);
  };
  auto suggestsDamage = [](const Result<std::string> &linked) {
    return linked.failed() &&
           linked.error().message.find(kProbablyDamaged) != std::string::npos;
  };
  Result<std::string> linked = tryLink(inputs);
  std::vector<LinkInput> own(
      inputs.begin(), std::ranges::find(inputs, false, &LinkInput::isOwn));
  if (inputs.size() == own.size() + 1 || !suggestsDamage(linked))
    return linked;
  for (const LinkInput &input : inputs.subspan(own.size())) {
    own.push_back(input);
    if (auto alone = tryLink(own); suggestsDamage(alone))
      return alone;
    own.pop_back();
  }
  return linked;
}

Result<std::string> runtime::link(std::span<const NamedBytes> inputs,
                                  LinkOptions options, size_t numOwn) {
  std::vector<LinkInput> distinct;
  for (const NamedBytes &file : inputs) {
    if (std::ranges::any_of(distinct, [&](const LinkInput &earlier) {
          return earlier.file->bytes == file.bytes;
        }))
      continue;
    Result<LinkInput> input = identifyLinkInput(file, options.arch);
    RETURN_IF_FAILED(input);
    input->isOwn = &file < inputs.data() + numOwn;
    distinct.push_back(*input);
  }
  if (distinct.empty())
    return makeError(CcclErrorInvalidArgument, "there is nothing to link");

  Result<const NvJitLink *> api = loadOnce<NvJitLink, loadNvJitLink>();
  RETURN_IF_FAILED(api);
  // A child must not inherit the library's own locks while a link holds them.
  static std::shared_mutex mutex;
  if (distinct.back().isOwn) {
    std::shared_lock lock(mutex);
    return Linker(**api, distinct, options).link();
  }
  std::lock_guard lock(mutex);
  return linkInChildProcess(**api, distinct, options);
}
