"""The programs of traced calls. Each is compiled once in a process."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._compile import compile, deserialize, make_options
from ._native import EmitKind, Function, Program, emit
from ._settings import Settings

_SOURCE_NAME = "<python>"

# From the arguments and a stream to the results.
Call = Callable[[list[Any], int | None], list[Any]]


class Module(NamedTuple):
    """One function of IR, and what it links."""

    ir: str
    # Of all but the locations, so that the same operator in another file is the same module.
    digest: str
    link: tuple[bytes | str, ...]
    prints: bool


_programs: dict[tuple[str, Settings], Program] = {}


def get_program(module: Module, settings: Settings, stored: bytes | None = None) -> Program:
    """`stored` is the module's serialized program, if there is one."""
    key = module.digest, settings
    if (program := _programs.get(key)) is not None:
        return program
    if stored is None:
        program = compile(module.ir, link=module.link, name=_SOURCE_NAME, **settings._asdict())
    else:
        program = deserialize(stored)
    return _programs.setdefault(key, program)


def clear_programs() -> None:
    _programs.clear()


def emit_module(module: Module, settings: Settings, archs: Sequence[int], kind: EmitKind) -> bytes:
    """Compile for GPUs that need not be here."""
    options = make_options(link=module.link, **settings._replace(device=None)._asdict())
    options.set("arch", ",".join(f"sm_{arch}" for arch in archs))
    return emit(_SOURCE_NAME, module.ir.encode(), options, kind)


class _PrintingFunction:
    """Waits for its output, which a GPU holds back until then, and keeps it in order."""

    def __init__(self, program: Program, function: Function) -> None:
        self._program = program
        self._function = function
        self.scratch_size: Callable[..., int] = function.scratch_size

    def __call__(self, *args: object, stream: int | None = None, scratch: Any = None) -> Any:
        return self._in_order(lambda: self._function(*args, stream=stream, scratch=scratch), stream)

    def _call_with(self, args: list[Any], stream: int | None) -> Any:
        return self._in_order(lambda: self._function._call_with(args, stream), stream)

    def _in_order(self, call: Callable[[], Any], stream: int | None) -> Any:
        if sys.stdout is not None:
            sys.stdout.flush()
        results = call()
        self._program.synchronize(stream)
        return results


def _with_dtype(result: Any, dtype: np.dtype[Any]) -> Any:
    if result.dtype == dtype:
        return result
    return result.view(dtype) if isinstance(result, np.ndarray) else result._view(dtype)


def returning(function: Function | _PrintingFunction, dtypes: Sequence[np.dtype[Any]]) -> Call:
    """`function`, whose results get the signs and names that the IR lacks."""
    # The IR says all about bools, signed integers, floats and complex numbers.
    if all(dtype.char in "?bhilefdFD" for dtype in dtypes):
        return function._call_with
    return lambda args, stream: list(map(_with_dtype, function._call_with(args, stream), dtypes))


def get_function(
    module: Module, settings: Settings, stored: bytes | None = None
) -> Function | _PrintingFunction:
    program = get_program(module, settings, stored)
    function = program[program.function_names[0]]
    return _PrintingFunction(program, function) if module.prints else function
