"""Operators of the IR, whose bodies work on traced values."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .._ir.builder import Builder, commas, declared, typed
from .._ir.types import ItemType, spell_columns
from .items import from_columns, to_columns, type_of
from .values import Value


class Lambda(NamedTuple):
    name: str
    type: str
    result: ItemType

    @property
    def clause(self) -> str:
        return f"using({self.name} : {self.type})"


def make_lambda(
    b: Builder,
    items: Sequence[ItemType],
    body: Callable[..., Value],
    result: ItemType | None = None,
) -> Lambda:
    """With no `result`, it is the type of what `body` gives."""
    types = spell_columns(tuple(items))
    names, name = [b.name() for _ in types], b.name()
    with b.region(f"cccl.lambda ({declared(names, types)})", [name]):
        columns = iter(names)
        value = body(*(from_columns(b, columns, item) for item in items))
        result = type_of(value) if result is None else result
        b.emit(f"cccl.yield {typed(to_columns(b, value, result), spell_columns(result))}")
    return Lambda(
        name, f"!cccl.operator<({commas(types)}) -> ({commas(spell_columns(result))})>", result
    )
