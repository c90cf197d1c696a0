"""What a traced function sees of Python: its arguments, globals, cells and defaults.

Each is read through the recording, so it is read again at each call. NumPy does not dispatch the
functions that make arrays, and `len` must give an int, so those are replaced too.
"""

import contextlib
import dis
import enum
import functools
import numbers
import operator
import weakref
from collections import OrderedDict
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from .._dispatch import Reader, Slot, StandIn, attribute, fixed, item
from .._errors import CompileError
from .._ir.types import NUMBERS, python_zero, spell_tensor
from .._operators.arithmetic import UFUNCS
from .._operators.capture import has_python_call, is_heap_type
from .._operators.diagnostics import advice
from .._operators.frame import cell_reader, global_reader
from .._operators.items import to_number
from .._operators.values import Constant
from .._ufuncs.gufunc import Gufunc
from .._ufuncs.reduction import Reduction, reduce
from .._ufuncs.ufunc import Ufunc
from .array import PythonNumber, TracedArray, is_python_number
from .graph import Tensor, current
from .maps import cast
from .registry import call_numpy, call_ufunc, implements, refuse
from .rewriting import rewrite
from .scalar import Scalar, on_host
from .vectorized import Guvectorized, Vectorized, call_reduction

_OF_NUMBERS = (int, float, complex, bool, round, min, max, pow, divmod)
_MATCHED_WHOLE = (bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)
_OF_DTYPES = (
    np.can_cast,
    np.dtype,
    np.finfo,
    np.iinfo,
    np.issubdtype,
    np.promote_types,
    np.result_type,
)


def _is_matrix(array: object) -> bool:
    return isinstance(array, np.matrix)


def _bind_array(slot: Slot) -> TracedArray:
    graph, kind = current(), slot.array
    assert kind is not None
    may_be_matrix = kind.rank == 2 and not kind.on_gpu
    if may_be_matrix and graph.recording.ask(_is_matrix, graph.recording.unborrowed(slot)):
        raise refuse("a numpy.matrix (use np.asarray)")
    shape = graph.recording.compute(attribute("shape"), slot)
    sizes = tuple(
        Scalar(graph.recording, graph.recording.compute(item(i), shape)) for i in range(kind.rank)
    )
    name = graph.trace.parameter(slot, spell_tensor(kind.dtype, kind.rank))
    return TracedArray.of(Tensor(name, kind.dtype, sizes), slot)


def bind(slot: Slot) -> Any:
    """`slot` has been read with its kind."""
    graph = current()
    if slot not in graph.bound:
        graph.bound[slot] = _bind(slot)
    return graph.bound[slot]


def _bind(slot: Slot) -> Any:
    recording, value = current().recording, slot.value
    if slot.array:
        return _bind_array(slot)
    if value is None or value is ...:
        return value
    if isinstance(value, str | np.dtype | enum.Enum):
        return recording.ask(None, slot)
    if isinstance(value, np.ufunc):
        recording.ask(None, slot)
        return _Ufunc(slot)
    if isinstance(value, NUMBERS):
        return Scalar(recording, slot)
    if isinstance(value, tuple | list):
        parts = [bind(recording.read(item(i), slot)) for i in range(recording.ask(len, slot))]
        return type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
    if type(value) in (dict, OrderedDict):
        return {key: bind(recording.read(item(key), slot)) for key in recording.ask(tuple, slot)}
    if isinstance(value, slice | range):
        return type(value)(
            *(bind(recording.read(attribute(x), slot)) for x in ("start", "stop", "step"))
        )
    if isinstance(value, BuiltinFunctionType) and not isinstance(value.__self__, ModuleType | None):
        raise refuse(f"the method {value.__qualname__} of a captured object{advice(value)}")
    if isinstance(value, type | BuiltinFunctionType) and advice(value):
        # What it gave would stay as it was in the first call.
        recording.ask(weakref.ref, slot)
        return Captured(slot)
    if isinstance(value, type) and is_heap_type(value) and not _is_librarys(value):
        recording.ask(weakref.ref, slot)
        return Captured(slot)
    is_numpys = isinstance(value, FunctionType) and _is_librarys(value)
    if is_numpys or isinstance(value, type | BuiltinFunctionType | type(np.where)):
        recording.ask(None, slot)
        if value is print:
            raise refuse("print, which would run only while the function is traced,")
        is_replaced = _is_librarys(value) or value in (
            callable,
            issubclass,
            len,
            type,
            *_OF_NUMBERS,
        )
        return Library(slot) if is_replaced else value
    if isinstance(value, Ufunc | Gufunc):
        return (Vectorized if isinstance(value, Ufunc) else Guvectorized)(slot)
    return Captured(slot)


@implements("sequence")
def _read_whole(items: list[Any] | tuple[Any, ...]) -> TracedArray | None:
    """A list of the caller's numbers as one array, unless the function has changed it."""
    recording, slot = current().recording, _slot_of(items)
    if slot is None or len(items) != len(slot.value):
        return None
    for i, part in enumerate(items):
        if not isinstance(part, Scalar) or part.slot is not recording.read(item(i), slot):
            return None
    return _bind_array(recording.read(_to_numbers, slot))


def _to_numbers(items: Any) -> Any:
    if (array := np.array(items)).dtype == object:
        raise OverflowError("an integer of a list does not fit in 64 bits")
    return array


def _is_librarys(value: Any) -> bool:
    return str(value.__module__).partition(".")[0] in ("numpy", "ml_dtypes", "math")


def _as_dtype(value: Any) -> Any:
    """Something that NumPy's functions of dtypes treat as they would `value`."""
    if isinstance(value, Scalar):
        return type(value.slot.value)()
    if isinstance(value, PythonNumber):
        return python_zero(value.dtype)
    return value.dtype if isinstance(value, TracedArray) else value


def _of_numbers(function: Any, *args: Any) -> Any:
    """One of Python's own functions, of numbers of which some depend on the data."""
    graph = current()
    if function in (min, max) and not all(map(is_python_number, args)):
        raise refuse(
            f"Python's {function.__name__} of an array's value (use np.{function.__name__}imum)"
        )
    values = [x.item().source if isinstance(x, TracedArray) else graph.value(x) for x in args]
    return PythonNumber(
        to_number(graph.b, graph.context.call(Constant(function), values)).as_weak()
    )


def _unwrap(value: Any) -> Any:
    return value.slot.value if isinstance(value, Library) else value


def _class_of(value: Any) -> type:
    """That of the object which `value` stands for. The guard of its kind covers it."""
    if isinstance(value, PythonNumber):
        return type(python_zero(value.dtype))
    if isinstance(value, TracedArray):
        return value.dtype.type if value.is_scalar else np.ndarray
    return type(value.slot.value if isinstance(value, StandIn) and value.slot else value)


def _slot_of(value: Any) -> Slot | None:
    if isinstance(value, StandIn):
        return value.slot
    if isinstance(value, tuple | list | dict | slice | range):
        return next((slot for slot, bound in current().bound.items() if bound is value), None)
    return None


def _is_same(a: Any, b: Any) -> bool:
    """`a is b`, of the objects that they stand for."""
    a, b, recording = _unwrap(a), _unwrap(b), current().recording
    if a is b or _class_of(a) is not _class_of(b):
        return a is b
    if _class_of(a) in (bool, np.bool_):
        return bool(a) == bool(b)
    if (first := _slot_of(a)) and (second := _slot_of(b)):
        return bool(recording.ask(operator.is_, *map(recording.unborrowed, (first, second))))
    if isinstance(a, Scalar | PythonNumber) or isinstance(b, Scalar | PythonNumber):
        raise refuse("`is` between numbers (use ==)")
    # A class is the same in every call.
    a, b = (x.slot.value if isinstance(x, Captured) else x for x in (a, b))
    return a is b


def _match_class(count: int, subject: Any, kind: Any, names: tuple[str, ...]) -> Any:
    """The attributes that a class pattern asks for, or None if it does not match."""
    if not isinstance(subject, kind):
        return None
    real = kind.slot.value if isinstance(kind, StandIn) and kind.slot else kind
    positional = getattr(real, "__match_args__", ())
    is_whole = count == 1 and not positional and issubclass(real, _MATCHED_WHOLE)
    if count > len(positional) and not is_whole:
        raise TypeError(f"{real.__name__}() accepts {len(positional)} positional sub-patterns")
    try:
        return (subject,) * is_whole + tuple(
            getattr(subject, x) for x in positional[:count] + names
        )
    except AttributeError:
        return None


class Library(StandIn):
    """A function or a class of NumPy's or Python's own, which is the same in every call."""

    slot: Slot

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    @property
    def dtype(self) -> Any:
        """NumPy takes an object with this attribute as a dtype."""
        return np.dtype(self.slot.value)

    def __eq__(self, other: object) -> Any:
        return self.slot.value == _unwrap(other)

    def __hash__(self) -> int:
        return hash(self.slot.value)

    def __repr__(self) -> str:
        return repr(self.slot.value)

    def __getattr__(self, name: str) -> Any:
        if name not in ("__name__", "__qualname__"):
            raise AttributeError(f"{self!r} has no attribute {name!r} under jit")
        return getattr(self.slot.value, name)

    def __or__(self, other: Any) -> "Library":
        kind = other.slot.value if isinstance(other, Library | Captured) else other
        return Library(fixed(self.slot.value | kind))

    __ror__ = __or__

    def __instancecheck__(self, instance: object) -> bool:
        return issubclass(_class_of(instance), self.slot.value)

    def __subclasscheck__(self, kind: Any) -> bool:
        return issubclass(kind, self.slot.value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        function = self.slot.value
        args, kwargs = tuple(map(_unwrap, args)), {name: _unwrap(x) for name, x in kwargs.items()}
        first = args[0] if args else None
        if function is len:
            return first.shape[0] if isinstance(first, TracedArray) and first.ndim else len(*args)
        if function is type and len(args) == 1:
            if isinstance(first, Captured):
                return bind(current().recording.read(type, first.slot))
            return bind(current().recording.read(None, fixed(_class_of(first))))
        if function is callable:
            return any("__call__" in vars(base) for base in _class_of(*args).__mro__)
        if function is issubclass:
            kinds = (x.slot.value if isinstance(x, Captured) else x for x in args[:1])
            return function(*kinds, *args[1:])
        if function is np.isscalar:
            return issubclass(_class_of(*args), (*np.ScalarType, np.generic, numbers.Number))
        if function in _OF_DTYPES:
            return function(*map(_as_dtype, args), **kwargs)
        if function is np.errstate:
            if any(x in ("raise", "call", "log") for x in kwargs.values()):
                raise refuse("numpy.errstate that acts on errors, which kernels do not report,")
            return contextlib.nullcontext()
        if function is round and isinstance(first, TracedArray) and len(args) == 2:
            return np.round(*args)
        is_cast = isinstance(function, type) and issubclass(function, np.generic)
        if is_cast and isinstance(first, TracedArray):
            return cast(first, np.dtype(function))
        if is_cast and isinstance(first, list | tuple):
            return call_numpy(np.array, first, function)
        if not (is_cast or function in _OF_NUMBERS or function.__module__ == "math"):
            return call_numpy(function, *args, **kwargs)
        if args and not kwargs and all(isinstance(x, (Scalar, *NUMBERS)) for x in args):
            return on_host(function, *args)
        is_numeric = all(
            isinstance(x, (Scalar, *NUMBERS)) or getattr(x, "ndim", 1) == 0 for x in args
        )
        if args and not kwargs and is_numeric and function not in (bool, divmod, pow):
            return _of_numbers(function, *args)
        return function(*args, **kwargs)


class _Ufunc(Library):
    """NumPy dispatches a ufunc only on its own arguments, and not on a list of arrays."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        ufunc = self.slot.value
        if not kwargs and all(isinstance(x, (Scalar, *NUMBERS)) for x in args):
            return on_host(ufunc, *args)
        return call_ufunc(ufunc, "__call__", *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name in ("accumulate", "at", "outer", "reduce", "reduceat"):
            return functools.partial(call_ufunc, self.slot.value, name)
        if name.startswith("_") and name != "__name__":
            raise AttributeError(name)
        return getattr(self.slot.value, name)


class _Globals(dict[str, Any]):
    def __init__(self, function: Slot) -> None:
        super().__init__(__name__=function.value.__module__)
        self._function = function

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> Any:
        return bind(current().recording.read(global_reader(name), self._function))


@functools.cache
def _importer(name: str, level: int, names: tuple[str, ...] | None) -> Reader:
    return lambda function: __import__(name, function.__globals__, None, names, level)


def _catch(_: None, error: BaseException) -> BaseException:
    """NumPy would not have raised a refusal, so no handler of the function's may see one."""
    if isinstance(error, CompileError):
        raise error
    return error


def _rebind(slot: Slot) -> FunctionType:
    read = current().recording.read
    code = current().recording.ask(attribute("__code__"), slot)
    stored = (
        x.opname in ("STORE_GLOBAL", "STORE_DEREF") and x.argval not in code.co_cellvars
        for x in dis.get_instructions(code)
    )
    if any(stored):
        raise refuse(f"assigning to a global or a nonlocal, as {code.co_name} does,")
    cells = tuple(
        CellType(bind(read(cell_reader(*pair), slot))) for pair in enumerate(code.co_freevars)
    )
    handlers: dict[str, Callable[..., Any]] = {
        "IS_OP": lambda is_negated, a, b: _is_same(a, b) != is_negated,
        "MATCH_CLASS": _match_class,
        "IMPORT_NAME": lambda *request: bind(read(_importer(*request), slot)),
        "PUSH_EXC_INFO": _catch,
    }
    defaults = bind(read(attribute("__defaults__"), slot))
    copy = FunctionType(rewrite(code, handlers), _Globals(slot), None, defaults, cells)
    copy.__kwdefaults__ = bind(read(attribute("__kwdefaults__"), slot))
    return copy


class Captured(StandIn):
    """Any other object. Its attributes and items can be read, and it can be called."""

    slot: Slot

    def __init__(self, slot: Slot) -> None:
        self.__dict__["slot"] = slot

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__func__", "__self__"):
            raise AttributeError(name)
        return bind(current().recording.read(attribute(name), self.slot))

    def __setattr__(self, name: str, value: object) -> None:
        raise refuse("assigning to an attribute of a captured object")

    def __getitem__(self, key: Any) -> Any:
        key = key.__index__() if isinstance(key, Scalar) else key
        try:
            reader = item(key)
        except TypeError:
            value = self.slot.value
            if value is np.r_ or value is np.c_:
                raise refuse("numpy.r_ or numpy.c_ (use np.concatenate)") from None
            raise refuse(f"indexing a {type(value).__name__} by an array or a slice") from None
        return bind(current().recording.read(reader, self.slot))

    def __len__(self) -> int:
        return int(current().recording.ask(len, self.slot))

    def __iter__(self) -> Iterator[Any]:
        if isinstance(self.slot.value, Iterator):
            raise refuse("iterating over a captured iterator")
        yield from bind(current().recording.read(tuple, self.slot))

    def __instancecheck__(self, instance: object) -> bool:
        if isinstance(instance, Captured | Scalar):
            return bool(current().recording.ask(isinstance, instance.slot, self.slot))
        return self.__subclasscheck__(_class_of(instance))

    def __subclasscheck__(self, kind: Any) -> bool:
        return bool(current().recording.ask(issubclass, fixed(kind), self.slot))

    def __str__(self) -> str:
        return str(current().recording.ask(str, self.slot))

    def __bool__(self) -> bool:
        return bool(current().recording.ask(bool, self.slot))

    def __eq__(self, other: object) -> bool:
        if isinstance(self.slot.value, type):
            return _is_same(self, other)
        raise refuse(f"comparing a {type(self.slot.value).__name__}")

    def _refuse_operator(self, *_: object) -> Any:
        value = self.slot.value
        raise refuse(f"an operator on a {type(value).__name__}{advice(value)}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        recording, value = current().recording, self.slot.value
        if isinstance(value, type) and value.__module__ == "datetime":
            return value(*args, **kwargs)
        if fix := advice(value):
            raise refuse(f"calling {getattr(value, '__qualname__', type(value).__name__)}{fix}")
        if isinstance(value, MethodType):
            return self.__func__(self.__self__, *args, **kwargs)
        if type(value) is functools.partial:
            return self.func(*self.args, *args, **{**self.keywords, **kwargs})
        if isinstance(value, type):
            if not issubclass(value, tuple | Exception):
                raise refuse(f"making a {value.__name__}")
            return value(*args, **kwargs)
        if isinstance(value, Reduction):
            return call_reduction(self._function, *args, **kwargs)
        if not isinstance(value, FunctionType):
            # This package's own objects say what they mean here.
            if hasattr(type(value), "_call_traced"):
                return type(value)._call_traced(self, *args, **kwargs)
            if not has_python_call(value):
                raise refuse(f"calling {getattr(value, '__qualname__', type(value).__name__)}")
            return bind(recording.read(attribute("__call__"), self.slot))(*args, **kwargs)
        recording.ask(attribute("__code__"), self.slot)
        if value.__module__ == f"{__package__}.api":
            return value(*args, **kwargs)
        if value is reduce:
            return functools.partial(call_reduction, *args, *kwargs.values())
        if str(value.__module__).partition(".")[0] == "cccl_mlir":
            raise refuse(f"calling {value.__qualname__}")
        return _rebind(self.slot)(*args, **kwargs)


for _op in UFUNCS.keys() - {operator.eq, operator.ne}:
    for _side in "", "r":
        setattr(Captured, f"__{_side}{_op.__name__.rstrip('_')}__", Captured._refuse_operator)
