//===- HostExecutable.h - Devices whose memory is the host's ----*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_HOSTEXECUTABLE_H
#define CCCL_MLIR_LIB_RUNTIME_HOSTEXECUTABLE_H

#include "Call.h"
#include "InsertOnlyMap.h"

namespace mlir::cccl::runtime {

/// The device `host`, and the base of the simulator.
class HostExecutable : public Executable {
public:
  Result<Results> call(const Signature &signature, PackedFunction entry,
                       std::span<const CcclArray> arguments, void *stream,
                       CallerMemory *memory) const override;
  Result<size_t>
  getScratchSize(const Signature &signature, PackedFunction entry,
                 std::span<const CcclArray> arguments) const override;
  Status synchronize(void *stream) const final { return {}; }
  Status orderStreams(void *producer, void *waiter) const final { return {}; }

  Result<void *> getGlobal(const void *initializer, size_t bytes) const;

private:
  mutable InsertOnlyMap<const void *, HostBuffer> globals;
};

class HostCall : public Call {
public:
  HostCall(const HostExecutable &executable, const Signature &signature,
           CallerMemory *memory = nullptr)
      : Call(signature, memory), executable(executable) {}

  Result<void *> getGlobal(const void *initializer, size_t bytes) override;
  Status zero(ByteRange range) override;
  Status copyToHost(void *destination, const void *source, size_t bytes,
                    bool allocatesLater) override;
  Status launch(const char *kernel, unsigned blocks, unsigned threads,
                unsigned sharedBytes, void **parameters) override;

protected:
  Status finish(bool succeeded) override;

private:
  const HostExecutable &executable;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_HOSTEXECUTABLE_H
