//===- FunctionPrinter.h - A function as LLVM 7 text ------------*- C++ -*-===//
//
// Flags such as `nsw` and `fast` only permit optimizations, so they are left
// out.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_TARGET_NVVM_FUNCTIONPRINTER_H
#define CCCL_MLIR_LIB_TARGET_NVVM_FUNCTIONPRINTER_H

#include "Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::cccl {

/// The type as MLIR spells it, which is also how intrinsics and PTX do.
inline std::string getSuffix(Type type) { return llvm::formatv("{0}", type); }

class FunctionPrinter {
public:
  FunctionPrinter(ModuleScope &scope, raw_ostream &os) : scope(scope), os(os) {}

  LogicalResult print(LLVM::LLVMFuncOp function);

private:
  std::string name(Value value);
  std::string typed(Value value) {
    return spellType(value.getType()) + " " + name(value);
  }
  std::string typed(ValueRange values) {
    return llvm::join(
        llvm::map_range(values, [&](Value v) { return typed(v); }), ", ");
  }
  std::string label(Block *block) {
    return "b" + std::to_string(
                     blocks.try_emplace(block, blocks.size()).first->second);
  }

  template <typename... Arguments>
  void line(const char *format, Arguments &&...arguments) {
    os << "  " << llvm::formatv(format, std::forward<Arguments>(arguments)...)
       << location << '\n';
  }
  /// Prints an instruction, and returns the name of its value.
  template <typename... Arguments>
  std::string temporary(const char *format, Arguments &&...arguments) {
    std::string result = "%t" + std::to_string(numTemporaries++);
    line("{0} = {1}", result,
         llvm::formatv(format, std::forward<Arguments>(arguments)...));
    return result;
  }
  /// Prints the instruction that gives `op` its result, if it has one.
  template <typename... Arguments>
  LogicalResult define(Operation *op, const char *format,
                       Arguments &&...arguments) {
    line("{0}{1}",
         op->getNumResults() == 0 ? "" : name(op->getResult(0)) + " = ",
         llvm::formatv(format, std::forward<Arguments>(arguments)...));
    return success();
  }

  /// Casts an `i8*` for an access to `pointee`, and returns it with its type.
  std::string pointerTo(Type pointee, Value pointer) {
    std::string type = spellPointerTo(pointee, pointer.getType());
    return type + " " + temporary("bitcast {0} to {1}", typed(pointer), type);
  }
  LogicalResult defineIntrinsic(Operation *op, const std::string &intrinsic,
                                StringRef extraFlag = "");
  LogicalResult definePtx(Operation *op, const std::string &ptx,
                          StringRef constraints, ValueRange operands);

  void printPhis(Block &block);
  LogicalResult printOp(Operation *op);

  // Each of these fails, silently, on an op that is not of its family.
  LogicalResult printArithmetic(Operation *op);
  LogicalResult printAggregate(Operation *op);
  LogicalResult printControlFlow(Operation *op);
  LogicalResult printMemory(Operation *op);
  LogicalResult printAtomic(Operation *op);
  LogicalResult printCacheModified(Operation *op);
  LogicalResult printNvvm(Operation *op);
  LogicalResult printMinMax(Operation *op, StringRef predicate);
  LogicalResult printNanMinMax(Operation *op, StringRef instruction);

  ModuleScope &scope;
  raw_ostream &os;
  DenseMap<Value, unsigned> values;
  DenseMap<Block *, unsigned> blocks;
  /// What ends each instruction of the op in hand.
  std::string location;
  unsigned numTemporaries = 0;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_TARGET_NVVM_FUNCTIONPRINTER_H
