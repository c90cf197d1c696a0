import pytest

import cccl_mlir


@pytest.fixture(autouse=True)
def on_device(device):
    with cccl_mlir.settings(device=device):
        yield
