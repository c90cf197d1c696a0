//===- SharedLibrary.cpp - A library loaded at first use ------------------===//

#include "SharedLibrary.h"

#include <dlfcn.h>

using namespace mlir::cccl::runtime;

Result<SharedLibrary> SharedLibrary::open(const std::string &path) {
  if (void *handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
    return SharedLibrary(path, handle);
  return makeError(CcclErrorUnavailable, dlerror());
}

SharedLibrary::Function SharedLibrary::find(const char *name) {
  void *address = dlsym(handle, name);
  if (!address && !completeness.failed())
    completeness =
        makeError(CcclErrorUnavailable, path, " has no function ", name);
  return {address};
}
