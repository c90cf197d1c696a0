//===- Carrier.cpp - The C++ type that CUB holds an item in ---------------===//

#include "Carrier.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::cccl;

static std::string spell(StringRef kind, const Carrier &carrier) {
  return llvm::formatv("{0}<{1}, {2}>", kind, carrier.size, carrier.align);
}

Carrier::Carrier(TypeRange elements) : types(elements), name("none") {
  if (types.empty())
    return;
  CLayout layout(types);
  if (layout.size <= 8) {
    size = align = static_cast<int64_t>(llvm::PowerOf2Ceil(layout.size));
    bool isFloat = types.size() == 1 && isa<Float32Type, Float64Type>(types[0]);
    name = (isFloat ? "f" : "u") + std::to_string(8 * size);
    return;
  }
  align = std::clamp<int64_t>(layout.align, 4, 16);
  size = llvm::divideCeilSigned(layout.size, align) * align;
  name = spell("bytes", *this);
}

Carrier Carrier::getGuarded(TypeRange elements) {
  Carrier carrier(elements);
  carrier.name = spell("guarded", carrier);
  return carrier;
}

Carrier Carrier::getExact(Type element) {
  Carrier carrier(element);
  carrier.size = getElementSize(element);
  carrier.align = getElementAlign(element);
  carrier.name = carrier.size == carrier.align && carrier.size <= 8
                     ? "u" + std::to_string(8 * carrier.size)
                     : spell("bytes", carrier);
  return carrier;
}

Carrier Carrier::asSigned() const {
  Carrier carrier = *this;
  carrier.name.front() = 's';
  return carrier;
}

bool Carrier::matches(Type element) const {
  return types.size() == 1 && types.front() == element &&
         getElementSize(element) == size && getElementAlign(element) >= align;
}

Type Carrier::getStorageType(MLIRContext *context) const {
  return cccl::OpaqueType::get(context, size, align);
}

Value Carrier::pack(Emitter &e, ValueRange values) const {
  Type type = getStorageType(e.getContext());
  return FromWordsOp::create(
      e, type,
      packWords(e, values, CLayout(types).offsets, size,
                getElementSize(getWordTypes(type).front())));
}

Values Carrier::unpack(Emitter &e, Value stored) const {
  return unpackItem(e, ToWordsOp::create(e, stored).getWords(), types);
}
