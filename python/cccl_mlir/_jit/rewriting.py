"""Hooks for what Python lets no object overload: `is`, a class pattern, `import` and `except`.

Each such instruction becomes `(operands) + hook`. The one that enters a handler stays before that.
"""

import dis
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import CodeType
from typing import Any

from .._operators.bytecode import Original

_OPERAND_COUNTS = {"IS_OP": 2, "MATCH_CLASS": 3, "IMPORT_NAME": 2, "PUSH_EXC_INFO": 1}
_JUMPS = frozenset(dis.hasjrel)
# The kind of entry in a table of positions that has a line and no columns.
_NO_COLUMNS = 13


@dataclass(eq=False)
class _Hook:
    handle: Callable[..., Any]
    argument: Any

    def __radd__(self, operands: tuple[Any, ...]) -> Any:
        return self.handle(self.argument, *operands)


@dataclass
class _Piece:
    """What takes an instruction's place. Offsets count units of two bytes."""

    start: int
    line: int
    code: bytes
    # For a jump: where it goes, and its inline caches.
    target: int | None = None
    caches: bytes = b""


def _encode(opcode: int, argument: int) -> bytes:
    *high, low = argument.to_bytes(4).lstrip(b"\0") or b"\0"
    return bytes([*(x for byte in high for x in (dis.EXTENDED_ARG, byte)), opcode, low])


def _instructions(code: CodeType) -> Iterator[tuple[int, dis.Instruction, bytes]]:
    """Each with its offset and its bytes, from its EXTENDED_ARGs to its caches."""
    ops, data, start = list(dis.get_instructions(code)), code.co_code, 0
    for op, end in zip(ops, [*(x.offset for x in ops[1:]), len(data)], strict=True):
        if op.opcode != dis.EXTENDED_ARG:
            yield start // 2, op, data[start:end]
            start = end


_ADD = next(
    data for _, op, data in _instructions(compile("a + b", "", "eval")) if op.opname == "BINARY_OP"
)


def _lay_out(pieces: list[_Piece]) -> dict[int, int]:
    """Aim the jumps, and give the new offset for each old one."""
    while True:
        offsets = [0, *itertools.accumulate(len(piece.code) // 2 for piece in pieces)]
        moved = dict(zip((piece.start for piece in pieces), offsets, strict=False))
        for piece, end in zip(pieces, offsets[1:], strict=True):
            if piece.target is not None:
                opcode = piece.code[-len(piece.caches) - 2]
                jump = _encode(opcode, abs(moved[piece.target] - end)) + piece.caches
                # A jump never shrinks, so this ends.
                padding = (len(piece.code) - len(jump)) // 2
                piece.code = bytes([dis.EXTENDED_ARG, 0]) * padding + jump
        if sum(len(piece.code) for piece in pieces) == 2 * offsets[-1]:
            return moved


def _varint(number: int, *, from_lowest: bool) -> list[int]:
    digits = [number >> shift & 63 for shift in range(0, number.bit_length() or 1, 6)]
    *first, last = digits if from_lowest else digits[::-1]
    return [*(digit | 64 for digit in first), last]


def _line_table(pieces: list[_Piece], line: int) -> bytes:
    table = []
    for piece in pieces:
        for _ in range(len(piece.code) // 2):
            step, line = piece.line - line, piece.line
            signed = abs(step) << 1 | (step < 0)
            table += [128 | _NO_COLUMNS << 3, *_varint(signed, from_lowest=True)]
    return bytes(table)


def _exception_table(code: CodeType, moved: Mapping[int, int]) -> bytes:
    table = []
    for entry in dis.Bytecode(code).exception_entries:  # type: ignore[attr-defined]
        start, end, target = (moved[x // 2] for x in (entry.start, entry.end, entry.target))
        numbers = start, end - start, target, entry.depth << 1 | entry.lasti
        first, *rest = (x for number in numbers for x in _varint(number, from_lowest=False))
        table += [128 | first, *rest]
    return bytes(table)


def rewrite(code: CodeType, handlers: Mapping[str, Callable[..., Any]]) -> CodeType:
    """A handler, by its opcode's name, takes the instruction's argument and then its operands."""
    constants = [rewrite(x, handlers) if isinstance(x, CodeType) else x for x in code.co_consts]
    pieces, line = [], code.co_firstlineno
    for start, op, data in _instructions(code):
        line = (op.positions and op.positions.lineno) or line
        pieces.append(piece := _Piece(start, line, data))
        if op.opcode in _JUMPS:
            piece.target, piece.caches = op.argval // 2, data[op.offset - 2 * start + 2 :]
        elif op.opname in handlers:
            piece.code = (
                data * (op.opname == "PUSH_EXC_INFO")
                + _encode(dis.opmap["BUILD_TUPLE"], _OPERAND_COUNTS[op.opname])
                + _encode(dis.opmap["LOAD_CONST"], len(constants))
                + _ADD
            )
            constants.append(_Hook(handlers[op.opname], op.argval))
    if list(map(id, constants)) == list(map(id, code.co_consts)):
        return code
    moved = _lay_out([*pieces, _Piece(len(code.co_code) // 2, line, b"")])
    return code.replace(
        co_code=b"".join(piece.code for piece in pieces),
        co_consts=(*constants, Original(code)),
        co_stacksize=code.co_stacksize + 1,
        co_linetable=_line_table(pieces, code.co_firstlineno),
        co_exceptiontable=_exception_table(code, moved),
    )
