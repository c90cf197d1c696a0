//===- CCCLAttrs.cpp - Attributes -----------------------------------------===//

#include "OpSupport.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;

#include "cccl-mlir/Dialect/CCCL/IR/CCCLEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "cccl-mlir/Dialect/CCCL/IR/CCCLAttrs.cpp.inc"

void CCCLDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "cccl-mlir/Dialect/CCCL/IR/CCCLAttrs.cpp.inc"
      >();
}

constexpr StringRef kKindNames[] = {"signed", "unsigned", "float", "total"};

StringRef KeyOrder::getKindName() const { return kKindNames[kind]; }

bool KeyOrder::admits(Type key) const {
  if (kind == Signed || kind == Unsigned)
    return key.isIntOrIndex();
  return isa<FloatType>(key) || (kind == Float && isa<ComplexType>(key));
}

ParseResult cccl::detail::parseOrdering(AsmParser &parser,
                                        OrderingAttr &ordering) {
  SmallVector<KeyOrder> keys;
  auto parseKey = [&]() -> ParseResult {
    StringRef name;
    if (parser.parseOptionalKeyword(&name, kKindNames))
      return parser.emitError(
          parser.getCurrentLocation(),
          "expected 'signed', 'unsigned', 'float' or 'total'");
    keys.push_back(
        {static_cast<KeyOrder::Kind>(llvm::find(kKindNames, name) - kKindNames),
         succeeded(parser.parseOptionalKeyword("descending"))});
    return success();
  };
  if (parser.parseLSquare() || parser.parseCommaSeparatedList(parseKey) ||
      parser.parseRSquare())
    return failure();
  ordering = OrderingAttr::get(parser.getContext(), keys);
  return success();
}

void cccl::detail::printOrdering(AsmPrinter &printer, Operation *,
                                 OrderingAttr ordering) {
  printer << '[';
  llvm::interleaveComma(ordering.getKeys(), printer, [&](KeyOrder key) {
    printer << key.getKindName() << (key.isDescending ? " descending" : "");
  });
  printer << ']';
}

Attribute OrderingAttr::parse(AsmParser &parser, Type) {
  OrderingAttr ordering;
  if (parser.parseLess() || detail::parseOrdering(parser, ordering) ||
      parser.parseGreater())
    return {};
  return ordering;
}

void OrderingAttr::print(AsmPrinter &printer) const {
  printer << '<';
  detail::printOrdering(printer, /*op=*/nullptr, *this);
  printer << '>';
}
