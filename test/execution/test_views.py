"""Strided, reversed and unaligned arrays, and the memory around them."""

import itertools

import numpy as np
import pytest

from .support import (
    DTYPES,
    SIZES,
    check,
    f32,
    i32,
    running_total,
    small_and_default,
    total,
)

MARGIN = 64

# A copy, a scan, a reverse scan and a sum of one input.
ALGORITHMS = """
  cccl.transform ins(%x : !view) outs(%copy : !view)
  cccl.scan ins(%x : !view) outs(%forward : !view) operator<$add $T>
  cccl.scan reverse ins(%x : !view) outs(%backward : !view) operator<$add $T>
  cccl.reduce init(%sum : memref<$T>) ins(%x : !view) outs(%sum : memref<$T>) operator<$add $T>
"""
ON_ARGUMENTS = f"""
!view = memref<?x$T, #any>
func.func @main(%x: !view, %copy: !view, %forward: !view, %backward: !view, %sum: memref<$T>) {{
  {ALGORITHMS}
  return
}}"""


def expected_results(x):
    return x, running_total(x), running_total(x[::-1])[::-1]


def place(values, misalignment=0, step=1):
    """A view that holds `values`, some elements past a 16-byte boundary, and its whole buffer."""
    span = len(values) * abs(step)
    buffer = np.full(span + 2 * MARGIN, 77, values.dtype)
    start = 16 + -buffer.ctypes.data % 16 // buffer.itemsize + misalignment
    view = buffer[start : start + span][::step]
    view[:] = values
    return view, buffer


@pytest.mark.parametrize("element", ["i8", "i16", "i32", "i64"])
def test_views_as_arguments(build, draw, element):
    program = build(ON_ARGUMENTS, T=element, add="arith.addi")
    layouts = [(0, 1), (1, 1), (0, -1), (3, 2), (0, -3)]
    for n, source, sink in itertools.product((0, 1, 256, 600), layouts, layouts):
        x, result = draw(DTYPES[element], n), np.zeros((), DTYPES[element])
        outputs = [place(np.zeros_like(x), *sink) for _ in range(3)]
        program(place(x, *source)[0], *(view for view, _ in outputs), result)
        note = f"n={n} from {source} to {sink}"
        check(result, total(x), note)
        for (view, buffer), expected in zip(outputs, expected_results(x), strict=True):
            check(view, expected, note)
            view[:] = 77
            assert (buffer == 77).all(), note


@small_and_default
@pytest.mark.parametrize("element", ["i8", "i32"])
def test_nothing_around_an_output_is_written(build, draw, element, tiling):
    # The program takes whole buffers, so that their margins are in a GPU's memory too.
    subviews = "".join(
        f"%{name} = memref.subview %all_{name}[%start] [%n] [1] : !all to !view\n"
        for name in ("x", "copy", "forward", "backward")
    )
    ir = f"""
    !all = memref<?x$T>
    !view = memref<?x$T, strided<[1], offset: ?>>
    func.func @main(%start: index, %n: index, %all_x: !all, %all_copy: !all, %all_forward: !all,
                    %all_backward: !all, %sum: memref<$T>) {{
      {subviews} {ALGORITHMS}
      return
    }}"""
    program = build(ir, tiling, T=element, add="arith.addi")
    for n, start in itertools.product((*SIZES, 8191, 8192), (16, 17, 20, 31)):
        x, *outputs = (draw(DTYPES[element], n + MARGIN) for _ in range(4))
        inside, result = slice(start, start + n), np.zeros((), x.dtype)
        expected = [output.copy() for output in outputs]
        for buffer, values in zip(expected, expected_results(x[inside]), strict=True):
            buffer[inside] = values
        program(start, n, x, *outputs, result)
        check((*outputs, result), (*expected, total(x[inside])), f"n={n} start={start}")


@pytest.mark.devices("sim", "cuda")
@small_and_default
@pytest.mark.parametrize("element", ["f16", "f32", "f64"])
def test_floats_have_the_same_bits_in_any_layout(build, rng, backend, monkeypatch, element, tiling):
    program = build(ON_ARGUMENTS, tiling, T=element, add="arith.addf")
    for n in (100, 1500, 20_011):
        x, bits = rng.normal(size=n).astype(DTYPES[element]), set()
        for seed, layout in enumerate([(0, 1), (0, 1), (1, 1), (3, 1), (0, 2), (0, -1)]):
            monkeypatch.setenv("CCCL_MLIR_SIM_SEED", str(seed))
            outputs = [place(np.zeros_like(x), *layout)[0] for _ in range(3)]
            result = np.zeros((), x.dtype)
            program(place(x, *layout)[0], *outputs, result)
            bits.add(b"".join(array.tobytes() for array in (*outputs, result)))
        assert len(bits) == 1 or backend == "cub", f"n={n}"
        tolerance = 8 * np.finfo(x.dtype).eps * n**0.5 * np.log2(n)
        np.testing.assert_allclose(outputs[1], x.cumsum(dtype=np.longdouble), 0, tolerance)


def test_tensors_take_any_strides(build, draw):
    program = build("""
    func.func @main(%x: tensor<?x?xi32>, %y: tensor<?x?xi32>) -> tensor<?x?xi32> {
      %result = cccl.transform ins(%x, %y : tensor<?x?xi32>, tensor<?x?xi32>)
          outs(%x : tensor<?x?xi32>) operator<arith.subi i32>
      return %result : tensor<?x?xi32>
    }""")
    base = draw(i32, (64, 64))
    views = [
        base[:32, :32].copy(),
        base[1:33, 3:35],
        base[:32, :32].T,
        base[::-2, ::2],
        np.broadcast_to(base[0, :32], (32, 32)),
        np.broadcast_to(base[0, 0], (32, 32)),
        np.lib.stride_tricks.sliding_window_view(base[0, :63], 32),
    ]
    for x, y in itertools.product(views, views):
        check(program(x, y), x - y, f"{x.strides} {y.strides}")


def test_strided_output_in_two_dimensions(build, draw):
    program = build("""
    !view = memref<?x?xf32, strided<[?, ?], offset: ?>>
    func.func @main(%x: memref<?x?xf32>, %out: !view) {
      cccl.scan ins(%x : memref<?x?xf32>) outs(%out : !view) operator<arith.addf f32>
      return
    }""")
    for select in (np.transpose, lambda a: a[1:-1, 4:-4], lambda a: a[::-1, ::3]):
        buffer = draw(f32, (30, 40))
        x, expected = draw(f32, select(buffer).shape), buffer.copy()
        select(expected)[...] = running_total(x)
        program(x, select(buffer))
        check(buffer, expected)


def test_interleaved_views_of_one_buffer(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32, #any>, %out: memref<?xi32, #any>) {
      cccl.scan ins(%x : memref<?xi32, #any>) outs(%out : memref<?xi32, #any>)
        operator<arith.addi i32>
      return
    }""")
    for n in SIZES:
        pairs = draw(i32, (n, 2))
        expected = np.stack([pairs[:, 0], running_total(pairs[:, 0])], axis=1)
        program(pairs[:, 0], pairs[:, 1])
        check(pairs, expected, f"n={n}")
