"""What `make_*` gives."""

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import compute
from cccl_mlir.compute import OpKind, ProxyArray, ProxyValue, ReverseIterator

from .cases import CASES, make
from .support import MANY, Out, blank, host_only, is_input, out

INTS = ProxyArray(np.int32)


def make_sum(**more):
    return compute.make_reduce_into(
        d_in=INTS, d_out=INTS, op=OpKind.PLUS, h_init=ProxyValue(np.int32), **more
    )


def to_proxy(name, value):
    if isinstance(value, Out):
        return ProxyArray(value.expected.dtype)
    if is_input(name, value):
        return ProxyArray(value.dtype)
    return ProxyValue(value.dtype) if isinstance(value, np.ndarray | np.generic) else value


@host_only
@pytest.mark.parametrize("name", CASES)
def test_proxies_make_the_same_code(xp, compiles, name):
    arguments = CASES[name](100)
    made = make(name, {key: to_proxy(key, value) for key, value in arguments.items()})
    compiles.clear()
    xp.check(made, **arguments)
    assert not compiles


def test_proxy_array_stands_for_an_init_in_device_memory(xp, compiles):
    made = compute.make_exclusive_scan(d_in=INTS, d_out=INTS, op=OpKind.PLUS, init_value=INTS)
    assert "init(%arg" not in made.mlir
    compiles.clear()
    init = xp.put(np.int32([5]))
    xp.check(made, d_in=np.int32([1, 2]), d_out=out([5, 6], "i4"), init_value=init, num_items=2)
    # A NumPy array is a value on the host, which needs other code.
    assert not (compiles and xp.on_gpu)


@host_only
def test_proxies_beneath_iterators(xp, compiles):
    made = compute.make_unary_transform(
        d_in=ReverseIterator(INTS) + 9, d_out=INTS, op=OpKind.NEGATE
    )
    compiles.clear()
    xp.check(
        made, d_in=ReverseIterator(np.int32([1, 2, 3])) + 1, d_out=out([-2, -1], "i4"), num_items=2
    )
    assert not compiles


@host_only
def test_record_dtype_may_lose_its_aligned_flag(xp, compiles):
    proxy = ProxyArray(compute.gpu_struct({"a": np.int32, "b": np.float32}))
    made = compute.make_unary_transform(d_in=proxy, d_out=proxy, op=OpKind.IDENTITY)
    compiles.clear()
    items = np.array([(1, 2.5)], [("a", "i4"), ("b", "f4")])
    xp.check(made, d_in=items, d_out=Out(items), op=OpKind.IDENTITY, num_items=1)
    assert not compiles


@host_only
def test_histogram_takes_arrays_of_one_level(xp):
    levels = {
        "h_num_output_levels": np.int32([3]),
        "h_lower_level": np.float64([0]),
        "h_upper_level": np.float64([4]),
    }
    made = compute.make_histogram_even(d_samples=INTS, d_histogram=INTS, num_samples=3, **levels)
    xp.check(
        made, d_samples=np.int32([0, 2, 3]), d_histogram=out([1, 2], "i4"), num_samples=3, **levels
    )


@host_only
def test_state_is_that_of_each_call(xp, compiles):
    def adder(amount):
        return lambda x: x + amount

    made = compute.make_unary_transform(d_in=INTS, d_out=INTS, op=adder(1))
    compiles.clear()
    xp.check(made, d_in=np.int32([1]), d_out=out([8], "i4"), op=adder(7), num_items=1)
    assert not compiles
    xp.check(made, d_in=np.int32([3]), d_out=out([9], "i4"), op=lambda x: x * x, num_items=1)


@host_only
def test_asking_for_the_size_runs_nothing(xp):
    total = xp.blank(1, "i4")
    make_sum()(temp_storage=None, d_in=np.int32([1]), d_out=total, h_init=0, num_items=1)
    xp.assert_holds(total, blank(1, "i4"))


@pytest.mark.devices("sim", "cuda")
def test_too_little_scratch(xp):
    case = CASES["radix_sort"](MANY)
    arguments = xp.place(case)
    made = make("radix_sort", arguments)
    size = made(temp_storage=None, **arguments)
    with pytest.raises(ValueError, match=rf"^temp_storage: .* {size // 4} bytes, but .* at least"):
        made(temp_storage=xp.blank(size // 4, "u1"), **arguments)
    xp.assert_holds(arguments["d_in_keys"], case["d_in_keys"])
    xp.assert_holds(arguments["d_out_keys"], blank(MANY, "i2"))


@host_only
@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        (
            {"d_in": np.float32([1])},
            TypeError,
            "^d_in: reduce_into was made for int32, but is given float32",
        ),
        ({"d_out": np.int64([1])}, TypeError, "^d_out: .* made for int32"),
        ({"h_init": np.int64(1)}, TypeError, "^h_init: .* made for int32"),
        ({"d_in": INTS}, TypeError, "^d_in: a ProxyArray has no data"),
        ({"d_input": 1}, TypeError, "has no argument 'd_input'"),
        ({"num_items": ...}, TypeError, "needs the argument 'num_items'"),
        ({"num_items": 2}, ValueError, "^d_in: it has 1 element, but num_items needs 2"),
        ({"d_out": np.zeros(5, "u1")[1:].view("i4")}, ValueError, "^d_out: .*align"),
        ({"temp_storage": 100}, TypeError, "^temp_storage: expected an array"),
        ({"temp_storage": np.zeros(99, "u1")[::2]}, ValueError, "^temp_storage: .* contiguous"),
    ],
)
def test_bad_call(xp, changes, error, message):
    good = {"d_in": np.int32([1]), "d_out": np.int32([0]), "h_init": np.int32(0), "num_items": 1}
    with pytest.raises(error, match=message):
        make_sum()(**{name: x for name, x in (good | changes).items() if x is not ...})


@pytest.mark.devices("sim", "cuda")
def test_scratch_may_not_be_an_argument(xp):
    items, total = xp.put(np.ones(999, "i4")), xp.blank(1, "i4")
    with pytest.raises(ValueError, match=r"^temp_storage: it overlaps"):
        make_sum()(temp_storage=items, d_in=items, d_out=total, h_init=0, num_items=999)


def test_forms_of_compute_capability():
    one = make_sum(compute_capability=90)
    assert all(make_sum(compute_capability=x) is one for x in ("9.0", "90", "sm_90", (9, 0), [90]))
    two = make_sum(compute_capability=[90, 80])
    assert two is not one
    assert all(make_sum(compute_capability=x) is two for x in ((80, 90), {80, 90}, [[8, 0], "9.0"]))
    with pytest.raises(ValueError, match=r"^compute_capability: name one"):
        two.get_cubin()


@pytest.mark.parametrize("given", [[], 11, "hopper", 9, (9, 0, 0), True])
def test_bad_compute_capability(given):
    with pytest.raises(ValueError, match=r"^compute_capability: expected"):
        make_sum(compute_capability=given)


def test_cubin_and_ptx_need_no_gpu():
    with cccl_mlir.settings(backend="native"):
        made = make_sum(compute_capability=90)
    assert made.get_cubin().startswith(b"\x7fELF")
    assert ".target sm_90" in made.get_ptx()
    assert ".target sm_80" in made.get_ptx(80)
    assert "cccl.reduce" in made.mlir


def test_cub_needs_no_gpu():
    with cccl_mlir.settings(backend="cub"):
        made = make_sum(compute_capability=90)
    assert b"cub_reduce" in made.get_cubin()


@pytest.mark.devices("cuda")
def test_code_for_a_named_gpu_runs(xp):
    import cupy

    made = make_sum(compute_capability=cupy.cuda.Device().compute_capability)
    xp.check(made, d_in=np.int32([1, 2]), d_out=out([7], "i4"), h_init=4, num_items=2)
    assert make_sum().get_cubin().startswith(b"\x7fELF")
