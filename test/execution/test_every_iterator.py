"""Every kind of iterator as the input, the table and the output of every algorithm."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest

import cccl_mlir

from .groups import lengths_with_total, offsets_of, reduce_groups, run_heads, scan_groups
from .iterator_kinds import CONSTANTS, EXTERNS, KINDS, PRELUDE, SHUFFLE, define
from .monoids import SUM
from .support import SIZES, check, i64
from .test_externs import SOURCE

BINS = 11


def offsets(rng, n):
    return offsets_of(lengths_with_total(rng, n, mean=40))


def increasing(rng, n):
    return rng.integers(1, 3, BINS + 1).cumsum() - 9


def runs(x):
    return np.diff(run_heads(x), append=len(x))


def sort_segments(x, table):
    return x[np.lexsort([x, np.arange(len(table) - 1).repeat(np.diff(table))])]


def tally(bins, weights=None, length=BINS):
    inside = (bins >= 0) & (bins < length)
    return np.bincount(bins[inside], weights if weights is None else weights[inside], length)


@dataclass(frozen=True)
class Algorithm:
    """An op from `%x` and the table `%t` to `%a` and `%b`, which have `%a_n` elements."""

    ir: str
    # Takes the items and the table, and gives a list of the outputs.
    oracle: Callable
    table: Callable = None
    # Whether the outputs are as long as the items, however few the results are.
    compacts: bool = False
    needs_sorted_items: bool = False


ONE, TWO = "ins(%x : !in) shape(%x_n)", "ins(%x, %x : !in, !in) shape(%x_n)"
A, AB = "outs(%a : !out)", "outs(%a, %b : !out, !out)"
ADD = "operator<arith.addi i64>"
SEGMENTS = "segments(%t : !in) table_length(%intervals)"
ALGORITHMS = {
    "transform": Algorithm(f"transform {ONE} {A}", lambda x, t: [x]),
    "for_each": Algorithm(
        f"""for_each {ONE} operator (%i: index, %v: i64) {{
          memref.store %v, %plain[%i] : !array
          cccl.yield
        }}
        cccl.transform ins(%plain : !array) {A}""",
        lambda x, t: [x],
    ),
    "scan": Algorithm(f"scan {ONE} {A} {ADD}", lambda x, t: [x.cumsum()]),
    "reduce": Algorithm(
        f"""reduce init(%seed : i64) {ONE} {A} {ADD}
          store (%sum: i64) {{ cccl.write %sum[%three] : i64 }}""",
        lambda x, t: [np.array([0, 0, 0, x.sum() + 7])],
    ),
    "scan-along": Algorithm(f"scan along [0] {ONE} {A} {ADD}", lambda x, t: [x.cumsum()]),
    "reduce-segments": Algorithm(
        f"reduce {SEGMENTS} {ONE} {A} {ADD}",
        lambda x, t: [reduce_groups(SUM, x, np.diff(t))],
        offsets,
    ),
    "scan-segments": Algorithm(
        f"scan {SEGMENTS} {ONE} {A} {ADD}", lambda x, t: [scan_groups(SUM, x, np.diff(t))], offsets
    ),
    "reduce-keys": Algorithm(
        f"reduce keys 1 {TWO} {AB} {ADD}",
        lambda x, t: [x[run_heads(x)], x[run_heads(x)] * runs(x)],
        compacts=True,
    ),
    "scan-keys": Algorithm(
        f"scan keys 1 {TWO} {A} {ADD}", lambda x, t: [scan_groups(SUM, x, runs(x))]
    ),
    "adjacent_difference": Algorithm(
        f"adjacent_difference {ONE} {A} operator<arith.subi i64>",
        lambda x, t: [np.append(x[:1], -np.diff(x))],
    ),
    "select": Algorithm(f"select {TWO} {A}", lambda x, t: [x[x != 0]], compacts=True),
    "partition": Algorithm(
        f"partition {TWO} {AB}", lambda x, t: [x[x != 0], x[x == 0]], compacts=True
    ),
    "unique": Algorithm(f"unique {ONE} {A}", lambda x, t: [x[run_heads(x)]], compacts=True),
    "run_length_encode": Algorithm(
        f"run_length_encode {ONE} {AB}", lambda x, t: [x[run_heads(x)], runs(x)], compacts=True
    ),
    "sort": Algorithm(f"sort by [signed] {ONE} {A}", lambda x, t: [np.sort(x)]),
    "sort-comparator": Algorithm(
        f"""sort {ONE} {A} operator (%u: i64, %v: i64) {{
          %m = math.absi %u : i64
          %n = math.absi %v : i64
          %less = arith.cmpi ult, %m, %n : i64
          cccl.yield %less : i1
        }}""",
        lambda x, t: [x[abs(x).argsort(stable=True)]],
    ),
    "sort-segments": Algorithm(
        f"sort by [signed] {SEGMENTS} {ONE} {A}", lambda x, t: [sort_segments(x, t)], offsets
    ),
    "top_k": Algorithm(
        f"top_k by [signed] k(%a_n) {ONE} {A}", lambda x, t: [np.sort(x)[: len(x) // 3]]
    ),
    "merge": Algorithm(
        f"merge by [signed] with(%t : !in) table_length(%t_n) {ONE} {A}",
        lambda x, t: [np.sort(np.append(x, t))],
        increasing,
        needs_sorted_items=True,
    ),
    "search": Algorithm(
        f"search by [signed] within(%t : !in) table_length(%t_n) {ONE} {A}",
        lambda x, t: [t.searchsorted(x)],
        increasing,
    ),
    "histogram-range": Algorithm(
        f"histogram range(%stride, %seed : i64, i64) bins(%a_n) {ONE} {A}",
        lambda x, t: [tally(x - 3, length=7 - 3)],
    ),
    "histogram-edges": Algorithm(
        f"histogram edges(%t : !in) table_length(%intervals) {ONE} {A}",
        lambda x, t: [tally(t.searchsorted(x, "right") - 1)],
        increasing,
    ),
    "reduce_by_index": Algorithm(
        f"reduce_by_index init(%seed : i64) bins(%a_n) {TWO} {A} {ADD}",
        lambda x, t: [tally(x, x) + 7],
    ),
}


@cache
def shuffled(n):
    order = np.zeros(n, i64)
    cccl_mlir.compile(SHUFFLE, device="host")(n, order)
    return order


def hold(rng, kinds, values):
    """The arguments of a sequence whose kinds each give a share of the values."""
    shares, order = rng.integers(-99, 100, (len(kinds), len(values))), shuffled(len(values))
    shares[0] += values - shares.sum(axis=0)
    bases = (kind.hold(share, order) for kind, share in zip(kinds, shares, strict=True))
    return [len(values), order, *bases]


@pytest.fixture
def check_kinds(build, rng, ltoir, device):
    def check_algorithm(algorithm, kinds):
        writable = [kind for kind in kinds if kind.is_writable] or KINDS[:1]
        sequences = [define(name, kinds, is_output=False) for name in "xt"]
        sequences += [define(name, writable, is_output=True) for name in "ab"]
        is_external = any(kind.name == "external" for kind in kinds)
        ir = f"""
        {PRELUDE} {EXTERNS * is_external}
        func.func @main(%intervals: index, %plain: !array,
                        {", ".join(p for parameters, _ in sequences for p in parameters)}) {{
          {CONSTANTS} {" ".join(definition for _, definition in sequences)}
          cccl.{algorithm.ir}
          return
        }}"""
        program = build(ir, link=ltoir(SOURCE).link(device) if is_external else ())
        for n in (0, 5, 700):
            x = rng.integers(-6, 7, n).repeat(rng.integers(1, 4, n))[:n]
            x = np.sort(x) if algorithm.needs_sorted_items else x
            table = (algorithm.table or increasing)(rng, n)
            expected = algorithm.oracle(x, table)
            zeros = np.zeros(n if algorithm.compacts else len(expected[0]), i64)
            a, b = ([len(zeros), shuffled(len(zeros))] for _ in range(2))
            for arguments in (a, b):
                arguments += [kind.hold(zeros, arguments[1]) for kind in writable]
            inputs = *hold(rng, kinds, x), *hold(rng, kinds, table)
            program(len(table) - 1, np.zeros(n, i64), *inputs, *a, *b)
            for values, (_, order, *bases) in zip(expected, (a, b), strict=False):
                for kind, base in zip(writable, bases, strict=True):
                    written = kind.values(base, order)
                    check(written[: len(values)], values, f"{kind.name} n={n}")
                    check(base, kind.hold(written, order), f"{kind.name} strays, n={n}")

    return check_algorithm


@pytest.mark.parametrize("name", ALGORITHMS)
def test_all_kinds_zipped_together(check_kinds, name):
    check_kinds(ALGORITHMS[name], KINDS)


# Iterators fold away before a back end is chosen, so one device shows that each works alone.
@pytest.mark.devices("host")
@pytest.mark.parametrize("kind", KINDS, ids=str)
@pytest.mark.parametrize("name", ["merge", "partition", "histogram-edges"])
def test_each_kind_alone(check_kinds, name, kind):
    check_kinds(ALGORITHMS[name], [kind])


def test_iterators_without_arrays_into_tensors(build):
    program = build("""
    !array = tensor<?xindex>
    !in = !cccl.input_iterator<index>
    !out = !cccl.output_iterator<index, index into !array, !array>
    !nowhere = !cccl.output_iterator<index, index>
    func.func @main(%n: index, %pivot: index, %old: !array) -> (!array, !array, tensor<i64>) {
      %seed = arith.constant 7 : i64
      %order = cccl.shuffle_iterator %n, %seed
      %numbers = cccl.counting_iterator %pivot : index
      %pivots = cccl.constant_iterator %pivot : index
      %pairs = cccl.zip_iterator %old, %old : (!array, !array) -> !out
      %nowhere = cccl.discard_iterator : !nowhere
      %empty = tensor.empty() : tensor<i64>
      %r:3 = cccl.partition ins(%order, %numbers, %pivots : !in, !in, !in)
          outs(%pairs, %nowhere : !out, !nowhere) out_count(%empty : tensor<i64>)
        load (%i: index, %v: index, %number: index, %limit: index) {
          %less = arith.cmpi ult, %v, %limit : index
          cccl.yield %v, %number, %less : index, index, i1
        }
      return %r#0, %r#1, %r#2 : !array, !array, tensor<i64>
    }""")
    for n in SIZES:
        pivot, order = n // 3, shuffled(n)
        values, numbers, count = program(n, pivot, np.zeros(n, i64))
        at = np.flatnonzero(order < pivot)
        check((values[:count], numbers[:count]), (order[at], at + pivot), f"n={n}")
