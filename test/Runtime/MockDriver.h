//===- MockDriver.h - A libcuda.so.1 that needs no GPU ----------*- C++ -*-===//
//
// Device memory is host memory. Work waits on its stream until something needs
// it, and no stream waits for the legacy one, so a missing order shows.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_TEST_RUNTIME_MOCKDRIVER_H
#define CCCL_MLIR_TEST_RUNTIME_MOCKDRIVER_H

#include <array>
#include <cuda.h>
#include <deque>
#include <dlfcn.h>
#include <functional>
#include <map>
#include <string>
#include <vector>

struct CUstream_st {
  /// Runs the first `count` pieces of work ever given to the stream.
  void runUpTo(size_t count) {
    while (numDone < count)
      work[numDone++]();
  }

  unsigned long long id = 0;
  /// Null for the first GPU's primary context.
  CUcontext context = nullptr;
  bool isCapturing = false;
  bool isDestroyed = false;
  std::deque<std::function<void()>> work;
  size_t numDone = 0;
};

/// Every mock kernel has two parameters, which are pointers.
struct CUfunc_st {
  std::function<void(int32_t *, int32_t *)> run;
};

struct CUctx_st {
  int device;
  /// A reset of the GPU changes it.
  unsigned long long id;
};

struct MockDriver {
  struct Allocation {
    size_t bytes;
    int device = 0;
  };

  /// Loads the mock, which the runtime then finds by its soname.
  static MockDriver &load(const char *path) {
    void *get = dlsym(dlopen(path, RTLD_NOW), "getMockDriver");
    return *reinterpret_cast<MockDriver *(*)()>(get)();
  }

  CUstream createStream(CUcontext context = nullptr) {
    streams.push_back({.id = streams.size(), .context = context});
    return &streams.back();
  }

  void runAllStreams() {
    for (CUstream_st &stream : streams)
      stream.runUpTo(stream.work.size());
  }

  int version = 13000;
  int numDevices = 2;
  /// These stand in for every GPU's own.
  std::map<CUdevice_attribute, int> attributes = {
      {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132}};
  std::map<std::string, CUfunc_st> kernels;
  /// Whether any other name gives a kernel that does nothing.
  bool hasEveryKernel = false;

  /// Gives the error with which a function fails, before it does anything.
  std::function<CUresult(const std::string &)> inject;
  std::vector<std::string> calls;

  std::array<CUctx_st, 2> primaryContexts = {{{0, 1}, {1, 2}}};
  std::vector<CUcontext> contextStack;
  /// The first is the legacy stream.
  std::deque<CUstream_st> streams = std::deque<CUstream_st>(1);
  std::map<CUdeviceptr, Allocation> allocations;
  int numEvents = 0;
  int numModules = 0;
  /// What NVTX was told, if this library is its profiler.
  std::string profile;
  /// The context and the bytes of each module that was ever loaded.
  std::vector<std::pair<CUcontext, std::string>> loads;
  CUstreamCaptureMode captureMode = CU_STREAM_CAPTURE_MODE_GLOBAL;
};

#endif // CCCL_MLIR_TEST_RUNTIME_MOCKDRIVER_H
