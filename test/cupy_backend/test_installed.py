"""CuPy's own routines, with the entries installed."""

import importlib
import threading

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir.cupy import ENTRIES, call_counts, install, uninstall

from .support import assert_same, assert_same_bits, draw

pytestmark = pytest.mark.devices("cuda")

# For each entry, a routine that reaches it, as a function of NumPy or CuPy and a matrix.
ROUTINES = {
    "thrust.sort": lambda xp, x: xp.sort(x),
    "thrust.argsort": lambda xp, x: xp.argsort(x.ravel(), kind="stable"),
    "thrust.lexsort": lambda xp, x: xp.lexsort(x),
    "cub.device_reduce": lambda xp, x: x.sum(),
    "cub.device_segmented_reduce": lambda xp, x: x.max(axis=1),
    "cub.device_scan": lambda xp, x: x.cumsum(),
    "cub.device_histogram": lambda xp, x: xp.bincount(x.ravel()),
}
MATRIX = np.random.default_rng(0).integers(0, 1000, (3, 50_000))


@pytest.fixture
def cupy(device):
    with install():
        yield importlib.import_module("cupy")


def get_entries():
    places = (f"cupy.cuda.{entry}".rsplit(".", 1) for entry in ENTRIES)
    return [getattr(importlib.import_module(module), name) for module, name in places]


def test_installing_nests_and_repeats(device):
    stock = get_entries()
    with install():
        ours = get_entries()
        assert all(a != b for a, b in zip(stock, ours, strict=True))
        with install():
            pass
        assert get_entries() == ours
    assert get_entries() == stock
    install()
    with install():
        install()
    assert get_entries() == ours
    with install():
        uninstall()
        assert get_entries() == stock
    uninstall()
    with pytest.raises(ZeroDivisionError), cccl_mlir.cupy.install():
        _ = 1 / 0
    assert get_entries() == stock


@pytest.mark.parametrize("entry", ENTRIES)
def test_calls_are_counted_only_while_installed(cupy, entry):
    x, before = cupy.array(MATRIX), call_counts()
    assert_same(ROUTINES[entry](cupy, x).get(), ROUTINES[entry](np, MATRIX))
    after = call_counts()
    assert (after - before)[entry] == 1
    uninstall()
    ROUTINES[entry](cupy, x)
    assert call_counts() == after


def test_work_is_queued_on_the_current_stream_with_no_wait(cupy):
    fill_late = cupy.RawKernel(
        """extern "C" __global__ void fill_late(long long *to, const long long *from, int n) {
          for (long long start = clock64(); clock64() - start < 600000000;) {}
          for (int i = threadIdx.x; i < n; i += blockDim.x) to[i] = from[i];
        }""",
        "fill_late",
    )
    # `bincount` itself waits, for the largest item.
    routines = [ROUTINES[entry] for entry in ENTRIES[:-1]]
    with cupy.cuda.Stream(non_blocking=True) as stream:
        source, x = cupy.array(MATRIX), cupy.zeros(MATRIX.shape, np.int64)
        # Compile, and fill the pool.
        results = [routine(cupy, x) for routine in routines]
        del results
        fill_late((1,), (256,), (x, source, np.int32(x.size)))
        results = [routine(cupy, x) for routine in routines]
        assert not stream.done
        for routine, result in zip(routines, results, strict=True):
            assert_same(result.get(), routine(np, MATRIX))


# Besides the result, CuPy allocates row numbers for a sort. A reduction uses the workspace.
@pytest.mark.parametrize(
    ("entry", "count"), [("thrust.sort", 3), ("cub.device_reduce", 1), ("cub.device_scan", 2)]
)
def test_scratch_comes_from_the_allocator(cupy, entry, count):
    x, pool, sizes = cupy.array(MATRIX), cupy.cuda.MemoryPool(), []

    def allocate(size):
        sizes.append(size)
        return pool.malloc(size)

    with cupy.cuda.using_allocator(allocate):
        result = ROUTINES[entry](cupy, x)
    assert len(sizes) == count
    assert_same(result.get(), ROUTINES[entry](np, MATRIX))
    del result
    assert pool.used_bytes() == 0


def test_a_failed_allocation_leaves_the_input(cupy):
    x, pool = cupy.array(MATRIX.ravel()), cupy.cuda.MemoryPool()
    pool.set_limit(size=1024)
    with cupy.cuda.using_allocator(pool.malloc), pytest.raises(MemoryError):
        x.sort()
    assert_same(x.get(), MATRIX.ravel())
    x.sort()
    assert_same(x.get(), np.sort(MATRIX, axis=None))


def test_a_new_thread(cupy):
    x, totals = cupy.array(MATRIX), []
    thread = threading.Thread(target=lambda: totals.append(int(x.sum())))
    thread.start()
    thread.join()
    assert totals == [MATRIX.sum()]


def test_each_gpu(cupy):
    for ordinal in range(min(cupy.cuda.runtime.getDeviceCount(), 2)):
        with cupy.cuda.Device(ordinal):
            assert_same(cupy.sort(cupy.array(MATRIX)).get(), np.sort(MATRIX))


@pytest.mark.parametrize("dtype", ["f2", "f4", "c16"])
def test_nans_sort_last_whatever_their_sign(cupy, dtype):
    x = draw((40, 30), dtype)
    for axis in None, 0, 1:
        assert_same_bits(cupy.sort(cupy.array(x), axis).get(), np.sort(x, axis, kind="stable"))


@pytest.mark.parametrize(
    "routine",
    [
        lambda xp, x: xp.unique(x),
        lambda xp, x: xp.unique(x, return_index=True)[1],
        lambda xp, x: xp.percentile(x, [25, 50], axis=1),
        lambda xp, x: xp.intersect1d(x[0, :99], x[1, :99]),
        lambda xp, x: xp.union1d(x[0], x[1]),
        lambda xp, x: xp.isin(x[0], x[1, :99]),
        lambda xp, x: xp.ptp(x),
        lambda xp, x: x.T.argmax(),
        lambda xp, x: x.T.sum(axis=0, keepdims=True),
        lambda xp, x: xp.histogram(x, 27)[0],
        lambda xp, x: xp.histogram(x, xp.array([0, 10, 99.5]))[0],
    ],
)
def test_routines_that_are_built_on_the_entries(cupy, routine):
    before = call_counts()
    assert_same(routine(cupy, cupy.array(MATRIX)).get(), routine(np, MATRIX))
    assert call_counts() - before


def test_sparse_sum_duplicates(cupy):
    sparse = importlib.import_module("cupyx.scipy.sparse")
    rows, columns, values = MATRIX % 50
    expected = np.zeros((50, 50))
    np.add.at(expected, (rows, columns), values)
    indices = cupy.array(rows, "i4"), cupy.array(columns, "i4")
    matrix = sparse.coo_matrix((cupy.array(values, float), indices), shape=expected.shape)
    before = call_counts()
    matrix.sum_duplicates()
    assert (call_counts() - before)["thrust.lexsort"] == 1
    assert_same(matrix.data.get(), expected.ravel())
