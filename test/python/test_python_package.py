"""What importing does, the stubs, and programs in pickles and with the caller's scratch memory."""

import ast
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from python_programs import INCREMENT, SUM, assert_same

import cccl_mlir
from cccl_mlir import _native

SORT = """
func.func @sort(%x: memref<?xi32>) {
  cccl.sort by [signed] ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
  return
}
"""


def test_importing_loads_nothing_of_cuda_or_of_other_libraries():
    code = "import sys, cccl_mlir.compute; print(*sys.modules, open('/proc/self/maps').read())"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "libcccl-mlir" in loaded
    for name in "libcuda", "libnvvm", "libnvrtc", "libnvJitLink":
        assert name not in loaded
    assert not {"numba", "cupy", "torch", "jax", "ml_dtypes"} & set(loaded.split())


def test_the_package_alone_does_not_load_numpy():
    code = "import sys, cccl_mlir; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_every_public_name_is_there():
    for module in cccl_mlir, cccl_mlir.compute:
        assert all(getattr(module, name) is not None for name in module.__all__)
        assert set(module.__all__) <= set(dir(module))


def test_the_stubs_have_the_native_modules_names():
    folder = Path(cccl_mlir.__file__).parent
    assert (folder / "py.typed").exists()
    stubs = ast.parse((folder / "_native.pyi").read_text()).body

    def public(names):
        return {name for name in names if not name.startswith("_")}

    def declared(body):
        targets = (node.target for node in body if isinstance(node, ast.AnnAssign))
        return {node.id for node in targets} | {node.name for node in body if hasattr(node, "name")}

    assert public(declared(stubs)) == public(vars(_native))
    for node in stubs:
        if isinstance(node, ast.ClassDef) and not node.bases:
            assert public(declared(node.body)) == public(vars(getattr(_native, node.name)))


def test_programs_and_functions_pickle(device):
    program = cccl_mlir.compile(INCREMENT, device=device)
    loaded, function = pickle.loads(pickle.dumps((program, program[program.function_names[0]])))
    assert loaded.reused
    x = np.int32([1, 2])
    loaded(x)
    function(x)
    assert_same(x, np.int32([3, 4]))


@pytest.mark.devices("sim", "cuda")
def test_the_callers_scratch_memory(device):
    xp = pytest.importorskip("cupy") if device == "cuda" else np
    sort = cccl_mlir.compile(SORT, device=device)["sort"]
    x = xp.arange(20_000, 0, -1, dtype="i4")
    scratch = xp.zeros(sort.scratch_size(x), "u1")
    with pytest.raises((ValueError, MemoryError), match="scratch"):
        sort(x, scratch=scratch[:100])
    with pytest.raises(ValueError, match="scratch: expected a contiguous, writable array"):
        sort(x, scratch=scratch[::2])
    assert x[0] == 20_000
    sort(x, scratch=scratch)
    assert x.tolist() == list(range(1, 20_001))
    assert scratch.any()
    with pytest.raises(ValueError, match="has results"):
        cccl_mlir.compile(SUM, device=device)(xp.ones(3, "f4"), scratch=scratch)


def test_an_unaligned_host_array_is_read(device):
    x = np.frombuffer(bytearray(b"." + np.float32([1, 2, 4, 8]).tobytes()), "f4", offset=1)
    assert cccl_mlir.compile(SUM, device=device)(x[::-2]) == 10
    with pytest.raises(ValueError, match="aligned to 4 bytes"):
        cccl_mlir.compile(INCREMENT, device=device)(x.view("i4"))


def test_a_long_body_is_not_copied_for_many_items():
    def long(x):
        for _ in (0,) * 200:
            x = x * x + 3
        return x

    array = cccl_mlir.compute.ProxyArray("f4")
    made = cccl_mlir.compute.make_unary_transform(
        d_in=array, d_out=array, op=long, compute_capability=90
    )
    # One copy is for whole tiles, and one for the last.
    assert 200 <= made.get_ptx().count("fma.rn.f32") <= 2 * 2 * 200
