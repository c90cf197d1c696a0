"""What a repeated call reuses, and what it must not."""

import gc
import weakref

import numpy as np
import pytest

from cccl_mlir import compute
from cccl_mlir.compute import ConstantIterator, CountingIterator, OpKind, ZipIterator

from .support import host_only, out

LEVEL = 4


def test_changed_global_is_seen(xp, compiles, monkeypatch):
    def run(expected):
        result = out([expected], "i4")
        xp.check(
            compute.unary_transform,
            d_in=np.int32([0]),
            d_out=result,
            op=lambda _: LEVEL,
            num_items=1,
        )

    run(4)
    compiles.clear()
    monkeypatch.setitem(globals(), "LEVEL", 8)
    run(8)
    assert not compiles


def test_new_lengths_arrays_and_scalars_compile_nothing(xp, compiles):
    def run(n):
        table, scale = xp.put(np.arange(2 * n + 3)), 1 / (1 << n)
        xp.check(
            compute.exclusive_scan,
            d_in=compute.TransformIterator(
                ZipIterator(CountingIterator(n) + 2, ConstantIterator(n)),
                lambda pair: table[pair[0]] * scale + pair[1],
            ),
            d_out=out(np.cumsum([-n, *(np.arange(n + 2, 2 * n + 2) * scale + n)])[:n], "f8"),
            op=OpKind.PLUS,
            init_value=np.float64([-n]),
            num_items=np.int16(n) if n % 2 else n,
        )

    run(1)
    compiles.clear()
    for n in range(20):
        run(n)
    assert not compiles


@host_only
def test_new_dtypes_and_kinds_are_not_mistaken(xp):
    for dtype in "i4", "u4", "f4":
        x = np.array([1, -1]).astype(dtype)
        for kind, expected in (OpKind.MINIMUM, x.min()), (OpKind.MAXIMUM, x.max()):
            xp.check(
                compute.reduce_into, d_in=x, d_out=out([expected], dtype), op=kind, num_items=2
            )


@host_only
def test_clear_all_caches(xp, compiles):
    def run():
        xp.check(compute.reduce_into, d_in=np.int32([3]), d_out=out([3], "i4"), op=max, num_items=1)

    run()
    compute.clear_all_caches()
    compiles.clear()
    run()
    assert len(compiles) == 1


@host_only
@pytest.mark.parametrize("name", ["unary_transform", "make_unary_transform"])
def test_nothing_is_kept_alive(xp, name):
    compute.clear_all_caches()
    arrays = [np.zeros(3, "i4") for _ in range(3)]
    watched = list(map(weakref.ref, arrays))
    kept = getattr(compute, name)(
        d_in=compute.ReverseIterator(arrays[0]),
        d_out=arrays[1],
        op=lambda x, table=arrays[2]: table[x],
        **({} if "make" in name else {"num_items": 3}),
    )
    arrays.clear()
    gc.collect()
    assert all(array() is None for array in watched), kept
