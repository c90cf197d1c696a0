//===- DriverTest.cpp - Loading the driver, and outliving it --------------===//

#include "MockDriver.h"
#include "Support.h"

using namespace mlir::cccl::runtime;
using namespace mlir::cccl::runtime::test;

static std::string whyUnavailable() {
  Result<Gpu> gpu = getGpu();
  return gpu.failed() && gpu.error().kind == CcclErrorUnavailable
             ? gpu.error().message
             : "";
}

TEST(DriverDeathTest, Missing) {
  if (void *driver = dlopen("libcuda.so.1", RTLD_LAZY)) {
    dlclose(driver);
    GTEST_SKIP() << "this process can load a CUDA driver";
  }
  expectInFreshProcess(
      whyUnavailable,
      "^no CUDA driver was found .*libcuda.so.1.*install NVIDIA's driver");
}

TEST(DriverDeathTest, TooOld) {
  expectInFreshProcess(
      [] {
        MockDriver::load(CCCL_MLIR_MOCK_DRIVER).version = 12080;
        return whyUnavailable();
      },
      "supports CUDA 12.8, and CUDA 13 is needed.*release 580");
}

TEST(DriverDeathTest, NoGpu) {
  expectInFreshProcess(
      [] {
        MockDriver::load(CCCL_MLIR_MOCK_DRIVER).numDevices = 0;
        return whyUnavailable();
      },
      "no usable GPU .cuInit failed with CUDA_ERROR_NO_DEVICE");
}

static std::string whyUnavailableWith(CUdevice_attribute attribute, int value) {
  MockDriver::load(CCCL_MLIR_MOCK_DRIVER).attributes[attribute] = value;
  return whyUnavailable();
}

TEST(DriverDeathTest, GpuTooOld) {
  expectInFreshProcess(
      [] {
        return whyUnavailableWith(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                                  7);
      },
      "^GPU 0 is sm_70, and CUDA 13 needs sm_75 or later$");
}

TEST(DriverDeathTest, GpuWithNoPools) {
  expectInFreshProcess(
      [] {
        return whyUnavailableWith(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED,
                                  0);
      },
      "^GPU 0 has no stream-ordered memory pools");
}

TEST(DriverDeathTest, ObjectsAreDestroyedAfterItShutsDown) {
  expectInFreshProcess(
      [] {
        // Constructed before anything in the runtime, so destroyed after it.
        static std::unique_ptr<Executable> program;
        static Results results;
        MockDriver &mock = MockDriver::load(CCCL_MLIR_MOCK_DRIVER);
        program =
            valueOf(Executable::createForCuda(valueOf(getGpu()), "cubin"));
        results = valueOf(call(
            *program, {"f", {}, {arrayType()}}, {},
            [](void **slots) { getMemRef(slots[0]) = allocateMemRef(1); },
            mock.createStream()));
        mock.inject = [](const std::string &) {
          std::cerr << "refused;";
          return CUDA_ERROR_DEINITIALIZED;
        };
        return "";
      },
      // The program, the result and its event each ask once.
      "^refused;refused;refused;$");
}
