"""From IR to a Program."""

import operator
import os
from collections.abc import Iterable, Mapping

from ._errors import CompileError
from ._native import Function, Options, Program

LinkInput = str | os.PathLike[str] | bytes | bytearray | memoryview


def compile(
    ir: str | bytes,
    *,
    device: str | None = None,
    backend: str | None = None,
    function: str | None = None,
    link: Iterable[LinkInput] = (),
    tuning: Mapping[str, int] | None = None,
    checked: bool = False,
    fuse: bool = True,
    line_info: bool = False,
    cache: bool = True,
    name: str = "<ir>",
) -> Program:
    """Compile MLIR text or bytecode.

    Args:
        ir: The IR itself, not a path.
        device: "auto", "cuda", "host" or "sim". The default is
            $CCCL_MLIR_DEVICE, or "auto", which is "cuda" where there is a GPU
            and "host" elsewhere.
        backend: "auto", "native" or "cub", which needs the device "cuda". The default is
            $CCCL_MLIR_BACKEND, or "auto".
        function: The one function to compile, in place of every entry point.
        link: What defines the external functions: LTO-IR as bytes, and paths of
            LTO-IR, CUDA C++ (.cu) and host shared libraries. Each device uses
            the kinds that it can run.
        tuning: Tile overrides, such as {"block_threads": 64}.
        checked: Report bad offsets, edges and indices, even where that waits
            for the device. Nothing is then fused.
        fuse: False gives each op its own kernels. The program's `remarks` say what was fused.
        line_info: Give the kernels the lines of the IR's locations, for a profiler.
        cache: False leaves the program out of the disk cache.
        name: What diagnostics call the IR.

    Raises:
        CompileError: The IR or a link input was rejected.
        DeviceUnavailableError: The device cannot be used on this machine.
        ValueError: An option is invalid, or a link file cannot be read.
    """
    if not isinstance(ir, str | bytes):
        fix = "; read the file" * isinstance(ir, os.PathLike)
        raise TypeError(f"ir: expected str or bytes, found {type(ir).__name__}{fix}")
    if isinstance(ir, str) and ir.endswith((".mlir", ".mlirbc")) and "//" not in ir:
        raise CompileError(f"ir: expected IR, found the path {ir!r}; read the file")

    options = make_options(
        device=device,
        backend=backend,
        function=function,
        link=link,
        tuning=tuning,
        checked=checked,
        fuse=fuse,
        line_info=line_info,
        cache=cache,
    )
    source = ir.encode() if isinstance(ir, str) else ir
    return Program(_check_text("name", name), source, options)


def make_options(
    *,
    device: str | None,
    backend: str | None,
    link: Iterable[LinkInput],
    checked: bool,
    line_info: bool,
    function: str | None = None,
    tuning: Mapping[str, int] | None = None,
    fuse: bool = True,
    cache: bool = True,
) -> Options:
    options = Options()
    settings = {
        "device": device,
        "backend": backend,
        "function": function,
        "tuning": _format_tuning(tuning) if tuning else None,
        "checked": "true" if checked else None,
        "fuse": None if fuse else "false",
        "line-info": "true" if line_info else None,
        "cache": None if cache else "false",
    }
    for option, value in settings.items():
        if value is not None:
            options.set(option, _check_text(option, value))
    _add_link_inputs(options, link)
    return options


def deserialize(data: bytes | bytearray | memoryview) -> Program:
    """Load what `Program.serialize` gave, for the device that it had.

    With another build of cccl_mlir, or another kind of GPU or CPU, the program is compiled again.
    The bytes hold machine code, so load only those that you trust.

    Raises:
        ValueError: The bytes are damaged, or from a later release.
        DeviceUnavailableError: The device cannot be used on this machine.
    """
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"data: expected bytes, found {type(data).__name__}")
    return Program(bytes(data))


def load_function(data: bytes, name: str) -> Function:
    """Pickles of a Function name this."""
    return deserialize(data)[name]


def _check_text(what: str, text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{what}: expected str, found {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{what}: {text!r} has a null character")
    return text


def _format_tuning(tuning: Mapping[str, int]) -> str:
    if not isinstance(tuning, Mapping):
        raise TypeError(f"tuning: expected a dict, found {type(tuning).__name__}")
    return ",".join(
        f"{key.replace('_', '-')}={operator.index(value)}" for key, value in tuning.items()
    )


def _add_link_inputs(options: Options, link: Iterable[LinkInput]) -> None:
    if isinstance(link, str | bytes | os.PathLike):
        raise TypeError("link: expected a list; put a single input in brackets")
    for index, item in enumerate(link):
        what = f"link[{index}]"
        if isinstance(item, bytes | bytearray | memoryview):
            options.add_lto_ir(what, bytes(item))
        elif isinstance(item, str | os.PathLike):
            options.add_link_file(os.fsencode(_check_text(what, os.fspath(item))))
        else:
            raise TypeError(f"{what}: expected a path or bytes, found {type(item).__name__}")
