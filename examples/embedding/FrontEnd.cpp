//===- FrontEnd.cpp - A compiler for a language of pipelines --------------===//
//
// front-end 'times 3 | above 10 | sort | totals' 8 6 7 5 3 0 9
//
// Each stage becomes one op on a tensor of i64, and fusion does the rest.
//
//===----------------------------------------------------------------------===//

#include "cccl-mlir/Compiler/Compile.h"
#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::cccl;

static Value createEmpty(Emitter &e, ArrayRef<OpFoldResult> shape) {
  return tensor::EmptyOp::create(e, shape, e.getI64Type());
}

/// An op that reads `array`, and has an output of its size.
template <typename Op>
static AlgorithmBuilder startOp(Emitter &e, Value array,
                                function_ref<void(Op)> configure = nullptr) {
  SmallVector<OpFoldResult> shape = tensor::getMixedSizes(e, e.getLoc(), array);
  Value output = createEmpty(e, shape);
  return AlgorithmBuilder::create<Op>(e, configure)
      .over(shape)
      .ins(array)
      .outs(output);
}

static Value emitTimes(Emitter &e, Value array, int64_t factor) {
  return startOp<TransformOp>(e, array)
      .load([&](ValueRange, ValueRange item) {
        return Values{e.val(item[0]) * factor};
      })
      .finish()
      ->getResult(0);
}

static Value emitAbove(Emitter &e, Value array, int64_t limit) {
  Value count = createEmpty(e, {});
  Operation *select =
      startOp<SelectOp>(
          e, array,
          [&](SelectOp op) { op.getOutCountsMutable().assign(count); })
          .load([&](ValueRange, ValueRange item) {
            return Values{item[0], e.val(item[0]) > limit};
          })
          .finish();
  // The ops after this take the length from the device, with no wait.
  OpFoldResult length =
      e.val(tensor::ExtractOp::create(e, select->getResult(1), ValueRange()))
          .toIndex();
  OpFoldResult start = e.getIndexAttr(0), step = e.getIndexAttr(1);
  return tensor::ExtractSliceOp::create(e, select->getResult(0),
                                        ArrayRef(start), ArrayRef(length),
                                        ArrayRef(step));
}

static Value emitSort(Emitter &e, Value array) {
  auto bySignedValue = [&](SortOp op) {
    op.setOrderingAttr(e.getAttr<OrderingAttr>(KeyOrder{KeyOrder::Signed}));
  };
  return startOp<SortOp>(e, array, bySignedValue).finish()->getResult(0);
}

static Value emitTotals(Emitter &e, Value array) {
  return startOp<ScanOp>(e, array)
      .apply({e.getI64Type(), e.getI64Type()},
             [&](ValueRange pair) { return Values{e.val(pair[0]) + pair[1]}; })
      .finish()
      ->getResult(0);
}

/// Null after a diagnostic.
static Value emitStage(Emitter &e, Value array, StringRef stage) {
  auto [word, rest] = stage.split(' ');
  int64_t number = 0;
  bool hasNumber = llvm::to_integer(rest.trim(), number);
  if (word == "times" && hasNumber)
    return emitTimes(e, array, number);
  if (word == "above" && hasNumber)
    return emitAbove(e, array, number);
  if (stage == "sort")
    return emitSort(e, array);
  if (stage == "totals")
    return emitTotals(e, array);
  e.emitError("expected 'times N', 'above N', 'sort' or 'totals'");
  return {};
}

static OwningOpRef<ModuleOp> parsePipeline(MLIRContext &context,
                                           StringRef text) {
  // Errors and profilers then point at the user's own text.
  auto locate = [&](StringRef part) {
    return FileLineColLoc::get(&context, "pipeline", 1,
                               1 + part.begin() - text.begin());
  };
  OwningOpRef<ModuleOp> module = ModuleOp::create(locate(text));
  Emitter e(locate(text), OpBuilder::atBlockEnd(module->getBody()));
  Type type = RankedTensorType::get(ShapedType::kDynamic, e.getI64Type());
  auto function =
      func::FuncOp::create(e, "main", e.getFunctionType(type, type));
  e.setInsertionPointToStart(function.addEntryBlock());

  Value array = function.getArgument(0);
  for (StringRef stage : llvm::split(text, '|')) {
    e.setLoc(locate(stage.trim()));
    array = emitStage(e, array, stage.trim());
    if (!array)
      return {};
  }
  func::ReturnOp::create(e, array);
  return module;
}

template <typename T>
static T check(runtime::Result<T> result) {
  if (result.failed()) {
    llvm::errs() << result.error().message << '\n';
    std::exit(EXIT_FAILURE);
  }
  return std::move(*result);
}

int main(int argc, char **argv) {
  std::vector<int64_t> numbers;
  auto isNumber = [&](StringRef text) {
    return llvm::to_integer(text, numbers.emplace_back());
  };
  if (argc < 2 || !std::all_of(argv + 2, argv + argc, isNumber)) {
    llvm::errs() << "usage: front-end PIPELINE INTEGER...\n";
    return EXIT_FAILURE;
  }

  MLIRContext context;
  context.loadDialect<CCCLDialect>();
  OwningOpRef<ModuleOp> module = parsePipeline(context, argv[1]);
  if (!module)
    return EXIT_FAILURE;
  runtime::setResourceFolder(CCCL_MLIR_RESOURCE_DIR);
  std::unique_ptr<CompiledProgram> program = check(compile(*module));

  int64_t length = std::ssize(numbers);
  CcclArray argument = {numbers.data(), sizeof(int64_t), /*rank=*/1, &length};
  runtime::Results results =
      check(check(program->lookup())->call({&argument, 1}));
  numbers.resize(results[0]->getView().shape[0]);
  check(results[0]->copyToHost(numbers.data()));

  llvm::outs() << getDeviceName(program->getDevice()) << ':';
  for (int64_t number : numbers)
    llvm::outs() << ' ' << number;
  llvm::outs() << '\n';
}
