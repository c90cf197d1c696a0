"""Puts our decorators in place of Numba's, before its tests import them."""

import importlib

import numpy as np
import pytest

import cccl_mlir

EXCLUDED = {
    "test_inefficient_launch_configuration": (
        "tests internals: it sets Numba's own configuration, and expects its own class of warning "
        "about the grid that Numba chose"
    ),
}


def pytest_configure():
    # numba-cuda 0.30 needs this name, which NumPy 2.5 removed.
    if not hasattr(np, "row_stack"):
        vars(np)["row_stack"] = np.vstack
    numba, cuda = map(importlib.import_module, ("numba", "numba.cuda"))
    numba.vectorize = cuda.vectorize = cccl_mlir.vectorize
    numba.guvectorize = cuda.guvectorize = cccl_mlir.guvectorize
    cuda.reduce = cuda.Reduce = cccl_mlir.reduce


@pytest.fixture(scope="class")
def initialize_from_pytest_config(request):
    """Numba's test classes ask for it, but its conftest.py is not in the package."""
    request.cls._dump_failed_filechecks = False


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if item.name in EXCLUDED])
    items[:] = [item for item in items if item.name not in EXCLUDED]


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("excluded")
    for name, reason in EXCLUDED.items():
        terminalreporter.line(f"{name} {reason}")
