import functools

import pytest

import cccl_mlir
from cccl_mlir import _programs


@pytest.fixture
def on_device(device):
    with cccl_mlir.settings(device=device):
        yield device


@pytest.fixture
def on_native(on_device, backend, monkeypatch):
    """For large tables: both back ends compile an operator's body in the same way."""
    if backend == "cub":
        pytest.skip("the native back end covers this")
    # A kernel holds a copy of the body for each item of a thread, and NVVM is slow on so many.
    compile_small = functools.partial(_programs.compile, tuning={"items_per_thread": 1})
    monkeypatch.setattr(_programs, "compile", compile_small)
    return on_device


@pytest.fixture
def on_host():
    with cccl_mlir.settings(device="host"):
        yield
