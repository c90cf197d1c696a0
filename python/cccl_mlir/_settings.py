"""How the calls that trace Python are compiled."""

import contextlib
import os
from collections.abc import Iterator
from contextvars import ContextVar
from typing import NamedTuple

from ._dispatch import Recording
from ._native import read_environment


class Settings(NamedTuple):
    device: str | None = None
    backend: str | None = None
    checked: bool = False
    line_info: bool = False


_current = ContextVar("cccl_mlir.settings", default=Settings())  # noqa: B039
_get_current = _current.get


@contextlib.contextmanager
def settings(
    *,
    device: str | None = None,
    backend: str | None = None,
    checked: bool | None = None,
    line_info: bool | None = None,
) -> Iterator[None]:
    """Give these options of `compile` to every call that compiles Python, in this thread.

    An option that is left out keeps its value.
    """
    outer = _current.get()
    token = _current.set(
        Settings(
            outer.device if device is None else device,
            outer.backend if backend is None else backend,
            outer.checked if checked is None else bool(checked),
            outer.line_info if line_info is None else bool(line_info),
        )
    )
    try:
        yield
    finally:
        _current.reset(token)


def read_settings(recording: Recording) -> Settings:
    """The current settings, with nothing left to the environment."""
    given: Settings = recording.ask(_get_current)
    recording.ask(read_environment)
    device = given.device or os.environ.get("CCCL_MLIR_DEVICE") or "auto"
    backend = given.backend or os.environ.get("CCCL_MLIR_BACKEND") or "auto"
    # As in `compile`, a device that is named comes before the environment's back end.
    if given.device in ("host", "sim") and given.backend is None:
        backend = "auto"
    return given._replace(device=device, backend=backend)
