"""Each OpKind does what its function object does in C++."""

import numpy as np
import pytest

from cccl_mlir import compute
from cccl_mlir.compute import OpKind, TransformIterator, ZipIterator

from .support import host_only, out

A, B = np.int32([7, -7, 7, -7, 0, 5, 6]), np.int32([2, 2, -2, -2, 3, 5, 1])
UNARY = {
    OpKind.LOGICAL_NOT: A == 0,
    OpKind.BIT_NOT: ~A,
    OpKind.IDENTITY: A,
    OpKind.NEGATE: -A,
}
BINARY = {
    OpKind.PLUS: A + B,
    OpKind.MINUS: A - B,
    OpKind.MULTIPLIES: A * B,
    OpKind.DIVIDES: [3, -3, -3, 3, 0, 1, 6],
    OpKind.MODULUS: [1, -1, 1, -1, 0, 0, 0],
    OpKind.EQUAL_TO: A == B,
    OpKind.NOT_EQUAL_TO: A != B,
    OpKind.GREATER: A > B,
    OpKind.LESS: A < B,
    OpKind.GREATER_EQUAL: A >= B,
    OpKind.LESS_EQUAL: A <= B,
    OpKind.LOGICAL_AND: A != 0,
    OpKind.LOGICAL_OR: np.ones(7),
    OpKind.BIT_AND: A & B,
    OpKind.BIT_OR: A | B,
    OpKind.BIT_XOR: A ^ B,
    OpKind.MINIMUM: np.minimum(A, B),
    OpKind.MAXIMUM: np.maximum(A, B),
}


def test_every_kind_is_listed():
    assert {*UNARY, *BINARY} == {*OpKind}


def test_unary(xp):
    a, results = xp.put(A), [xp.blank(7, "i4") for _ in UNARY]
    compute.unary_transform(
        d_in=ZipIterator(*(TransformIterator(a, kind) for kind in UNARY)),
        d_out=ZipIterator(*results),
        op=OpKind.IDENTITY,
        num_items=7,
    )
    for result, expected in zip(results, UNARY.values(), strict=True):
        xp.assert_holds(result, expected)


@pytest.mark.parametrize("kind", BINARY, ids=lambda kind: kind.name)
def test_binary(xp, kind):
    xp.check(
        compute.binary_transform,
        d_in1=A,
        d_in2=B,
        d_out=out(BINARY[kind], "i4"),
        op=kind,
        num_items=7,
    )


@host_only
@pytest.mark.parametrize(
    ("kind", "a", "b", "expected"),
    [
        (OpKind.PLUS, np.uint8(200), np.uint8(100), np.int32(300)),
        (OpKind.PLUS, np.uint8(200), np.uint8(100), np.uint8(44)),
        (OpKind.MINUS, np.uint8(1), np.uint8(2), np.float64(-1)),
        (OpKind.DIVIDES, np.float32(7), np.int32(2), np.float32(3.5)),
        (OpKind.DIVIDES, np.uint64(2**64 - 1), np.uint64(2), np.uint64(2**63 - 1)),
        (OpKind.LOGICAL_OR, np.float32(0), np.float32(0), np.False_),
        (OpKind.MAXIMUM, np.float32(1), np.float32(np.nan), np.float32(np.nan)),
    ],
)
def test_other_types(xp, kind, a, b, expected):
    inputs = {"d_in1": np.array([a]), "d_in2": np.array([b])}
    xp.check(
        compute.binary_transform,
        **inputs,
        d_out=out([expected], expected.dtype),
        op=kind,
        num_items=1,
    )
