"""Captured objects whose classes change what an attribute means."""

import enum
import pickle
from typing import NamedTuple

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir.compute import gpu_struct

pytestmark = pytest.mark.usefixtures("on_host")


@gpu_struct
class Record:
    a: np.int32


class Named(NamedTuple):
    a: int


def read_a(owner):
    out = np.zeros(1, "i8")
    cccl_mlir.bulk(1, lambda i: cccl_mlir.atomic.exch(out, i, owner.a))
    return out[0]


@pytest.mark.parametrize("base", [Record, Named])
def test_a_property_in_a_fields_place(base):
    hiding = type("Hiding", (base,), {"a": property(lambda _: 100)})
    assert [read_a(base(1)), read_a(hiding(1))] == [1, 100]


def test_an_enums_property_is_not_frozen():
    class Mode(enum.Enum):
        ONE = 1
        a = property(lambda _: 2)

    with pytest.raises(cccl_mlir.UnsupportedError, match="attribute 'a'"):
        read_a(Mode.ONE)


def test_attributes_from_a_dict():
    class Config:
        def __getattr__(self, name):
            return {"a": 7}[name]

    assert read_a(Config()) == 7


def test_a_record_class_pickles():
    assert pickle.loads(pickle.dumps(Record)) is Record
