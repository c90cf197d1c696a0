//===- Printf.cpp - Matching gpu.printf's arguments to its format ---------===//

#include "Printf.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;

namespace {

struct Conversion {
  StringRef text;
  Type type;
  bool isUnsigned;
};

} // namespace

static FailureOr<SmallVector<Conversion>> parseFormat(gpu::PrintfOp op) {
  Builder b(op);
  SmallVector<Conversion> conversions;
  StringRef rest = op.getFormat();
  while (!(rest = rest.drop_until([](char c) { return c == '%'; })).empty()) {
    if (rest.consume_front("%%"))
      continue;
    StringRef start = rest;
    rest = rest.drop_front().ltrim("-+ #0").ltrim("0123456789");
    if (rest.consume_front("."))
      rest = rest.ltrim("0123456789");
    bool isLongLong = rest.consume_front("ll");
    bool isLong = isLongLong || rest.consume_front("l");
    bool isShort = !isLong && rest.consume_front("h");
    char letter = rest.empty() ? '?' : rest.front();
    rest = rest.substr(1);

    Conversion conversion{start.drop_back(rest.size()), Type(),
                          StringRef("ouxX").contains(letter)};
    if (StringRef("diouxX").contains(letter) || (letter == 'c' && !isLong))
      conversion.type = b.getIntegerType(isLong ? 64 : 32);
    else if (StringRef("aAeEfFgG").contains(letter) && !isShort && !isLongLong)
      conversion.type = b.getF64Type();
    else
      return op.emitOpError()
             << "has '" << conversion.text << "', which is not "
             << "a conversion of an integer or a float";
    conversions.push_back(conversion);
  }
  return conversions;
}

LogicalResult cccl::promotePrintfArguments(gpu::PrintfOp op) {
  FailureOr<SmallVector<Conversion>> conversions = parseFormat(op);
  if (failed(conversions))
    return failure();
  if (conversions->size() != op.getArgs().size())
    return op.emitOpError()
           << "has " << op.getArgs().size()
           << " arguments, but its format converts " << conversions->size();

  OpBuilder b(op);
  for (auto [argument, conversion] :
       llvm::zip(op.getArgsMutable(), *conversions)) {
    Type type = argument.get().getType();
    if (isa<FloatType>(type) != isa<FloatType>(conversion.type))
      return op.emitOpError()
             << "cannot print " << type << " with '" << conversion.text << "'";
    argument.set(
        convertScalarToDtype(b, op.getLoc(), argument.get(), conversion.type,
                             conversion.isUnsigned || type.isInteger(1)));
  }
  return success();
}
