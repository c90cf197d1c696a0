"""A public name must keep working, so none may appear by accident, or without the manual."""

import importlib
import pkgutil
import re

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import compute

from .manual import PAGES, read

ALGORITHMS = """
    adjacent_difference binary_transform exclusive_scan exclusive_scan_by_key histogram_even
    histogram_range inclusive_scan inclusive_scan_by_key lower_bound merge merge_sort radix_sort
    reduce_by_index reduce_by_key reduce_into run_length_encode segmented_exclusive_scan
    segmented_inclusive_scan segmented_reduce segmented_sort select three_way_partition top_k
    unary_transform unique unique_by_key upper_bound"""
ITERATORS = """
    CacheModifiedInputIterator ConstantIterator CountingIterator DiscardIterator PermutationIterator
    ReverseIterator ShuffleIterator TransformIterator TransformOutputIterator ZipIterator"""
COMPUTE = f"""{ALGORITHMS} {" make_".join(["", *ALGORITHMS.split()])} {ITERATORS}
    CompiledAlgorithm Determinism DoubleBuffer OpKind ProxyArray ProxyValue RawOp SortOrder
    clear_all_caches clear_pch_cache deserialize gpu_struct iterators op pch_cache_dir serialize
    types"""
MODULES = {
    "": """CompileError DeviceArray DeviceUnavailableError Error ExecutionError ExternalOperator
        Function Program UnsupportedError __version__ associative_reduce associative_scan atomic
        bulk compile compute cupy deserialize guvectorize jit reduce settings top_k vectorize""",
    ".atomic": "add and_ cas exch max min or_ sub xor",
    ".compute": COMPUTE,
    ".compute.algorithms": COMPUTE,
    ".compute.determinism": "Determinism",
    ".compute.iterators": f"{ITERATORS} IteratorBase",
    ".compute.op": "OpAdapter OpKind RawOp make_op_adapter",
    ".compute.struct": "gpu_struct",
    ".compute.types": """TypeDescriptor boolean float16 float32 float64 from_numpy_dtype int8 int16
        int32 int64 pointer struct to_ctypes_type uint8 uint16 uint32 uint64""",
    ".compute.typing": "DeviceArrayLike GpuStruct Items IteratorT Operator StreamLike",
    ".cupy": "ENTRIES call_counts install uninstall",
}


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_public_modules():
    found = pkgutil.walk_packages(cccl_mlir.__path__, "cccl_mlir.")
    paths = {x.name.removeprefix("cccl_mlir") for x in found if "._" not in x.name}
    assert paths | {""} == MODULES.keys()


@pytest.mark.parametrize("path", MODULES)
def test_a_modules_names(path):
    module = importlib.import_module(f"cccl_mlir{path}")
    assert sorted(module.__all__) == sorted(MODULES[path].split())
    assert all(hasattr(module, name) for name in module.__all__)
    own = [
        x
        for x in public(vars(module))
        if getattr(vars(module)[x], "__module__", 0) == module.__name__
    ]
    assert set(own) <= set(module.__all__)


def test_the_attributes_of_what_the_package_makes():
    x, count = np.zeros(1), compute.CountingIterator(0)
    iterators = [
        *(count, count + 1, compute.ConstantIterator(0), compute.DiscardIterator()),
        *(compute.CacheModifiedInputIterator(x), compute.PermutationIterator(x, count)),
        *(compute.ReverseIterator(x), compute.ShuffleIterator(3), compute.ZipIterator(x)),
        *(compute.TransformIterator(x, abs), compute.TransformOutputIterator(x, abs)),
    ]
    for made, names in [
        (cccl_mlir.DeviceArray, "copy_to_host dtype shape strides"),
        (cccl_mlir.Function, "name scratch_size"),
        (cccl_mlir.Program, "device function_names remarks reused serialize synchronize"),
        (cccl_mlir.ExternalOperator("f"), "state"),
        (cccl_mlir.jit(abs), "explain mlir py_func"),
        (cccl_mlir.vectorize(abs), "accumulate identity outer py_func reduce"),
        (cccl_mlir.guvectorize("()->()")(abs), "nin nout py_func signature"),
        (cccl_mlir.reduce(max), ""),
        (compute.CompiledAlgorithm, "get_cubin get_ptx mlir serialize"),
        (compute.DoubleBuffer(x, x), "alternate current d_buffers selector"),
        (compute.ProxyArray("f4"), "dtype"),
        (compute.gpu_struct({"a": "f4"})(0), "a dtype"),
        (compute.types.int8, "alignment dtype fields pointer size"),
        *((iterator, "advance value_type") for iterator in iterators),
    ]:
        assert public(dir(made)) == set(names.split()), made


@pytest.mark.parametrize("path", ["", ".atomic", ".compute", ".cupy"])
def test_the_manual_has_each_name(path):
    code = " ".join(re.findall(r"`([^`\n]+)`", "".join(map(read, PAGES))))
    names = {name.removeprefix("make_") for name in MODULES[path].split()}
    assert names - set(re.findall(r"\w+", code)) == set()
