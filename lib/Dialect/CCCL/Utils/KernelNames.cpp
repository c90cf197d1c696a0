//===- KernelNames.cpp - Saying which ops a kernel holds ------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/KernelNames.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace mlir;
using namespace mlir::cccl;

constexpr StringLiteral kHoldsKey = "cccl.holds";

static ArrayAttr getHeld(Location loc) {
  auto fused = dyn_cast<FusedLocWith<DictionaryAttr>>(loc);
  return fused ? fused.getMetadata().getAs<ArrayAttr>(kHoldsKey) : ArrayAttr();
}

static void addHeld(Operation *op, std::set<StringRef> &names) {
  if (ArrayAttr held = getHeld(op->getLoc()))
    for (Attribute name : held)
      if (auto text = dyn_cast<StringAttr>(name))
        names.insert(text);
}

void cccl::noteHeld(Operation *host, Operation *guest) {
  std::set<StringRef> names = {guest->getName().stripDialect()};
  addHeld(host, names);
  addHeld(guest, names);
  Location loc = host->getLoc();
  Builder b(host);
  host->setLoc(b.getFusedLoc(
      getHeld(loc) ? cast<FusedLoc>(loc).getLocations() : ArrayRef(loc),
      b.getDictionaryAttr(b.getNamedAttr(
          kHoldsKey, b.getStrArrayAttr(llvm::to_vector(names))))));
}

std::string cccl::spellHeldOps(Operation *op, StringRef alreadyNamed) {
  std::set<StringRef> names;
  addHeld(op, names);
  names.erase(op->getName().stripDialect());
  names.erase(alreadyNamed);
  return names.empty() ? "" : "_with_" + llvm::join(names, "_");
}

std::string cccl::toIdentifier(const Twine &name) {
  std::string text = name.str();
  std::ranges::replace_if(text, [](char c) { return !llvm::isAlnum(c); }, '_');
  return text;
}
