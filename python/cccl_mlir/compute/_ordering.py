"""The order of keys that have no comparator."""

import enum

from .._ir.builder import commas
from .._ir.types import ItemType, columns_of, describe_type, kind_of, without_records
from ._call import Call, Lambda

_KINDS = {"b": "unsigned", "u": "unsigned", "i": "signed", "f": "float", "c": "float"}


class SortOrder(enum.Enum):
    ASCENDING = 0
    DESCENDING = 1


def ordering(call: Call, key: ItemType, order: SortOrder) -> tuple[str, Lambda | None]:
    """The clause, and the operator that takes records apart. The first field counts most."""
    fields = without_records(key)
    kinds = [kind_of(column) for column in columns_of(fields)]
    if not set(kinds) <= _KINDS.keys():
        raise TypeError(f"keys of {describe_type(key)} have no order; give a comparator")
    direction = " descending" if order is SortOrder.DESCENDING else ""
    has_records = any(column.names for column in columns_of(key))
    decomposer = call.make_lambda([key], lambda x: x, fields) if has_records else None
    return f"by [{commas(_KINDS[kind] + direction for kind in kinds)}]", decomposer
