"""The programs of traced calls. Each is compiled once in a process."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._compile import compile, deserialize, make_options
from ._native import EmitKind, Function, Program, emit
from ._settings import Settings

_SOURCE_NAME = "<python>"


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
        if sys.stdout is not None:
            sys.stdout.flush()
        results = self._function(*args, stream=stream, scratch=scratch)
        self._program.synchronize(stream)
        return results


def _with_dtype(result: Any, dtype: np.dtype[Any]) -> Any:
    if result.dtype == dtype:
        return result
    return result.view(dtype) if isinstance(result, np.ndarray) else result._view(dtype)


def returning(
    function: Callable[..., Any], dtypes: Sequence[np.dtype[Any]]
) -> Callable[..., Sequence[Any]]:
    """`function`, with a list of its results. They get the signs and names that the IR lacks."""
    is_single = len(dtypes) == 1
    # The IR says all about bools, signed integers, floats and complex numbers.
    lacks_nothing = all(dtype.char in "?bhilefdFD" for dtype in dtypes)

    def call(*args: object, stream: int | None = None) -> Sequence[Any]:
        result = function(*args, stream=stream)
        results = (result,) if is_single else result or ()
        return results if lacks_nothing else list(map(_with_dtype, results, dtypes))

    return call


def get_function(
    module: Module, settings: Settings, stored: bytes | None = None
) -> Function | _PrintingFunction:
    program = get_program(module, settings, stored)
    function = program[program.function_names[0]]
    return _PrintingFunction(program, function) if module.prints else function
