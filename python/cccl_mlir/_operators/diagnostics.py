"""Errors that show the user's line."""

import dis
import linecache
from types import BuiltinFunctionType, CodeType, ModuleType

from .._errors import CompileError, UnsupportedError
from .._ir.builder import quote

# An error keeps its class if it is one of these, and is otherwise a CompileError.
_KEPT = (
    UnsupportedError,
    CompileError,
    UnboundLocalError,
    NameError,
    AttributeError,
    IndexError,
    OverflowError,
    ZeroDivisionError,
    TypeError,
    ValueError,
)
# By module or function, what to write in place of its objects.
_ADVICE = {
    **dict.fromkeys(("random", "numpy.random"), "pass in random numbers, or hash an index"),
    **dict.fromkeys(("pandas", "polars", "cudf"), "pass in its columns as arrays"),
    **dict.fromkeys(
        ("time", "datetime", "posix.urandom"), "call it outside, and pass in its result"
    ),
}


def advice(value: object) -> str:
    """The end of a refusal of this object, function or method. It is empty if there is none."""
    owner = getattr(value, "__self__", value)
    module = owner.__name__ if isinstance(owner, ModuleType) else getattr(owner, "__module__", None)
    path = f"{module}.{value.__name__ if isinstance(value, BuiltinFunctionType) else ''}."
    found = (text for name, text in _ADVICE.items() if path.startswith(f"{name}."))
    return next((f" ({text})" for text in found), "")


def locate(code: CodeType, position: dis.Positions) -> str:
    """As MLIR spells a location."""
    return f"{quote(code.co_filename)}:{position.lineno}:{(position.col_offset or 0) + 1}"


def _excerpt(code: CodeType, position: dis.Positions) -> str:
    line = linecache.getline(code.co_filename, position.lineno or 0).rstrip()
    if not line:
        return f"    (in {code.co_qualname}, whose source Python has not kept)"
    if position.col_offset is None:
        return f"    {line.lstrip()}"
    # The columns count bytes.
    data = line.encode()
    end = position.end_col_offset if position.end_lineno == position.lineno else None
    before = data[: position.col_offset].decode(errors="replace").lstrip()
    marked = data[position.col_offset : end].decode(errors="replace")
    return f"    {line.lstrip()}\n    {' ' * len(before)}{'^' * max(len(marked), 1)}"


def has_line(error: Exception) -> bool:
    return "_place" in error.__dict__


def at_line(error: Exception, code: CodeType, position: dis.Positions) -> Exception:
    """`error` with the place where it arose, or where the function in which it did was called."""
    place = f"{code.co_filename}:{position.lineno}"
    if has_line(error):
        # Recursion would repeat one line.
        if error.__dict__["_place"] != place:
            error.args = (f"{error}\n{place}: called from here\n{_excerpt(code, position)}",)
        error.__dict__["_place"] = place
        return error
    kind = next((kind for kind in _KEPT if isinstance(error, kind)), None)
    cause = str(error) if kind else f"{type(error).__name__}: {error}"
    made = (kind or CompileError)(f"{place}: {cause}\n{_excerpt(code, position)}")
    made.__dict__["_place"] = place
    made.__cause__ = error.__cause__ if kind else error
    return made
