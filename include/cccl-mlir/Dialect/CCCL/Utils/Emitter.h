//===- Emitter.h - A terse builder ------------------------------*- C++ -*-===//
//
// Lets a lowering read like the code that it emits: integers have C++'s
// operators, and control flow takes lambdas. What is constant folds at once, so
// that one emitter serves both a guarded and an unguarded case.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_EMITTER_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_EMITTER_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::cccl {

class Emitter;

using Values = SmallVector<Value>;

/// Joins values and ranges of values.
template <typename... Parts>
Values concat(const Parts &...parts) {
  Values values;
  (llvm::append_range(values, ValueRange(parts)), ...);
  return values;
}

/// An index, integer or `i1`. Comparisons are signed. Division, remainder and
/// right shift are unsigned. `&&` and `||` emit both sides.
class Val : public Value {
public:
  Val(Emitter &emitter, Value value) : Value(value), emitter(&emitter) {}

  /// The right side of an operator: a value, or a number of the left's type.
  struct Operand {
    Operand(Value value) : value(value) {}
    Operand(int64_t number) : number(number) {}
    Operand(int number) : number(number) {}

    Value value;
    int64_t number = 0;
  };

  Val operator+(Operand rhs) const;
  Val operator-(Operand rhs) const;
  Val operator*(Operand rhs) const;
  Val operator/(Operand rhs) const;
  Val operator%(Operand rhs) const;
  Val operator<<(Operand rhs) const;
  Val operator>>(Operand rhs) const;
  Val operator&(Operand rhs) const;
  Val operator|(Operand rhs) const;
  Val operator^(Operand rhs) const;
  Val operator<(Operand rhs) const;
  Val operator<=(Operand rhs) const;
  Val operator>(Operand rhs) const;
  Val operator>=(Operand rhs) const;
  Val equals(Operand rhs) const;
  /// An unsigned `<`.
  Val isBelow(Operand rhs) const;
  Val operator&&(Val rhs) const { return *this & rhs; }
  Val operator||(Val rhs) const { return *this | rhs; }
  Val operator!() const;

  Val min(Operand rhs) const;
  Val max(Operand rhs) const;
  Val clamp(Operand low, Operand high) const { return max(low).min(high); }
  Val ceilDiv(Operand rhs) const;

  /// Zero-extends or truncates to another integer or index type.
  Val to(Type type) const;
  Val signExtendTo(Type type) const;
  Val toIndex() const;
  Val toI32() const;

  /// Whether this is true or false would be a question for the emitted code.
  explicit operator bool() const = delete;

private:
  Value resolve(Operand operand) const;
  template <typename Op, typename... Attributes>
  Val emit(Operand rhs, Attributes... attributes) const;

  Emitter *emitter;
};

class Emitter : public ImplicitLocOpBuilder {
public:
  /// Emits before `op`, at its location.
  explicit Emitter(Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}
  Emitter(Location loc, const OpBuilder &builder)
      : ImplicitLocOpBuilder(loc, builder) {}
  Emitter(const Emitter &) = delete;

  Val val(Value value) { return {*this, value}; }
  Val val(OpFoldResult index);
  Val integer(Type type, int64_t number);
  Val index(int64_t number) { return integer(getIndexType(), number); }
  Val boolean(bool truth) { return integer(getI1Type(), truth); }
  Val i32(int64_t number) { return integer(getI32Type(), number); }
  Val select(Val condition, Value ifTrue, Value ifFalse);
  Values selectEach(Val condition, ValueRange ifTrue, ValueRange ifFalse);

  void when(Val condition, function_ref<void()> body);
  Values when(Val condition, function_ref<Values()> body, ValueRange otherwise);
  Values choose(Val condition, function_ref<Values()> ifTrue,
                function_ref<Values()> ifFalse);

  /// `for (i = begin; i < end; i += step) state = body(i, state)`
  Values loop(Val begin, Val end, Val::Operand step, ValueRange state,
              function_ref<Values(Val, ValueRange)> body);
  void loop(Val begin, Val end, Val::Operand step,
            function_ref<void(Val)> body);

  /// The first number from `begin` for which `isBefore` is false, or `end`.
  Val bisect(Val begin, Val end, function_ref<Val(Val)> isBefore);

  /// `while (condition(state)) state = body(state)`
  Values loopWhile(ValueRange state, function_ref<Val(ValueRange)> condition,
                   function_ref<Values(ValueRange)> body);

  /// `do values = body(); while (!isDone(values))`
  Values repeatUntil(TypeRange types, function_ref<Values()> body,
                     function_ref<Val(ValueRange)> isDone);
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_EMITTER_H
