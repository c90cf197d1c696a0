//===- ProfilerRange.cpp - A named span of time, for Nsight ---------------===//

#include "cccl-mlir/Runtime/ProfilerRange.h"

#include <nvtx3/nvToolsExt.h>

using namespace mlir::cccl::runtime;

static nvtxDomainHandle_t getDomain() {
  static nvtxDomainHandle_t domain = nvtxDomainCreateA("cccl-mlir");
  return domain;
}

ProfilerRange::ProfilerRange(const char *name) {
  nvtxEventAttributes_t attributes = {};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name;
  nvtxDomainRangePushEx(getDomain(), &attributes);
}

ProfilerRange::~ProfilerRange() { nvtxDomainRangePop(getDomain()); }
