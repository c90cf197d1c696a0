"""Device functions of `numba.cuda.jit`, which Numba compiles to LTO-IR."""

import hashlib
import importlib
import itertools
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._dispatch import Slot
from .._errors import CompileError
from .._ir.types import DType, ItemType, as_record, field_offsets, field_types, is_number
from .context import Context
from .external import Definition, emit_extern_call, pass_array
from .items import convert, positions_in, settle, type_of
from .values import Group, Value, View, describe, unsupported

# LTO-IR for the oldest GPU of CUDA 13 links for all.
_CAPABILITY = (7, 5)

_serials: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
_next_serial = itertools.count()
_compiled: weakref.WeakKeyDictionary[Any, dict[Any, tuple[Definition, ItemType | None]]]
_compiled = weakref.WeakKeyDictionary()


def _serial(function: Any) -> int:
    """Tells functions apart without keeping them. Numba freezes what they capture."""
    if (serial := _serials.get(function)) is None:
        serial = _serials.setdefault(function, next(_next_serial))
    return serial


class _Wrapper:
    """Python source that takes the external ABI's pointers, and calls the function."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.numbers: list[Value] = []
        self.dtypes: list[DType] = []
        self.arrays: list[View] = []

    def spell(self, value: Value) -> str:
        """The expression that makes `value` again."""
        value = settle(self.context.b, value)
        if isinstance(value, View):
            self.arrays.append(value)
            number = len(self.arrays) - 1
            sizes = (
                positions_in(self.context.b, value, dim).parts[1] for dim in value.open_dimensions
            )
            return f"carray(state[{number}], {self.spell(Group(tuple(sizes)))}, element{number})"
        if isinstance(value, Group) and value.names is None:
            return f"({''.join(f'{self.spell(part)}, ' for part in value.parts)})"
        dtype = type_of(value)
        if isinstance(dtype, tuple) or not is_number(dtype):
            raise unsupported(f"giving {describe(value)} to a function of Numba's")
        self.numbers.append(value)
        self.dtypes.append(dtype)
        return f"x{len(self.dtypes) - 1}[0]"


def _from_numba(type_: Any) -> ItemType | None:
    if type_.name == "none":
        return None
    if hasattr(type_, "types"):
        return tuple(as_item for part in type_.types if (as_item := _from_numba(part)) is not None)
    try:
        return np.dtype(getattr(type_, "literal_type", type_).name)  # type: ignore[no-any-return]
    except TypeError:
        raise unsupported(f"a function of Numba's that returns {type_}") from None


def _store_columns(
    item: ItemType, dtype: DType, expression: str, offset: int
) -> list[tuple[str, DType, int]]:
    if not isinstance(item, tuple):
        return [(expression, item, offset)]
    fields = zip(field_types(dtype), field_offsets(dtype), strict=True)
    return [
        column
        for i, (part, field) in enumerate(zip(item, fields, strict=True))
        for column in _store_columns(part, field[0], f"{expression}[{i}]", offset + field[1])
    ]


def _compile(
    function: Any, call: str, dtypes: Sequence[DType], elements: Sequence[DType]
) -> tuple[Definition, ItemType | None]:
    cuda, arrays = map(importlib.import_module, ("numba.cuda", "numba.cuda.np.numpy_support"))
    types = cuda.types
    scope = {"function": function, "carray": arrays.carray}
    scope |= {f"element{i}": arrays.from_dtype(dtype) for i, dtype in enumerate(elements)}
    names = ["state"] * bool(elements) + [f"x{i}" for i in range(len(dtypes))]
    pointers = [types.CPointer(types.voidptr)] * bool(elements)
    pointers += [types.CPointer(arrays.from_dtype(dtype)) for dtype in dtypes]

    def build(parameters: list[str], body: list[str], signature: Any, **options: Any) -> Any:
        exec("\n ".join([f"def wrapper({', '.join(parameters)}):", *body]), scope)
        return cuda.compile(scope["wrapper"], signature, device=True, cc=_CAPABILITY, **options)

    try:
        result = _from_numba(
            build(names, [f"return function{call}"], tuple(pointers), abi="numba")[1]
        )
        body = [f"value = function{call}"]
        if result is not None:
            record = as_record(result)
            names.append("result")
            pointers.append(types.voidptr)
            for i, (expression, dtype, offset) in enumerate(
                _store_columns(result, record, "value", 0)
            ):
                scope[f"column{i}"], index = arrays.from_dtype(dtype), offset // dtype.itemsize
                body.append(f"carray(result, {index + 1}, column{i})[{index}] = {expression}")
        identity = repr((function.py_func.__qualname__, _serial(function), call, dtypes, elements))
        name = f"numba_{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        code = build(
            names, body, types.void(*pointers), abi="c", abi_info={"abi_name": name}, output="ltoir"
        )[0]
    except Exception as error:
        raise CompileError(
            f"Numba cannot compile {function.py_func.__qualname__}: {error}"
        ) from error
    results = () if result is None else (as_record(result),)
    return Definition(name, (bytes(code),), None, tuple(dtypes), results), result


def call_numba(context: Context, function: Slot, args: Sequence[Value]) -> Value:
    context.recording.ask(_serial, function)
    wrapper = _Wrapper(context)
    call = wrapper.spell(Group(tuple(args)))
    state = [pass_array(view) for view in wrapper.arrays]
    context.trace.written.update(view.array.slot for view in wrapper.arrays)
    key = call, tuple(wrapper.dtypes), tuple(view.array.kind.dtype for view in wrapper.arrays)
    known = _compiled.setdefault(function.value, {})
    if key not in known:
        known[key] = _compile(function.value, *key)
    definition, result = known[key]
    value = emit_extern_call(context, definition, state, wrapper.numbers)
    return value if result is None else convert(context.b, value, result)
