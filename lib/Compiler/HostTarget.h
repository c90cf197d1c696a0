//===- HostTarget.h - Machine code for the CPU ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_HOSTTARGET_H
#define CCCL_MLIR_LIB_COMPILER_HOSTTARGET_H

#include "mlir/IR/Operation.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace mlir::cccl {

void initializeNativeTarget();

/// The name and the features of this machine's CPU.
std::string describeThisCpu();

/// Defines what the code generator may call, and older libgccs lack.
void defineLibraryCalls(llvm::Module &module);

/// Makes position-independent object files for this machine's triple.
class HostTarget {
public:
  /// `Any` is for code that will leave this machine.
  enum class Cpu : uint8_t { This, Any };

  /// Optimizing takes longer than it saves unless the code holds the
  /// algorithms' loops.
  HostTarget(Cpu cpu, bool optimize);
  ~HostTarget();

  /// Takes a `builtin.module` or a `gpu.module` in the LLVM dialect. Null after
  /// a diagnostic.
  std::unique_ptr<llvm::Module> translate(Operation *module,
                                          llvm::LLVMContext &context);
  std::string emitObject(llvm::Module &module);

private:
  std::unique_ptr<llvm::TargetMachine> machine;
  bool optimize;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_HOSTTARGET_H
