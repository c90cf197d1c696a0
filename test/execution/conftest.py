"""Fixtures that compile IR for the device under test, and make its inputs."""

import re
from string import Template

import numpy as np
import pytest

import cccl_mlir

from .support import SMALL

# On one line with the start of the IR, so that diagnostics keep their line numbers.
PRELUDE = "#any = strided<[?], offset: ?> "


def expand_operator(match):
    op, element = match.groups()
    return (
        f"operator (%lhs: {element}, %rhs: {element}) {{ "
        f"%combined = {op} %lhs, %rhs : {element} cccl.yield %combined : {element} }}"
    )


@pytest.fixture
def build(device):
    """Compiles IR, by default with small tiles, after expanding three shorthands.

    $name                     the keyword argument `name`
    #any                      the layout of a 1-d memref that admits every view
    operator<arith.addi i32>  an operator region that holds that one op
    """

    def compile_ir(ir, tiling=SMALL, link=(), **names):
        ir = re.sub(r"operator<([\w.]+) (\S+)>", expand_operator, Template(ir).substitute(names))
        return cccl_mlir.compile(PRELUDE + ir, device=device, link=link, tuning=tiling.tuning)

    return compile_ir


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def draw(rng):
    """Makes random arrays. Floats are small integers, whose sums are exact in any order."""

    def draw_array(dtype, shape=()):
        array = np.zeros(shape, dtype)
        if array.dtype.names:
            for name in array.dtype.names:
                array[name] = draw_array(array.dtype[name], shape)
        elif array.dtype.kind == "i" or array.dtype.type is np.void:
            array.reshape(-1).view(np.uint8)[:] = rng.integers(256, size=array.nbytes)
        elif array.dtype.kind == "b":
            array[...] = rng.integers(2, size=shape)
        elif array.dtype.kind == "c":
            array.real, array.imag = rng.integers(-8, 9, (2, *array.shape))
        else:
            array[...] = rng.integers(-8, 9, shape)
        return array

    return draw_array
