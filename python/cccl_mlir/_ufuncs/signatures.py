"""Numba's signatures, as strings or as its objects."""

import ast
import contextlib
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._conversion import find_dtype
from .._ir.types import KIND_RANKS, DType, is_number, kind_of, spell

# Those that NumPy lacks, or reads differently.
_NUMBAS_NAMES = {
    "boolean": "bool", "byte": "uint8", "char": "int8", "uchar": "uint8", "float_": "float32",
    "long_": "int64", "ssize_t": "int64", "size_t": "uint64",
}  # fmt: skip
_EXPECTED = "expected such as 'f8(f8, i4[:])', or a tuple of types"


class Parameter(NamedTuple):
    dtype: DType
    # 0 for a scalar.
    rank: int = 0

    def __str__(self) -> str:
        return f"{self.dtype}[{', '.join(':' * self.rank)}]" if self.rank else str(self.dtype)


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    # None for `void`, or if it is not stated.
    result: DType | None

    def __str__(self) -> str:
        result = "" if self.result is None else self.result
        is_lone = self.result is None and len(self.parameters) == 1
        return f"{result}({', '.join(map(str, self.parameters))}{',' * is_lone})"


def _of_dtype(dtype: DType) -> Parameter:
    spell(dtype)
    return Parameter(dtype)


def _named(name: str) -> Parameter | None:
    if name in ("void", "none"):
        return None
    dtype: DType = np.dtype(object)
    # NumPy reads other text as records, and warns of its old names for bytes.
    if name.isidentifier() and not re.fullmatch(r"a\d*", name):
        with contextlib.suppress(TypeError):
            known = _NUMBAS_NAMES.get(name, name)
            dtype = find_dtype(name) if name == "bfloat16" else np.dtype(known)
    if not is_number(dtype):
        raise TypeError(f"{name!r} is not the name of a number's type")
    return _of_dtype(dtype)


def _from_node(node: ast.expr) -> Parameter | None:
    match node:
        case ast.Name(name):
            return _named(name)
        case ast.Subscript(ast.Name(name), index) if element := _named(name):
            slices = index.elts if isinstance(index, ast.Tuple) else [index]
            if slices and all(isinstance(one, ast.Slice) for one in slices):
                return element._replace(rank=len(slices))
    raise TypeError(f"{ast.unparse(node)!r} is not a type")


def _from_object(type_: Any) -> Parameter | None:
    if isinstance(type_, ast.expr):
        return _from_node(type_)
    if isinstance(type_, str):
        return _from_node(_parse(type_))
    if isinstance(type_, np.dtype | type):
        return _of_dtype(np.dtype(type_))
    if hasattr(type_, "layout") and (element := _from_object(type_.dtype)):
        return element._replace(rank=type_.ndim)
    return None if type_ is None else _named(str(type_))


def _parse(text: str) -> ast.expr:
    # Python's parser would warn of what follows a backslash or a number.
    if re.fullmatch(r"[\w\s()\[\]:,]*", text) and not re.search(r"\b\d+[^\W\d]", text):
        with contextlib.suppress(SyntaxError, ValueError, MemoryError):
            return ast.parse(text.strip(), mode="eval").body
    raise TypeError(_EXPECTED)


def _read(given: Any) -> Signature:
    match _parse(given) if isinstance(given, str) else given:
        case ast.Call(func, args, []):
            result, types = _from_node(func), args
        case ast.Tuple(types) | tuple(types):
            result = None
        case _ if hasattr(given, "return_type"):
            result, types = _from_object(given.return_type), given.args
        case _:
            raise TypeError(_EXPECTED)
    parameters = tuple(parameter for x in types if (parameter := _from_object(x)))
    if len(parameters) != len(types) or (result and result.rank):
        raise TypeError("it has `void` as a parameter, or returns an array")
    return Signature(parameters, result.dtype if result else None)


def parse_signature(given: Any) -> Signature:
    """Such as "f8(f8, i4[:])", Numba's object for that, or a tuple of the parameters' types."""
    try:
        return _read(given)
    except (TypeError, RecursionError) as error:
        raise TypeError(f"{given!r} is not a signature: {error}") from None


def _is_whole(part: Any) -> bool:
    """Whether it is a signature, and not the type of one parameter."""
    if isinstance(part, str):
        return "(" in part
    return isinstance(part, tuple) or hasattr(part, "return_type")


def parse_signatures(given: Any) -> list[Signature]:
    """One signature, or a list or a tuple of them."""
    is_several = isinstance(given, list) or (
        isinstance(given, tuple) and any(map(_is_whole, given))
    )
    several = given if is_several else [] if given is None else [given]
    signatures = list(map(parse_signature, several))
    if len({len(signature.parameters) for signature in signatures}) > 1:
        raise TypeError("the signatures differ in their numbers of parameters")
    return signatures


def adapts(scalar: DType, dtype: DType) -> bool:
    """Whether a scalar may become a `dtype`, which may be narrower, but not of a lesser kind."""
    return KIND_RANKS.get(kind_of(scalar), 4) <= KIND_RANKS.get(kind_of(dtype), -1)


def no_match(
    name: str,
    dtypes: Sequence[DType],
    signatures: Sequence[Signature],
    problem: str = "no signature",
) -> TypeError:
    found, known = (", ".join(map(str, items)) for items in (dtypes, signatures))
    return TypeError(f"{name} has {problem} for ({found}); its signatures are {known}")
