//===- ElementType.cpp - The type of an array's elements ------------------===//

#include "ElementType.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace mlir::cccl::tools {

ElementType ElementType::get(const CcclElementType *type) {
  ElementType result{ccclElementTypeGetKind(type),
                     ccclElementTypeGetSize(type)};
  for (size_t i = 0, e = ccclElementTypeGetNumFields(type); i < e; ++i)
    result.fields.push_back({ccclElementTypeGetFieldName(type, i),
                             ccclElementTypeGetFieldOffset(type, i),
                             get(ccclElementTypeGetFieldType(type, i))});
  return result;
}

ElementType ElementType::getPartType() const {
  return {CcclElementFloat, size / 2};
}

std::string ElementType::getSpelling() const {
  switch (kind) {
  case CcclElementBool:
    return "i1";
  case CcclElementInteger:
    if (signedness == Signedness::Signless)
      return "i" + utostr(8 * size);
    return (signedness == Signedness::Signed ? "si" : "ui") + utostr(8 * size);
  case CcclElementFloat:
    return "f" + utostr(8 * size);
  case CcclElementBFloat16:
    return "bf16";
  case CcclElementComplex:
    return "complex<" + getPartType().getSpelling() + ">";
  case CcclElementStruct: {
    auto spell = [](const Field &field) { return field.type.getSpelling(); };
    return "struct<" + join(map_range(fields, spell), ",") + ">";
  }
  case CcclElementOpaque:
    return "opaque<" + utostr(size) + ">";
  }
  llvm_unreachable("unknown element kind");
}

} // namespace mlir::cccl::tools
