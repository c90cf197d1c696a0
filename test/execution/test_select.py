"""`select` and `partition`."""

import numpy as np
import pytest

from .groups import keys_of
from .support import DEFAULT, DTYPES, LONG, MANY, ODD, SIZES, TINY, check, f32, i8, i32, i64


def with_low_bits(x, bits):
    return x & ~3 | bits.astype(x.dtype)


@pytest.mark.parametrize(
    ("tiling", "element", "count"),
    [(TINY, "i32", "i64"), (ODD, "i64", "i32"), (LONG, "i8", "index"), (DEFAULT, "i32", "i64")],
    ids=str,
)
def test_select_by_a_predicate(build, draw, rng, for_all_runs, tiling, element, count):
    ir = """
    func.func @main(%x: memref<?x$T>, %mask: $T, %out: memref<?x$T>, %count: memref<$Count>) {
      %zero = arith.constant 0 : $T
      cccl.select ins(%x : memref<?x$T>) outs(%out : memref<?x$T>)
          out_count(%count : memref<$Count>)
        operator (%v: $T) {
          %bits = arith.andi %v, %mask : $T
          %keep = arith.cmpi ne, %bits, %zero : $T
          cccl.yield %keep : i1
        }
      return
    }"""
    program = build(ir, tiling, T=element, Count=count)

    @for_all_runs(tiling)
    def _(lengths):
        # Views that start anywhere, so that neither is aligned for vectors.
        (skip, spare), n, mask = rng.integers(4, size=2), lengths.sum(), rng.integers(1, 4)
        x, out = draw(DTYPES[element], n + skip)[skip:], draw(DTYPES[element], n + 4)[spare:]
        x[:] = with_low_bits(x, keys_of(rng, lengths))
        expected, kept = x[x & mask != 0], np.array(-1, DTYPES[count])
        program(x, mask, out, kept)
        check((kept, out[: len(expected)]), (len(expected), expected))


@pytest.mark.parametrize(("tiling", "flag"), [(MANY, "i64"), (DEFAULT, "i1")], ids=str)
def test_select_tensors_by_flags(build, draw, rng, for_all_runs, tiling, flag):
    ir = """
    !a = tensor<?xi8>
    !b = tensor<?xf32>
    func.func @main(%a: !a, %b: !b, %flags: tensor<?x$Flag>) -> (!a, !b, tensor<index>) {
      %empty = tensor.empty() : tensor<index>
      %r:3 = cccl.select ins(%a, %b, %flags : !a, !b, tensor<?x$Flag>) outs(%a, %b : !a, !b)
          out_count(%empty : tensor<index>)
      return %r#0, %r#1, %r#2 : !a, !b, tensor<index>
    }"""
    program = build(ir, tiling, Flag=flag)

    @for_all_runs(tiling)
    def _(lengths):
        # A flag may have only high bits.
        flags = (keys_of(rng, lengths, i64) * -(2**40)).astype(DTYPES[flag])
        a, b, keep = draw(i8, len(flags))[::-1], draw(f32, len(flags)), flags != 0
        first, second, count = program(a, b, flags)
        check((count, first[:count], second[:count]), (keep.sum(), a[keep], b[keep]))


def test_select_the_coordinates_in_a_matrix(build, rng):
    program = build("""
    !list = tensor<?xindex>
    func.func @main(%x: tensor<?x?xi1>, %out: !list) -> (!list, !list, !list) {
      %r:3 = cccl.select ins(%x : tensor<?x?xi1>) outs(%out, %out, %out : !list, !list, !list)
        load (%i: index, %j: index, %v: i1) { cccl.yield %i, %j, %v : index, index, i1 }
        store (%rank: index, %i: index, %j: index) {
          cccl.write %i, %j, %rank : index, index, index
        }
      return %r#0, %r#1, %r#2 : !list, !list, !list
    }""")
    for shape in [(0, 3), (3, 0), (1, 1), (37, 29), (700, 2)]:
        for x in (rng.random(shape) < 0.3, np.ones(shape[::-1], bool).T):
            results = program(x, np.full(x.size, -1))
            check(tuple(r[: x.sum()] for r in results), (*x.nonzero(), np.arange(x.sum())))


THREE_WAY = """
!array = memref<?xi32>
!count = memref<i64>
func.func @main(%x: !array, %a: !array, %b: !array, %c: !array, %l: !count, %m: !count,
                %n: !count) {
  %one = arith.constant 1 : i32
  cccl.partition ins(%x : !array) outs(%a, %b, %c : !array, !array, !array)
      out_count(%l, %m, %n : !count, !count, !count)
    operator (%v: i32) {
      %half = arith.shrui %v, %one : i32
      %first = arith.trunci %v : i32 to i1
      %second = arith.trunci %half : i32 to i1
      cccl.yield %first, %second : i1, i1
    }
  return
}"""


@pytest.mark.parametrize("tiling", [TINY, ODD, DEFAULT], ids=str)
def test_partition_in_three(build, draw, rng, for_all_runs, tiling):
    program = build(THREE_WAY, tiling)

    @for_all_runs(tiling)
    def _(lengths):
        bits = np.repeat(rng.integers(4, size=len(lengths)), lengths)
        x = with_low_bits(draw(i32, len(bits)), bits)
        outputs, counts = [np.zeros_like(x) for _ in range(3)], [np.array(-1) for _ in range(3)]
        program(x, *outputs, *counts)
        parts = x[bits % 2 == 1], x[bits == 2], x[bits == 0]
        for out, count, part in zip(outputs, counts, parts, strict=True):
            check((count, out[: len(part)]), (len(part), part))


@pytest.mark.parametrize("tiling", [TINY, DEFAULT], ids=str)
def test_partition_tensors_in_two_by_flags(build, draw, rng, for_all_runs, tiling):
    ir = """
    !a = tensor<?xi64>
    !b = tensor<?xi8>
    func.func @main(%a: !a, %b: !b, %flags: !b) -> (!a, !b, !a, !b, tensor<i32>) {
      %empty = tensor.empty() : tensor<i32>
      %r:5 = cccl.partition ins(%a, %b, %flags : !a, !b, !b) outs(%a, %b, %a, %b : !a, !b, !a, !b)
          out_count(%empty : tensor<i32>)
      return %r#0, %r#1, %r#2, %r#3, %r#4 : !a, !b, !a, !b, tensor<i32>
    }"""
    program = build(ir, tiling)

    @for_all_runs(tiling)
    def _(lengths):
        flags = keys_of(rng, lengths, i8)
        a, b, keep = draw(i64, len(flags)), draw(i8, len(flags)), flags != 0
        *outputs, count = program(a, b, flags)
        check(count, keep.sum())
        for out, part in zip(outputs, (a[keep], b[keep], a[~keep], b[~keep]), strict=True):
            check(out[: len(part)], part)


def test_partition_into_both_ends_of_one_array(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>, %last: index, %out: memref<?xi32>) {
      %zero = arith.constant 0 : index
      cccl.partition ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
        operator (%v: i32) {
          %odd = arith.trunci %v : i32 to i1
          cccl.yield %odd : i1
        }
        store (%rank: index, %part: index, %v: i32) {
          %is_first = arith.cmpi eq, %part, %zero : index
          %from_end = arith.subi %last, %rank : index
          %j = arith.select %is_first, %rank, %from_end : index
          cccl.write %v[%j] : i32
        }
      return
    }""")
    for n in SIZES:
        x, out = draw(i32, n), draw(i32, n)
        program(x, n - 1, out)
        check(out, np.append(x[x % 2 == 1], x[x % 2 == 0][::-1]), f"n={n}")


def test_one_predicate_in_both_roles_of_a_partition(build, draw):
    program = build("""
    !array = tensor<?xi32>
    !count = tensor<i64>
    !predicate = !cccl.operator<(i32) -> i1>
    func.func @main(%x: !array) -> (!array, !count, !count) {
      %always = cccl.lambda (%v: i32) {
        %true = arith.constant true
        cccl.yield %true : i1
      }
      %empty = tensor.empty() : !count
      %r:5 = cccl.partition ins(%x : !array) outs(%x, %x, %x : !array, !array, !array)
          out_count(%empty, %empty : !count, !count)
        operator (%v: i32) {
          %first = cccl.apply %always(%v) : !predicate
          %second = cccl.apply %always(%v) : !predicate
          cccl.yield %first, %second : i1, i1
        }
      return %r#0, %r#3, %r#4 : !array, !count, !count
    }""")
    for n in SIZES:
        x = draw(i32, n)
        check(program(x), (x, n, 0), f"n={n}")


@pytest.mark.huge
@pytest.mark.devices("cuda")
def test_select_beyond_32_bits(build, cupy):
    ir = """
    func.func @main(%x: memref<?xi8>, %out: memref<?xi8>, %count: memref<i64>) {
      %zero = arith.constant 0 : i8
      cccl.select ins(%x : memref<?xi8>) outs(%out : memref<?xi8>) out_count(%count : memref<i64>)
        operator (%v: i8) {
          %keep = arith.cmpi ne, %v, %zero : i8
          cccl.yield %keep : i1
        }
      return
    }"""
    # So few are dropped that the positions in the output pass 32 bits too.
    n, dropped, tail = 2**32 + 100_000, [5, 2**31, 2**32 - 1], np.arange(50_000).astype(i8)
    x, out, count = cupy.ones(n, i8), cupy.zeros(n, i8), cupy.zeros((), i64)
    for position in dropped:
        x[position] = 0
    x[-len(tail) :] = cupy.asarray(tail)
    build(ir, DEFAULT)(x, out, count)
    ones, rest = n - len(tail) - len(dropped), tail[tail != 0]
    assert int(count) == ones + len(rest)
    assert int(out[:ones].min()) == int(out[:ones].max()) == 1
    check(out[ones : ones + len(rest)].get(), rest)


@pytest.mark.huge
@pytest.mark.devices("cuda")
def test_partition_by_flags_beyond_31_bits(build, cupy):
    ir = """
    !array = memref<?xi8>
    func.func @main(%x: !array, %flags: !array, %a: !array, %b: !array, %count: memref<i64>) {
      cccl.partition ins(%x, %flags : !array, !array) outs(%a, %b : !array, !array)
          out_count(%count : memref<i64>)
      return
    }"""
    # A period that divides no tile, so that flags from another place are wrong.
    period, repeats = np.arange(127, dtype=i8), 2**31 // 127 + 1000
    keep = period % 3 == 0
    x, flags = (cupy.tile(cupy.asarray(part, i8), repeats) for part in (period, keep))
    first, second, count = cupy.zeros_like(x), cupy.zeros_like(x), cupy.zeros((), i64)
    build(ir, DEFAULT)(x, flags, first, second, count)
    assert int(count) == keep.sum() * repeats
    for output, part in (first, period[keep]), (second, period[~keep]):
        rows = output[: len(part) * repeats].reshape(repeats, -1)
        assert bool((rows == cupy.asarray(part)).all())
