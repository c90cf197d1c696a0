"""`print` and f-strings, as gpu.printf."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._ir.builder import Builder, quote, typed
from .._ir.number import Number
from .._ir.types import FLOAT64, INT64
from .context import Context
from .items import settle
from .values import NONE, Compound, Constant, Group, Value, describe, unsupported

# One printf keeps a line whole. It takes 32 arguments at most, and each choice doubles the code.
_MOST_ARGUMENTS = 32
_MOST_CHOICES = 4
_DIGITS = {16: 4, 32: 7, 64: 15}


@dataclass(frozen=True)
class Text(Compound):
    """An f-string. Its parts are printed in turn, each with this format."""

    spec: str = ""


class _Piece(NamedTuple):
    format: str
    number: Number | None = None
    # If this does not hold, the format is `otherwise`.
    condition: Number | None = None
    otherwise: str = ""


def _literal(text: str) -> _Piece:
    if "\0" in text:
        raise ValueError("a null character cannot be printed")
    return _Piece(text.replace("%", "%%"))


def _formatted(number: Number, spec: str) -> _Piece:
    parts = re.fullmatch(r"([+ ]?0?\d*)((?:\.\d+)?)([deEfFgGoxX]?)", spec)
    if parts and number.kind in "biuf" and parts[3] in tuple("eEfFgG"):
        return _Piece(f"%{spec}", number.to(FLOAT64))
    if parts and number.kind in "biu" and not parts[2]:
        letter = parts[3] if parts[3] in tuple("oxX") else "u" if number.kind == "u" else "d"
        return _Piece(f"%{parts[1]}ll{letter}", number.to(INT64))
    raise unsupported(f"the format {spec!r} for {describe(number)}")


def _plain(number: Number) -> Iterator[_Piece]:
    if number.kind == "b":
        yield _Piece("True", None, number, "False")
    elif number.kind in "iu":
        yield _formatted(number, "d")
    elif number.kind == "f":
        wide = number.to(FLOAT64)
        is_whole = wide.op("math.floor").equals(wide) & (wide.op("math.absf") < 1e16)
        yield _Piece("%.1f", wide, is_whole, f"%.{_DIGITS[number.bits]}g")
    elif number.kind == "c":
        digits = _DIGITS[number.bits // 2]
        yield _Piece(f"(%.{digits}g", number.real.to(FLOAT64))
        yield _Piece(f"%+.{digits}gj)", number.imag.to(FLOAT64))
    else:
        raise unsupported(f"printing {describe(number)}")


def _pieces(b: Builder, value: Value, spec: str = "") -> Iterator[_Piece]:
    match value := settle(b, value):
        case Constant(literal):
            yield _literal(format(literal, spec))
        case Number():
            yield from [_formatted(value, spec)] if spec else _plain(value)
        case Text() if not spec:
            for part in value.parts:
                yield from _pieces(b, part, value.spec)
        case Group() if not spec:
            yield _literal("(")
            for i, part in enumerate(value.parts):
                yield _literal(", " if i else "")
                yield from _pieces(
                    b, Constant(repr(part.value)) if isinstance(part, Constant) else part
                )
            yield _literal(",)" if len(value.parts) == 1 else ")")
        case _:
            raise unsupported(f"printing {describe(value)}")


def _emit_printf(b: Builder, pieces: Sequence[_Piece]) -> None:
    for i, piece in enumerate(pieces):
        if piece.condition is not None:
            for op, format_ in (
                (f"scf.if {piece.condition.name}", piece.format),
                ("else", piece.otherwise),
            ):
                with b.region(op):
                    _emit_printf(b, [*pieces[:i], _Piece(format_, piece.number), *pieces[i + 1 :]])
            return
    numbers = [piece.number for piece in pieces if piece.number is not None]
    operands = typed([n.name for n in numbers], [n.type for n in numbers])
    format_ = quote("".join(piece.format for piece in pieces))
    b.emit(f"gpu.printf {format_}, {operands}" if numbers else f"gpu.printf {format_}")


def emit_print(
    context: Context, *args: Value, sep: Value = NONE, end: Value = NONE, flush: Value = NONE
) -> Value:
    context.trace.prints = True
    parts = [part for arg in args for part in (Constant(" ") if sep == NONE else sep, arg)][1:]
    text = Text((*parts, Constant("\n") if end == NONE else end))
    batch: list[_Piece] = []
    for piece in _pieces(context.b, text):
        longer = [*batch, piece]
        if (
            sum(x.number is not None for x in longer) > _MOST_ARGUMENTS
            or sum(x.condition is not None for x in longer) > _MOST_CHOICES
        ):
            _emit_printf(context.b, batch)
            longer = [piece]
        batch = longer
    _emit_printf(context.b, batch)
    return NONE
