//===- Emitter.cpp - A terse builder --------------------------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::cccl;

using Predicate = arith::CmpIPredicate;

//===----------------------------------------------------------------------===//
// Val
//===----------------------------------------------------------------------===//

Value Val::resolve(Operand operand) const {
  return operand.value ? operand.value
                       : emitter->integer(getType(), operand.number);
}

template <typename Op, typename... Attributes>
Val Val::emit(Operand rhs, Attributes... attributes) const {
  return emitter->val(
      emitter->createOrFold<Op>(attributes..., Value(*this), resolve(rhs)));
}

Val Val::operator+(Operand rhs) const { return emit<arith::AddIOp>(rhs); }
Val Val::operator-(Operand rhs) const { return emit<arith::SubIOp>(rhs); }
Val Val::operator*(Operand rhs) const { return emit<arith::MulIOp>(rhs); }
Val Val::operator/(Operand rhs) const { return emit<arith::DivUIOp>(rhs); }
Val Val::operator%(Operand rhs) const { return emit<arith::RemUIOp>(rhs); }
Val Val::operator<<(Operand rhs) const { return emit<arith::ShLIOp>(rhs); }
Val Val::operator>>(Operand rhs) const { return emit<arith::ShRUIOp>(rhs); }
Val Val::operator&(Operand rhs) const { return emit<arith::AndIOp>(rhs); }
Val Val::operator|(Operand rhs) const { return emit<arith::OrIOp>(rhs); }
Val Val::operator^(Operand rhs) const { return emit<arith::XOrIOp>(rhs); }
Val Val::min(Operand rhs) const { return emit<arith::MinSIOp>(rhs); }
Val Val::max(Operand rhs) const { return emit<arith::MaxSIOp>(rhs); }

Val Val::operator<(Operand rhs) const {
  return emit<arith::CmpIOp>(rhs, Predicate::slt);
}
Val Val::operator<=(Operand rhs) const {
  return emit<arith::CmpIOp>(rhs, Predicate::sle);
}
Val Val::operator>(Operand rhs) const {
  return emit<arith::CmpIOp>(rhs, Predicate::sgt);
}
Val Val::operator>=(Operand rhs) const {
  return emit<arith::CmpIOp>(rhs, Predicate::sge);
}
Val Val::equals(Operand rhs) const {
  return emit<arith::CmpIOp>(rhs, Predicate::eq);
}
Val Val::isBelow(Operand rhs) const {
  return emit<arith::CmpIOp>(rhs, Predicate::ult);
}
Val Val::operator!() const {
  return emit<arith::XOrIOp>(emitter->boolean(true));
}

Val Val::ceilDiv(Operand rhs) const {
  Val divisor = emitter->val(resolve(rhs));
  return (*this + (divisor - 1)) / divisor;
}

Val Val::to(Type type) const {
  Value self = *this;
  if (type == getType())
    return *this;
  if (type.isIndex() || getType().isIndex())
    return emitter->val(
        emitter->createOrFold<arith::IndexCastUIOp>(type, self));
  if (type.getIntOrFloatBitWidth() > getType().getIntOrFloatBitWidth())
    return emitter->val(emitter->createOrFold<arith::ExtUIOp>(type, self));
  return emitter->val(emitter->createOrFold<arith::TruncIOp>(type, self));
}

Val Val::signExtendTo(Type type) const {
  Value self = *this;
  if (type == getType())
    return *this;
  if (type.isIndex() || getType().isIndex())
    return emitter->val(emitter->createOrFold<arith::IndexCastOp>(type, self));
  return emitter->val(emitter->createOrFold<arith::ExtSIOp>(type, self));
}

Val Val::toIndex() const { return to(emitter->getIndexType()); }
Val Val::toI32() const { return to(emitter->getI32Type()); }

//===----------------------------------------------------------------------===//
// Emitter
//===----------------------------------------------------------------------===//

Val Emitter::val(OpFoldResult size) {
  if (auto value = dyn_cast<Value>(size))
    return val(value);
  return index(cast<IntegerAttr>(cast<Attribute>(size)).getInt());
}

Val Emitter::integer(Type type, int64_t number) {
  return {*this,
          arith::ConstantOp::create(*this, getIntegerAttr(type, number))};
}

Val Emitter::select(Val condition, Value ifTrue, Value ifFalse) {
  return val(createOrFold<arith::SelectOp>(condition, ifTrue, ifFalse));
}

Values Emitter::selectEach(Val condition, ValueRange ifTrue,
                           ValueRange ifFalse) {
  Values values;
  for (auto [first, second] : llvm::zip_equal(ifTrue, ifFalse))
    values.push_back(select(condition, first, second));
  return values;
}

void Emitter::when(Val condition, function_ref<void()> body) {
  when(condition,
       [&] {
         body();
         return Values();
       },
       /*otherwise=*/{});
}

Values Emitter::when(Val condition, function_ref<Values()> body,
                     ValueRange otherwise) {
  return choose(condition, body, [&] { return Values(otherwise); });
}

Values Emitter::choose(Val condition, function_ref<Values()> ifTrue,
                       function_ref<Values()> ifFalse) {
  if (matchPattern(condition, m_One()))
    return ifTrue();
  if (matchPattern(condition, m_Zero()))
    return ifFalse();
  auto emitBranch = [&](function_ref<Values()> body) {
    return [this, body](OpBuilder &, Location) {
      scf::YieldOp::create(*this, body());
    };
  };
  return scf::IfOp::create(*this, Value(condition), emitBranch(ifTrue),
                           emitBranch(ifFalse))
      .getResults();
}

Values Emitter::loop(Val begin, Val end, Val::Operand step, ValueRange state,
                     function_ref<Values(Val, ValueRange)> body) {
  Value stride =
      step.value ? step.value : integer(begin.getType(), step.number);
  return scf::ForOp::create(
             *this, begin, end, stride, state,
             [&](OpBuilder &, Location, Value i, ValueRange current) {
               scf::YieldOp::create(*this, body(val(i), current));
             })
      .getResults();
}

void Emitter::loop(Val begin, Val end, Val::Operand step,
                   function_ref<void(Val)> body) {
  loop(begin, end, step, /*state=*/{}, [&](Val i, ValueRange) {
    body(i);
    return Values();
  });
}

Val Emitter::bisect(Val begin, Val end, function_ref<Val(Val)> isBefore) {
  return val(loopWhile(
      {begin, end}, [&](ValueRange range) { return val(range[0]) < range[1]; },
      [&](ValueRange range) -> Values {
        Val middle = (val(range[0]) + range[1]) >> 1;
        Val goesUp = isBefore(middle);
        return {select(goesUp, middle + 1, range[0]),
                select(goesUp, range[1], middle)};
      })[0]);
}

Values Emitter::loopWhile(ValueRange state,
                          function_ref<Val(ValueRange)> condition,
                          function_ref<Values(ValueRange)> body) {
  return scf::WhileOp::create(
             *this, state.getTypes(), state,
             [&](OpBuilder &, Location, ValueRange current) {
               scf::ConditionOp::create(*this, condition(current), current);
             },
             [&](OpBuilder &, Location, ValueRange current) {
               scf::YieldOp::create(*this, body(current));
             })
      .getResults();
}

Values Emitter::repeatUntil(TypeRange types, function_ref<Values()> body,
                            function_ref<Val(ValueRange)> isDone) {
  return scf::WhileOp::create(
             *this, types, ValueRange(),
             [&](OpBuilder &, Location, ValueRange) {
               Values values = body();
               scf::ConditionOp::create(*this, !isDone(values), values);
             },
             [&](OpBuilder &, Location, ValueRange) {
               scf::YieldOp::create(*this);
             })
      .getResults();
}
