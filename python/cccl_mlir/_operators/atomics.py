"""The functions of `cccl_mlir.atomic`."""

from .._ir.builder import Line
from .._ir.number import Number
from .._ir.types import kind_of
from .access import writable_element
from .context import Context
from .items import address, to_number
from .values import Value, View

# The kinds of memref.atomic_rmw for signed integers, unsigned ones and floats.
_KINDS = {
    "add": ("addi", "addi", "addf"),
    "sub": ("addi", "addi", "addf"),
    "min": ("mins", "minu", "minimumf"),
    "max": ("maxs", "maxu", "maximumf"),
    "and_": ("andi", "andi"),
    "or_": ("ori", "ori"),
    "xor": ("xori", "xori"),
    "exch": ("assign", "assign", "assign"),
    "cas": ("", "", ""),
}


def _compare_and_swap(element: View, expected: Number, value: Number) -> Number:
    b = value.b
    old, current = (Number(b, b.name(), value.dtype) for _ in range(2))
    op = f"memref.generic_atomic_rmw {address(b, element)} : {element.array.type}"
    with b.region(op, [old.name]):
        b.lines.append(Line(f"^bb0({current.name}: {value.type}):"))
        chosen = value.where(current.equals(expected), current)
        b.emit(f"memref.atomic_yield {chosen.name} : {value.type}")
    return old


def is_atomic(name: str) -> bool:
    return name in _KINDS


def emit_atomic(context: Context, name: str, *args: Value) -> Number:
    if len(args) != (count := 4 if name == "cas" else 3):
        raise TypeError(
            f"atomic.{name} takes {count} positional arguments, but was given {len(args)}"
        )
    b, element = context.b, writable_element(context, *args[:2])
    dtype = element.array.kind.dtype
    kinds = dict(zip("iuf", _KINDS[name], strict=False))
    if kind_of(dtype) not in kinds:
        raise TypeError(f"atomic.{name} does not take an array of {dtype}")
    *expected, value = (to_number(b, arg, dtype) for arg in args[2:])
    if expected:
        return _compare_and_swap(element, expected[0], value)
    operands = f"{(-value if name == 'sub' else value).name}, {address(b, element)}"
    types = f"({value.type}, {element.array.type}) -> {value.type}"
    return Number(b, b.value(f"memref.atomic_rmw {kinds[value.kind]} {operands} : {types}"), dtype)
