"""What a newcomer is likely to try gets an error that says what to write instead."""

import random
from pathlib import Path

import numpy as np
import pytest

import cccl_mlir

RNG = np.random.default_rng(0)
DAYS = np.array(["2020-02-29"], "M8[D]")


@pytest.mark.parametrize(
    ("op", "kind", "advice"),
    [
        (lambda i: RNG.normal(), cccl_mlir.UnsupportedError, "hash an index"),
        (lambda i: np.random.rand(), cccl_mlir.UnsupportedError, "hash an index"),  # noqa: NPY002
        (lambda i: random.gauss(0, 1), cccl_mlir.UnsupportedError, "hash an index"),
        (lambda i: np.int64(i) * 0x9E3779B97F4A7C15, OverflowError, "use np.uint64 for both"),
        (lambda i: DAYS[i], TypeError, "view it as int64"),
    ],
)
@pytest.mark.devices("host")
def test_in_an_operator(device, op, kind, advice):
    with cccl_mlir.settings(device=device), pytest.raises(kind, match=advice):
        cccl_mlir.bulk(1, op)


@pytest.mark.parametrize("path", ["my programs/sum.mlir", "sum.mlirbc", Path("sum.txt")])
def test_a_path_in_place_of_ir(path):
    with pytest.raises((cccl_mlir.CompileError, TypeError), match="; read the file"):
        cccl_mlir.compile(path)
