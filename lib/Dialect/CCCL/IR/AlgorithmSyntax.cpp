//===- AlgorithmSyntax.cpp - Parsing and printing algorithms --------------===//

#include "OpSupport.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::cccl;

using UnresolvedOperand = OpAsmParser::UnresolvedOperand;

//===----------------------------------------------------------------------===//
// Shape
//===----------------------------------------------------------------------===//

ParseResult cccl::detail::parseShape(OpAsmParser &parser,
                                     SmallVectorImpl<UnresolvedOperand> &sizes,
                                     DenseI64ArrayAttr &staticSizes) {
  return parseDynamicIndexList(parser, sizes, staticSizes,
                               /*valueTypes=*/nullptr,
                               AsmParser::Delimiter::Paren);
}

void cccl::detail::printShape(OpAsmPrinter &printer, Operation *op,
                              OperandRange sizes,
                              DenseI64ArrayAttr staticSizes) {
  printDynamicIndexList(printer, op, sizes, staticSizes, /*valueTypes=*/{},
                        AsmParser::Delimiter::Paren);
}

ParseResult cccl::detail::parseDims(AsmParser &parser,
                                    DenseI64ArrayAttr &dims) {
  dims = dyn_cast_if_present<DenseI64ArrayAttr>(
      DenseI64ArrayAttr::parse(parser, Type()));
  return success(dims != nullptr);
}

void cccl::detail::printDims(AsmPrinter &printer, Operation *,
                             DenseI64ArrayAttr dims) {
  dims.print(printer);
}

ParseResult cccl::detail::parseBackend(AsmParser &parser,
                                       BackendAttr &backend) {
  backend =
      dyn_cast_if_present<BackendAttr>(BackendAttr::parse(parser, Type()));
  return success(backend != nullptr);
}

void cccl::detail::printBackend(AsmPrinter &printer, Operation *,
                                BackendAttr backend) {
  backend.print(printer);
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

ParseResult cccl::detail::parseRegionWithArguments(OpAsmParser &parser,
                                                   Region &region) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<OpAsmParser::Argument> arguments;
  if (parser.parseArgumentList(arguments, AsmParser::Delimiter::Paren,
                               /*allowType=*/true) ||
      parser.parseRegion(region, arguments))
    return failure();
  if (region.empty() || region.front().empty())
    return parser.emitError(loc, "expected a region with a terminator");
  return success();
}

void cccl::detail::printRegionWithArguments(OpAsmPrinter &printer,
                                            Region &region) {
  printer << " (";
  llvm::interleaveComma(
      region.getArguments(), printer,
      [&](BlockArgument argument) { printer.printRegionArgument(argument); });
  printer << ") ";
  printer.printRegion(region, /*printEntryBlockArgs=*/false);
}

/// Parses `(%op : type)`, which is short for a region that applies `%op`.
static ParseResult parseUsing(OpAsmParser &parser, Region &region) {
  Location loc = parser.getEncodedSourceLoc(parser.getCurrentLocation());
  UnresolvedOperand operand;
  OperatorType type;
  SmallVector<Value, 1> callee;
  if (parser.parseLParen() || parser.parseOperand(operand) ||
      parser.parseColonType(type) || parser.parseRParen() ||
      parser.resolveOperand(operand, type, callee))
    return failure();

  OpBuilder b(parser.getContext());
  ArrayRef<Type> inputs = type.getSignature().getInputs();
  Block *body = b.createBlock(&region, region.end(), inputs,
                              SmallVector<Location>(inputs.size(), loc));
  auto apply = ApplyOp::create(b, loc, callee.front(), body->getArguments());
  YieldOp::create(b, loc, apply.getResults());
  return success();
}

/// The operator value that `region` does nothing but apply, if any.
static Value getUsedOperator(Region &region) {
  if (region.empty() || !llvm::hasNItems(region.front(), 2))
    return {};
  auto apply = dyn_cast<ApplyOp>(region.front().front());
  Operation *yield = region.front().getTerminator();
  if (!apply || !apply->getAttrs().empty() || !yield->getAttrs().empty() ||
      !llvm::equal(apply.getArguments(), region.getArguments()) ||
      !llvm::equal(apply.getResults(), yield->getOperands()))
    return {};
  return apply.getCallee();
}

namespace {
enum RegionNumber : uint8_t { Load, Operator, Store, Table };
} // namespace

/// All clauses are optional, so a wrong one would be taken for the next op.
static ParseResult checkNoClauseIsLeft(OpAsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  const char *end = loc.getPointer();
  while (llvm::isAlpha(*end) || *end == '_')
    ++end;
  StringRef word(loc.getPointer(), end - loc.getPointer());
  while (*end == ' ')
    ++end;
  if (word.empty() && *end == '(')
    return parser.emitError(loc, "expected 'operator' before its arguments");
  if (word.empty() && *end == '-')
    return parser.emitError(
        loc, "the results have the types of 'outs', and no '->' repeats them");
  if (!word.empty() && word != "loc" && StringRef("([<").contains(*end))
    return parser.emitError(loc)
           << "this op has no clause '" << word << "', or none in this place";
  return success();
}

ParseResult cccl::detail::parseRegionList(OpAsmParser &parser,
                                          ArrayRef<Region *> regions) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  while (succeeded(parser.parseOptionalKeyword(
      &keyword, {"load", "operator", "using", "store", "table"}))) {
    RegionNumber number = keyword == "load"    ? Load
                          : keyword == "store" ? Store
                          : keyword == "table" ? Table
                                               : Operator;
    if (number >= regions.size())
      return parser.emitError(loc, "this op has no table");
    Region &region = *regions[number];
    if (!region.empty())
      return parser.emitError(loc)
             << "'" << keyword << "' repeats a region that the op already has";
    if (keyword == "using" ? parseUsing(parser, region)
                           : parseRegionWithArguments(parser, region))
      return failure();
    loc = parser.getCurrentLocation();
  }
  return checkNoClauseIsLeft(parser);
}

void cccl::detail::printRegionList(OpAsmPrinter &printer,
                                   MutableArrayRef<Region> regions) {
  auto printOptionalRegion = [&](StringRef keyword, RegionNumber number) {
    if (number >= regions.size() || regions[number].empty())
      return;
    printer.printNewline();
    printer << keyword;
    printRegionWithArguments(printer, regions[number]);
  };
  printer.increaseIndent();
  printOptionalRegion("table", Table);
  printOptionalRegion("load", Load);
  if (Value callee = getUsedOperator(regions[Operator])) {
    printer.printNewline();
    printer << "using(" << callee << " : " << callee.getType() << ")";
  } else {
    printOptionalRegion("operator", Operator);
  }
  printOptionalRegion("store", Store);
  printer.decreaseIndent();
}

//===----------------------------------------------------------------------===//
// WriteOp
//===----------------------------------------------------------------------===//

ParseResult WriteOp::parse(OpAsmParser &parser, OperationState &result) {
  SMLoc loc = parser.getCurrentLocation();
  Builder &b = parser.getBuilder();
  SmallVector<UnresolvedOperand> operands;
  SmallVector<Write> writes;
  auto parseWrite = [&]() -> ParseResult {
    Write &write = writes.emplace_back();
    SmallVector<UnresolvedOperand> indices;
    if (parser.parseOperand(operands.emplace_back()) ||
        parser.parseOperandList(indices,
                                AsmParser::Delimiter::OptionalSquare) ||
        parser.resolveOperands(indices, b.getIndexType(), write.indices))
      return failure();
    if (failed(parser.parseOptionalKeyword("if")))
      return success();
    UnresolvedOperand operand;
    SmallVector<Value, 1> mask;
    if (parser.parseOperand(operand) ||
        parser.resolveOperand(operand, b.getI1Type(), mask))
      return failure();
    write.mask = mask.front();
    return success();
  };

  if (parser.parseOptionalAttrDict(result.attributes))
    return failure();
  // With no values, the end of the region comes next.
  bool hasValues = *parser.getCurrentLocation().getPointer() == '%';
  SmallVector<Type> types;
  SmallVector<Value> values;
  if (hasValues && (parser.parseCommaSeparatedList(parseWrite) ||
                    parser.parseColonTypeList(types) ||
                    parser.resolveOperands(operands, types, loc, values)))
    return failure();
  for (auto [write, value] : llvm::zip_equal(writes, values))
    write.value = value;
  OpBuilder builder(parser.getContext());
  build(builder, result, writes);
  return success();
}

void WriteOp::print(OpAsmPrinter &printer) {
  printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
  if (getValues().empty())
    return;
  printer << ' ';
  llvm::interleaveComma(getWrites(), printer, [&](const Write &write) {
    printer << write.value;
    if (!write.indices.empty())
      printer << '[' << ValueRange(write.indices) << ']';
    if (write.mask)
      printer << " if " << write.mask;
  });
  printer << " : " << getValues().getTypes();
}
