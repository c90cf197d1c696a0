"""Operators that are defined outside Python, and follow the external ABI."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._dispatch import Slot, attribute, fixed, item
from .._ir.builder import commas, quote, typed
from .._ir.types import DType, as_record, spell
from .._struct import to_dtype
from .capture import capture
from .context import Context
from .items import pack, type_of, unpack
from .values import NONE, Value, View

_LARGEST_STATE = 1024


class Definition(NamedTuple):
    name: str
    link: tuple[bytes | str, ...]
    source: str | None = None
    arguments: tuple[DType, ...] | None = None
    # Empty for a function with no result.
    results: tuple[DType, ...] | None = None
    pure: bool = False
    state_alignment: int = 8


class State(NamedTuple):
    name: str
    type: str
    declared_type: str


class ExternalOperator:
    """A function in LTO-IR or CUDA C++, as an operator, or to be called from one.

    It is `extern "C" __device__ void name(void *state, void *arg, ..., void *result)`, with no
    `state` if there is none.

    Args:
        name: The function's symbol.
        ltoir: LTO-IR that defines it, or several of them.
        source: CUDA C++ that defines it.
        host_library: The path of a shared library that defines it, for `host` and `sim`.
        state: Bytes, or a tuple of scalars and contiguous arrays, which becomes a C struct of
            values and pointers. The attribute `state` is read at each call.
        state_alignment: That of the bytes.
        arguments: The dtypes that arguments are converted to. By default they keep their own.
        result: The dtype of the result. By default it is what the algorithm needs, and for a
            call from Python code there is none.
        pure: Whether it only reads its state and writes its result.
    """

    def __init__(
        self,
        name: str,
        *,
        ltoir: bytes | Iterable[bytes] = (),
        source: str | None = None,
        host_library: str | os.PathLike[str] | None = None,
        state: bytes | tuple[Any, ...] = (),
        state_alignment: int = 8,
        arguments: Iterable[Any] | None = None,
        result: Any = None,
        pure: bool = False,
    ) -> None:
        if not isinstance(name, str) or not name.isidentifier():
            raise ValueError(f"name: {name!r} is not a C identifier")
        if (
            not isinstance(state_alignment, int)
            or state_alignment.bit_count() != 1
            or state_alignment < 0
        ):
            raise ValueError(f"state_alignment: expected a power of two, found {state_alignment!r}")
        if source is not None and not isinstance(source, str):
            raise TypeError(f"source: expected str, found {type(source).__name__}")
        codes = [ltoir] if isinstance(ltoir, bytes | bytearray | memoryview | str) else list(ltoir)
        if not all(isinstance(code, bytes | bytearray | memoryview) for code in codes):
            raise TypeError("ltoir: expected bytes, or a list of them")
        libraries = [] if host_library is None else [os.path.abspath(host_library)]
        self.state = state
        self._definition = Definition(
            name,
            (*map(bytes, codes), *libraries),
            source,
            None if arguments is None else tuple(map(to_dtype, arguments)),
            None if result is None else (to_dtype(result),),
            pure,
            state_alignment,
        )

    def __call__(self, *args: object) -> Any:
        raise TypeError(f"{self._definition.name} can be called only from an operator")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._definition.name}>"


def _pad_state(state: bytes, alignment: int) -> np.void:
    return np.void(bytes(state) + bytes(-len(state) % alignment))


def _pass_value(context: Context, value: Value) -> State:
    if not isinstance(value, View):
        dtype = as_record(type_of(value))
        return State(pack(context.b, value, dtype), spell(dtype), spell(dtype))
    context.trace.written.add(value.array.slot)
    return pass_array(value)


def pass_array(view: View) -> State:
    array = view.array
    if array.kind.layout != "C" or any(part != NONE for part in view.parts):
        raise ValueError("an external function takes only whole, contiguous arrays")
    # A tensor is only read.
    declared = array.type.replace("memref", "tensor", 1) if array.kind.read_only else array.type
    return State(array.name, array.type, declared)


def _read_state(context: Context, operator: Slot, alignment: int) -> list[State]:
    recording = context.recording
    state = recording.read(attribute("state"), operator)
    if not isinstance(state.value, tuple | bytes | bytearray | memoryview):
        raise TypeError(f"state: expected bytes or a tuple, found {type(state.value).__name__}")
    length = recording.ask(len if isinstance(state.value, tuple) else _count_bytes, state)
    if isinstance(state.value, tuple):
        slots = (recording.read(item(i), state) for i in range(length))
        return [_pass_value(context, capture(context.trace, slot)) for slot in slots]
    if length > _LARGEST_STATE:
        raise ValueError(f"state: {length} bytes are more than {_LARGEST_STATE}; use an array")
    if not length:
        return []
    type_ = f"!cccl.opaque<size = {length + -length % alignment}, align = {alignment}>"
    padded = recording.compute(_pad_state, state, fixed(alignment))
    return [State(context.trace.parameter(padded, type_), type_, type_)]


def _count_bytes(state: bytes) -> int:
    return memoryview(state).nbytes


def emit_extern_call(
    context: Context, definition: Definition, state: Sequence[State], args: Sequence[Value]
) -> Value:
    b, name = context.b, definition.name
    dtypes = definition.arguments
    if dtypes is None:
        dtypes = tuple(as_record(type_of(arg)) for arg in args)
    if len(dtypes) != len(args):
        raise TypeError(f"{name} takes {len(dtypes)} arguments, but was given {len(args)}")
    results = definition.results or ()
    signature = f"({commas(map(spell, dtypes))}) -> ({commas(map(spell, results))})"

    words = ["cccl.extern", "pure" * definition.pure, f"@{quote(name)}"]
    if state:
        words.append(f"state({commas(x.declared_type for x in state)})")
    words.append(signature)
    if definition.source is not None:
        words.append(f"source {quote(definition.source)}")
    context.trace.declare_extern(name, " ".join(filter(None, words)), definition.link)

    bound = f" state({typed([x.name for x in state], [x.type for x in state])})" if state else ""
    type_ = f"!cccl.operator<{signature}>"
    operator = b.value(f"cccl.operator @{quote(name)}{bound} : {type_}")
    operands = commas(pack(b, *pair) for pair in zip(args, dtypes, strict=True))
    call = f"cccl.apply {operator}({operands}) : {type_}"
    if not results:
        b.emit(call)
        return NONE
    return unpack(b, b.value(call), results[0])


def call_external(
    context: Context, operator: Slot, args: Sequence[Value], needed: DType | None = None
) -> Value:
    """`needed` is the result that an algorithm needs, if it makes this call itself."""
    definition: Definition = context.recording.ask(attribute("_definition"), operator)
    if definition.results is None and needed is not None:
        definition = definition._replace(results=(needed,))
    state = _read_state(context, operator, definition.state_alignment)
    return emit_extern_call(context, definition, state, args)
