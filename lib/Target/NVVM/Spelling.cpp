//===- Spelling.cpp - Types, constants and symbols in LLVM 7 --------------===//

#include "Spelling.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::cccl;

using llvm::formatv;

bool cccl::isSpellable(Type type) {
  return TypeSwitch<Type, bool>(type)
      .Case([](VectorType t) {
        return t.getRank() == 1 && !t.isScalable() &&
               isSpellable(t.getElementType());
      })
      .Case(
          [](LLVM::LLVMArrayType t) { return isSpellable(t.getElementType()); })
      .Case([](LLVM::LLVMStructType t) {
        return !t.isOpaque() && llvm::all_of(t.getBody(), isSpellable);
      })
      .Default(llvm::IsaPred<IntegerType, Float16Type, BFloat16Type,
                             Float32Type, Float64Type, LLVM::LLVMPointerType,
                             LLVM::LLVMVoidType>);
}

static std::string spellStar(Type pointerType) {
  unsigned space = cast<LLVM::LLVMPointerType>(pointerType).getAddressSpace();
  return space == 0 ? "*" : formatv(" addrspace({0})*", space).str();
}

std::string cccl::spellPointerTo(Type pointee, Type pointerType) {
  return spellType(pointee) + spellStar(pointerType);
}

std::string cccl::spellType(Type type) {
  return TypeSwitch<Type, std::string>(type)
      .Case([](Float32Type) { return "float"; })
      .Case([](Float64Type) { return "double"; })
      .Case([](LLVM::LLVMVoidType) { return "void"; })
      .Case([](LLVM::LLVMPointerType t) { return "i8" + spellStar(t); })
      .Case([](VectorType t) {
        return formatv("<{0} x {1}>", t.getNumElements(),
                       spellType(t.getElementType()))
            .str();
      })
      .Case([](LLVM::LLVMArrayType t) {
        return formatv("[{0} x {1}]", t.getNumElements(),
                       spellType(t.getElementType()))
            .str();
      })
      .Case([](LLVM::LLVMStructType t) {
        std::string body =
            "{ " + llvm::join(llvm::map_range(t.getBody(), spellType), ", ") +
            " }";
        return t.isPacked() ? "<" + body + ">" : body;
      })
      .Default([](Type t) {
        return "i" + std::to_string(t.getIntOrFloatBitWidth());
      });
}

std::string cccl::spellString(StringRef text) {
  std::string quoted = "\"";
  llvm::raw_string_ostream os(quoted);
  llvm::printEscapedString(text, os);
  return quoted + '"';
}

static std::string spellFloat(const APFloat &value, Type type) {
  if (type.getIntOrFloatBitWidth() == 16)
    return llvm::toString(value.bitcastToAPInt(), 10, /*Signed=*/true);
  // A float is written as the double that equals it. Converting would quiet a
  // signalling NaN.
  if (type.isF32())
    return formatv("bitcast (i32 {0} to float)",
                   value.bitcastToAPInt().getSExtValue());
  return formatv("0x{0:X-16}", value.bitcastToAPInt().getZExtValue());
}

static std::optional<std::string>
spellAggregate(ArrayRef<Attribute> values, function_ref<Type(size_t)> getType,
               StringRef open, StringRef close) {
  SmallVector<std::string> parts;
  for (auto [i, value] : llvm::enumerate(values)) {
    std::optional<std::string> part = spellConstant(value, getType(i));
    if (!part)
      return std::nullopt;
    parts.push_back(spellType(getType(i)) + " " + *part);
  }
  return (open + llvm::join(parts, ", ") + close).str();
}

std::optional<std::string> cccl::spellConstant(Attribute value, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(value); integer && type.isInteger())
    return llvm::toString(
        integer.getValue().sextOrTrunc(type.getIntOrFloatBitWidth()), 10,
        /*Signed=*/true);
  if (auto real = dyn_cast<FloatAttr>(value))
    return spellFloat(real.getValue(), type);
  if (auto text = dyn_cast<StringAttr>(value))
    return "c" + spellString(text);

  auto members = dyn_cast<ArrayAttr>(value);
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type); record && members)
    return spellAggregate(
        members.getValue(), [&](size_t i) { return record.getBody()[i]; }, "{ ",
        " }");
  auto lanes = dyn_cast<DenseElementsAttr>(value);
  if (auto vector = dyn_cast<VectorType>(type); vector && lanes)
    return spellAggregate(
        llvm::to_vector(lanes.getValues<Attribute>()),
        [&](size_t) { return vector.getElementType(); }, "<", ">");
  return std::nullopt;
}

bool cccl::isVisible(LLVM::LLVMFuncOp function) {
  return function.isExternal() || function->hasAttr(kExportAttrName) ||
         function->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName());
}

std::string ModuleScope::spellSymbol(StringAttr name) {
  auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (function && isVisible(function))
    return "@" + spellString(name);
  unsigned number = numbers.try_emplace(name, numbers.size()).first->second;
  return "@__cccl_" + std::to_string(number);
}
