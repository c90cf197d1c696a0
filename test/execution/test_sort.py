"""`sort` under every kind of order. It is stable, and keeps the bits of its keys."""

import itertools

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import (
    DECOMPOSED,
    HUGE_COMPARED,
    HUGE_DECOMPOSED,
    MAGNITUDE,
    SIGNED,
    TWO_KEY_COMPARATOR,
    Order,
    Sample,
    blank,
    by,
    check_bits,
    lengths,
    samples,
    sortable,
    take,
    unsigned,
    with_extremes,
)
from .support import (
    COMPLEXES,
    DEFAULT,
    FLOATS,
    INTEGERS,
    LONG,
    MANY,
    ODD,
    SMALL,
    TINY,
    check,
    f32,
    i32,
)

ARGSORT = """
func.func @main({{%x*: memref<?x!key>}}, {{%sorted*: memref<?x!key>}}, %order: memref<?xindex>) {
  cccl.sort $by ins({{%x*}} : {{memref<?x!key>}})
      outs({{%sorted*}}, %order : {{memref<?x!key>}}, memref<?xindex>)
    load (%i: index, {{%v*: !key}}) { cccl.yield {{%v*}}, %i : {{!key}}, index }
    $operator
  return
}"""


def check_argsort(program, order, keys, note=""):
    expected = order.argsort(keys)
    outputs = blank([*keys, expected])
    program(*keys, *outputs)
    check_bits(outputs, [*take(keys, expected), expected], note)


def check_order(build, for_all, order, tiling, sizes):
    program = build(order.expand(ARGSORT), tiling)

    @for_all(st.tuples(sizes, samples), with_extremes(601))
    def agrees_with_numpy(case):
        n, sample = case
        check_argsort(program, order, order.draw(sample, n))


@pytest.mark.parametrize(
    ("order", "tiling"),
    [
        (by("i1 unsigned"), SMALL),
        (by("i8 signed"), TINY),
        (by("i16 unsigned descending"), ODD),
        (by("i32 signed descending"), LONG),
        (by("i64 unsigned"), SMALL),
        (by("f16 float"), MANY),
        (by("bf16 float descending"), SMALL),
        (by("f32 total descending"), SMALL),
        (by("f64 float"), ODD),
        (by("complex<f32> float descending"), SMALL),
        (by("complex<f64> float"), SMALL),
        (by("i1 signed", "bf16 total", "i8 unsigned descending"), SMALL),
        (by("i16 signed descending", "index signed", "f32 float descending"), SMALL),
        (DECOMPOSED, SMALL),
        (MAGNITUDE, TINY),
        (MAGNITUDE, ODD),
        (TWO_KEY_COMPARATOR, LONG),
    ],
    ids=str,
)
def test_order(build, for_all, device, order, tiling):
    check_order(build, for_all, order, tiling, lengths(device))


KINDS = [
    *itertools.product(["i1", *INTEGERS, "index"], ["signed", "unsigned"]),
    *itertools.product(FLOATS, ["float", "total"]),
    *itertools.product(COMPLEXES, ["float"]),
]


@pytest.mark.devices("host")
@pytest.mark.parametrize("direction", ["", " descending"], ids=["ascending", "descending"])
@pytest.mark.parametrize(("element", "kind"), KINDS)
def test_every_ordering_of_every_key(build, for_all, device, element, kind, direction):
    check_order(build, for_all, by(f"{element} {kind}{direction}"), DEFAULT, lengths(device))


@pytest.mark.parametrize("order", [HUGE_COMPARED, HUGE_DECOMPOSED], ids=str)
def test_huge_keys(build, for_all, device, order):
    check_order(build, for_all, order, SMALL, lengths(device, on_gpu=5000).map(lambda n: n // 2))


def plain(predicate, entry, operands="%a, %b"):
    element = entry.split()[0]
    compare = "arith.cmpi" if element in INTEGERS else "arith.cmpf"
    operator = f"""
    operator (%a: {element}, %b: {element}) {{
      %before = {compare} {predicate}, {operands} : {element}
      cccl.yield %before : i1
    }}"""
    name = f"{element}-{predicate}-{operands.replace('%', '').replace(', ', '')}"
    return Order(name, (element,), by(entry).criteria, operator=operator)


@pytest.mark.parametrize(
    "order",
    [
        plain("ugt", "i8 unsigned descending"),
        plain("sgt", "i16 signed", operands="%b, %a"),
        plain("olt", "f16 float descending", operands="%b, %a"),
    ],
    ids=str,
)
def test_plain_comparator(build, for_all, device, order):
    program = build(order.expand(ARGSORT))

    @for_all(st.tuples(lengths(device), samples), with_extremes(601))
    def agrees_with_numpy(case):
        n, sample = case
        # With a NaN among the keys, `<` is not a strict weak order.
        (x,) = order.draw(sample, n)
        check_argsort(program, order, [x[~np.isnan(x)]])


def test_nan_of_either_sign_is_last_and_zeros_are_equal(build):
    order = by("f32 float")
    program = build(order.expand(ARGSORT), DEFAULT)
    for values in ([1, -np.nan, 0], [0.0, -0.0], [-0.0, 0.0], [np.nan, np.inf, -np.nan, -np.inf]):
        for repeats in (1, 300):
            check_argsort(program, order, [np.tile(f32(values), repeats)], f"{values} x {repeats}")


def test_argsort_of_booleans_drops_the_keys(build, draw):
    ir = """
    func.func @main(%x: memref<?xi1>, %order: memref<?xindex>) {
      cccl.sort by [unsigned] ins(%x : memref<?xi1>) outs(%order : memref<?xindex>)
        load (%i: index, %v: i1) { cccl.yield %v, %i : i1, index }
        store (%i: index, %v: i1, %from: index) { cccl.write %from : index }
      return
    }"""
    program = build(ir, DEFAULT)
    for n in (1, 0, 2, 10_001):
        x, order = draw(bool, n), np.full(n, -1)
        program(x, order)
        check(order, x.argsort(kind="stable"), f"n={n}")


BIT_RANGE = """
func.func @main({{%x*: memref<?x!key>}}, %tags: memref<?xi32>,
                {{%sorted*: memref<?x!key>}}, %moved: memref<?xi32>, %begin: index, %end: index) {
  cccl.sort $by bits(%begin, %end) ins({{%x*}}, %tags : {{memref<?x!key>}}, memref<?xi32>)
      outs({{%sorted*}}, %moved : {{memref<?x!key>}}, memref<?xi32>)
  return
}"""


def check_bit_range(program, order, keys, begin, end, in_place):
    # Python's integers hold the bits of all the keys together.
    joined = 0
    for key, column in zip(keys, order.criteria(*keys), strict=True):
        joined = (joined << 8 * key.itemsize) + column.astype(object) - np.iinfo(column.dtype).min
    expected = np.argsort((joined >> begin) % 2 ** (end - begin), kind="stable")

    items = [*keys, np.arange(expected.size, dtype=i32)]
    inputs = [column.copy() for column in items]
    outputs = inputs if in_place else blank(items)
    program(*inputs, *outputs, begin, end)
    check_bits(outputs, take(items, expected), f"bits({begin}, {end}) in_place={in_place}")
    if not in_place:
        check_bits(inputs, items)


def test_bit_ranges_of_each_number_of_passes(build):
    # A digit has 6 bits here. An empty range copies.
    program, keys = build(SIGNED.expand(BIT_RANGE), SMALL), SIGNED.draw(Sample(0), 600)
    ranges = [(0, 0), (9, 9), (32, 32), (31, 32), (0, 6), (0, 7), (3, 21), (13, 32), (0, 32)]
    for (begin, end), in_place in itertools.product(ranges, (False, True)):
        check_bit_range(program, SIGNED, keys, begin, end, in_place)


def test_bit_range_across_keys(build, for_all, device):
    order = by("f16 total", "i64 signed descending", "i8 unsigned")
    program = build(order.expand(BIT_RANGE))
    bit = st.sampled_from([0, 8, 64, 72, 88]) | st.sampled_from(range(89))

    @for_all(st.tuples(lengths(device, on_gpu=10_000), samples, bit, bit, st.booleans()))
    def agrees_with_numpy(case):
        n, sample, one, other, in_place = case
        check_bit_range(program, order, order.draw(sample, n), *sorted([one, other]), in_place)


def test_comparator_with_state(build, for_all, device):
    program = build("""
    !before = !cccl.operator<(index, index) -> i1>
    func.func private @scores_higher(%scores: tensor<?xi8>, %i: index, %j: index) -> i1 {
      %a = tensor.extract %scores[%i] : tensor<?xi8>
      %b = tensor.extract %scores[%j] : tensor<?xi8>
      %higher = arith.cmpi ugt, %a, %b : i8
      return %higher : i1
    }
    func.func @main(%scores: tensor<?xi8>, %order: memref<?xindex>) {
      %zero = arith.constant 0 : index
      %indices = cccl.counting_iterator %zero : index
      %before = cccl.operator @scores_higher state(%scores : tensor<?xi8>) : !before
      cccl.sort ins(%indices : !cccl.input_iterator<index>) outs(%order : memref<?xindex>)
          using(%before : !before)
      return
    }""")

    @for_all(st.tuples(lengths(device), samples))
    def agrees_with_numpy(case):
        n, sample = case
        scores, order = sample.values(np.int8, n), np.full(n, -1)
        program(scores, order)
        check(order, sortable(scores, "unsigned descending").argsort(kind="stable"))


BAD_COMPARATORS = {
    "less-or-equal": "%before = arith.cmpi sle, %a, %b : i32",
    # Between even keys this is always true, and between odd ones it is arbitrary.
    "arbitrary": """
        %product = arith.muli %a, %b : i32
        %mixed = arith.addi %product, %a : i32
        %bit = arith.andi %mixed, %two : i32
        %even = arith.andi %product, %one : i32
        %both = arith.muli %bit, %even : i32
        %before = arith.cmpi ne, %both, %two : i32""",
}


@pytest.mark.parametrize("name", BAD_COMPARATORS)
def test_bad_comparator_ends_and_stays_in_bounds(build, for_all, device, name):
    ir = """
    func.func @main(%x: memref<?xi32>, %out: memref<?xi32>) {
      %one = arith.constant 1 : i32
      %two = arith.constant 2 : i32
      cccl.sort ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
        operator (%a: i32, %b: i32) {
          $compare
          cccl.yield %before : i1
        }
      return
    }"""
    program = build(ir, compare=BAD_COMPARATORS[name])

    @for_all(st.tuples(lengths(device), samples))
    def gives_only_its_own_items(case):
        n, sample = case
        x, buffer = (unsigned(sample.values(i32, n)) % 999 + 1).astype(i32), np.zeros(n + 600, i32)
        program(x, buffer[300:-300])
        check(np.isin(buffer, x), np.repeat([False, True, False], [300, n, 300]))


@pytest.mark.parametrize("order", [by("i64 signed"), MAGNITUDE], ids=str)
def test_default_tiles(build, device, order):
    program = build(order.expand(ARGSORT), DEFAULT)
    cases = [(0, "few"), (1, "few"), (700, "extreme"), (19_001, "uniform")]
    if device == "cuda":
        cases += [(2**21 + 1, "uniform"), (3_000_017, "constant"), (2**20, "few")]
        cases += [(700_001, spread) for spread in ("sorted", "reversed", "low entropy")]
    for n, spread in cases:
        check_argsort(program, order, order.draw(Sample(n, spread), n), f"n={n} {spread}")


@pytest.mark.huge
@pytest.mark.devices("cuda")
def test_beyond_32_bits(build, cupy):
    ir = """
    func.func @main(%x: memref<?xi16>) {
      cccl.sort by [signed] ins(%x : memref<?xi16>) outs(%x : memref<?xi16>)
      return
    }"""
    # Even the tally of one digit needs more than 32 bits.
    common, x = 7, cupy.full(2**32 + 2**21, 7, np.int16)
    rare = Sample(0).bits(np.int16, x[::4099].size)
    x[::4099] = cupy.asarray(rare)
    build(ir, DEFAULT)(x)
    less, more = np.sort(rare[rare < common]), np.sort(rare[rare > common])
    head, middle, tail = x[: less.size], x[less.size : -more.size], x[-more.size :]
    check((head.get(), tail.get()), (less, more))
    assert int(middle.min()) == int(middle.max()) == common
