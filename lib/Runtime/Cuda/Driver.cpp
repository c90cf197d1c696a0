//===- Driver.cpp - The CUDA Driver API, loaded at first use --------------===//

#include "Cuda/Driver.h"

#include "SharedLibrary.h"

using namespace mlir::cccl::runtime;

/// The oldest driver that loads what CUDA 13 links.
constexpr int kMinDriverVersion = 13000;
constexpr const char *kDriverAdvice =
    "install NVIDIA's driver, release 580 or later, or use the device 'host' "
    "or 'sim'";

Error DriverErrors::describe(const char *function, CUresult code) const {
  CcclErrorKind kind = code == CUDA_ERROR_OUT_OF_MEMORY ? CcclErrorOutOfMemory
                                                        : CcclErrorExecution;
  const char *name = nullptr, *description = nullptr;
  if (getName(code, &name) != CUDA_SUCCESS ||
      getString(code, &description) != CUDA_SUCCESS)
    return makeError(kind, function, " failed with error ", code);
  return makeError(kind, function, " failed with ", name, ": ", description);
}

static Status checkVersion(SharedLibrary &library, const DriverErrors &errors) {
  DriverFunction<PFN_cuDriverGetVersion_v2020> getVersion{
      library.find("cuDriverGetVersion"), "cuDriverGetVersion", errors};
  RETURN_IF_FAILED(library.checkComplete());
  int version = 0;
  RETURN_IF_FAILED(getVersion(&version));
  if (version < kMinDriverVersion)
    return makeError(CcclErrorUnavailable, "it supports CUDA ", version / 1000,
                     ".", version % 1000 / 10, ", and CUDA 13 is needed");
  return {};
}

static Result<Driver> findFunctions(SharedLibrary &library) {
  DriverErrors errors{library.find("cuGetErrorName"),
                      library.find("cuGetErrorString")};
  RETURN_IF_FAILED(checkVersion(library, errors));
  DriverFunction<PFN_cuGetProcAddress_v12000> getProcAddress{
      library.find("cuGetProcAddress_v2"), "cuGetProcAddress", errors};
  RETURN_IF_FAILED(library.checkComplete());

  auto find = [&](auto &function, const char *name, int version) -> Status {
    void *address = nullptr;
    RETURN_IF_FAILED(getProcAddress(
        name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr));
    if (!address)
      return makeError(CcclErrorUnavailable, "it has no function ", name);
    function = {SharedLibrary::Function{address}, name, errors};
    return {};
  };
  Driver driver;
#define FIND(name, version) RETURN_IF_FAILED(find(driver.name, #name, version));
  CCCL_DRIVER_FUNCTIONS(FIND)
#undef FIND
  return driver;
}

static Status findDevices(Driver &driver) {
  RETURN_IF_FAILED(driver.cuInit(0));
  RETURN_IF_FAILED(driver.cuDeviceGetCount(&driver.numDevices));
  if (driver.numDevices == 0)
    return makeError(CcclErrorUnavailable, "the driver lists none");
  return {};
}

static Result<Driver> loadDriver() {
  Result<SharedLibrary> library = SharedLibrary::open("libcuda.so.1");
  if (library.failed())
    return makeError(CcclErrorUnavailable, "no CUDA driver was found (",
                     library.error().message, "); ", kDriverAdvice);
  Result<Driver> driver = findFunctions(*library);
  if (driver.failed())
    return makeError(CcclErrorUnavailable, "the CUDA driver cannot be used (",
                     driver.error().message, "); ", kDriverAdvice);
  if (Status status = findDevices(*driver); status.failed())
    return makeError(CcclErrorUnavailable,
                     "the CUDA driver has no usable GPU (",
                     status.error().message, ")");
  return driver;
}

Result<const Driver *> Driver::get() { return loadOnce<Driver, loadDriver>(); }
