//===- HostExecutable.cpp - Devices whose memory is the host's ------------===//

#include "HostExecutable.h"

#include "Arguments.h"

#include <cstdio>
#include <cstring>

using namespace mlir::cccl::runtime;

std::unique_ptr<Executable> Executable::createForHost() {
  return std::make_unique<HostExecutable>();
}

Result<Results> HostExecutable::call(const Signature &signature,
                                     PackedFunction entry,
                                     std::span<const CcclArray> arguments,
                                     void *stream, CallerMemory *) const {
  RETURN_IF_FAILED(checkArguments(signature, arguments, /*hasGpu=*/false));
  return HostCall(*this, signature).run(entry, arguments);
}

Result<size_t>
HostExecutable::getScratchSize(const Signature &signature, PackedFunction,
                               std::span<const CcclArray> arguments) const {
  RETURN_IF_FAILED(checkArguments(signature, arguments, /*hasGpu=*/false));
  return size_t{0};
}

Result<void *> HostExecutable::getGlobal(const void *initializer,
                                         size_t bytes) const {
  Result<const HostBuffer *> global = globals.findOrCreate(initializer, [&] {
    Result<HostBuffer> buffer = allocateHostBuffer(bytes);
    if (!buffer.failed())
      std::memcpy(buffer->get(), initializer, bytes);
    return buffer;
  });
  RETURN_IF_FAILED(global);
  return (*global)->get();
}

Result<void *> HostCall::getGlobal(const void *initializer, size_t bytes) {
  return executable.getGlobal(initializer, bytes);
}

Status HostCall::zero(ByteRange range) {
  std::memset(range.data, 0, range.size);
  return {};
}

Status HostCall::copyToHost(void *destination, const void *source, size_t bytes,
                            bool) {
  return copy(destination, source, bytes);
}

Status HostCall::launch(const char *kernel, unsigned blocks, unsigned threads,
                        unsigned sharedBytes, void **parameters) {
  return makeError(CcclErrorExecution, "cannot launch kernel '", kernel,
                   "' on the device 'host'");
}

Status HostCall::finish(bool succeeded) {
  // Generated code calls printf, and the caller may not share C's buffer.
  std::fflush(stdout);
  return {};
}
