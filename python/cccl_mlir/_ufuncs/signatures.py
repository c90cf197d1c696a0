"""Numba's signatures, as strings or as its objects, and NumPy's layouts for gufuncs."""

import ast
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._conversion import find_dtype
from .._ir.types import DType, is_number, kind_of

_NUMBAS_NAMES = {"boolean": "bool", "byte": "uint8", "float_": "float32", "long_": "int64"}
_KINDS = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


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
        return f"{result}({', '.join(map(str, self.parameters))})"


def _named(name: str) -> Parameter | None:
    if name in ("void", "none"):
        return None
    try:
        dtype = find_dtype(name) if name == "bfloat16" else np.dtype(_NUMBAS_NAMES.get(name, name))
    except TypeError:
        dtype = np.dtype(object)
    if not is_number(dtype):
        raise TypeError(f"{name!r} is not the name of a number's type")
    return Parameter(dtype)


def _from_node(node: ast.expr) -> Parameter | None:
    match node:
        case ast.Name(name):
            return _named(name)
        case ast.Subscript(ast.Name(name), index) if element := _named(name):
            slices = index.elts if isinstance(index, ast.Tuple) else [index]
            if all(isinstance(one, ast.Slice) for one in slices):
                return element._replace(rank=len(slices))
    raise TypeError(f"{ast.unparse(node)!r} is not a type")


def _from_object(type_: Any) -> Parameter | None:
    if isinstance(type_, ast.expr):
        return _from_node(type_)
    if isinstance(type_, str):
        return _from_node(_parse(type_))
    if isinstance(type_, np.dtype | type):
        return Parameter(np.dtype(type_))
    if type_ is not None and hasattr(type_, "ndim") and (element := _from_object(type_.dtype)):
        return element._replace(rank=type_.ndim)
    return None if type_ is None else _named(str(type_))


def _parse(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise TypeError(f"{text!r} is not a signature") from None


def parse_signature(given: Any) -> Signature:
    """Such as "f8(f8, i4[:])", Numba's object for that, or a tuple of the parameters' types."""
    match _parse(given) if isinstance(given, str) else given:
        case ast.Call(func, args, []):
            result, types = _from_node(func), args
        case ast.Tuple(types) | tuple(types):
            result = None
        case _ if hasattr(given, "return_type"):
            result, types = _from_object(given.return_type), given.args
        case _:
            raise TypeError(f"{given!r} is not a signature")
    parameters = tuple(parameter for x in types if (parameter := _from_object(x)))
    if len(parameters) != len(types) or (result and result.rank):
        raise TypeError(f"{given!r} has `void` as a parameter, or returns an array")
    return Signature(parameters, result.dtype if result else None)


def parse_signatures(given: Any) -> list[Signature]:
    """One signature, or a list of them."""
    several = given if isinstance(given, list) else [] if given is None else [given]
    signatures = list(map(parse_signature, several))
    if len({len(signature.parameters) for signature in signatures}) > 1:
        raise TypeError("the signatures differ in their numbers of parameters")
    return signatures


def adapts(scalar: DType, dtype: DType) -> bool:
    """Whether a scalar may become a `dtype`, which may be narrower, but not of a lesser kind."""
    return _KINDS.get(kind_of(scalar), 4) <= _KINDS[kind_of(dtype)]


def no_match(
    name: str,
    dtypes: Sequence[DType],
    signatures: Sequence[Signature],
    problem: str = "no signature",
) -> TypeError:
    found, known = (", ".join(map(str, items)) for items in (dtypes, signatures))
    return TypeError(f"{name} has {problem} for ({found}); its signatures are {known}")


Core = tuple[str, ...]


def parse_layout(layout: str) -> tuple[list[Core], list[Core]]:
    """The names of each input's and each output's dimensions, from such as "(m,n),(n)->(m)"."""
    name = r"[^\W\d]\w*"
    core = rf"\((?:{name}(?:,{name})*,?)?\)"
    cores = rf"{core}(?:,{core})*"
    text = re.sub(r"\s*([(),]|->)\s*", r"\1", layout)
    if not re.fullmatch(f"{cores}->{cores}", text):
        raise ValueError(f"{layout!r} is not a layout such as '(m,n),(n)->(m)'")
    inputs, outputs = (
        [tuple(re.findall(name, one)) for one in re.findall(core, side)]
        for side in text.split("->")
    )
    if unknown := sorted({x for one in outputs for x in one} - {x for one in inputs for x in one}):
        raise NameError(f"no input has the dimension {', '.join(unknown)} of {layout!r}")
    return inputs, outputs
