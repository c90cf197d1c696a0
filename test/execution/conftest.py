"""Fixtures that compile IR for the device under test, and make its inputs."""

import os
import re
import shutil
import subprocess
from functools import partial
from string import Template

import numpy as np
import pytest
from hypothesis import example, given, seed
from hypothesis import strategies as st

import cccl_mlir

from .groups import bunches, draw_lengths, fixed_bunches, lengths_with_total, totals
from .support import SMALL

# On one line with the start of the IR, so that diagnostics keep their line numbers.
PRELUDE = "#any = strided<[?], offset: ?> "


def expand_operator(match):
    op, element = match.groups()
    return (
        f"operator (%lhs: {element}, %rhs: {element}) {{ "
        f"%combined = {op} %lhs, %rhs : {element} cccl.yield %combined : {element} }}"
    )


def compile_for_gpu(ir, tuning):
    """What runs on `sim` must also get through libNVVM and ptxas, which need no GPU."""
    tool = shutil.which("cccl-compile", path=os.environ.get("CCCL_MLIR_BIN_DIR"))
    assert tool, "cccl-compile was not found; set CCCL_MLIR_BIN_DIR"
    emit = "ltoir" if "cccl.extern" in ir else "cubin"
    overrides = ",".join(f"{key}={value}" for key, value in (tuning or {}).items())
    flags = ["--arch=sm_90", f"--emit={emit}", f"--tuning={overrides.replace('_', '-')}"]
    process = subprocess.run(
        [tool, "-", *flags, "-o", "-"], input=ir.encode(), capture_output=True, check=False
    )
    error = process.stderr.decode()
    assert process.returncode == 0 or "launches no kernel" in error, error


@pytest.fixture
def build(device):
    """Compiles IR, by default with small tiles, after expanding three shorthands.

    $name                     the keyword argument `name`
    #any                      the layout of a 1-d memref that admits every view
    operator<arith.addi i32>  an operator region that holds that one op
    """

    def compile_ir(ir, tiling=SMALL, link=(), **names):
        ir = re.sub(r"operator<([\w.]+) (\S+)>", expand_operator, Template(ir).substitute(names))
        program = cccl_mlir.compile(PRELUDE + ir, device=device, link=link, tuning=tiling.tuning)
        if device == "sim":
            compile_for_gpu(PRELUDE + ir, tiling.tuning)
        return program

    return compile_ir


@pytest.fixture
def cupy(device):
    import cupy

    yield cupy
    cupy.get_default_memory_pool().free_all_blocks()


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


@pytest.fixture
def for_all(request, rng):
    """A decorator that at once calls a function with each example, and with values from Hypothesis.

    Hypothesis also seeds `rng`, and with it `draw`, for each call.
    """

    def call_with_values(strategy, examples, function):
        @seed(request.node.name)
        @given(strategy, st.integers(0, 2**32 - 1))
        def holds(value, numpy_seed):
            rng.bit_generator.state = np.random.default_rng(numpy_seed).bit_generator.state
            function(value)

        for value in examples:
            holds = example(value, 0)(holds)
        holds()

    return lambda strategy, examples=(): partial(call_with_values, strategy, examples)


@pytest.fixture
def for_all_segments(for_all, rng, device):
    """Like `for_all`, with arrays of lengths that suit a tiling. Some lengths are zero."""

    def call_with_lengths(tiling, function):
        @for_all(bunches(tiling), fixed_bunches(tiling, device))
        def _(value):
            function(draw_lengths(rng, value))

    return lambda tiling: partial(call_with_lengths, tiling)


@pytest.fixture
def for_all_runs(for_all_segments, rng, device):
    """Like `for_all_segments`, with no zeros, and also with sums around the ends of tiles."""

    def call_with_lengths(tiling, function):
        for_all_segments(tiling)(lambda lengths: function(lengths[lengths > 0]))
        for total in totals(tiling, device):
            function(lengths_with_total(rng, total))

    return lambda tiling: partial(call_with_lengths, tiling)
