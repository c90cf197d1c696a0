//===- FunctionPrinter.cpp - A function as LLVM 7 text --------------------===//

#include "FunctionPrinter.h"

#include "cccl-mlir/Target/NVVM/Target.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::LLVM;

using llvm::formatv;

/// A constant is spelled where it is used.
static std::optional<std::string> spellInPlace(Operation *op,
                                               ModuleScope &scope) {
  return TypeSwitch<Operation *, std::optional<std::string>>(op)
      .Case(
          [](ConstantOp c) { return spellConstant(c.getValue(), c.getType()); })
      .Case<PoisonOp, UndefOp>([](auto) { return "undef"; })
      .Case([](ZeroOp) { return "zeroinitializer"; })
      .Case([&](AddressOfOp address) -> std::optional<std::string> {
        auto global = scope.symbols.lookup<GlobalOp>(address.getGlobalName());
        if (!global)
          return std::nullopt;
        return formatv("bitcast ({0} {1} to {2})",
                       spellPointerTo(global.getType(), address.getType()),
                       scope.spellSymbol(global.getSymNameAttr()),
                       spellType(address.getType()))
            .str();
      })
      .Default(std::nullopt);
}

std::string FunctionPrinter::name(Value value) {
  if (Operation *op = value.getDefiningOp())
    if (std::optional<std::string> constant = spellInPlace(op, scope))
      return *constant;
  return "%v" +
         std::to_string(values.try_emplace(value, values.size()).first->second);
}

LogicalResult FunctionPrinter::defineIntrinsic(Operation *op,
                                               const std::string &intrinsic,
                                               StringRef extraFlag) {
  std::string result = spellType(op->getResultTypes().front());
  std::string parameters =
      llvm::join(llvm::map_range(op->getOperandTypes(), spellType), ", ");
  std::string arguments = typed(op->getOperands());
  if (!extraFlag.empty()) {
    parameters += ", i1";
    arguments += ", i1 " + extraFlag.str();
  }
  scope.intrinsics.insert(
      formatv("declare {0} @{1}({2})", result, intrinsic, parameters));
  return define(op, "call {0} @{1}({2})", result, intrinsic, arguments);
}

/// Inline PTX that accesses memory.
LogicalResult FunctionPrinter::definePtx(Operation *op, const std::string &ptx,
                                         StringRef constraints,
                                         ValueRange operands) {
  return define(op, R"(call {0} asm sideeffect "{1}", "{2},~{{memory}"({3}))",
                op->getNumResults() == 0 ? "void"
                                         : spellType(op->getResultTypes()[0]),
                ptx, constraints, typed(operands));
}

void FunctionPrinter::printPhis(Block &block) {
  location.clear();
  for (BlockArgument argument : block.getArguments()) {
    SmallVector<std::string> incoming;
    for (BlockOperand &edge : block.getUses()) {
      auto branch = cast<BranchOpInterface>(edge.getOwner());
      Value value = branch.getSuccessorOperands(
          edge.getOperandNumber())[argument.getArgNumber()];
      incoming.push_back(
          formatv("[ {0}, %{1} ]", name(value), label(branch->getBlock())));
    }
    line("{0} = phi {1} {2}", name(argument), spellType(argument.getType()),
         llvm::join(incoming, ", "));
  }
}

LogicalResult FunctionPrinter::printControlFlow(Operation *operation) {
  return TypeSwitch<Operation *, LogicalResult>(operation)
      .Case([&](BrOp op) {
        return define(op, "br label %{0}", label(op.getDest()));
      })
      .Case([&](CondBrOp op) {
        return define(op, "br {0}, label %{1}, label %{2}",
                      typed(op.getCondition()), label(op.getTrueDest()),
                      label(op.getFalseDest()));
      })
      .Case([&](SwitchOp op) {
        std::string cases;
        if (DenseIntElementsAttr keys = op.getCaseValuesAttr())
          for (auto [key, block] : llvm::zip(keys, op.getCaseDestinations()))
            cases += formatv(
                " {0} {1}, label %{2}", spellType(op.getValue().getType()),
                llvm::toString(key, 10, /*Signed=*/true), label(block));
        return define(op, "switch {0}, label %{1} [{2} ]", typed(op.getValue()),
                      label(op.getDefaultDestination()), cases);
      })
      .Case([&](ReturnOp op) {
        return define(op, "ret {0}", op.getArg() ? typed(op.getArg()) : "void");
      })
      .Case([&](UnreachableOp op) { return define(op, "unreachable"); })
      .Case([&](CallOp op) {
        if (!op.getCallee() || op.getVarCalleeType())
          return failure();
        return define(op, "call {0} {1}({2})",
                      spellType(op.getCalleeFunctionType().getReturnType()),
                      scope.spellSymbol(op.getCalleeAttr().getAttr()),
                      typed(op.getArgOperands()));
      })
      .Default([](Operation *) { return failure(); });
}

static LogicalResult verifyTypes(Operation *op) {
  for (TypeRange types :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())})
    for (Type type : types)
      if (!isSpellable(type))
        return op->emitOpError()
               << "uses the type " << type << ", which libNVVM lacks";
  return success();
}

LogicalResult FunctionPrinter::printOp(Operation *op) {
  if (spellInPlace(op, scope))
    return success();
  if (scope.lines)
    location = scope.lines->spellPlace(getSourcePlace(op->getLoc()));
  for (auto printFamily :
       {&FunctionPrinter::printAggregate, &FunctionPrinter::printControlFlow,
        &FunctionPrinter::printCacheModified, &FunctionPrinter::printMemory,
        &FunctionPrinter::printAtomic, &FunctionPrinter::printNvvm,
        &FunctionPrinter::printArithmetic})
    if (succeeded((this->*printFamily)(op)))
      return success();
  return op->emitOpError("has no form that libNVVM reads");
}

LogicalResult FunctionPrinter::print(LLVMFuncOp function) {
  LLVMFunctionType type = function.getFunctionType();
  if (type.isVarArg() || !isSpellable(type.getReturnType()) ||
      !llvm::all_of(type.getParams(), isSpellable))
    return function.emitOpError()
           << "has the type " << type << ", which libNVVM lacks";

  std::string head = spellType(type.getReturnType()) + " " +
                     scope.spellSymbol(function.getSymNameAttr());
  if (function.isExternal()) {
    os << formatv(
        "declare {0}({1})\n", head,
        llvm::join(llvm::map_range(type.getParams(), spellType), ", "));
    return success();
  }

  // A phi may name a value before its op is printed.
  for (Operation &op : function.getOps())
    if (failed(verifyTypes(&op)))
      return failure();

  os << formatv(
      "\ndefine {0}{1}({2}){3} {{\n", isVisible(function) ? "" : "internal ",
      head, typed(function.getArguments()),
      scope.lines ? scope.lines->beginFunction(
                        function.getName(), getSourcePlace(function.getLoc()))
                  : "");
  for (Block &block : function.getBody()) {
    os << label(&block) << ":\n";
    if (!block.isEntryBlock())
      printPhis(block);
    for (Operation &op : block)
      if (failed(printOp(&op)))
        return failure();
  }
  os << "}\n";
  return success();
}
