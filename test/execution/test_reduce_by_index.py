"""`reduce_by_index` combines the items of each bin, with any commutative operator."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import STRUCT_256, Sample, lengths, near, seeds
from .support import DEFAULT, DTYPES, ODD, SMALL, TINY, check, f32, i32, i64

# The most do not fit in shared memory.
bin_counts = st.sampled_from([7, 2, 1, 0, 100, 257, 1000, 4096, 20_011])
patterns = st.sampled_from(["uniform", "one bin", "runs", "some outside"])
uniform = st.builds(Sample, seeds)


def draw_bins(rng, pattern, n, bins, dtype=i32):
    chosen = rng.integers(max(bins, 1), size=n)
    if pattern == "one bin":
        chosen[:] = bins - 1
    elif pattern == "runs":
        chosen.sort()
    elif pattern == "some outside":
        # Two of these are in range if only their low 32 bits are read.
        outside = rng.choice([-1, bins, bins + 1, -(2**31), 2**32, -(2**63), 2**63 - 1], n)
        chosen = np.where(rng.random(n) < 0.5, outside, chosen)
    return chosen.astype(dtype)


def fold_bins(fold, chosen, x, old, init=None):
    """`fold(items, starts)` combines each run of items, like a ufunc's `reduceat`."""
    inside = (chosen >= 0) & (chosen.astype(i64) < len(old))
    chosen, x, expected = chosen[inside], x[inside], old.copy()
    if init is not None:
        chosen = np.append(np.arange(len(old)), chosen)
        x = np.concatenate([np.full_like(old, init), x])
    order = np.argsort(chosen, kind="stable")
    used, starts = np.unique(chosen[order], return_index=True)
    expected[used] = fold(x[order], starts)
    return expected


def any_bits(sample, dtype, n):
    return sample.bits(dtype, n)


def exact_in_sums(sample, dtype, n):
    units = [-1, 0, 1, 1j, -1j] if np.dtype(dtype).kind == "c" else [-1, 0, 1]
    return sample.rng.choice(units, n).astype(dtype)


def with_infinities_and_nan(sample, dtype, n):
    x = sample.rng.normal(size=n).astype(dtype)
    rare = sample.rng.random(n) < 0.01
    x[rare] = sample.rng.choice([np.inf, -np.inf, np.nan, -np.nan], rare.sum())
    return x


@dataclass(frozen=True)
class Operator:
    name: str
    element: str
    fold: Callable
    values: Callable = any_bits
    body: str = ""

    def __str__(self):
        return f"{self.name}-{self.element}"

    @property
    def region(self):
        return self.body or f"operator<{self.name} {self.element}>"


# (1 + a)(1 + b) - 1, which no atomic instruction computes.
COMPOUND = Operator(
    "compound",
    "i64",
    lambda x, starts: np.multiply.reduceat(x + 1, starts) - 1,
    lambda sample, dtype, n: 2 * sample.bits(dtype, n),
    """
    operator (%a: i64, %b: i64) {
      %sum = arith.addi %a, %b : i64
      %product = arith.muli %a, %b : i64
      %both = arith.addi %sum, %product : i64
      cccl.yield %both : i64
    }""",
)
SUM = Operator("arith.addi", "i32", np.add.reduceat)


def unsigned_maximum(x, starts):
    return np.maximum.reduceat(x.view(np.uint64), starts).view(i64)


BY_INDEX = """
func.func @main(%bins: tensor<?x$Bin>, %x: tensor<?x$T>, %old: tensor<?x$T>, %init: $T)
    -> tensor<?x$T> {
  %result = cccl.reduce_by_index $init ins(%bins, %x : tensor<?x$Bin>, tensor<?x$T>)
      outs(%old : tensor<?x$T>) $operator
  return %result : tensor<?x$T>
}"""


def build_checker(build, operator, bin_element, has_init, tiling):
    element = operator.element
    clause = f"init(%init : {element})" if has_init else ""
    program = build(
        BY_INDEX, tiling, T=element, Bin=bin_element, init=clause, operator=operator.region
    )

    @np.errstate(invalid="ignore")
    def check_bins(n, bins, pattern, sample):
        chosen = draw_bins(sample.rng, pattern, n, bins, DTYPES[bin_element])
        x, old, (init,) = (operator.values(sample, DTYPES[element], k) for k in (n, bins, 1))
        expected = fold_bins(operator.fold, chosen, x, old, init if has_init else None)
        check(program(chosen, x, old, init.item()), expected, f"{n} in {bins}, {pattern}")

    return check_bins


@pytest.mark.parametrize(
    ("operator", "bin_element", "has_init", "tiling"),
    [
        (SUM, "i64", True, SMALL),
        (SUM, "i8", False, TINY),
        (Operator("arith.addf", "f32", np.add.reduceat, exact_in_sums), "i32", True, ODD),
        (Operator("arith.addf", "f16", np.add.reduceat, exact_in_sums), "i16", False, SMALL),
        (Operator("complex.add", "complex<f64>", np.add.reduceat, exact_in_sums), "i32", True, ODD),
        (Operator("arith.minsi", "i8", np.minimum.reduceat), "i32", True, SMALL),
        (Operator("arith.maxui", "i64", unsigned_maximum), "index", False, SMALL),
        (Operator("arith.xori", "i1", np.logical_xor.reduceat), "i32", True, SMALL),
        (
            Operator("arith.minimumf", "f32", np.minimum.reduceat, with_infinities_and_nan),
            "i32",
            False,
            SMALL,
        ),
        (
            Operator("arith.maxnumf", "f64", np.fmax.reduceat, with_infinities_and_nan),
            "i32",
            True,
            SMALL,
        ),
        (COMPOUND, "i64", True, SMALL),
        (COMPOUND, "i32", False, ODD),
    ],
    ids=str,
)
def test_operator(build, for_all, device, operator, bin_element, has_init, tiling):
    check_bins = build_checker(build, operator, bin_element, has_init, tiling)

    @for_all(st.tuples(lengths(device), bin_counts, patterns, uniform))
    def agrees_with_numpy(case):
        n, bins, pattern, sample = case
        check_bins(n, bins, pattern, sample)


@pytest.mark.parametrize("operator", [SUM, COMPOUND], ids=str)
def test_few_or_many_bins_and_all_items_in_one(build, device, operator):
    check_bins = build_checker(build, operator, "i32", False, DEFAULT)
    n, most = {"host": (9001, 2**24), "sim": (9001, 2**16), "cuda": (1_000_003, 2**24)}[device]
    for bins in (2, 1000, most):
        for pattern in ("uniform", "one bin"):
            check_bins(n, bins, pattern, Sample(bins))


def test_mean_from_a_tuple_with_a_count(build, for_all, device):
    program = build("""
    func.func @main(%bins: memref<?xi32>, %x: memref<?xf32>, %count: memref<i64>,
                    %prior: memref<f32>, %groups: index, %means: memref<?xf32>) {
      %one = arith.constant 1 : i32
      cccl.reduce_by_index init(%prior, %one : memref<f32>, i32) bins(%groups)
          ins(%bins, %x : memref<?xi32>, memref<?xf32>) count(%count : memref<i64>)
          outs(%means : memref<?xf32>)
        load (%i: index, %bin: i32, %v: f32) { cccl.yield %bin, %v, %one : i32, f32, i32 }
        operator (%a: f32, %m: i32, %b: f32, %n: i32) {
          %sum = arith.addf %a, %b : f32
          %size = arith.addi %m, %n : i32
          cccl.yield %sum, %size : f32, i32
        }
        store (%bin: index, %sum: f32, %size: i32) {
          %real = arith.sitofp %size : i32 to f32
          %mean = arith.divf %sum, %real : f32
          cccl.write %mean : f32
        }
      return
    }""")

    @for_all(st.tuples(lengths(device), bin_counts, patterns, uniform, st.data()))
    def agrees_with_numpy(case):
        n, bins, pattern, sample, data = case
        chosen, x = draw_bins(sample.rng, pattern, n, bins), exact_in_sums(sample, f32, n)
        count, means = data.draw(near(n)), np.full(bins, np.nan, f32)
        program(chosen, x, np.array(count), np.array(5, f32), bins, means)
        chosen, x = chosen[: max(count, 0)], x[: max(count, 0)]
        sums = fold_bins(np.add.reduceat, chosen, x, means, 5)
        check(means, sums / fold_bins(np.add.reduceat, chosen, np.ones_like(x), means, 1))


def test_argmin_of_each_label_in_a_matrix(build, draw):
    # The values of this tuple cannot be updated one at a time.
    program = build("""
    func.func @main(%labels: tensor<?x?xi32>, %x: tensor<?x?xi8>, %columns: memref<?xindex>) {
      cccl.reduce_by_index ins(%labels, %x : tensor<?x?xi32>, tensor<?x?xi8>)
          outs(%columns : memref<?xindex>)
        load (%i: index, %j: index, %label: i32, %v: i8) {
          cccl.yield %label, %v, %j : i32, i8, index
        }
        operator (%a: i8, %i: index, %b: i8, %j: index) {
          %tied = arith.cmpi eq, %a, %b : i8
          %less = arith.cmpi slt, %a, %b : i8
          %left = arith.cmpi slt, %i, %j : index
          %first = arith.select %tied, %left, %less : i1
          %v = arith.select %first, %a, %b : i8
          %k = arith.select %first, %i, %j : index
          cccl.yield %v, %k : i8, index
        }
        store (%label: index, %v: i8, %j: index) { cccl.write %j : index }
      return
    }""")
    for shape, bins in [((0, 4), 3), ((1, 1), 3), ((41, 37), 2), ((20, 70), 900), ((9, 99), 9000)]:
        labels, x, columns = draw(i32, shape) % bins, draw(np.int8, shape), np.full(bins, -1)
        program(labels, x, columns)
        packed = 100 * x.astype(i64) + np.arange(shape[1])
        least = fold_bins(np.minimum.reduceat, labels.ravel(), packed.ravel(), columns)
        expected = np.where(np.isin(np.arange(bins), labels), least % 100, -1)
        check(columns, expected, f"{shape} in {bins}")


def test_accumulator_of_256_bytes(build, device):
    ir = """
    !t = $T
    func.func @main(%bins: memref<?xi32>, %x: memref<?x!t>, %sums: memref<?x!t>) {
      cccl.reduce_by_index ins(%bins, %x : memref<?xi32>, memref<?x!t>) outs(%sums : memref<?x!t>)
        operator (%a: !t, %b: !t) {
          $additions
          %sum = cccl.make_struct $fields : !t
          cccl.yield %sum : !t
        }
      return
    }"""
    additions = "".join(
        f"""
        %a{k} = cccl.get_field %a[{k}] : !t
        %b{k} = cccl.get_field %b[{k}] : !t
        %sum{k} = arith.addi %a{k}, %b{k} : i64"""
        for k in range(32)
    )
    fields = ", ".join(f"%sum{k}" for k in range(32))
    program = build(ir, DEFAULT, T=STRUCT_256, additions=additions, fields=fields)
    sample, record = Sample(0), np.dtype([("", i64)] * 32)
    for bins, pattern in [(3, "one bin"), (50, "some outside"), (2000, "uniform")]:
        n = 50_000 if device == "cuda" else 700
        chosen = draw_bins(sample.rng, pattern, n, bins)
        x, sums = (sample.bits(i64, 32 * k).reshape(k, 32) for k in (n, bins))
        expected = fold_bins(np.add.reduceat, chosen, x, sums)
        program(chosen, x.view(record)[:, 0], sums.view(record)[:, 0])
        check(sums, expected, f"{bins} bins, {pattern}")
