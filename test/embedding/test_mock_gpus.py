"""Compiling for `cuda` on the runtime's mock driver, whose two GPUs are sm_90 and sm_86."""

import shutil
import sys

import pytest

from .conftest import ROOT

# The first use on each GPU, and then the number of programs in the cache.
CHILD = """
import ctypes, pathlib, sys, numpy
from embedding import capi, programs
driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
sort = capi.Library(sys.argv[1]).compile(programs.SORT_IN_PLACE, "cuda")
for ordinal in map(int, sys.argv[2:]):
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), ordinal)
    driver.cuCtxPushCurrent_v2(context)
    assert sort.get_scratch_size(numpy.zeros(10000, "i4")) > 80000
    print(len(list(pathlib.Path("cache").glob("*.cccl-cache"))))
"""


@pytest.fixture
def count_entries(install):
    mock = install.lib.parent / "test" / "Runtime" / "mock-driver"
    if not mock.exists():
        pytest.skip("only a build folder has the mock driver")

    def run(*ordinals, **environment):
        environment |= {
            "CCCL_MLIR_BACKEND": "native",
            "CCCL_MLIR_CACHE_DIR": "cache",
            "LD_LIBRARY_PATH": str(mock),
            "PYTHONPATH": str(ROOT / "test"),
        }
        command = sys.executable, "-c", CHILD, install.lib / "libcccl-mlir.so", *ordinals
        return [int(line) for line in install.run(*command, **environment).split()]

    return run


def test_another_architecture_is_compiled_at_its_first_use(count_entries):
    assert count_entries("0", "1", "0", "1") == [1, 2, 2, 2]
    assert count_entries("1") == [2]


def test_another_toolkit_misses(count_entries, toolkit, tmp_path):
    other = tmp_path / "toolkit"
    shutil.copytree(toolkit / "nvvm" / "libdevice", other / "nvvm" / "libdevice")
    for folder in ("lib", "lib64", "nvvm/lib64"):
        (other / folder).symlink_to(toolkit / folder)
    counts = [
        count_entries("0", CCCL_MLIR_CUDA_ROOT=str(path)) for path in (toolkit, other, toolkit)
    ]
    assert counts == [[1], [2], [2]]
