import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import _programs

from .support import Arrays


@pytest.fixture
def xp(device):
    """Arrays on the device, which the test's algorithms run on."""
    with cccl_mlir.settings(device=device):
        yield Arrays(device)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def compiles(monkeypatch):
    """The IR of each compile from here on."""
    seen, compile_ = [], _programs.compile

    def counted(ir, **options):
        seen.append(ir)
        return compile_(ir, **options)

    monkeypatch.setattr(_programs, "compile", counted)
    return seen
