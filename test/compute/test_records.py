"""`gpu_struct` on the host."""

import copy
import pickle

import numpy as np
import pytest

from cccl_mlir.compute import gpu_struct, types


@gpu_struct
class Inner:
    flag: np.uint8
    value: np.float64


Outer = gpu_struct({"count": types.int16, "inner": Inner}, "Outer")


def test_every_form_has_the_layout_of_c():
    expected = np.dtype([("flag", "u1"), ("value", "f8")], align=True)
    assert Inner.dtype == expected
    assert gpu_struct(np.dtype([("flag", "u1"), ("value", "f8")])).dtype == expected
    assert gpu_struct({"count": "i2", "inner": {"flag": "u1", "value": float}}).dtype == Outer.dtype
    assert Outer.dtype.itemsize == 24


def test_ways_to_make_one():
    record = Outer(1, Inner(2, 3.5))
    assert record == Outer(inner=(2, 3.5), count=1)
    assert record == Outer({"count": 1, "inner": {"value": 3.5, "flag": 2}})
    assert record != Outer(1, (2, 4))
    assert record != record.inner
    assert np.asarray(record).tolist() == (1, (2, 3.5))
    assert repr(record) == "Outer(count=1, inner=Inner(flag=2, value=3.5))"
    assert gpu_struct({"self": "i4"})(self=3).self == 3


def test_nested_field_keeps_its_class_and_is_a_view():
    record = Outer(1, (2, 3.5))
    assert type(record.inner) is type(record[1]) is Inner
    record.inner.flag = 9
    assert record == Outer(1, (9, 3.5))


@pytest.mark.parametrize("duplicate", [copy.copy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_are_apart(duplicate):
    record = Outer(1, (2, 3.5))
    other = duplicate(record)
    assert other == record
    assert type(other) is type(duplicate(record))
    other.count = 5
    assert (record.count, other.count) == (1, 5)


@pytest.mark.parametrize(
    ("misuse", "error"),
    [
        (lambda: Inner(1), TypeError),
        (lambda: Inner(1, 2, flag=3), TypeError),
        (lambda: Inner(256, 2), OverflowError),
        (lambda: Inner(1, 2).missing, AttributeError),
        (lambda: setattr(Inner(1, 2), "missing", 3), AttributeError),
        (lambda: gpu_struct({}), TypeError),
        (lambda: gpu_struct({"a": str}), TypeError),
        (lambda: gpu_struct({"a b": int}), ValueError),
    ],
)
def test_misuse(misuse, error):
    with pytest.raises(error):
        misuse()
