//===- DryRun.h - A call that only counts its scratch memory ----*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_DRYRUN_H
#define CCCL_MLIR_LIB_RUNTIME_DRYRUN_H

#include "Call.h"

namespace mlir::cccl::runtime {

/// Runs host code, and does nothing that it asks of the device. Its device
/// pointers point nowhere.
class DryRun : public Call {
public:
  explicit DryRun(const Signature &signature);

  Result<size_t> measure(PackedFunction entry,
                         std::span<const CcclArray> arguments);

  Result<void *> getGlobal(const void *initializer, size_t bytes) override;
  Status zero(ByteRange) override { return {}; }
  Status copy(void *, const void *, size_t) override { return {}; }
  Status launch(const char *, unsigned, unsigned, unsigned, void **) override {
    return {};
  }
  Status copyToHost(void *destination, const void *source, size_t bytes,
                    bool allocatesLater) override;
  bool isSilent() const override { return true; }

private:
  Status finish(bool) override { return {}; }

  ScratchMemory scratch, globalMemory;
  std::map<const void *, void *> globals;
  /// The run ended at a wait, and nothing after that allocates.
  bool isComplete = false;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_DRYRUN_H
