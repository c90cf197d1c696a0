"""Lines of IR, their names and their locations."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol


class Line(NamedTuple):
    text: str
    location: str = ""


def quote(text: str) -> str:
    """`text` as an MLIR string, whatever it holds."""
    data = text.encode("utf-8", "surrogateescape")
    plain = (chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\{c:02X}" for c in data)
    return f'"{"".join(plain)}"'


def commas(words: Iterable[str]) -> str:
    return ", ".join(words)


def typed(names: Sequence[str], types: Sequence[str]) -> str:
    """Such as "%a, %b : f32, i32", or nothing."""
    return f"{commas(names)} : {commas(types)}" if names else ""


class Typed(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def type(self) -> str: ...


def clause(keyword: str, operands: Sequence[Typed]) -> str:
    """Such as "ins(%a : f32)", or nothing."""
    values = typed([x.name for x in operands], [x.type for x in operands])
    return f"{keyword}({values})" if operands else ""


def declared(names: Sequence[str], types: Sequence[str]) -> str:
    """Such as "%a: f32, %b: i32"."""
    return commas(f"{name}: {type_}" for name, type_ in zip(names, types, strict=True))


class Builder:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        # Of the ops that follow, as MLIR spells it inside `loc(...)`.
        self.location = ""
        self._numbers = itertools.count()

    def name(self) -> str:
        return f"%{next(self._numbers)}"

    def label(self) -> str:
        return f"^bb{next(self._numbers)}"

    def emit(self, op: str) -> None:
        self.lines.append(Line(op, self.location))

    def value(self, op: str) -> str:
        """Emit an op that has one result."""
        name = self.name()
        self.emit(f"{name} = {op}")
        return name

    def index(self, number: int) -> str:
        return self.value(f"arith.constant {number} : index")

    @contextlib.contextmanager
    def diverted(self, lines: list[Line] | None = None) -> Iterator[list[Line]]:
        """Collect the ops apart, for the caller to place or to drop."""
        outer, self.lines = self.lines, [] if lines is None else lines
        try:
            yield self.lines
        finally:
            self.lines = outer

    def emit_region(self, op: str, body: Iterable[Line], results: Sequence[str] = ()) -> None:
        """Emit an op that ends in a region."""
        if op == "else":
            # A location may only follow the last region.
            self.lines[-1] = Line("}")
        self.lines.append(Line(f"{commas(results)} = {op} {{" if results else f"{op} {{"))
        self.lines.extend(Line(f"  {text}", location) for text, location in body)
        self.emit("}")

    @contextlib.contextmanager
    def region(self, op: str, results: Sequence[str] = ()) -> Iterator[None]:
        with self.diverted() as body:
            yield
        self.emit_region(op, body, results)
