"""Each entry against NumPy."""

import numpy as np
import pytest

from .support import DTYPES, assert_same, assert_same_bits, draw, draw_exact

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
not_on_sim = pytest.mark.devices("host", "cuda")


def for_dtypes(*, sim, kinds="biufc"):
    """The simulator compiles slowly, so it gets only the dtypes with the codes in `sim`."""
    cases = [
        pytest.param(
            dtype, id=str(dtype), marks=[] if dtype.char in sim else pytest.mark.skip_on_sim
        )
        for dtype in DTYPES
        if dtype.kind in kinds
    ]
    return pytest.mark.parametrize("dtype", cases)


@for_dtypes(sim="?bBHelFD")
def test_sort(call, dtype):
    for shape in 0, 1, 100, 20_001, (1, 1, 300), (0, 5), (5, 0):
        x = draw(shape, dtype)
        assert_same_bits(call.sort(x), np.sort(x, kind="stable"))


@for_dtypes(sim="?BfFD")
def test_argsort(call, dtype):
    for shape in 0, 1, 10_001:
        x = draw(shape, dtype)
        assert_same(call.argsort(x), np.argsort(x, kind="stable"))


@for_dtypes(sim="F")
def test_sorts_of_rows(call, dtype):
    for shape in (7, 1), (3, 50, 5), (2, 7001):
        x = draw(shape, dtype)
        assert_same_bits(call.sort(x), np.sort(x, kind="stable"))
        assert_same(call.argsort(x), np.argsort(x, kind="stable"))


@for_dtypes(sim="bFD")
def test_lexsort(call, dtype):
    for shape in (1, 50), (3, 10_001), (2, 0):
        keys = draw(shape, dtype)
        assert_same(call.lexsort(keys), np.lexsort(keys))
    assert_same(call.lexsort(draw((0, 3), dtype)), np.arange(3))


@for_dtypes(sim="beD")
@pytest.mark.parametrize("op", ["sum", "prod"])
def test_sums_and_products(call, op, dtype):
    for shape, axes in (1, None), (20_001, None), (0, None), ((50, 7), (1,)), ((3, 0), (1,)):
        x = draw_exact(shape, dtype, op)
        assert_same(call.reduce(op, x, axes), getattr(x, op)(axes, dtype))
    x = draw_exact(30_001, dtype, op)
    assert_same(call.scan(f"cum{op}", x), getattr(x, f"cum{op}")(dtype=dtype))


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_a_complex_product_that_overflows(call, dtype):
    large = np.finfo(dtype).max / 4
    x = np.full(2, complex(large, large), dtype)
    product = call.reduce("prod", x)
    assert np.isnan(product.real)
    assert product.imag == np.inf


@for_dtypes(sim="BeF")
@pytest.mark.parametrize("op", ["min", "max"])
def test_extremes(call, op, dtype):
    mixed = draw((3, 3001), dtype)
    numbers = np.where(mixed == mixed, mixed, mixed.dtype.type(1))
    for x in mixed, numbers, np.asfortranarray(numbers), numbers[:1, :1]:
        assert_same(call.reduce(op, x), getattr(x, op)())
        assert_same(call.reduce(f"arg{op}", x), getattr(x, f"arg{op}")())
    for x in draw((300, 4), dtype), numbers:
        assert_same(call.reduce(op, x, (1,)), getattr(x, op)(1))


@not_on_sim
def test_special_floats(call):
    for values, first in ([-np.inf], 0), ([np.nan, np.inf], 0), ([np.inf, np.nan, np.nan], 1):
        assert call.reduce("argmax", np.float32(values)) == first
    assert call.reduce("argmin", np.float32([0.0, -0.0])) == 0
    assert call.reduce("min", np.float32([np.inf, np.inf])) == np.inf
    assert call.reduce("sum", np.float16([6e4, 6e4, -6e4])) == np.float16(6e4)


@not_on_sim
def test_axes_and_outputs(call):
    x = draw_exact((3, 4, 5), "f4", "sum")
    for array, axes in (x, (1, 2)), (x.T, (0,)), (x.T, None), (x[:0], (2,)), (x[0, 0, 0], None):
        for keepdims in False, True:
            expected = array.sum(axes, keepdims=keepdims)
            assert_same(call.reduce("sum", array, axes, keepdims=keepdims), expected)
            out = call.xp.ndarray(expected.shape, "f8")
            call.reduce("sum", array, axes, out, keepdims)
            assert_same(call.xp.asnumpy(out), expected.astype("f8"))


@not_on_sim
def test_views(call):
    x = draw_exact(1001, "f4", "sum")
    on_device = call.xp.array(x)
    for part in np.s_[1:], np.s_[::-3]:
        total = call.entries.device_reduce(on_device[part], call.code("sum"), (0,), ())
        assert_same(call.xp.asnumpy(total), x[part].sum())
    totals = call.entries.device_scan(on_device[::2], call.code("cumsum"))
    assert_same(call.xp.asnumpy(totals), x[::2].cumsum())


@for_dtypes(sim="BL", kinds="biu")
def test_bincount(call, dtype):
    top = 1 if dtype.kind == "b" else min(np.iinfo(dtype).max, 65_535)
    x = np.random.default_rng(0).integers(0, top, 20_001, dtype, endpoint=True)
    assert_same(call.bincount(x, top + 3), np.bincount(x.astype(int), minlength=top + 3))


@for_dtypes(sim="hed", kinds="iuf")
def test_histogram(call, dtype):
    x = np.concatenate([draw(500, dtype), (np.arange(5000) / 41).astype(dtype)])
    for edges in [
        np.linspace(0, 100, 11),
        np.linspace(1, 120, 301),
        np.geomspace(0.5, 99.5, 40),
        100 - np.geomspace(100, 1, 40),
        [0, 1, 1, 1, 50, 70, 70],
        [3, 3],
        [-np.inf, 0, 1, np.inf],
        [7],
    ]:
        edges = np.array(edges, dtype if dtype.kind == "f" else float)
        for items in x, x[:0]:
            assert_same(call.histogram(items, edges), np.histogram(items, edges)[0])


@not_on_sim
@pytest.mark.parametrize("dtype", ["f2", "f4", "i8"])
def test_the_last_bin_is_closed_where_adding_one_changes_nothing(call, dtype):
    x = np.array([0, 6e4 if dtype == "f2" else 2**60], dtype)
    assert_same(call.histogram(x, x), np.array([2]))


@not_on_sim
def test_errors(call):
    x = np.ones((2, 3), "f4")
    with pytest.raises(NotImplementedError, match="Sorting arrays with dtype"):
        call.entries.sort(np.dtype("M8[s]"), 0, 0, (0,))
    with pytest.raises(TypeError, match="Sorting keys with dtype"):
        call.entries.lexsort(np.dtype("M8[s]"), 0, 0, 0, 0)
    with pytest.raises(ValueError, match="aligned to 4 bytes"):
        call.entries.sort(np.dtype("c8"), call.xp.array(x).data.ptr + 2, 0, (2,))
    for op, axes in ("argmax", None), ("min", (1,)):
        with pytest.raises(ValueError, match="no identity"):
            call.reduce(op, x[:, :0], axes)
    for op, axes in ("cumsum", None), ("argmin", (1,)):
        with pytest.raises(ValueError, match="op: expected"):
            call.reduce(op, x, axes)
    for axes in None, (1,):
        with pytest.raises(ValueError, match="output parameter"):
            call.reduce("sum", x, axes, out=call.xp.array(x))
    with pytest.raises(ValueError, match="only integer input"):
        call.bincount(x, 3)
