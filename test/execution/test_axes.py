"""`reduce` and `scan` with `along`."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import strategies as st

from .groups import reduce_groups, scan_groups, thresholds
from .monoids import AFFINE, MATRIX, SUM
from .support import DEFAULT, ODD, SMALL, TINY, around, check, i32, i64

FOLD = """
$monoid
func.func @main(%x: $In, %init: !item, %out: $Out) {
  cccl.$op along $axes $init ins(%x : $In) outs(%out : $Out) $combine
  return
}"""


def memref(rank, strided):
    layout = f", strided<[{', '.join('?' * rank)}], offset: ?>" if strided else ""
    return f"memref<{'?x' * rank}!item{layout}>"


@st.composite
def shapes(draw, rank, tiling):
    lane, team, chunk = thresholds(tiling)
    lengths = st.integers(1, 6) | st.sampled_from(around([lane, 32, team, chunk]))
    shape, room = [], 2 * chunk
    for _ in range(rank):
        shape.append(min(draw(lengths | st.integers(1, room)), room))
        room //= shape[-1]
    return tuple(draw(st.permutations(shape)))


def fixed_shapes(rank, tiling, device):
    """Each dimension in turn is empty, and then long while the others are short."""
    pairs = [(0, 3), (2 * thresholds(tiling)[2] + 5, 3 if rank < 3 else 1)]
    if device == "cuda":
        pairs.append((400_001 if tiling is DEFAULT else 30_001, 3 if rank < 3 else 2))
    cases = [
        (*[rest] * d, one, *[rest] * (rank - 1 - d)) for one, rest in pairs for d in range(rank)
    ]
    if device == "cuda":
        size = 1e6 if tiling is DEFAULT else 1e5
        cases.append(tuple(round(size ** (1 / rank)) + d for d in range(rank)))
    return cases


def draw_view(monoid, draw, rng, shape, strided):
    """An array whose dimensions lie in any order, forwards, backwards or with gaps."""
    if not strided or not shape:
        return monoid.draw(draw, shape)
    order, steps = rng.permutation(len(shape)), rng.choice([1, 1, 1, -1, 2], len(shape))
    base = monoid.draw(draw, tuple((shape * abs(steps))[order]))
    return base.transpose(order.argsort())[tuple(slice(None, None, step) for step in steps)]


def lines(shape, axes):
    """The flat indices of each line in turn, and the lines' lengths."""
    kept = [d for d in range(len(shape)) if d not in axes]
    indices = np.arange(math.prod(shape)).reshape(shape).transpose(*kept, *axes).ravel()
    return indices, np.full(math.prod(shape[d] for d in kept), math.prod(shape[d] for d in axes))


@pytest.fixture
def check_along(build, draw, rng, for_all, device):
    def check_fold(op, rank, axes, monoid, tiling, has_init, strided):
        kept = [d for d in range(rank) if "scan" in op or d not in axes]
        names = {"In": memref(rank, strided), "Out": memref(len(kept), strided), "axes": list(axes)}
        clause = "init(%init : !item)" if has_init else ""
        program = build(FOLD, tiling, **monoid.names, op=op, init=clause, **names)

        @for_all(shapes(rank, tiling), fixed_shapes(rank, tiling, device))
        def _(shape):
            x, init = draw_view(monoid, draw, rng, shape, strided), monoid.draw(draw)
            out = draw_view(monoid, draw, rng, tuple(shape[d] for d in kept), strided)
            at, lengths = lines(shape, axes)
            items, first = x.ravel()[at], init if has_init else None
            if "scan" in op:
                out = x if rng.integers(2) else out
                expected = out.flatten()
                expected[at] = scan_groups(monoid, items, lengths, first, expected[at], op)
            else:
                expected = reduce_groups(monoid, items, lengths, first, out.ravel())
            program(x, init, out)
            check(out, expected.reshape(out.shape), f"strides {x.strides} and {out.strides}")

    return check_fold


@pytest.mark.parametrize(
    ("op", "rank", "axes", "monoid", "tiling", "has_init", "strided"),
    [
        ("reduce", 1, [0], AFFINE, TINY, True, True),
        ("reduce", 2, [0], SUM, DEFAULT, False, False),
        ("reduce", 2, [1], SUM, DEFAULT, True, False),
        ("reduce", 2, [0], AFFINE, TINY, True, True),
        ("reduce", 2, [1], AFFINE, TINY, False, True),
        ("reduce", 3, [1], MATRIX, ODD, False, False),
        ("reduce", 3, [0, 2], AFFINE, TINY, True, False),
        ("reduce commutative", 4, [0, 1, 2], SUM, TINY, True, True),
        ("reduce", 4, [1, 3], AFFINE, SMALL, False, True),
        ("scan reverse", 1, [0], AFFINE, TINY, False, True),
        ("scan", 2, [0], AFFINE, DEFAULT, False, False),
        ("scan exclusive", 2, [1], SUM, DEFAULT, True, False),
        ("scan exclusive reverse", 2, [0], AFFINE, TINY, True, True),
        ("scan", 2, [1], AFFINE, TINY, True, True),
        ("scan exclusive", 3, [1], AFFINE, ODD, False, False),
        ("scan reverse", 3, [1, 2], AFFINE, TINY, True, False),
        ("scan", 4, [0, 2], AFFINE, TINY, False, True),
    ],
    ids=lambda value: str(value).replace(", ", ","),
)
def test_lines(check_along, op, rank, axes, monoid, tiling, has_init, strided):
    check_along(op, rank, axes, monoid, tiling, has_init, strided)


@pytest.mark.devices("host")
@pytest.mark.parametrize("rank", [2, 3, 4])
def test_every_set_of_axes(build, draw, rank):
    choices = [c for k in range(rank) for c in itertools.combinations(range(rank), k + 1)]
    x = draw(i32, (3, 2, 5, 4)[:rank])
    for axes in choices:
        ir = """
        !item = i32
        func.func @main(%x: $In, %sums: $Out) {
          cccl.reduce along $axes ins(%x : $In) outs(%sums : $Out) operator<arith.addi i32>
          cccl.scan along $axes ins(%x : $In) outs(%x : $In) operator<arith.addi i32>
          return
        }"""
        types = {"In": memref(rank, False), "Out": memref(rank - len(axes), False)}
        (at, lengths), totals = lines(x.shape, axes), x.sum(axis=axes, dtype=i32)
        scanned, sums = x.copy(), np.zeros_like(totals)
        build(ir, **types, axes=list(axes))(scanned, sums)
        prefixes = x.ravel()[at].reshape(len(lengths), -1).cumsum(axis=1, dtype=i32)
        check((sums, scanned.ravel()[at]), (totals, prefixes.ravel()), f"axes={axes}")


def test_broadcast_dot_product_by_maps(build):
    program = build("""
    !matrix = tensor<?x?xi64>
    func.func @main(%x: !matrix, %y: !matrix, %out: !matrix) -> !matrix {
      %zero = arith.constant 0 : i64
      %dots = cccl.reduce along [2] init(%zero : i64) ins(%x, %y : !matrix, !matrix)
          outs(%out : !matrix)
          maps [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>]
        load (%i: index, %j: index, %k: index, %a: i64, %b: i64) {
          %ab = arith.muli %a, %b : i64
          cccl.yield %ab : i64
        }
        operator<arith.addi i64>
      return %dots : !matrix
    }""")
    for m, n, k in [(3, 4, 2), (2, 0, 3), (2, 3, 0), (17, 9, 33), (2, 2, 1100)]:
        x, y = np.arange(m * k).reshape(m, k), np.arange(n * k).reshape(n, k)
        check(program(x, y, np.ones((m, n), i64)), x @ y.T, f"{m}x{n}x{k}")


def test_transposing_map_and_the_indices_of_a_store(build, draw):
    program = build("""
    !matrix = tensor<?x?xindex>
    func.func @main(%x: !matrix, %out: !matrix, %row: tensor<?xindex>)
        -> (!matrix, tensor<?xindex>) {
      %scanned = cccl.scan reverse along [1] ins(%x : !matrix) outs(%out : !matrix)
          maps [affine_map<(i, j) -> (j, i)>] operator<arith.addi index>
        store (%i: index, %j: index, %sum: index) {
          %ij = arith.muli %i, %j : index
          %marked = arith.addi %sum, %ij : index
          %result = arith.addi %marked, %j : index
          cccl.write %result : index
        }
      %reduced = cccl.reduce along [0] ins(%scanned : !matrix) outs(%row : tensor<?xindex>)
        operator<arith.addi index>
        store (%j: index, %sum: index) {
          %result = arith.subi %sum, %j : index
          cccl.write %result : index
        }
      return %scanned, %reduced : !matrix, tensor<?xindex>
    }""")
    for shape in [(1, 1), (40, 37), (3, 1100), (1100, 3)]:
        x, (i, j) = draw(i64, shape[::-1]), np.indices(shape)
        scanned = x[::-1].cumsum(axis=0)[::-1].T + i * j + j
        results = program(x, draw(i64, shape), draw(i64, shape[1]))
        check(results, (scanned, scanned.sum(axis=0) - j[0]), f"{shape}")


@pytest.mark.parametrize(("shape", "axis"), [((300, 3), 1), ((1100, 3), 0), ((5, 1, 70), 1)])
def test_static_shapes(build, draw, shape, axis):
    ir = """
    func.func @main(%x: $In) -> ($In, $Out) {
      %empty = tensor.empty() : $Out
      %scanned = cccl.scan along [$axis] ins(%x : $In) outs(%x : $In) operator<arith.addi i32>
      %sums = cccl.reduce along [$axis] ins(%x : $In) outs(%empty : $Out) operator<arith.addi i32>
      return %scanned, %sums : $In, $Out
    }"""
    x = draw(i32, shape)
    expected = x.cumsum(axis, i32), x.sum(axis, i32)
    whole, reduced = (f"tensor<{'x'.join(map(str, a.shape))}xi32>" for a in expected)
    check(build(ir, In=whole, Out=reduced, axis=axis)(x), expected)
