"""Where fusion could change a result, and must not. See docs/fusion.md."""

import numpy as np
import pytest

import cccl_mlir

from .fusion import N, compile_both, counts, expand, said
from .support import check, f32, i32, running_total, total

WRITABLE = "{bufferization.writable = true}"


@pytest.fixture
def x(rng):
    return rng.integers(-20, 21, N, i32)


@pytest.fixture
def y(rng):
    return rng.integers(-20, 21, N, i32)


def function(arguments, results, body):
    return expand(f"func.func @main({arguments}) -> ({results}) {{ {body} }}")


@pytest.fixture
def both(device):
    """The program without fusion, which confirms the expectation, and then with it."""
    return lambda *parts: compile_both(function(*parts), device)[::-1]


COUNTED = """
  %one = arith.constant 1 : i32
  %out = @like(%x)
  %p = cccl.transform ins(%x : !v) outs(%out : !v) operator (%a: i32) {
    memref.atomic_rmw addi %one, %calls[] : (i32, memref<i32>) -> i32
    cccl.yield %a : i32
  }"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%r = @sum(%x)", total),
        ("%s = @sort(%p) %r = @sum(%s)", total),
        (
            "%a = @scan(%p) %b = arith.subi %a, %p : !v %r = @sum(%b)",
            lambda x: total(x.cumsum() - x),
        ),
        ("%k = @where(%p, %x) %r = @sum(%k)", lambda x: total(x[x > 0])),
        ("%r = tensor.extract_slice %p[7] [1] [1] : !v to !s", lambda x: x[7]),
    ],
    ids=["unused", "sort", "two users", "select", "slice"],
)
def test_effects_happen_once(both, x, body, expected):
    for program in both("%x: !v, %calls: memref<i32>", "!s", f"{COUNTED} {body} return %r : !s"):
        calls = np.zeros((), i32)
        check((program(x, calls), calls), (expected(x), N))


def test_effects_of_a_consumer_are_for_kept_items_only(both, x, y):
    body = f"%x = @where(%all, %y) {COUNTED} %r = @sum(%p) return %r : !s"
    for program in both("%all: !v, %y: !v, %calls: memref<i32>", "!s", body):
        calls = np.zeros((), i32)
        check((program(x, y, calls), calls), (total(x[y > 0]), (y > 0).sum()))


def test_effects_keep_their_order(both, x):
    body = f"""{COUNTED}
      %q = cccl.transform ins(%p : !v) outs(%out : !v) operator (%a: i32) {{
        %seen = memref.load %calls[] : memref<i32>
        %sum = arith.addi %a, %seen : i32
        cccl.yield %sum : i32
      }}
      return %q : !v"""
    for program in both("%x: !v, %calls: memref<i32>", "!v", body):
        check(program(x, np.zeros((), i32)), x + N)


@pytest.mark.parametrize("kind", ["memref<?xi32>", "tensor<?xi32>"])
def test_input_that_is_also_a_written_memref(both, x, y, kind):
    body = f"""
      %out = @like(%y)
      %p = cccl.transform ins(%x, %y : {kind}, !v) outs(%out : !v) operator<arith.addi i32>
      cccl.transform ins(%y : !v) outs(%alias : memref<?xi32>)
      %r = @scan(%p)
      return %r : !v"""
    for program in both(f"%x: {kind}, %y: !v, %alias: memref<?xi32>", "!v", body):
        shared = x.copy()
        check((program(shared, y, shared), shared), (running_total(x + y), y))


@pytest.mark.parametrize("kind", ["memref<?xi32, #any>", "tensor<?xi32>"])
def test_input_that_the_consumer_overwrites_in_another_order(both, x, kind):
    body = f"""
      %out = @like(%y)
      %p = cccl.transform ins(%x, %y : {kind}, !v) outs(%out : !v) operator<arith.addi i32>
      cccl.scan ins(%p : !v) outs(%alias : memref<?xi32>) operator<arith.addi i32>
      return"""
    for program in both(f"%x: {kind}, %y: !v, %alias: memref<?xi32>", "", body):
        shared = x.copy()
        program(shared[::-1], x, shared)
        check(shared, running_total(x[::-1] + x))


def test_input_that_is_also_a_writable_tensor(both, x, y):
    body = """
      %p = arith.addi %x, %x : !v
      %w = cccl.transform ins(%y : !v) outs(%alias : !v)
      %r = @scan(%p)
      return %r, %w : !v, !v"""
    for program in both(f"%x: !v, %y: !v, %alias: !v {WRITABLE}", "!v, !v", body):
        shared = x.copy()
        check((*program(shared, y, shared), shared), (running_total(2 * x), y, y))


MIRROR = """
  %n = @length(%x)
  %c1 = arith.constant 1 : index
  %last = arith.subi %n, %c1 : index
  %out = @like(%x)
  %mirror = cccl.transform ins(%y : !v) outs(%out : !v) load (%i: index, %a: i32) {
    %j = arith.subi %last, %i : index
    %b = tensor.extract %x[%j] : !v
    %sum = arith.addi %a, %b : i32
    cccl.yield %sum : i32
  }"""
UPDATE = "%w = cccl.transform ins(%x, %y : !v, !v) outs(%x : !v) operator<arith.subi i32>"
# The body, and from the arguments, %r and what is left in %x.
UPDATES = {
    "then read": (f"{UPDATE} %r = @scan(%w)", lambda x, y: (running_total(x - y), x - y)),
    "then mapped": (f"{UPDATE} %r = arith.addi %w, %w : !v", lambda x, y: (2 * (x - y), x - y)),
    "after a producer has read it": (
        f"%p = arith.addi %x, %x : !v {UPDATE} %q = arith.addi %p, %w : !v %r = @sort(%q)",
        lambda x, y: (np.sort(3 * x - y), x - y),
    ),
    "after a sibling has read it": (
        f"%a = @scan(%x) {UPDATE} %p = arith.addi %w, %y : !v %b = @scan(%p) "
        "%r = arith.addi %a, %b : !v",
        lambda x, y: (2 * running_total(x), x - y),
    ),
    "beside a gather": (
        f"{MIRROR} {UPDATE} %r = arith.addi %mirror, %w : !v",
        lambda x, y: (x[::-1] + x, x - y),
    ),
    "from its mirror image": (
        f"{MIRROR} %r = cccl.transform ins(%mirror : !v) outs(%x : !v)",
        lambda x, y: (x[::-1] + y,) * 2,
    ),
    "with a scalar read from it": (
        """%c0 = arith.constant 0 : index
        %first = tensor.extract %x[%c0] : !v
        %r = cccl.transform ins(%x : !v) outs(%x : !v) operator (%a: i32) {
          %b = arith.subi %a, %first : i32
          cccl.yield %b : i32
        }""",
        lambda x, y: (x - x[0],) * 2,
    ),
    "through a slice": (
        """%c1 = arith.constant 1 : index
        %n = @length(%x)
        %m = arith.subi %n, %c1 : index
        %tail = tensor.extract_slice %x[1] [%m] [1] : !v to !v
        %w = cccl.transform ins(%tail, %tail : !v, !v) outs(%tail : !v) operator<arith.addi i32>
        %r = @scan(%w)""",
        lambda x, y: (running_total(2 * x[1:]), np.r_[x[0], 2 * x[1:]]),
    ),
    "by a scan": (
        "%w = cccl.scan ins(%x : !v) outs(%x : !v) operator<arith.addi i32> "
        "%r = arith.addi %w, %y : !v",
        lambda x, y: (running_total(x) + y, running_total(x)),
    ),
}


@pytest.mark.parametrize("name", UPDATES)
def test_writable_argument_is_still_updated(both, x, y, name):
    body, expected = UPDATES[name]
    programs = both(f"%x: !v {WRITABLE}, %y: !v", "!v", f"{body} return %r : !v")
    for program, note in zip(programs, ("unfused", "fused"), strict=True):
        argument = x.copy()
        check((program(argument, y), argument), expected(x, y), note)


def test_writable_argument_is_updated_through_a_cast(both, x, y):
    body = f"%x = tensor.cast %all : tensor<{N}xi32> to !v {UPDATE} %r = @sum(%w) return %r : !s"
    for program in both(f"%all: tensor<{N}xi32> {WRITABLE}, %y: !v", "!s", body):
        argument = x.copy()
        check((program(argument, y), argument), (total(x - y), x - y))


def test_nothing_moves_into_a_loop(both, x, y):
    body = """
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %p = arith.muli %x, %y : !v
      %r = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %x) -> !v {
        %b = arith.addi %a, %p : !v
        scf.yield %b : !v
      }
      return %r : !v"""
    for program in (programs := both("%x: !v, %y: !v, %trips: index", "!v", body)):
        check(program(x, y, 3), x + 3 * x * y)
    assert said(programs[1], "in a loop or a branch")


@pytest.mark.devices("cuda")
def test_back_ends_stay_apart(both, x):
    body = """
      %cell = tensor.empty() : !s
      %a = cccl.reduce backend<cub> ins(%x : !v) outs(%cell : !s) operator<arith.addi i32>
      %b = cccl.reduce backend<native> ins(%x : !v) outs(%cell : !s) operator<arith.maxsi i32>
      return %a, %b : !s, !s"""
    _, program = both("%x: !v", "!s, !s", body)
    check(program(x), (total(x), x.max()))
    assert said(program, "different back ends")


def test_dropped_items_reach_no_operator(both, x, y):
    # Either division would trap on a zero.
    body = """
      %zero = arith.constant 0 : i32
      %a = @where(%x, %y)
      %b = @where(%y, %y)
      %q = arith.divsi %a, %b : !v
      %sum = @sum(%q)
      %least = cccl.reduce ins(%b : !v) outs(%old : !s) operator (%u: i32, %v: i32) {
        %min = arith.minsi %u, %v : i32
        %same = arith.divsi %min, %min : i32
        %r = arith.muli %min, %same : i32
        cccl.yield %r : i32
      }
      return %sum, %least : !s, !s"""
    for program in both("%x: !v, %y: !v, %old: !s", "!s, !s", body):
        expected = np.trunc(x[y > 0] / y[y > 0]).sum(), y[y > 0].min()
        check(program(x, y, np.array(0, i32)), expected)


@pytest.mark.parametrize("items", ["%k = @where(%x, %y)", "%k = arith.addi %x, %y : !v"])
def test_reductions_of_nothing(both, items):
    body = f"""{items}
      %five = arith.constant 5 : i32
      %a = cccl.reduce ins(%k : !v) outs(%old : !s) operator<arith.addi i32>
      %b = cccl.reduce init(%five : i32) ins(%k : !v) outs(%old : !s) operator<arith.muli i32>
      %c = arith.addi %a, %a : !s
      %d = @scan(%k)
      %h = @histogram(%k)
      return %b, %c, %d, %h : !s, !s, !v, tensor<8xi32>"""
    for program in both("%x: !v, %y: !v, %old: !s", "!s, !s, !v, tensor<8xi32>", body):
        for n in (0, N) if "where" in items else (0,):
            x = np.zeros(n, i32)
            check(program(x, x, np.array(21, i32)), (5, 42, x[:0], counts(x[:0])))


@pytest.mark.parametrize(
    ("op", "init", "item"),
    [("addf", "-0.0", -0.0), ("maximumf", "-0.0", -0.0), ("maxnumf", "0x7FC00000", np.nan),
     ("minnumf", "0x7FC00000", np.nan)],
)  # fmt: skip
def test_a_mask_adds_nothing_to_floats(both, op, init, item):
    body = f"""
      %k = @where(%x, %y)
      %f = arith.bitcast %k : !v to tensor<?xf32>
      %init = arith.constant {init} : f32
      %cell = tensor.empty() : tensor<f32>
      %r = cccl.reduce init(%init : f32) ins(%f : tensor<?xf32>) outs(%cell : tensor<f32>)
        operator<arith.{op} f32>
      return %r : tensor<f32>"""
    x = np.full(N, item, f32)
    for program in both("%x: !v, %y: !v", "tensor<f32>", body):
        result = np.asarray(program(x.view(i32), np.arange(N, dtype=i32) % 3))
        check(result, item)
        assert np.isnan(item) or np.signbit(result)


SELECT = """
  %zero = arith.constant 0 : i32
  %cell = tensor.empty() : !n
  %out = @like(%x)
  %kept, %count = cccl.select ins(%x : !v) outs(%out : !v) out_count(%cell : !n)
    operator (%a: i32) {
      %keep = arith.cmpi sgt, %a, %zero : i32
      cccl.yield %keep : i1
    }"""


def test_count_is_still_clamped_to_the_domain(both, x):
    body = f"""{SELECT}
      %one = arith.constant 1 : i32
      %total = tensor.empty() : !s
      %r = cccl.reduce init(%zero : i32) shape(10) count(%count : !n) outs(%total : !s)
        load (%i: index) {{ cccl.yield %one : i32 }}
        operator<arith.addi i32>
      %k = @cut(%kept, %count)
      %sum = @sum(%k)
      return %r, %sum : !s, !s"""
    for program in both("%x: !v", "!s, !s", body):
        check(program(x), (10, total(x[x > 0])))


PARTITION = """
  %zero = arith.constant 0 : i32
  %cell = tensor.empty() : !n
  %out = @like(%x)
  %yes, %no, %m, %n = cccl.partition ins(%x : !v) outs(%out, %out : !v, !v)
      out_count(%cell, %cell : !n, !n)
    operator (%a: i32) {
      %keep = arith.cmpi sgt, %a, %zero : i32
      cccl.yield %keep : i1
    }"""


@pytest.mark.parametrize(("part", "sign"), [("%yes, %m", True), ("%no, %n", False)])
def test_one_part_of_a_partition(both, x, part, sign):
    body = f"{PARTITION} %k = @cut({part}) %r = arith.addi %k, %k : !v return %r : !v"
    for program in both("%x: !v", "!v", body):
        check(program(x), 2 * x[(x > 0) == sign])


def test_consumer_of_segments_past_their_count(both, x):
    body = """
      %zero = arith.constant 0 : i32
      %sums = cccl.reduce segments(%offsets : !v) table_count(%n : !n) init(%zero : i32)
        ins(%x : !v) outs(%old : !v) operator<arith.addi i32>
      %r = arith.addi %sums, %sums : !v
      return %r : !v"""
    for program in both("%x: !v, %offsets: !v, %n: !n, %old: !v", "!v", body):
        result = program(x, i32([0, 700, 900, N]), np.array(1), i32([1, 2, 3]))
        check(result, [2 * total(x[:700]), 4, 6])


# From arguments of 10 and 9 items, to a %r.
ERRORS = {
    "map": "%p = arith.addi %x, %y : !v %r = @scan(%p)",
    "slice": """%p = arith.addi %x, %y : !v
      %s = tensor.extract_slice %p[0] [2] [1] : !v to tensor<2xi32>
      %r = tensor.cast %s : tensor<2xi32> to !v""",
    "store": "%s = @scan(%x) %r = arith.addi %s, %y : !v",
    "overwritten output": """%p = cccl.transform ins(%x : !v) outs(%y : !v) %r = @scan(%p)""",
    "selections": "%a = @where(%x, %x) %b = @where(%y, %y) %r = arith.addi %a, %b : !v",
    "short output": """%cell = tensor.empty() : !n
      %k, %n = cccl.select ins(%x, %x : !v, !v) outs(%y : !v) out_count(%cell : !n)
      %r = @cut(%k, %n)""",
    "k past a count": """%k = @where(%x, %z)
      %top = tensor.empty() : tensor<5xi32>
      %s = cccl.top_k by [signed] ins(%k : !v) outs(%top : tensor<5xi32>)
      %r = tensor.cast %s : tensor<5xi32> to !v""",
    "empty range": """%bound = tensor.extract %x[%c0] : !v
      %bins = tensor.empty() : tensor<8xi32>
      %h = cccl.histogram range(%bound, %bound : i32, i32) ins(%x : !v) outs(%bins : tensor<8xi32>)
      %s = @scan(%x)
      %r = tensor.concat dim(0) %s, %h : (!v, tensor<8xi32>) -> !v""",
}


@pytest.mark.parametrize("name", ERRORS)
def test_errors_are_still_reported(both, name):
    body = f"%c0 = arith.constant 0 : index {ERRORS[name]} return %r : !v"
    for program in both("%x: !v, %y: !v, %z: !v", "!v", body):
        with pytest.raises(cccl_mlir.ExecutionError):
            program(np.ones(10, i32), np.ones(9, i32), np.arange(-6, 4, dtype=i32))


@pytest.mark.parametrize(
    "count",
    [
        "%k = @where(%x, %x) %n = @length(%k)",
        """%out = @like(%x)
        %cell = tensor.empty() : tensor<index>
        %k, %c = cccl.select ins(%x, %x : !v, !v) outs(%out : !v) out_count(%cell : tensor<index>)
        %n = tensor.extract %c[] : tensor<index>""",
    ],
    ids=["length", "out_count"],
)
def test_a_narrowed_count_is_not_the_count(both, count):
    body = f"""{count}
      %byte = arith.index_cast %n : index to i8
      %zero = arith.constant 0 : i8
      %r = arith.maxsi %byte, %zero : i8
      return %r : i8"""
    for program in both("%x: !v", "i8", body):
        check((program(np.ones(200, i32)), program(np.ones(100, i32))), (0, 100))


ROW_SHARES = """
  %zero = arith.constant 0 : i32
  %totals = cccl.reduce along $along init(%zero : i32) ins(%m : !m) outs(%rows : !v)
    operator<arith.addi i32> $store
  %r = cccl.transform ins(%m, %totals, %x : !m, !v, !v) outs(%m : !m)
    maps [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>]
    operator (%a: i32, %total: i32, %b: i32) {
      %less = arith.subi %a, %total : i32
      %sum = arith.addi %less, %b : i32
      cccl.yield %sum : i32
    }
  return %r : !m"""


def test_row_totals_beside_a_selection(both, rng):
    body = """
      %cell = tensor.empty() : !n
      %x, %n = cccl.select ins(%y, %y : !v, !v) outs(%rows : !v) out_count(%cell : !n)"""
    body += ROW_SHARES.replace("$along", "[1]").replace("$store", "")
    m, y = rng.integers(-9, 9, (3, 40), i32), i32([4, 5, 6])
    for program in both("%m: !m, %y: !v, %rows: !v", "!m", body):
        check(program(m, y, np.zeros(3, i32)), m - m.sum(1)[:, None] + y[:, None])


def test_a_total_of_all_that_is_stored_among_rows(both, rng):
    store = "store (%total: i32) { cccl.write %total[%at] : i32 }"
    body = "%at = arith.constant 1 : index"
    body += ROW_SHARES.replace("$along", "[0, 1]").replace("$store", store)
    m, y = rng.integers(-9, 9, (3, 40), i32), i32([4, 5, 6])
    for program in both("%m: !m, %x: !v, %rows: !v", "!m", body):
        check(program(m, y, np.zeros(3, i32)), m + (y - [0, m.sum(), 0])[:, None])
