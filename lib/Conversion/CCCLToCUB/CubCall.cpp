//===- CubCall.cpp - Building a cccl.cub_call -----------------------------===//

#include "CubCall.h"

#include "cccl-mlir/Conversion/CCCLToGPU/DeviceCode.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "cccl-mlir/Dialect/CCCL/Utils/KernelNames.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::cccl;

/// For each port, its key in a descriptor and its function's role.
constexpr std::array<std::pair<StringLiteral, StringLiteral>, 4> kPorts = {
    {{"input", "load"},
     {"input2", "load2"},
     {"output", "store"},
     {"output2", "store2"}}};

//===----------------------------------------------------------------------===//
// CubEmitter
//===----------------------------------------------------------------------===//

Value CubEmitter::allocate(Type element, Val count) {
  return allocations.emplace_back(
      gpu::AllocOp::create(
          *this, MemRefType::get(ShapedType::kDynamic, element),
          /*asyncToken=*/Type(), ValueRange(), ValueRange(count), ValueRange())
          .getMemref());
}

void CubEmitter::finish() {
  for (Value array : allocations)
    gpu::DeallocOp::create(*this, /*asyncToken=*/Type(), ValueRange(), array);
}

void CubEmitter::forEach(Val capacity, function_ref<Val()> count,
                         function_ref<void(Val)> body) {
  CubCall call(*this, "for_each");
  call.defineCount(count);
  call.define("store", /*numIndices=*/1, {}, [&](ValueRange index) {
    body(val(index[0]));
    return Values();
  });
  call.emit(capacity);
}

//===----------------------------------------------------------------------===//
// CubCall
//===----------------------------------------------------------------------===//

CubCall::CubCall(CubEmitter &e, StringRef algorithm)
    : e(e), algorithm(algorithm) {
  std::string stem = toIdentifier("cccl_" + e.function.getName() + "_cub_" +
                                  algorithm + spellHeldOps(e.op, algorithm));
  name = stem;
  for (int i = 1; !e.names.calls.insert(name).second; ++i)
    name = stem + "_" + std::to_string(i);
}

void CubCall::describe(StringRef key, StringRef value) {
  descriptor.set(key, e.getStringAttr(value));
}

void CubCall::define(StringRef role, Parameters parameters, Body body) {
  OpBuilder::InsertionGuard guard(e);
  SmallVector<Type> types;
  SmallVector<int32_t> structSizes;
  for (ArrayRef<Type> members : parameters) {
    llvm::append_range(types, members);
    structSizes.push_back(static_cast<int32_t>(members.size()));
  }
  auto function = func::FuncOp::create(e.getLoc(), name + "_" + role.str(),
                                       e.getFunctionType(types, {}));
  function.setPrivate();
  function->setAttr(kDeviceFunctionAttrName, e.getUnitAttr());
  function->setAttr(kExportAttrName, e.getDenseI32ArrayAttr(structSizes));
  roles.set(role, FlatSymbolRefAttr::get(e.names.symbols.insert(
                      function, e.function->getIterator())));
  functions.push_back(function);

  e.setInsertionPointToStart(function.addEntryBlock());
  Values results = body(function.getArguments());
  func::ReturnOp::create(e, results);
  function.setType(e.getFunctionType(types, ValueRange(results)));
}

void CubCall::define(StringRef role, unsigned numIndices, Parameters parameters,
                     Body body) {
  SmallVector<SmallVector<Type>> all(numIndices, {e.getIndexType()});
  llvm::append_range(all, parameters);
  define(role, all, body);
}

void CubCall::defineCount(function_ref<Val()> count) {
  define("count", Parameters(), [&](ValueRange) { return Values{count()}; });
}

void CubCall::defineCompare(const Carrier &item,
                            function_ref<Val(ValueRange, ValueRange)> compare) {
  size_t size = item.types.size();
  define("compare", {item.types, item.types}, [&](ValueRange both) {
    return Values{compare(both.take_front(size), both.drop_front(size))};
  });
}

void CubCall::setAddress(Port port, Value address) {
  if (addresses.empty())
    addresses.assign(kPorts.size(), e.index(0));
  addresses[llvm::to_underlying(port)] = address;
}

void CubCall::connect(Port port, Value array) {
  describe(kPorts[llvm::to_underlying(port)].first,
           array ? "pointer" : "function");
  setAddress(port, array ? Footprint(e, array).address : e.index(0));
}

void CubCall::read(Port port, const Carrier &item, Value array, unsigned rank,
                   Body load) {
  if (array && !item.matches(getElementTypeOrSelf(array)))
    array = {};
  connect(port, array);
  if (!array)
    define(kPorts[llvm::to_underlying(port)].second, rank, {}, load);
}

void CubCall::write(Port port, const Carrier &item, Value array, unsigned rank,
                    function_ref<void(ValueRange, ValueRange)> store) {
  if (array && !item.matches(getElementTypeOrSelf(array)))
    array = {};
  connect(port, array);
  if (!array)
    define(kPorts[llvm::to_underlying(port)].second, rank, {item.types},
           [&](ValueRange arguments) {
             store(arguments.take_front(rank), arguments.drop_front(rank));
             return Values();
           });
}

/// The uses in `function` of values of the host code. Some of those are in an
/// op that is still being built, so their ancestors cannot be asked for.
static SmallVector<OpOperand *> findCaptures(func::FuncOp function) {
  DenseSet<Block *> blocks;
  function.walk([&](Block *block) { blocks.insert(block); });
  SmallVector<OpOperand *> uses;
  function.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (!blocks.contains(use.get().getParentBlock()))
        uses.push_back(&use);
  });
  return uses;
}

/// Gives each function, as its first arguments, all that any of them uses of
/// the host code. Constants are copied instead.
SetVector<Value> CubCall::captureState() {
  IRRewriter rewriter(e.getContext());
  SetVector<Value> state;
  for (func::FuncOp function : functions) {
    applyCacheHints(function);
    (void)runRegionDCE(rewriter, function.getBody());
    rewriter.setInsertionPointToStart(&function.front());
    for (OpOperand *use : findCaptures(function)) {
      if (matchPattern(use->get(), m_Constant()))
        use->set(rewriter.clone(*use->get().getDefiningOp())->getResult(0));
      else
        state.insert(use->get());
    }
  }

  for (func::FuncOp function : functions) {
    Region &body = function.getBody();
    IRMapping arguments;
    for (auto [i, value] : llvm::enumerate(state))
      arguments.map(value,
                    body.insertArgument(i, value.getType(), value.getLoc()));
    for (OpOperand *use : findCaptures(function))
      use->set(arguments.lookup(use->get()));
    function.setType(
        e.getFunctionType(body.getArgumentTypes(), function.getResultTypes()));
    SmallVector<int32_t> structSizes = {static_cast<int32_t>(state.size())};
    llvm::append_range(
        structSizes, function->getAttrOfType<DenseI32ArrayAttr>(kExportAttrName)
                         .asArrayRef());
    function->setAttr(kExportAttrName, e.getDenseI32ArrayAttr(structSizes));
  }
  return state;
}

void CubCall::emit(ValueRange sizes) {
  CubCallOp::create(e, algorithm, descriptor.getDictionary(e.getContext()),
                    name, roles.getDictionary(e.getContext()), sizes, addresses,
                    captureState().getArrayRef());
}
