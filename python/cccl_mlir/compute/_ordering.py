"""The order of keys that have no comparator."""

import enum

import numpy as np

from .._ir.clauses import ordering_clause
from .._ir.types import (
    BOOL,
    ItemType,
    columns_of,
    describe_type,
    is_number,
    without_records,
)
from .._operators.lambdas import Lambda, make_lambda
from ._call import Call


class SortOrder(enum.Enum):
    ASCENDING = 0
    DESCENDING = 1


def _bools_to_bytes(item: ItemType) -> ItemType:
    if isinstance(item, tuple):
        return tuple(map(_bools_to_bytes, item))
    return np.dtype(np.uint8) if item == BOOL else item


def ordering(
    call: Call, name: str, key: ItemType, order: SortOrder, *, whole_bytes: bool = False
) -> tuple[str, Lambda | None]:
    """The clause, and the operator that takes records apart. The first field counts most.

    With `whole_bytes` a bool has 8 bits, as it has for the caller, and not the IR's one.
    """
    fields = _bools_to_bytes(without_records(key)) if whole_bytes else without_records(key)
    columns = columns_of(fields)
    if not all(map(is_number, columns)):
        raise TypeError(f"{name}: keys of {describe_type(key)} have no order; give a comparator")
    is_plain = columns_of(key) == columns
    decomposer = None if is_plain else make_lambda(call.b, [key], lambda x: x, fields)
    return ordering_clause(columns, descending=order is SortOrder.DESCENDING), decomposer
