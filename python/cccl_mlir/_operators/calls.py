"""Calls of every kind of callable."""

import functools
import inspect
import operator
from collections.abc import Mapping, Sequence
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from .. import atomic
from .._dispatch import Slot, attribute, item
from .._struct import Struct, order_fields
from .._trace import Trace
from .access import get_attribute, get_item
from .arithmetic import apply_ufunc
from .atomics import emit_atomic, is_atomic
from .bytecode import as_written
from .capture import capture, has_own_operators, has_python_call, is_from_numba
from .context import Context
from .diagnostics import advice
from .external import ExternalOperator, call_external
from .frame import Frame
from .items import convert
from .library import FUNCTIONS, NUMBER_METHODS, Emitter, cast
from .numba_functions import call_numba
from .values import Constant, Group, Host, Keywords, Method, Value, describe, unsupported

# Calls are inlined. Wrappers may share their code, so some nesting is no recursion.
_DEEPEST_NESTING = 8

_ATOMICS = {getattr(atomic, name).__code__: name for name in atomic.__all__}


def _getter_keys(getter: Any) -> tuple[Any, ...]:
    return tuple(getter.__reduce__()[1])


class Interpreter(Context):
    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self._active: list[CodeType] = []

    def call(
        self, callee: Value, args: Sequence[Value], kwargs: Mapping[str, Value] | None = None
    ) -> Value:
        kwargs = kwargs or {}
        match callee:
            case Host(slot):
                return self._call_object(slot, args, kwargs)
            case Method(receiver, name):
                return self._emit(name, NUMBER_METHODS[name], [*receiver, *args], kwargs)
            case Constant(np.ufunc() as ufunc):
                return self._emit(
                    ufunc.__name__, lambda _, *x: apply_ufunc(self, ufunc, x), args, kwargs
                )
            case Constant(type() as scalar) if issubclass(scalar, np.generic):
                return self._emit(
                    scalar.__name__, lambda _, x: cast(self, x, np.dtype(scalar)), args, kwargs
                )
            case Constant(function) if function in FUNCTIONS:
                return self._emit(function.__name__, FUNCTIONS[function], args, kwargs)
        raise unsupported(f"calling {describe(callee)}")

    def _emit(
        self, name: str, emit: Emitter, args: Sequence[Value], kwargs: Mapping[str, Value]
    ) -> Value:
        try:
            return emit(self, *args, **kwargs)
        except TypeError:
            # Python's own message would name our emitter.
            try:
                inspect.signature(emit).bind(self, *args, **kwargs)
            except TypeError as error:
                raise unsupported(f"this call of {name} ({error})") from None
            raise

    def _read(self, slot: Slot, name: str) -> Value:
        return get_attribute(self, Host(slot), name)

    def _call_object(self, slot: Slot, args: Sequence[Value], kwargs: Mapping[str, Value]) -> Value:
        callee = slot.value
        if isinstance(callee, FunctionType):
            return self._call_function(slot, args, kwargs)
        if isinstance(callee, MethodType):
            return self.call(
                self._read(slot, "__func__"), [self._read(slot, "__self__"), *args], kwargs
            )
        if type(callee).__call__ is functools.partial.__call__:
            return self._call_partial(slot, args, kwargs)
        if isinstance(callee, type):
            return self._construct(slot, args, kwargs)
        if isinstance(callee, operator.itemgetter | operator.attrgetter) and len(args) == 1:
            return self._call_getter(slot, args[0])
        if isinstance(callee, ExternalOperator):
            return self._emit(
                repr(callee), lambda _, *x: call_external(self, slot, x), args, kwargs
            )
        if hasattr(type(callee), "_emit_call"):
            return self._emit(
                callee.__name__, lambda _, *x: callee._emit_call(self, slot, x), args, kwargs
            )
        if is_from_numba(callee) and type(callee).__name__ == "CUDADispatcher":
            return self._emit(
                callee.__name__, lambda _, *x: call_numba(self, slot, x), args, kwargs
            )
        if is_from_numba(callee) and hasattr(callee, "py_func"):
            return self.call(self._read(slot, "py_func"), args, kwargs)
        if has_python_call(callee):
            return self.call(self._read(slot, "__call__"), args, kwargs)
        raise unsupported(f"calling {describe(Host(slot))}{advice(callee)}")

    def _call_partial(
        self, slot: Slot, args: Sequence[Value], kwargs: Mapping[str, Value]
    ) -> Value:
        recording = self.recording
        leading = self._read(slot, "args")
        assert isinstance(leading, Group)
        keywords = Host(recording.compute(attribute("keywords"), slot))
        bound = {
            name: get_item(self, keywords, Constant(name))
            for name in recording.ask(tuple, keywords.slot)
        }
        return self.call(self._read(slot, "func"), [*leading.parts, *args], {**bound, **kwargs})

    def _call_getter(self, slot: Slot, owner: Value) -> Value:
        def get(key: Any) -> Value:
            if isinstance(slot.value, operator.itemgetter):
                return get_item(self, owner, Constant(key))
            return functools.reduce(functools.partial(get_attribute, self), key.split("."), owner)

        parts = tuple(map(get, self.recording.ask(_getter_keys, slot)))
        return parts[0] if len(parts) == 1 else Group(parts)

    def _construct(self, slot: Slot, args: Sequence[Value], kwargs: Mapping[str, Value]) -> Value:
        made, name = slot.value, slot.value.__name__
        if issubclass(made, Struct) and made.__init__ is Struct.__init__:
            fields = order_fields(name, made.dtype.names or (), args, kwargs)
            return convert(self.b, Group(tuple(fields)), made.dtype)
        if issubclass(made, tuple) and (names := getattr(made, "_fields", None)):
            maker = next(base for base in made.__mro__ if "__new__" in vars(base))
            if "_fields" not in vars(maker) or has_own_operators(made):
                raise unsupported(f"making a {name}, which has its own `__new__` or operators,")
            defaults = self._read(slot, "_field_defaults")
            omitted = (
                x for x in names[len(args) :] if x not in kwargs and x in made._field_defaults
            )
            kwargs = {**kwargs, **{x: get_item(self, defaults, Constant(x)) for x in omitted}}
            return Group(tuple(order_fields(name, names, args, kwargs)), names)
        # Numba's atomics are classes.
        if is_from_numba(made) and made.__qualname__ == f"atomic.{name}" and is_atomic(name):
            return self._emit(name, lambda _, *x: emit_atomic(self, name, *x), args, kwargs)
        raise unsupported(f"making a {name} (gpu_struct and NamedTuple classes can be made)")

    def _call_function(
        self, slot: Slot, args: Sequence[Value], kwargs: Mapping[str, Value]
    ) -> Value:
        code = as_written(self.recording.ask(attribute("__code__"), slot))
        if self._active.count(code) >= _DEEPEST_NESTING:
            raise unsupported("recursion")
        arguments = self._bind(slot, code, args, dict(kwargs))
        if code in _ATOMICS:
            return emit_atomic(
                self,
                _ATOMICS[code],
                *(arguments[name] for name in code.co_varnames[: code.co_argcount]),
            )
        self._active.append(code)
        try:
            return Frame(self, slot, code).run(arguments)
        finally:
            self._active.pop()

    def _default(self, function: Slot, holder: str, key: int | str) -> Value | None:
        defaults = self.recording.compute(attribute(holder), function)
        if defaults.value is None:
            return None
        try:
            slot = self.recording.read(item(key), defaults)
        except LookupError:
            return None
        return capture(self.trace, slot)

    def _bind(
        self, function: Slot, code: CodeType, args: Sequence[Value], kwargs: dict[str, Value]
    ) -> dict[str, Value]:
        count, name = code.co_argcount, code.co_qualname
        named = code.co_varnames[: count + code.co_kwonlyargcount]
        starred = iter(code.co_varnames[len(named) :])
        bound = dict(zip(named[:count], args, strict=False))
        for i, parameter in enumerate(named):
            if i >= code.co_posonlyargcount and parameter in kwargs:
                if parameter in bound:
                    raise TypeError(f"{name} was given {parameter!r} twice")
                bound[parameter] = kwargs.pop(parameter)
            elif parameter not in bound:
                place = ("__defaults__", i - count) if i < count else ("__kwdefaults__", parameter)
                if (default := self._default(function, *place)) is None:
                    raise TypeError(
                        f"{name} needs the argument {parameter!r}, and was given {len(args)}"
                    )
                bound[parameter] = default
        if code.co_flags & inspect.CO_VARARGS:
            bound[next(starred)] = Group(tuple(args[count:]))
        elif len(args) > count:
            raise TypeError(
                f"{name} takes {count} argument{'s' * (count != 1)}, but was given {len(args)}"
            )
        if code.co_flags & inspect.CO_VARKEYWORDS:
            bound[next(starred)] = Keywords(tuple(kwargs.values()), tuple(kwargs))
        elif kwargs:
            raise TypeError(f"{name} has no argument {next(iter(kwargs))!r}")
        return bound
