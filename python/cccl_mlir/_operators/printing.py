"""`print` and f-strings, as gpu.printf."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._ir.builder import Builder, quote, typed
from .._ir.number import Number
from .._ir.types import FLOAT64, INT64, UINT64
from .context import Context
from .items import settle
from .values import NONE, Compound, Constant, Group, List, Value, describe, unsupported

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
    numbers: tuple[Number, ...] = ()
    # If this does not hold, `otherwise` is printed instead.
    condition: Number | None = None
    otherwise: "_Piece | None" = None


def _literal(text: str) -> _Piece:
    if "\0" in text:
        raise ValueError("a null character cannot be printed")
    return _Piece(text.replace("%", "%%"))


def _double(number: Number) -> Number:
    """Python never prints the sign of a NaN."""
    wide = number.to(FLOAT64)
    return wide.unless(wide.differs(wide), math.nan)


def _integer(number: Number, sign: str, width: str, letter: str) -> _Piece | None:
    wide = number.to(INT64)
    if letter == "d" and number.dtype != UINT64:
        return _Piece(f"%{sign}{width}lld", (wide,))
    # The other conversions of printf have no sign, so no spaces can go before one.
    if (sign or number.kind == "i") and width and not width.startswith("0"):
        return None

    def after(prefix: str) -> str:
        rest = f"0{max(int(width) - 1, 1)}" if prefix and width else width
        return f"{prefix}%{rest}ll{'u' if letter == 'd' else letter}"

    if number.kind != "i":
        return _Piece(after(sign), (wide,))
    return _Piece(after("-"), (-wide,), wide < 0, _Piece(after(sign), (wide,)))


def _formatted(number: Number, spec: str) -> _Piece:
    if parts := re.fullmatch(r"([+ ]?)(\d*)((?:\.\d+)?)([deEfFgGoxX]?)", spec):
        sign, width, precision, letter = parts.groups()
        if letter in tuple("eEfFgG"):
            if number.kind in "biuf":
                return _Piece(f"%{spec}", (_double(number),))
        elif number.kind in "biu" and not precision:  # noqa: SIM102
            if piece := _integer(number, sign, width, letter or "d"):
                return piece
    raise unsupported(f"the format {spec!r} for {describe(number)}")


def _plain(number: Number) -> Iterator[_Piece]:
    if number.kind == "b":
        yield _Piece("True", (), number, _Piece("False"))
    elif number.kind in "iu":
        yield _formatted(number, "d")
    elif number.kind == "f":
        wide = _double(number)
        is_whole = wide.op("math.floor").equals(wide) & (wide.op("math.absf") < 1e16)
        yield _Piece("%.1f", (wide,), is_whole, _Piece(f"%.{_DIGITS[number.bits]}g", (wide,)))
    elif number.kind == "c":
        digits = _DIGITS[number.bits // 2]
        real, imag = _double(number.real), _double(number.imag)
        both = _Piece(f"(%.{digits}g%+.{digits}gj)", (real, imag))
        yield _Piece(f"%.{digits}gj", (imag,), real.view(INT64).equals(0), both)
    else:
        raise unsupported(f"printing {describe(number)}")


def to_text(value: Value, conversion: Callable[[object], str]) -> Value:
    """As `!r`, `!s` or `!a`. A number has no dtype in its text."""
    if isinstance(value, Constant):
        return Constant(conversion(value.value))
    if isinstance(value, Text) and conversion is not str:
        raise unsupported("the `repr` of an f-string")
    return Text((value,))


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
            is_list = isinstance(value, List)
            yield _literal("[" if is_list else "(")
            for i, part in enumerate(value.parts):
                yield _literal(", " if i else "")
                yield from _pieces(b, to_text(part, repr))
            yield _literal("]" if is_list else ",)" if len(value.parts) == 1 else ")")
        case _:
            raise unsupported(f"printing {describe(value)}")


def _emit_printf(b: Builder, pieces: Sequence[_Piece]) -> None:
    for i, piece in enumerate(pieces):
        if piece.condition is not None and piece.otherwise is not None:
            for op, side in (
                (f"scf.if {piece.condition.name}", _Piece(piece.format, piece.numbers)),
                ("else", piece.otherwise),
            ):
                with b.region(op):
                    _emit_printf(b, [*pieces[:i], side, *pieces[i + 1 :]])
            return
    numbers = [number for piece in pieces for number in piece.numbers]
    operands = typed([n.name for n in numbers], [n.type for n in numbers])
    format_ = quote("".join(piece.format for piece in pieces))
    b.emit(f"gpu.printf {format_}, {operands}" if numbers else f"gpu.printf {format_}")


def emit_print(
    context: Context, *args: Value, sep: Value = NONE, end: Value = NONE, flush: Value = NONE
) -> Value:
    for name, given in ("sep", sep), ("end", end):
        is_string = isinstance(given, Constant) and isinstance(given.value, str | None)
        if not is_string and not isinstance(given, Text):
            raise TypeError(f"{name} must be None or a string, but is {describe(given)}")
    context.trace.prints = True
    parts = [part for arg in args for part in (Constant(" ") if sep == NONE else sep, arg)][1:]
    text = Text((*parts, Constant("\n") if end == NONE else end))
    batch: list[_Piece] = []
    for piece in _pieces(context.b, text):
        longer = [*batch, piece]
        if (
            sum(len((x.otherwise or x).numbers) for x in longer) > _MOST_ARGUMENTS
            or sum(x.condition is not None for x in longer) > _MOST_CHOICES
        ):
            _emit_printf(context.b, batch)
            longer = [piece]
        batch = longer
    _emit_printf(context.b, batch)
    return NONE
