"""`line_transform` with `all_reduce`, and `tally`."""

import numpy as np
import pytest

from cccl_mlir import ExecutionError

from .support import DEFAULT, DTYPES, SIZES, check, i32, i64, small_and_default, total

LENGTHS = (0, 1, 2, 3, 31, 33, 128, 129, 1000, 4096, 4097, 16384, 16385)

# The second total depends on the first, and the first has no identity of zero bits.
TWO_TOTALS = """
func.func @main(%x: $Array, %out: $Array) {
  cccl.line_transform $along ins(%x : $Array) outs(%out : $Array)
    operator ($indices, %v: $T) {
      %least = cccl.all_reduce %v : $T operator<arith.minsi $T>
      %above = arith.xori %v, %least : $T
      %sum = cccl.all_reduce %above : $T operator<arith.addi $T>
      %result = arith.subi %v, %sum : $T
      cccl.yield %result : $T
    }
  return
}"""


def build_two_totals(build, shape, along, element="i32", tiling=DEFAULT, layout=""):
    return build(
        TWO_TOTALS,
        tiling,
        Array=f"memref<{shape}x{element}{layout}>",
        T=element,
        along=f"along {list(along)}" if along else "",
        indices=", ".join(f"%i{dim}: index" for dim in range(shape.count("x") + 1)),
    )


def two_totals(x, along):
    least = x.min(along, keepdims=True, initial=np.iinfo(x.dtype).max)
    return x - (x ^ least).sum(along, x.dtype, keepdims=True)


def check_two_totals(program, x, along):
    out = np.zeros(x.shape, x.dtype)
    program(x, out)
    check(out, two_totals(x, along), f"for {x.shape}")


@small_and_default
def test_rows_of_every_length(build, draw, tiling):
    program = build_two_totals(build, "?x?", (1,), tiling=tiling)
    for n in LENGTHS:
        for rows in (0, 1, 3 if n > 200 else 70):
            check_two_totals(program, draw(i32, (rows, n)), 1)


@pytest.mark.parametrize(
    ("n", "element"),
    [(0, "i32"), (1, "i32"), (3, "i8"), (129, "i16"), (4096, "i8"), (16384, "i64"), (16385, "i32")],
)
def test_rows_of_a_static_length(build, draw, n, element):
    program = build_two_totals(build, f"?x{n}", (1,), element)
    check_two_totals(program, draw(DTYPES[element], (3, n)), 1)


@pytest.mark.parametrize("along", [(2,), (1, 2), (0,), (0, 2), None], ids=str)
def test_lines_in_three_dimensions(build, draw, along):
    program = build_two_totals(build, "?x?x?", along)
    for shape in [(3, 4, 5), (2, 0, 3), (5, 33, 7), (1, 1, 1)]:
        check_two_totals(program, draw(i32, shape), along)


def test_views_and_bad_outputs(build, draw):
    program = build_two_totals(build, "?x?", (1,), layout=", strided<[?, ?], offset: ?>")
    for n in (5, 1000, 16385):
        x = draw(i32, (2, 2 * n + 1))
        for view in (x[:, 1 : n + 1], x[::-1, :0:-2]):
            check_two_totals(program, view, 1)
    with pytest.raises(ExecutionError, match="overlaps"):
        program(x, x)
    with pytest.raises(ExecutionError, match="16384"):
        program(x, np.zeros((2, 16384), i32))


WIDE = """
!M = tensor<?x?xi64>
func.func @main(%a: !M, %b: !M, %c: !M, %bias: tensor<?xi64>) -> (!M, !M) {
  %r:2 = cccl.line_transform along [1] ins(%a, %b, %c, %bias : !M, !M, !M, tensor<?xi64>)
      outs(%a, %b : !M, !M)
      maps [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>,
            affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>]
    operator (%i: index, %j: index, %u: i64, %v: i64, %w: i64, %z: i64) {
      %sum, %most = cccl.all_reduce %u, %v : i64, i64
        operator (%s0: i64, %m0: i64, %s1: i64, %m1: i64) {
          %s = arith.addi %s0, %s1 : i64
          %m = arith.maxsi %m0, %m1 : i64
          cccl.yield %s, %m : i64, i64
        }
      %d = arith.subi %j, %i : index
      %offset = arith.index_cast %d : index to i64
      %p = arith.addi %sum, %w : i64
      %q = arith.xori %most, %z : i64
      %t = arith.addi %q, %offset : i64
      cccl.yield %p, %t : i64, i64
    }
  return %r#0, %r#1 : !M, !M
}"""


def test_wide_items_indices_and_a_broadcast(build, draw):
    program = build(WIDE, DEFAULT)
    for n in (1, 33, 1000, 4096, 4097):
        (a, b, c), bias, (i, j) = draw(i64, (3, 2, n)), draw(i64, n), np.indices((2, n))
        expected = a.sum(1, keepdims=True) + c, (b.max(1, keepdims=True) ^ bias) + j - i
        check(program(a, b, c, bias), expected)


TALLY = """
func.func @main(%x: memref<?xindex>, %out: $Out, %bins: $Bins) {
  cccl.$algorithm ins(%x : memref<?xindex>) outs(%out : $Out)
    load (%i: index, %v: index) {
      cccl.tally %bins[%v] : $Bins
      cccl.yield %v : index
    }
    $operator
  return
}"""
ALGORITHMS = {"reduce": total, "scan": np.cumsum, "transform": np.copy}


@pytest.mark.parametrize(
    ("algorithm", "size", "element"),
    [
        ("reduce", "7", "i32"),
        ("reduce", "?", "i64"),
        ("reduce", "4096", "i64"),
        ("reduce", "4097", "i32"),
        ("scan", "7", "i64"),
        ("transform", "7", "i32"),
        ("transform", "0", "i32"),
    ],
)
def test_tally_adds_to_bins_and_ignores_other_indices(build, rng, algorithm, size, element):
    program = build(
        TALLY,
        algorithm=algorithm,
        Out="memref<index>" if algorithm == "reduce" else "memref<?xindex>",
        Bins=f"memref<{size}x{element}, #any>",
        operator="" if algorithm == "transform" else "operator<arith.addi index>",
    )
    for count in (0, 9) if size == "?" else [int(size)]:
        for n in SIZES:
            x = rng.integers(-2, count + 2, n)
            x[::7] += 2**32
            expected = ALGORITHMS[algorithm](x)
            # The bins are every other element of a buffer, whose others must keep their values.
            out, buffer = np.zeros_like(expected), np.full(2 * count + 2, 5, DTYPES[element])
            tallies = buffer.copy()
            np.add.at(tallies, 2 * x[(x >= 0) & (x < count)] + 1, 1)
            program(x, out, buffer[1:-1:2])
            check((out, buffer), (expected, tallies))


@pytest.mark.parametrize("n", [100, 16385])
def test_an_operator_that_shares_a_step_with_the_items(build, draw, n):
    program = build("""
    func.func @main(%x: memref<?x?xi32>, %out: memref<?x?xi32>, %s: i32) {
      cccl.line_transform along [1] ins(%x : memref<?x?xi32>) outs(%out : memref<?x?xi32>)
        operator (%i: index, %j: index, %v: i32) {
          %square = arith.muli %s, %s : i32
          %cube = arith.muli %square, %s : i32
          %shifted = arith.addi %v, %cube : i32
          %total = cccl.all_reduce %shifted : i32 operator (%a: i32, %b: i32) {
            %same_square = arith.muli %s, %s : i32
            %same_cube = arith.muli %same_square, %s : i32
            %sum = arith.addi %a, %b : i32
            %less = arith.subi %sum, %same_cube : i32
            cccl.yield %less : i32
          }
          cccl.yield %total : i32
        }
      return
    }""")
    x, out = draw(i32, (2, n)), np.zeros((2, n), i32)
    program(x, out, 3)
    check(out, np.broadcast_to(x.sum(1, i32, keepdims=True) + 27, x.shape))
