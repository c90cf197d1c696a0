//===- CubCall.h - Building a cccl.cub_call ---------------------*- C++ -*-===//
//
// Runtime/Cub/Kernels has what each algorithm makes of its descriptor and its
// functions, and Runtime/Cub/Dispatch.h of its sizes.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_CUBCALL_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_CUBCALL_H

#include "Carrier.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::cccl {

/// The symbols and the names of calls that a module has so far.
struct CubNames {
  SymbolTable symbols;
  StringSet<> calls = {};
};

/// Emits the host code for one algorithm.
class CubEmitter : public Emitter {
public:
  CubEmitter(AlgorithmOpInterface op, CubNames &names)
      : Emitter(op), function(op->getParentOfType<func::FuncOp>()), op(op),
        names(names) {}

  /// Device memory that lasts until `finish`. The host must be sure to get
  /// here.
  Value allocate(Type element, Val count);
  void finish();

  /// Runs `body` on the device at each index below what `count` gives there,
  /// which is at most `capacity`.
  void forEach(Val capacity, function_ref<Val()> count,
               function_ref<void(Val)> body);

  func::FuncOp function;
  Operation *op;
  CubNames &names;

private:
  Values allocations;
};

/// A sequence that CUB reads or writes.
enum class Port : uint8_t { Input, Input2, Output, Output2 };

class CubCall {
public:
  using Parameters = ArrayRef<SmallVector<Type>>;
  /// Takes the values of all parameters in one range.
  using Body = function_ref<Values(ValueRange)>;

  CubCall(CubEmitter &e, StringRef algorithm);

  void describe(StringRef key, StringRef value);

  /// Each of `parameters` is one C struct, and so is the result. The body may
  /// use any value of the host code.
  void define(StringRef role, Parameters parameters, Body body);
  /// The same, after `numIndices` parameters that are one `index` each.
  void define(StringRef role, unsigned numIndices, Parameters parameters,
              Body body);
  void defineCount(function_ref<Val()> count);
  /// A function of two items that gives an `i1`.
  void defineCompare(const Carrier &item,
                     function_ref<Val(ValueRange, ValueRange)> compare);

  void setAddress(Port port, Value address);
  void addAddress(Value address) { addresses.push_back(address); }

  /// Gives CUB `array` as a pointer or, if that is null, a function. An item's
  /// place has `rank` indices.
  void read(Port port, const Carrier &item, Value array, unsigned rank,
            Body load);
  void write(Port port, const Carrier &item, Value array, unsigned rank,
             function_ref<void(ValueRange place, ValueRange item)> store);

  void emit(ValueRange sizes);

private:
  void connect(Port port, Value array);
  SetVector<Value> captureState();

  CubEmitter &e;
  StringRef algorithm;
  std::string name;
  NamedAttrList descriptor, roles;
  SmallVector<func::FuncOp> functions;
  Values addresses;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_CUBCALL_H
