"""What is known of the integers in an array, so that most indices need no check."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._ir.number import Number
from .._ir.types import INT64, DType
from .array import TracedArray
from .graph import Limits, Size
from .maps import limits_of
from .scalar import Scalar, on_host

# A range that reaches this far stands for one with no end, since its integers may have wrapped.
_FAR = 1 << 62
_ANY = -_FAR, _FAR


def _bounded(low: int, stop: int) -> tuple[int, int]:
    return (low, stop) if low > -_FAR and stop < _FAR else _ANY


def _of_number(number: Any) -> tuple[int, int]:
    return _bounded(int(number), int(number) + 1)


# Each takes the starts and the stops of two ranges.
_RULES: dict[Any, Callable[[int, int, int, int], tuple[int, int]]] = {
    np.add: lambda a, b, c, d: _bounded(a + c, b + d - 1) if _are_known(a, b, c, d) else _ANY,
    np.subtract: lambda a, b, c, d: _bounded(a - d + 1, b - c) if _are_known(a, b, c, d) else _ANY,
    np.minimum: lambda a, b, c, d: (min(a, c), min(b, d)),
    np.maximum: lambda a, b, c, d: (max(a, c), max(b, d)),
    np.remainder: lambda a, b, c, d: (min(c + 1, 0), max(d - 1, 1)) if _are_known(c, d) else _ANY,
    np.where: lambda a, b, c, d: (min(a, c), max(b, d)),
}


def _are_known(*ends: int) -> bool:
    return all(abs(end) < _FAR for end in ends)


def _of_operand(value: Any) -> Limits | None:
    if isinstance(value, int | np.integer | Scalar):
        return lambda: on_host(_of_number, value)
    return limits_of(value) if isinstance(value, TracedArray) else None


def after(function: Any, operands: Sequence[Any], dtype: DType) -> Limits | None:
    """Those of what `function` gives."""
    rule = _RULES.get(function)
    may_wrap = function in (np.add, np.subtract, np.where)
    if rule is None or dtype.kind not in "iu" or (may_wrap and dtype != INT64):
        return None
    known = list(map(_of_operand, operands))

    def limits() -> Any:
        ranges = [_ANY if one is None else one() for one in known]
        ends = [_FAR if isinstance(end, Number) else end for pair in ranges for end in pair]
        return on_host(rule, *ends)

    return limits if any(known) else None


def _span(start: Any, stop: Any, step: Any) -> tuple[int, int]:
    items = range(start, stop, step)
    return (min(items[0], items[-1]), max(items[0], items[-1]) + 1) if items else (0, 0)


def of_range(*bounds: Any) -> Limits | None:
    return None if any(isinstance(x, Number) for x in bounds) else lambda: on_host(_span, *bounds)


def _are_indices(low: int, stop: int, size: int, from_end: bool) -> bool:
    return -size * from_end <= low and stop <= size


def are_within(indices: TracedArray, size: Size, *, from_end: bool) -> bool:
    """Whether they are known to be in bounds for a dimension of this size."""
    if (limits := limits_of(indices)) is None:
        return False
    low, stop = limits()
    if isinstance(stop, Number) or isinstance(size, Number):
        return stop is size
    return bool(on_host(_are_indices, low, stop, size, from_end))
