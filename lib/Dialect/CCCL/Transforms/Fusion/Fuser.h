//===- Fuser.h - What the rules of fusion share -----------------*- C++ -*-===//
//
// Fusion works on algorithms in normal form whose results are tensors. A fused
// op stands where the later of its parts stood, after the checks of both.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_FUSER_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_FUSER_H

#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::cccl::fusion {

using Algorithm = AlgorithmOpInterface;

/// What an op may do to memory that the program can see.
enum class Access : uint8_t { None, Reads, Writes };

/// Decides what may move within one function, and keeps the account of it.
class Fuser {
public:
  /// `backend` is for the ops that name none.
  Fuser(Operation *function, Backend backend);

  Access getAccess(Operation *op) const;
  bool usesCub(Algorithm op) const;
  /// Whether a tensor may be a view of a memref, and so change.
  bool mixesTensorsAndMemory() const { return mixesMemory; }

  // When these say no, they record why.

  /// Whether `host` may do the work of `guest`, as far as back ends go.
  bool canHost(Algorithm host, Algorithm guest);
  /// Whether the work of `early` may be done by `late`, which it dominates.
  /// The ops in `followers` will move down too.
  bool canDelay(Algorithm early, Operation *late,
                ArrayRef<Operation *> followers = {});
  /// The same, but `early` is to go, so this moves its other users below
  /// `late`. It must be a rule's last check.
  bool bringTogether(Algorithm early, Algorithm late);

  /// Whether `consumer` may compute what `producer` does, though others will
  /// too. In a chain whose every link has a second user, each user would
  /// otherwise compute the whole chain.
  bool canRepeat(Operation *producer, Operation *consumer);

  /// Always gives false.
  bool refuse(Operation *early, Operation *late, StringRef reason);
  void noteFused(Operation *guest, Operation *host, StringRef how);
  /// Says why the algorithms that are left stayed apart.
  void reportRefusals(ArrayRef<Operation *> ops);

  /// Gives the users of `old` the results of `made`, whose outputs from
  /// `firstOutput` on are those of `old`, and erases `old`.
  void replace(Algorithm old, Algorithm made, unsigned firstOutput = 0);
  void erase(Operation *op);
  void eraseIfDead(Operation *op);

  // For the driver, which visits a list of ops that it made beforehand.
  bool isErased(Operation *op) const { return erased.contains(op); }
  void startRound();

private:
  Backend backend;
  bool mixesMemory;
  bool hasWritableArgument;
  DenseSet<Operation *> erased;
  /// How many producers with other users each op has taken in.
  DenseMap<Operation *, int> numRepeated;
  llvm::MapVector<std::pair<Operation *, Operation *>, StringRef> refusals;
};

} // namespace mlir::cccl::fusion

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_FUSER_H
