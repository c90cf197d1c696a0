import pytest

import cccl_mlir


@pytest.fixture
def on_device(device):
    with cccl_mlir.settings(device=device):
        yield device


@pytest.fixture
def on_native(on_device, backend):
    """For large tables: both back ends compile an operator's body in the same way."""
    if backend == "cub":
        pytest.skip("the native back end covers this")
    return on_device


@pytest.fixture
def on_host():
    with cccl_mlir.settings(device="host"):
        yield
