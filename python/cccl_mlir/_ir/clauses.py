"""The clauses that several front ends derive from dtypes and dimensions."""

from collections.abc import Iterable, Sequence

from .builder import commas
from .types import DType, is_number, kind_of

_ORDERINGS = {"b": "unsigned", "u": "unsigned", "i": "signed", "f": "float", "c": "float"}


def ordering_clause(keys: Sequence[DType], *, descending: bool = False) -> str:
    """NumPy's order. The first key counts most."""
    for key in keys:
        if not is_number(key):
            raise TypeError(f"keys must be numbers, but are {key}")
    return f"by [{commas(_ORDERINGS[kind_of(key)] + ' descending' * descending for key in keys)}]"


def maps_clause(rank: int, inputs: Sequence[Iterable[int]]) -> str:
    """For each input, the dimensions of the domain that index it. With no inputs it is empty."""

    def group(dimensions: Iterable[int]) -> str:
        return f"({commas(f'd{i}' for i in dimensions)})"

    maps = commas(f"affine_map<{group(range(rank))} -> {group(x)}>" for x in inputs)
    return f"maps [{maps}]" if inputs else ""
