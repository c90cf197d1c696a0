import numpy as np
import pytest

from cccl_mlir import compute
from cccl_mlir.compute import (
    CacheModifiedInputIterator,
    ConstantIterator,
    CountingIterator,
    DiscardIterator,
    OpKind,
    PermutationIterator,
    ReverseIterator,
    ShuffleIterator,
    TransformIterator,
    TransformOutputIterator,
    ZipIterator,
    gpu_struct,
    types,
)

from .support import BLANK, MANY, blank, host_only, out, records

X = np.arange(MANY, dtype="i4") * 7 % 1000
ORDER = np.random.default_rng(0).permutation(MANY).astype("u2")
STEPS = np.arange(MANY)
Pair = gpu_struct({"first": np.int32, "second": np.float32})


def copy(d_in, d_out, num_items):
    compute.unary_transform(d_in=d_in, d_out=d_out, op=OpKind.IDENTITY, num_items=num_items)


def halve(x: np.float32):
    return x / 2


def truncated_half(x) -> np.int16:
    return x / 2


# Each takes X and ORDER on the device.
INPUTS = {
    "counting": (lambda x, order: CountingIterator(np.int8(100)), (100 + STEPS).astype("i1")),
    "counting floats": (lambda x, order: CountingIterator(0.5), STEPS + 0.5),
    "constant": (
        lambda x, order: ConstantIterator(Pair(1, 2.5)),
        np.array([(1, 2.5)] * MANY, Pair.dtype),
    ),
    "cache modified": (lambda x, order: CacheModifiedInputIterator(x, "global"), X),
    "discard": (lambda x, order: DiscardIterator(x), 0 * X),
    "permutation": (PermutationIterator, X[ORDER]),
    "reverse": (lambda x, order: ReverseIterator(x), X[::-1]),
    "transform": (lambda x, order: TransformIterator(x, truncated_half), (X // 2).astype("i2")),
    "zip": (ZipIterator, records(Pair.dtype, X, ORDER)),
    "nested": (
        lambda x, order: TransformIterator(
            ZipIterator(
                PermutationIterator(ReverseIterator(x), ReverseIterator(order)),
                ZipIterator([ReverseIterator(CountingIterator(5) + 4), ConstantIterator(3)]),
            ),
            lambda item: item.field_0 + item[1][0] * item[1][1],
        ),
        X[::-1][ORDER[::-1]] + 3 * (9 - STEPS),
    ),
}


@pytest.mark.parametrize("name", INPUTS)
def test_input(xp, name):
    make, expected = INPUTS[name]
    iterator = make(xp.put(X), xp.put(ORDER))
    for advanced, skipped in (iterator, 0), (iterator + 5, 5), (np.int64(9) + iterator + -2, 7):
        result = out(expected[skipped:], expected.dtype)
        xp.check(copy, d_in=advanced, d_out=result, num_items=MANY - skipped)


# Each has where item i goes, and what it becomes.
OUTPUTS = {
    "permutation": (PermutationIterator, ORDER, X),
    "reverse": (lambda y, order: ReverseIterator(y), STEPS[::-1], X),
    "transform": (lambda y, order: TransformOutputIterator(y, halve), STEPS, X / 2),
    "nested": (
        lambda y, order: TransformOutputIterator(
            ZipIterator(DiscardIterator(), PermutationIterator(ReverseIterator(y), order)),
            lambda x: (x, -x),
            types.int8,
        ),
        MANY - 1 - ORDER,
        -X.astype("i1"),
    ),
}


@pytest.mark.parametrize("name", OUTPUTS)
def test_output(xp, name):
    make, places, values = OUTPUTS[name]
    for skipped in 0, 5:
        result, expected = xp.blank(MANY, "f4"), blank(MANY, "f4")
        iterator = make(result, xp.put(ORDER))
        copy(xp.put(X), iterator + skipped if skipped else iterator, MANY - skipped)
        expected[places[skipped:]] = values[: MANY - skipped]
        xp.assert_holds(result, expected)


def test_shuffle(xp):
    def shuffled(iterator, n):
        result = xp.blank(n, "i8")
        copy(iterator, result, n)
        return xp.get(result).tolist()

    order = shuffled(ShuffleIterator(MANY, 1), MANY)
    assert order != sorted(order) == list(range(MANY))
    assert order == shuffled(ShuffleIterator(MANY, seed=1), MANY)
    assert order != shuffled(ShuffleIterator(MANY, seed=2), MANY)
    assert order[5:] == shuffled(ShuffleIterator(MANY, 1) + 5, MANY - 5)
    assert shuffled(ShuffleIterator(1), 1) == [0]


def test_state_inside_an_iterator(xp, compiles):
    def total(n, factor):
        source = xp.put(np.arange(n))
        items = TransformIterator(CountingIterator(0), lambda i: factor * source[i])
        expected = out([factor * n * (n - 1) // 2], "i8")
        xp.check(
            compute.reduce_into, d_in=items, d_out=expected, op=OpKind.PLUS, h_init=0, num_items=n
        )

    total(1000, 2)
    compiles.clear()
    total(3000, -5)
    assert not compiles


def test_one_result_goes_through_iterators(xp):
    result = xp.blank(3, "f4")
    place = PermutationIterator(TransformOutputIterator(result, halve), CountingIterator(0)) + 2
    compute.reduce_into(d_in=xp.put(X), d_out=place, op=OpKind.MAXIMUM, num_items=MANY)
    xp.assert_holds(result, [BLANK, BLANK, 499.5])


@host_only
def test_discard_reads_as_zeros_of_its_reference(xp):
    zeros = DiscardIterator(TransformIterator(CountingIterator(0), lambda i: np.int16(i)))
    xp.check(
        compute.unary_transform, d_in=zeros, d_out=out([-1], "i4"), op=lambda x: ~x, num_items=1
    )


@pytest.mark.parametrize(
    ("iterator", "dtype"),
    [
        (CountingIterator(np.int16(1)) + 3, "i2"),
        (ShuffleIterator(4), "i8"),
        (ReverseIterator(X), "i4"),
        (TransformIterator(X, lambda x: x > 0), "?"),
        (TransformOutputIterator(X, halve), "f4"),
        (
            ZipIterator(X, ConstantIterator(0.5)),
            np.dtype([("field_0", "i4"), ("field_1", "f8")], align=True),
        ),
    ],
)
def test_value_type(iterator, dtype):
    assert iterator.value_type == types.from_numpy_dtype(dtype)
