//===- Fuser.cpp - What the rules of fusion share -------------------------===//

#include "Fuser.h"

#include "Arguments.h"
#include "cccl-mlir/Dialect/CCCL/Utils/KernelNames.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

Fuser::Fuser(Operation *function, Backend backend) : backend(backend) {
  auto visit = [](Operation *op) {
    return WalkResult(
        failure(isa<bufferization::MaterializeInDestinationOp,
                    bufferization::ToBufferOp, bufferization::ToTensorOp>(op)));
  };
  mixesMemory = function->walk(visit).wasInterrupted();
  hasWritableArgument =
      llvm::any_of(function->getRegion(0).getArguments(), getWritableArgument);
}

Access Fuser::getAccess(Operation *op) const {
  auto effects = getEffectsRecursively(op);
  if (!effects)
    return Access::Writes;
  Access access =
      mixesMemory && isa<Algorithm>(op) ? Access::Reads : Access::None;
  for (const MemoryEffects::EffectInstance &effect : *effects) {
    if (isa<MemoryEffects::Free, MemoryEffects::Write>(effect.getEffect()))
      return Access::Writes;
    if (isa<MemoryEffects::Read>(effect.getEffect()))
      access = Access::Reads;
  }
  return access;
}

bool Fuser::usesCub(Algorithm op) const {
  return op.getBackend().value_or(backend) == Backend::Cub;
}

bool Fuser::canHost(Algorithm host, Algorithm guest) {
  return !guest.getBackend() || usesCub(guest) == usesCub(host) ||
         refuse(guest, host, "they have different back ends");
}

static bool keepsUpdatesInPlace(Operation *early, Operation *late,
                                ArrayRef<Operation *> followers) {
  Operation *last = early->getBlock()->findAncestorOpInBlock(*late);
  SmallVector<Operation *> moved = {early};
  for (Operation &op :
       llvm::make_range(++early->getIterator(), ++last->getIterator())) {
    if (llvm::is_contained(followers, &op)) {
      moved.push_back(&op);
      continue;
    }
    for (Operation *passing : moved)
      if (clashOverArgument(passing, &op) &&
          !(passing == early && &op == late &&
            canUpdateInPlaceTogether(early, late)))
        return false;
  }
  return true;
}

bool Fuser::canDelay(Algorithm early, Operation *late,
                     ArrayRef<Operation *> followers) {
  if (hasWritableArgument && !keepsUpdatesInPlace(early, late, followers))
    return refuse(early, late,
                  "an argument would no longer be updated in place");
  Access access = getAccess(early);
  if (access == Access::None)
    return true;
  auto conflicts = [&](Operation &op) {
    // A check that fails ends the call, whichever comes first.
    Access other = isa<AssertOp>(op) || llvm::is_contained(followers, &op)
                       ? Access::None
                       : getAccess(&op);
    return other != Access::None && std::max(access, other) == Access::Writes;
  };
  if (early->getBlock() == late->getBlock() &&
      std::none_of(++early->getIterator(), ++late->getIterator(), conflicts))
    return true;
  return refuse(early, late,
                "memory that the first uses may be used or changed before the "
                "second ends");
}

bool Fuser::bringTogether(Algorithm early, Algorithm late) {
  DenseSet<Value> dependents(llvm::from_range, early->getResults());
  SmallVector<Operation *> users;
  // What a rider stores in the load of `early` is like a result.
  auto takesBuffer = [&](Operation &op) {
    return !mixesMemory && isa<bufferization::ToTensorOp>(op) &&
           usesAny(early, {op.getOperand(0)});
  };
  for (Operation &op :
       llvm::make_range(++early->getIterator(), late->getIterator())) {
    if (!usesAny(&op, dependents) && !takesBuffer(op))
      continue;
    users.push_back(&op);
    dependents.insert_range(op.getResults());
  }
  for (Value result : early->getResults())
    dependents.erase(result);
  if (usesAny(late, dependents))
    return refuse(early, late,
                  "the second needs something made from the first");
  if (llvm::any_of(users, [&](Operation *op) {
        return getAccess(op) != Access::None && !takesBuffer(*op);
      }))
    return refuse(early, late,
                  "an op with effects between them needs the first");
  if (!canDelay(early, late, users))
    return false;
  for (Operation *op : llvm::reverse(users))
    op->moveAfter(late);
  return true;
}

bool Fuser::canRepeat(Operation *producer, Operation *consumer) {
  constexpr int kMaxRepeated = 8;
  int total = numRepeated.lookup(consumer) + numRepeated.lookup(producer) + 1;
  if (total > kMaxRepeated)
    return refuse(producer, consumer,
                  "the second already repeats the work of many ops");
  numRepeated[consumer] = total;
  return true;
}

static std::string describe(Operation *op) {
  std::string text = ("'" + op->getName().getStringRef() + "'").str();
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    text += llvm::formatv(" at {0}:{1}", place.getLine(), place.getColumn());
  return text;
}

bool Fuser::refuse(Operation *early, Operation *late, StringRef reason) {
  if (!refusals.contains({late, early}))
    refusals.try_emplace({early, late}, reason);
  return false;
}

void Fuser::noteFused(Operation *guest, Operation *host, StringRef how) {
  remarkPassed(guest->getLoc(), "Fusion",
               "fused " + how + " " + describe(host));
  noteHeld(host, guest);
}

void Fuser::reportRefusals(ArrayRef<Operation *> ops) {
  for (Operation *op : ops) {
    if (!isa<Algorithm>(op))
      continue;
    for (Value input : cast<Algorithm>(op).getInputs())
      if (auto source = stripViews(input).getDefiningOp<Algorithm>())
        refuse(source, op,
               isView(input.getDefiningOp())
                   ? "a slice or a reshape lies between them"
                   : "the second needs a pass of its own over the results of "
                     "the first");
  }
  for (const auto &[pair, reason] : refusals)
    remarkMissed(pair.first->getLoc(), "Fusion",
                 "not fused with " + describe(pair.second) + ": " + reason);
}

void Fuser::replace(Algorithm old, Algorithm made, unsigned firstOutput) {
  noteHeld(made, old);
  int repeated = numRepeated.lookup(old);
  numRepeated[made] = std::max(numRepeated.lookup(made), repeated);
  SmallVector<OpOperand *> destinations = made.getDestinations();
  size_t numOutputs = old.getOutputs().size();
  for (auto [i, destination] : llvm::enumerate(old.getDestinations())) {
    size_t position = i < numOutputs
                          ? firstOutput + i
                          : made.getOutputs().size() + i - numOutputs;
    if (Value result = getTiedResult(*destination))
      result.replaceAllUsesWith(getTiedResult(*destinations[position]));
  }
  erase(old);
}

void Fuser::erase(Operation *op) {
  erased.insert(op);
  numRepeated.erase(op);
  op->erase();
}

void Fuser::eraseIfDead(Operation *op) {
  if (isOpTriviallyDead(op))
    erase(op);
}

void Fuser::startRound() {
  erased.clear();
  refusals.clear();
}
