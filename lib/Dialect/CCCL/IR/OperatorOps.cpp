//===- OperatorOps.cpp - Making and applying operators --------------------===//

#include "OpSupport.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/RegionKindInterface.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

//===----------------------------------------------------------------------===//
// ExternOp
//===----------------------------------------------------------------------===//

static ParseResult parseTypesInParens(OpAsmParser &parser,
                                      SmallVectorImpl<Type> &types) {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
    return parser.parseType(types.emplace_back());
  });
}

ParseResult cccl::detail::parseExternSignature(OpAsmParser &parser,
                                               ArrayAttr &state,
                                               TypeAttr &signature) {
  SmallVector<Type> stateTypes, inputs, results;
  if (succeeded(parser.parseOptionalKeyword("state"))) {
    if (parseTypesInParens(parser, stateTypes))
      return failure();
    state = parser.getBuilder().getTypeArrayAttr(stateTypes);
  }
  if (parseTypesInParens(parser, inputs) ||
      parser.parseOptionalArrowTypeList(results))
    return failure();
  signature =
      TypeAttr::get(parser.getBuilder().getFunctionType(inputs, results));
  return success();
}

void cccl::detail::printExternSignature(OpAsmPrinter &printer, Operation *,
                                        ArrayAttr state, TypeAttr signature) {
  if (state && !state.empty()) {
    printer << " state(";
    llvm::interleaveComma(state, printer);
    printer << ") ";
  }
  auto type = cast<FunctionType>(signature.getValue());
  printer << '(' << TypeRange(type.getInputs()) << ')';
  printer.printOptionalArrowTypeList(type.getResults());
}

SmallVector<Type> ExternOp::getStateTypes() {
  if (!getStateAttr())
    return {};
  return llvm::to_vector(getStateAttr().getAsValueRange<TypeAttr>());
}

LogicalResult ExternOp::verify() {
  StringRef name = getSymName();
  if (name.empty() || llvm::isDigit(name.front()) ||
      !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return emitOpError("name must be a C identifier");
  for (Type type : getStateTypes())
    if (!isElementType(type) && !isArrayType(type))
      return emitOpError() << "state must be elements and arrays, but has "
                           << type;
  return OperatorType::verify([&] { return emitOpError(); }, getSignature());
}

static bool canBind(Type given, Type declared) {
  auto givenArray = dyn_cast<ShapedType>(given);
  auto declaredArray = dyn_cast<ShapedType>(declared);
  if (!givenArray || !declaredArray)
    return given == declared;
  bool writesTensor = isa<TensorType>(given) && isa<MemRefType>(declared);
  return isArrayType(given) && !writesTensor &&
         givenArray.getElementType() == declaredArray.getElementType() &&
         succeeded(verifyCompatibleShape(given, declared));
}

FailureOr<ExternOp>
cccl::detail::verifyExternUse(Operation *user, FlatSymbolRefAttr name,
                              TypeRange state, FunctionType signature,
                              SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<ExternOp>(user, name);
  if (!callee)
    return user->emitOpError() << name << " is not a 'cccl.extern'";
  SmallVector<Type> declared = callee.getStateTypes();
  if (!llvm::all_of_zip(state, declared, canBind))
    return user->emitOpError()
           << "binds " << spell(state) << ", but the state of " << name
           << " is " << spell(declared);
  if (signature != callee.getSignature())
    return user->emitOpError() << "needs " << name << " to be " << signature
                               << ", but it is " << callee.getSignature();
  return callee;
}

//===----------------------------------------------------------------------===//
// OperatorOp
//===----------------------------------------------------------------------===//

LogicalResult OperatorOp::verifySymbolUses(SymbolTableCollection &symbols) {
  FunctionType signature = getType().getSignature();
  Operation *callee = symbols.lookupNearestSymbolFrom(*this, getCalleeAttr());
  if (isa_and_nonnull<ExternOp>(callee))
    return verifyExternUse(*this, getCalleeAttr(), getState().getTypes(),
                           signature, symbols);
  auto function = dyn_cast_or_null<func::FuncOp>(callee);
  if (!function)
    return emitOpError() << getCalleeAttr()
                         << " is not a 'func.func' or a 'cccl.extern'";

  SmallVector<Type> inputs(getState().getTypes());
  llvm::append_range(inputs, signature.getInputs());
  FunctionType expected = signature.clone(inputs, signature.getResults());
  if (function.getFunctionType() != expected)
    return emitOpError() << "needs " << getCalleeAttr() << " to be " << expected
                         << ", but it is " << function.getFunctionType();
  return success();
}

//===----------------------------------------------------------------------===//
// LambdaOp
//===----------------------------------------------------------------------===//

static FunctionType getSignatureOf(Region &body, MLIRContext *context) {
  return FunctionType::get(context, body.getArgumentTypes(),
                           body.front().back().getOperandTypes());
}

ParseResult LambdaOp::parse(OpAsmParser &parser, OperationState &result) {
  SMLoc loc = parser.getCurrentLocation();
  Region &body = *result.addRegion();
  if (parseRegionWithArguments(parser, body) ||
      parser.parseOptionalAttrDict(result.attributes))
    return failure();
  MLIRContext *context = parser.getContext();
  auto type = parser.getChecked<OperatorType>(loc, context,
                                              getSignatureOf(body, context));
  if (!type)
    return failure();
  result.addTypes(type);
  return success();
}

void LambdaOp::print(OpAsmPrinter &printer) {
  printRegionWithArguments(printer, getBody());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult LambdaOp::verifyRegions() {
  if (!isa<YieldOp>(getBody().front().back()))
    return emitOpError("must end with 'cccl.yield'");
  FunctionType signature = getSignatureOf(getBody(), getContext());
  if (signature != getType().getSignature())
    return emitOpError() << "has a body of type " << signature << ", but makes "
                         << getType();
  return success();
}

//===----------------------------------------------------------------------===//
// ApplyOp
//===----------------------------------------------------------------------===//

LogicalResult ApplyOp::canonicalize(ApplyOp op, PatternRewriter &rewriter) {
  if (auto lambda = op.getCallee().getDefiningOp<LambdaOp>()) {
    // A graph region lets a lambda apply itself.
    if (mayBeGraphRegion(*lambda->getParentRegion()))
      return failure();
    rewriter.replaceOp(
        op, cloneYieldingRegion(rewriter, lambda.getBody(), op.getArguments()));
    return success();
  }

  auto bound = op.getCallee().getDefiningOp<OperatorOp>();
  if (!bound)
    return failure();
  if (auto callee = SymbolTable::lookupNearestSymbolFrom<ExternOp>(
          bound, bound.getCalleeAttr())) {
    rewriter.replaceOpWithNewOp<CallExternOp>(
        op, callee, op.getArguments(), bound.getState(), /*advance=*/ExternOp(),
        /*offset=*/Value());
    return success();
  }
  SmallVector<Value> arguments = bound.getState();
  llvm::append_range(arguments, op.getArguments());
  rewriter.replaceOpWithNewOp<func::CallOp>(op, bound.getCalleeAttr(),
                                            op.getResultTypes(), arguments);
  return success();
}

//===----------------------------------------------------------------------===//
// CallExternOp
//===----------------------------------------------------------------------===//

void CallExternOp::build(OpBuilder &b, OperationState &state, ExternOp callee,
                         ValueRange arguments, ValueRange boundState,
                         ExternOp advance, Value offset) {
  bool isPure = callee.getPure() && (!advance || advance.getPure());
  build(b, state, callee.getSignature().getResults(),
        SymbolRefAttr::get(callee), arguments, boundState,
        advance ? SymbolRefAttr::get(advance) : nullptr, offset,
        isPure ? b.getUnitAttr() : nullptr);
}

/// A function only reads the arrays that it declares as tensors.
static bool mayWriteState(CallExternOp op, FlatSymbolRefAttr name,
                          unsigned position) {
  if (!name)
    return false;
  auto callee = SymbolTable::lookupNearestSymbolFrom<ExternOp>(op, name);
  SmallVector<Type> declared =
      callee ? callee.getStateTypes() : SmallVector<Type>();
  return position >= declared.size() || !isa<TensorType>(declared[position]);
}

void CallExternOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (auto [position, state] : llvm::enumerate(getStateMutable())) {
    if (!isa<MemRefType>(state.get().getType()))
      continue;
    effects.emplace_back(MemoryEffects::Read::get(), &state);
    if (!getPure() && (mayWriteState(*this, getCalleeAttr(), position) ||
                       mayWriteState(*this, getAdvanceAttr(), position)))
      effects.emplace_back(MemoryEffects::Write::get(), &state);
  }
  if (!getPure()) {
    effects.emplace_back(MemoryEffects::Read::get());
    effects.emplace_back(MemoryEffects::Write::get());
  }
}

LogicalResult CallExternOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto verifyUse = [&](FlatSymbolRefAttr name, TypeRange inputs,
                       TypeRange results) -> LogicalResult {
    FailureOr<ExternOp> callee = verifyExternUse(
        *this, name, getState().getTypes(),
        FunctionType::get(getContext(), inputs, results), symbols);
    if (succeeded(callee) && getPure() && !callee->getPure())
      return emitOpError() << "is pure, but " << name << " is not";
    return callee;
  };
  if (static_cast<bool>(getAdvanceAttr()) != static_cast<bool>(getOffset()))
    return emitOpError("needs both 'advance' and an offset, or neither");
  if (getOffset() && getState().empty())
    return emitOpError("has no state to advance");
  if (getOffset() &&
      failed(verifyUse(getAdvanceAttr(), getOffset().getType(), {})))
    return failure();
  return verifyUse(getCalleeAttr(), getArguments().getTypes(),
                   getResultTypes());
}
