"""CPython's bytecode, as a few instructions that are the same for every release.

Bytecode needs no source, so it serves a prompt, `exec` and a function that came in a pickle. The
stack here never holds the NULL that CPython keeps beside a callable.
"""

import dis
import functools
import operator
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

from .._errors import UnsupportedError

_NEWEST_PYTHON = (3, 14)
_VERSION = sys.version_info[:2]


class Instruction(NamedTuple):
    """`name` is a method of the Frame, or one that ends a block: see JUMPS."""

    name: str
    argument: Any
    position: dis.Positions


# Their argument is the index of an instruction.
JUMPS = ("jump", "jump_if_true", "jump_if_false", "next")

_BINARY = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow, "@": operator.matmul,
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "<<": operator.lshift, ">>": operator.rshift,
    "<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne,
    ">": operator.gt, ">=": operator.ge, "[]": operator.getitem,
}  # fmt: skip

# Only these can change an operand, which is then a list.
_BINARY |= {"+=": operator.iadd, "*=": operator.imul}

_Ops = list[tuple[str, Any]]

_FIXED: dict[str, _Ops] = {
    **{
        name: []
        for name in (
            "CACHE",
            "COPY_FREE_VARS",
            "END_FOR",
            "EXTENDED_ARG",
            "KW_NAMES",
            "MAKE_CELL",
            "NOP",
            "NOT_TAKEN",
            "PRECALL",
            "PUSH_NULL",
            "RESUME",
        )
    },
    **{name: [("unary", tuple)] for name in ("LIST_TO_TUPLE", "INTRINSIC_LIST_TO_TUPLE")},
    **{name: [("unary", operator.pos)] for name in ("UNARY_POSITIVE", "INTRINSIC_UNARY_POSITIVE")},
    "UNARY_NEGATIVE": [("unary", operator.neg)],
    "UNARY_INVERT": [("unary", operator.invert)],
    "UNARY_NOT": [("unary", operator.not_)],
    "TO_BOOL": [("unary", operator.truth)],
    "POP_TOP": [("pop", None)],
    "POP_ITER": [("pop", None)],
    "RETURN_VALUE": [("return", None)],
    "GET_ITER": [("iterate", None)],
    "BINARY_SUBSCR": [("binary", operator.getitem)],
    "STORE_SUBSCR": [("store_item", None)],
    "BINARY_SLICE": [("build_slice", 2), ("binary", operator.getitem)],
    "STORE_SLICE": [("build_slice", 2), ("store_item", None)],
    "LIST_EXTEND": [("extend", None)],
    "LIST_APPEND": [("build_tuple", 1), ("extend", None)],
    "DICT_MERGE": [("merge_keywords", None)],
    "FORMAT_SIMPLE": [("constant", ""), ("format", None)],
    "FORMAT_WITH_SPEC": [("format", None)],
}

# These pass their argument on.
_RENAMED = {
    **dict.fromkeys(("LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_FAST_BORROW"), "load"),
    **dict.fromkeys(("LOAD_CONST", "LOAD_SMALL_INT"), "constant"),
    **dict.fromkeys(("LOAD_ATTR", "LOAD_METHOD"), "attribute"),
    **dict.fromkeys(("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"), "jump"),
    "STORE_FAST": "store",
    "DELETE_FAST": "delete",
    "LOAD_GLOBAL": "load_global",
    "STORE_ATTR": "store_attribute",
    "COPY": "copy",
    "SWAP": "swap",
    "BUILD_TUPLE": "build_tuple",
    "BUILD_LIST": "build_list",
    "CONVERT_VALUE": "convert",
    "BUILD_SLICE": "build_slice",
    "BUILD_STRING": "join_text",
    "UNPACK_SEQUENCE": "unpack",
    "UNPACK_EX": "unpack_starred",
    "FOR_ITER": "next",
}

_PAIRS = {
    "LOAD_FAST_LOAD_FAST": ("load", "load"),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("load", "load"),
    "STORE_FAST_LOAD_FAST": ("store", "load"),
    "STORE_FAST_STORE_FAST": ("store", "store"),
}

# What to call an opcode that has no meaning here, by a part of its name.
_CONSTRUCTS = {
    "LOAD_FAST_AND_CLEAR": "a comprehension",
    "ASSERTION": "`assert`",
    "COMMON_CONSTANT": "`assert`, or a generator",
    "RAISE": "`raise`",
    "GENERATOR": "a generator",
    "WITH": "`with`",
    "LOAD_SPECIAL": "`with`",
    "IMPORT": "`import`",
    "MATCH": "this pattern",
    "SUPER": "`super`",
    "CLASS": "defining a class",
    "FUNCTION": "a comprehension, or defining a function",
    "CLOSURE": "a comprehension, or defining a function",
    "_GLOBAL": "assigning to a global (store in an array instead)",
    "_DEREF": "assigning to a nonlocal (store in an array instead)",
    "DELETE": "`del`",
    "MAP": "a dict",
    "DICT": "a dict",
    "SET": "a set",
}


def _branch(opname: str, target: int) -> _Ops:
    if opname.endswith("_NONE"):
        name = "jump_if_false" if opname.endswith("NOT_NONE") else "jump_if_true"
        return [("constant", None), ("binary", operator.is_), (name, target)]
    jump = ("jump_if_true" if "TRUE" in opname else "jump_if_false", target)
    return [("copy", 1), jump, ("pop", None)] if opname.endswith("OR_POP") else [jump]


@dataclass(eq=False)
class Original:
    """The last constant of code that `jit` has rewritten."""

    code: CodeType


def as_written(code: CodeType) -> CodeType:
    last = code.co_consts[-1] if code.co_consts else None
    return last.code if isinstance(last, Original) else code


def _call(code: CodeType, ops: list[dis.Instruction], at: int) -> _Ops:
    op = ops[at]
    earlier = [x for x in ops[max(at - 4, 0) : at] if x.opname not in ("PRECALL", "EXTENDED_ARG")]
    if op.opname == "CALL_FUNCTION_EX":
        has_keywords = earlier[-1].opname != "PUSH_NULL" if op.arg is None else op.arg & 1
        return [*([] if has_keywords else [("keywords", 0)]), ("call_starred", None)]
    if op.opname == "CALL_KW":
        return [("call", op.arg)]
    names = code.co_consts[earlier[-1].arg or 0] if earlier[-1].opname == "KW_NAMES" else ()
    return [("constant", names), ("call", op.arg)]


def _translate(code: CodeType, ops: list[dis.Instruction], at: int) -> _Ops:
    op = ops[at]
    name, value = (op.argrepr if op.opname == "CALL_INTRINSIC_1" else op.opname), op.argval
    if name in ("POP_TOP", "POP_ITER") and _VERSION >= (3, 13) and ops[at - 1].opname == "END_FOR":
        # `next` itself drops the iterator at its end.
        return []
    if name in _FIXED:
        return _FIXED[name]
    if name in _RENAMED:
        return [(_RENAMED[name], value)]
    if name in _PAIRS:
        return list(zip(_PAIRS[name], value, strict=True))
    if "JUMP" in name and "_IF_" in name:
        return _branch(name, value)
    match name:
        case "CALL" | "CALL_KW" | "CALL_FUNCTION_EX":
            return _call(code, ops, at)
        case "BINARY_OP":
            return [("binary", _BINARY.get(op.argrepr) or _BINARY[op.argrepr.removesuffix("=")])]
        case "COMPARE_OP":
            return [("binary", _BINARY[value])]
        case "IS_OP":
            return [("binary", operator.is_not if value else operator.is_)]
        case "CONTAINS_OP":
            return [("swap", 2), ("binary", operator.contains), *[("unary", operator.not_)] * value]
        case "RETURN_CONST":
            return [("constant", value), ("return", None)]
        case "LOAD_DEREF":
            return [("load_cell" if value in code.co_freevars else "load", value)]
        case "STORE_DEREF" if value not in code.co_freevars:
            return [("store", value)]
        case "BUILD_MAP" if _feeds_a_call(ops, at):
            return [("keywords", value)]
        case "BUILD_CONST_KEY_MAP" if _feeds_a_call(ops, at):
            return [("named_keywords", value)]
        case "FORMAT_VALUE":
            conversion, has_spec = value
            spec: _Ops = [] if has_spec else [("constant", "")]
            convert: _Ops = [("swap", 2), ("convert", conversion), ("swap", 2)]
            return [*spec, *(convert if conversion else []), ("format", None)]
    known = (text for part, text in _CONSTRUCTS.items() if part in name)
    return [("refuse", next(known, f"this construct ({name})"))]


def _feeds_a_call(ops: list[dis.Instruction], at: int) -> bool:
    """Whether a dict has the place of a whole call, as that of its keywords does."""
    return any(
        op.opname == "CALL_FUNCTION_EX" and op.positions == ops[at].positions for op in ops[at:]
    )


def _translate_all(code: CodeType) -> Iterator[tuple[dis.Instruction, _Ops]]:
    ops = list(dis.get_instructions(code))
    # Entering `try` takes no instruction, so its handlers would silently be lost.
    guarded = {entry.start for entry in dis.Bytecode(code).exception_entries}  # type: ignore[attr-defined]
    for at, op in enumerate(ops):
        yield op, [("refuse", "`try`")] if op.offset in guarded else _translate(code, ops, at)


@functools.lru_cache(maxsize=256)
def decode(code: CodeType) -> list[Instruction]:
    if _VERSION > _NEWEST_PYTHON:
        raise UnsupportedError(
            "this release of cccl_mlir compiles the functions of Python {}.{} at the latest".format(
                *_NEWEST_PYTHON
            )
        )
    instructions: list[Instruction] = []
    indices = {}
    position = dis.Positions(code.co_firstlineno)
    for op, translation in _translate_all(code):
        indices[op.offset] = len(instructions)
        if op.positions and op.positions.lineno:
            position = op.positions
        instructions += (Instruction(name, argument, position) for name, argument in translation)
    return [
        x._replace(argument=indices[x.argument]) if x.name in JUMPS else x for x in instructions
    ]
