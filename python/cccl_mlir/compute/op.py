"""Operators that are not Python callables."""

import enum
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from .._operators.external import ExternalOperator

__all__ = ["OpAdapter", "OpKind", "RawOp", "make_op_adapter"]


class OpKind(enum.IntEnum):
    """The function objects of C++. DIVIDES and MODULUS of integers round towards zero."""

    PLUS = 2
    MINUS = enum.auto()
    MULTIPLIES = enum.auto()
    DIVIDES = enum.auto()
    MODULUS = enum.auto()
    EQUAL_TO = enum.auto()
    NOT_EQUAL_TO = enum.auto()
    GREATER = enum.auto()
    LESS = enum.auto()
    GREATER_EQUAL = enum.auto()
    LESS_EQUAL = enum.auto()
    LOGICAL_AND = enum.auto()
    LOGICAL_OR = enum.auto()
    LOGICAL_NOT = enum.auto()
    BIT_AND = enum.auto()
    BIT_OR = enum.auto()
    BIT_XOR = enum.auto()
    BIT_NOT = enum.auto()
    IDENTITY = enum.auto()
    NEGATE = enum.auto()
    MINIMUM = enum.auto()
    MAXIMUM = enum.auto()


class RawOp(ExternalOperator):
    """An ExternalOperator in LTO-IR, with the arguments that `cuda.compute` has."""

    def __init__(
        self,
        *,
        ltoir: bytes,
        name: str,
        state: bytes = b"",
        state_alignment: int = 1,
        extra_ltoirs: Iterable[bytes] | None = None,
        host_library: str | os.PathLike[str] | None = None,
    ) -> None:
        super().__init__(
            name,
            ltoir=[ltoir, *(extra_ltoirs or ())],
            host_library=host_library,
            state=state,
            state_alignment=state_alignment,
        )


OpAdapter: TypeAlias = Callable[..., Any] | OpKind


def make_op_adapter(op: OpAdapter) -> OpAdapter:
    """`op` itself, since operators need no wrapping here."""
    return op
