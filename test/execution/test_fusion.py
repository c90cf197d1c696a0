"""What fuses, and which waits are removed. See docs/fusion.md."""

import numpy as np
import pytest

from .fusion import N, compile_both, counts, expand, kernels, passes, said, waits
from .support import check, f32, i32, running_total, total

# The host's remarks name the op that these become.
LOWERED = {"histogram": "reduce_by_index", "adjacent_difference": "transform"}


@pytest.fixture
def x(rng):
    return rng.integers(-20, 21, N, i32)


@pytest.fixture
def y(rng):
    return rng.integers(-20, 21, N, i32)


@pytest.fixture
def fused(device, backend):
    """Compiles a function of `%x` and `%y`, and asserts which algorithms are left of it."""

    def compile_body(results, body, left, arguments="%x: !v, %y: !v", saves_kernels=True):
        ir = expand(f"func.func @main({arguments}) -> ({results}) {{ {body} }}")
        program, unfused = compile_both(ir, device)
        assert passes(ir) == [LOWERED.get(name, name) for name in left.split()], program.remarks
        if saves_kernels and backend == "native":
            assert len(kernels(program)) < len(kernels(unfused))
        return program

    return compile_body


def heads(x):
    return x[np.diff(x, prepend=x[0] - 1) != 0]


# For each algorithm: from %p to %r, and the same in NumPy.
ALGORITHMS = {
    "reduce": ("!s", "%r = @sum(%p)", total),
    "scan": ("!v", "%r = @scan(%p)", running_total),
    "sort": ("!v", "%r = @sort(%p)", np.sort),
    "select": ("!v", "%r = @where(%p, %p)", lambda p: p[p > 0]),
    "histogram": ("tensor<8xi32>", "%r = @histogram(%p)", counts),
    "unique": (
        "!v",
        """%cell = tensor.empty() : !n
        %u, %n = cccl.unique ins(%p : !v) outs(%p : !v) out_count(%cell : !n)
        %r = @cut(%u, %n)""",
        heads,
    ),
    "adjacent_difference": (
        "!v",
        "%r = cccl.adjacent_difference ins(%p : !v) outs(%p : !v) operator<arith.xori i32>",
        lambda p: p ^ np.r_[0, p[:-1]],
    ),
    "reduce_by_index": (
        "tensor<8xi32>",
        """%zeros = arith.constant dense<0> : tensor<8xi32>
        %r = cccl.reduce_by_index ins(%p, %p : !v, !v) outs(%zeros : tensor<8xi32>)
          operator<arith.addi i32>""",
        lambda p: counts(p) * np.arange(8),
    ),
}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_producer_into_a_load(fused, x, y, name):
    result, body, function = ALGORITHMS[name]
    body = f"%p = arith.subi %x, %y : !v {body} return %r : {result}"
    # Its bins start as a copy of a constant.
    left = "transform reduce_by_index" if name == "reduce_by_index" else name
    check(fused(result, body, left)(x, y), function(x - y))


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if name != "reduce_by_index"])
def test_consumer_into_a_store(fused, x, name):
    result, body, function = ALGORITHMS[name]
    body += f" %q = arith.muli %r, %r : {result} return %q : {result}"
    check(fused(result, body, name, "%p: !v")(x), function(x) ** 2)


def test_producer_into_a_gather(fused, rng, x):
    body = """
      %p = arith.muli %x, %x : !v
      %out = @like(%at)
      %r = cccl.transform ins(%at : !v) outs(%out : !v) operator (%a: i32) {
        %j = arith.index_cast %a : i32 to index
        %v = tensor.extract %p[%j] : !v
        cccl.yield %v : i32
      }
      return %r : !v"""
    at = rng.integers(N, size=700, dtype=i32)
    check(fused("!v", body, "transform", "%x: !v, %at: !v")(x, at), x[at] ** 2)


@pytest.mark.parametrize("name", ["scan", "sort"])
def test_scatter_into_a_store(fused, rng, x, name):
    body = f"""
      %s = @{name}(%x)
      %out = @like(%x)
      %r = cccl.transform ins(%s, %y : !v, !v) outs(%out : !v)
        store (%i: index, %v: i32, %to: i32) {{
          %j = arith.index_cast %to : i32 to index
          cccl.write %v[%j] : i32
        }}
      return %r : !v"""
    to = rng.permutation(N).astype(i32)
    expected = ALGORITHMS[name][2](x)[to.argsort()]
    check(fused("!v", body, name)(x, to), expected)


def test_sibling_reductions(fused, x, y):
    body = """
      %cell = tensor.empty() : !s
      %least = cccl.reduce ins(%x : !v) outs(%cell : !s) operator<arith.minsi i32>
      %sum = @sum(%x)
      %p = arith.muli %x, %y : !v
      %dot = @sum(%p)
      return %least, %sum, %dot : !s, !s, !s"""
    check(fused("!s, !s, !s", body, "reduce")(x, y), (x.min(), total(x), x @ y))


def test_sibling_scans(fused, x, y):
    body = """
      %a = @scan(%x)
      %out = @like(%x)
      %b = cccl.scan ins(%x : !v) outs(%out : !v) operator<arith.maxsi i32>
      return %a, %b : !v, !v"""
    check(fused("!v, !v", body, "scan")(x, y), (running_total(x), np.maximum.accumulate(x)))


def test_sibling_transforms(fused, x, y):
    body = "%a = arith.addi %x, %y : !v %b = arith.muli %x, %y : !v return %a, %b : !v, !v"
    check(fused("!v, !v", body, "transform")(x, y), (x + y, x * y))


def test_sibling_selections(fused, x, y):
    body = "%a = @where(%x, %y) %b = @where(%y, %y) return %a, %b : !v, !v"
    check(fused("!v, !v", body, "select")(x, y), (x[y > 0], y[y > 0]))


def test_sibling_uniques(fused, x, y):
    body = """
      %cell = tensor.empty() : !n
      %out = @like(%x)
      %k, %m = cccl.unique ins(%x : !v) outs(%out : !v) out_count(%cell : !n)
      %l, %v, %n = cccl.unique keys 1 ins(%x, %y : !v, !v) outs(%out, %out : !v, !v)
          out_count(%cell : !n)
      %a = @cut(%k, %m)
      %b = @cut(%v, %n)
      return %a, %b : !v, !v"""
    is_head = np.diff(x, prepend=99) != 0
    check(fused("!v, !v", body, "unique")(x, y), (x[is_head], y[is_head]))


def test_sibling_sorts(fused, x, y):
    body = """
      %a = @sort(%x)
      %out = @like(%x)
      %k, %b = cccl.sort by [signed] ins(%x, %y : !v, !v) outs(%out, %out : !v, !v)
      return %a, %b : !v, !v"""
    check(fused("!v, !v", body, "sort")(x, y), (np.sort(x), y[x.argsort(kind="stable")]))


def test_sibling_reductions_by_index(fused, x, y):
    body = """
      %zero = arith.constant 0 : i32
      %out = tensor.empty() : tensor<8xi32>
      %a = cccl.reduce_by_index init(%zero : i32) ins(%x, %y : !v, !v) outs(%out : tensor<8xi32>)
        operator<arith.addi i32>
      %b = cccl.reduce_by_index init(%zero : i32) ins(%x, %y : !v, !v) outs(%out : tensor<8xi32>)
        operator<arith.maxsi i32>
      return %a, %b : tensor<8xi32>, tensor<8xi32>"""
    expected = [y[x == i].sum() for i in range(8)], [y[x == i].max(initial=0) for i in range(8)]
    check(fused("tensor<8xi32>, tensor<8xi32>", body, "reduce_by_index")(x, y), expected)


def test_scan_gives_the_total(fused, x, y):
    body = "%a = @sum(%x) %b = @scan(%x) return %a, %b : !s, !v"
    # The transform stores the total of no items.
    program = fused("!s, !v", body, "transform scan", saves_kernels=False)
    for n in (N, 1, 0):
        check(program(x[:n], y), (total(x[:n]), running_total(x[:n])))


@pytest.mark.parametrize("reverse", ["", "reverse"])
@pytest.mark.parametrize("init", ["", "init(%seven : i32)"])
def test_exclusive_scan_gives_the_total(fused, x, y, reverse, init):
    body = f"""
      %seven = arith.constant 7 : i32
      %before = arith.constant dense<99> : !s
      %a = cccl.reduce {init} ins(%x : !v) outs(%before : !s) operator<arith.maxsi i32>
      %b = cccl.scan exclusive {reverse} init(%seven : i32) ins(%x : !v) outs(%x : !v)
        operator<arith.addi i32>
      return %a, %b : !s, !v"""
    # The transform stores the total of no items.
    program = fused("!s, !v", body, "transform scan", saves_kernels=False)
    step = -1 if reverse else 1
    for n in (N, 1, 0):
        items = x[:n].copy()
        items[::step][-1:] = 50
        sums = (7 + running_total(items[::step]) - items[::step])[::step]
        check(program(items, y), (i32(50 if n else 7 if init else 99), sums))


def test_prefixes_of_a_sort(fused, x, y):
    body = """
      %s = @sort(%x)
      %least = tensor.extract_slice %s[0] [1] [1] : !v to !s
      %three = tensor.extract_slice %s[0] [3] [1] : !v to tensor<3xi32>
      return %least, %three : !s, tensor<3xi32>"""
    program = fused("!s, tensor<3xi32>", body, "top_k", saves_kernels=False)
    check(program(x, y), (x.min(), np.sort(x)[:3]))


@pytest.mark.parametrize("name", ["reduce", "scan", "select", "histogram"])
def test_intermediate_that_is_a_result(fused, x, y, name):
    result, body, function = ALGORITHMS[name]
    body = f"%p = arith.subi %x, %y : !v {body} return %p, %r : !v, {result}"
    check(fused(f"!v, {result}", body, name)(x, y), (x - y, function(x - y)))


def test_expensive_intermediate_is_stored_by_its_first_user(fused, x, y):
    body = "%p = arith.divsi %x, %y : !v %a = @sum(%p) %b = @sort(%p) return %a, %b : !s, !v"
    p = np.trunc(x / (y | 1)).astype(i32)
    check(fused("!s, !v", body, "reduce sort")(x, y | 1), (total(p), np.sort(p)))


@pytest.mark.parametrize("name", ["reduce", "scan", "histogram"])
def test_histogram_shares_a_pass(fused, backend, x, y, name):
    result, body, function = ALGORITHMS[name]
    body = f"""%h = @histogram(%x) %p = arith.subi %x, %y : !v {body}
      return %h, %r : tensor<8xi32>, {result}"""
    # The transforms clear and convert the bins.
    left = f"transform {name} transform"
    program = fused(f"tensor<8xi32>, {result}", body, left, saves_kernels=False)
    check(program(x, y), (counts(x), function(x - y)))
    assert said(program, "as tallies") == (backend == "native")


@pytest.mark.parametrize("name", ["reduce", "histogram", "reduce_by_index", "select"])
def test_selection_becomes_a_mask(fused, x, y, name):
    result, body, function = ALGORITHMS[name]
    body = f"%k = @where(%x, %y) %p = arith.addi %k, %k : !v {body} return %r : {result}"
    left = "transform reduce_by_index" if name == "reduce_by_index" else name
    program = fused(result, body, left)
    check(program(x, y), function(2 * x[y > 0]))
    assert name == "select" or not waits(program)


def test_columns_selected_apart_are_summed_in_one_pass(fused, x, y):
    body = """
      %a = @where(%x, %y)
      %b = @where(%y, %y)
      %p = arith.muli %a, %b : !v
      %r = @sum(%p)
      return %r : !s"""
    program = fused("!s", body, "reduce")
    check(program(x, y), x[y > 0] @ y[y > 0])
    assert not waits(program)


SOFTMAX = "%r = linalg.softmax dimension(1) ins(%x : $M) outs(%x : $M) -> $M"
Z_SCORE = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : $M
  %columns = tensor.dim %x, %c1 : $M
  %whole = arith.index_cast %columns : index to i32
  %real = arith.sitofp %whole : i32 to f32
  %zeros = tensor.splat %zero[%rows] : $V
  %n = tensor.splat %real[%rows] : $V
  %out = tensor.empty(%rows, %columns) : $M
  %sum = linalg.reduce { arith.addf } ins(%x : $M) outs(%zeros : $V) dimensions = [1]
  %mean = arith.divf %sum, %n : $V
  %means = linalg.broadcast ins(%mean : $V) outs(%out : $M) dimensions = [1]
  %d = arith.subf %x, %means : $M
  %q = arith.mulf %d, %d : $M
  %squares = linalg.reduce { arith.addf } ins(%q : $M) outs(%zeros : $V) dimensions = [1]
  %variance = arith.divf %squares, %n : $V
  %deviation = math.sqrt %variance : $V
  %deviations = linalg.broadcast ins(%deviation : $V) outs(%out : $M) dimensions = [1]
  %r = arith.divf %d, %deviations : $M"""


@pytest.mark.parametrize(
    ("body", "function"),
    [
        (SOFTMAX, lambda x: np.exp(x) / np.exp(x).sum(1, keepdims=True)),
        (Z_SCORE, lambda x: (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)),
    ],
    ids=["softmax", "z-score"],
)
def test_rows_stay_on_chip(device, backend, rng, body, function):
    ir = f"func.func @main(%x: $M) -> $M {{ {body} return %r : $M }}"
    program, _ = compile_both(expand(ir, M="tensor<?x?xf32>", V="tensor<?xf32>"), device)
    for shape in [(70, 5), (9, 300), (3, 2500), (2, 17000), (0, 4)]:
        x = rng.standard_normal(shape, f32)
        np.testing.assert_allclose(program(x), function(x.astype(float)), rtol=1e-3, atol=1e-5)
    if backend == "native":
        assert said(program, "row by row")
        assert not said(program, "not fused")
        assert device == "host" or said(program, "line_transform")


@pytest.mark.parametrize(("start", "part"), [("0", slice(10)), ("%last", slice(-10, None))])
def test_slice_of_a_sort(fused, x, y, start, part):
    body = f"""
      %ten = arith.constant 10 : index
      %n = @length(%x)
      %last = arith.subi %n, %ten : index
      %k, %v = cccl.sort by [signed] ins(%x, %y : !v, !v) outs(%x, %y : !v, !v)
      %a = tensor.extract_slice %k[{start}] [10] [1] : !v to tensor<10xi32>
      %b = tensor.extract_slice %v[{start}] [10] [1] : !v to tensor<10xi32>
      return %a, %b : tensor<10xi32>, tensor<10xi32>"""
    program = fused("tensor<10xi32>, tensor<10xi32>", body, "top_k", saves_kernels=False)
    order = x.argsort(kind="stable")[part]
    check(program(x, y), (x[order], y[order]))


def test_slice_of_a_transform(fused, x, y):
    body = """
      %p = arith.muli %x, %y : !v
      %s = tensor.extract_slice %p[3] [700] [2] : !v to tensor<700xi32>
      %t = tensor.cast %s : tensor<700xi32> to !v
      %r = @sum(%t)
      return %r : !s"""
    check(fused("!s", body, "reduce")(x, y), total((x * y)[3:1403:2]))


@pytest.mark.parametrize("name", ["reduce", "scan", "sort", "select", "histogram"])
def test_collapse_of_a_transform(fused, x, name):
    result, body, function = ALGORITHMS[name]
    body = f"""%q = arith.addi %x, %x : !m
      %p = tensor.collapse_shape %q [[0, 1]] : !m into !v {body} return %r : {result}"""
    x = x.reshape(50, -1).T
    check(fused(result, body, name, "%x: !m")(x), function(2 * x.ravel()))


def test_collapse_with_dynamic_sizes_is_mapped(fused, x):
    body = """
      %p = tensor.collapse_shape %x [[0, 1]] : !m into !v
      %r = arith.muli %p, %p : !v
      return %r : !v"""
    x = x.reshape(50, -1).T
    check(fused("!v", body, "transform", "%x: !m")(x), x.ravel() ** 2)


def test_expansion_of_a_transform(fused, x, y):
    body = """
      %p = arith.muli %x, %y : !v
      %t = tensor.cast %p : !v to tensor<1500xi32>
      %e = tensor.expand_shape %t [[0, 1]] output_shape [30, 50]
          : tensor<1500xi32> into tensor<30x50xi32>
      %zeros = arith.constant dense<0> : tensor<30xi32>
      %r = linalg.reduce { arith.addi } ins(%e : tensor<30x50xi32>) outs(%zeros : tensor<30xi32>)
          dimensions = [1]
      return %r : tensor<30xi32>"""
    check(fused("tensor<30xi32>", body, "reduce")(x, y), (x * y).reshape(30, 50).sum(1))


def test_constants_and_ranges_are_not_stored(fused, x, y):
    body = """
      %n = @length(%x)
      %three = arith.constant 3 : i32
      %threes = tensor.splat %three[%n] : !v
      %range = tensor.generate %n {
      ^bb0(%i: index):
        %v = arith.index_cast %i : index to i32
        tensor.yield %v : i32
      } : !v
      %k, %order = cccl.sort by [signed] ins(%x, %range : !v, !v) outs(%x, %range : !v, !v)
      %p = arith.muli %range, %threes : !v
      %r = @scan(%p)
      return %order, %r : !v, !v"""
    expected = x.argsort(kind="stable"), 3 * np.arange(N).cumsum()
    check(fused("!v, !v", body, "sort scan")(x, y), expected)


def test_unused_payload_and_accumulator(fused, x, y):
    body = """
      %p = @scan(%y)
      %k, %v = cccl.sort by [signed] ins(%x, %p : !v, !v) outs(%x, %y : !v, !v)
      %cell = tensor.empty() : !s
      %a, %b = cccl.reduce ins(%k, %p : !v, !v) outs(%cell, %cell : !s, !s)
        operator (%a0: i32, %b0: i32, %a1: i32, %b1: i32) {
          %a2 = arith.addi %a0, %a1 : i32
          %b2 = arith.muli %b0, %b1 : i32
          cccl.yield %a2, %b2 : i32, i32
        }
      return %a : !s"""
    check(fused("!s", body, "sort reduce")(x, y), total(x))


def test_selection_that_is_only_counted(fused, x, y):
    body = "%k = @where(%x, %y) %n = @length(%k) return %n : index"
    check(fused("index", body, "reduce", saves_kernels=False)(x, y), (y > 0).sum())


def test_chain_never_waits(fused, x, y):
    body = """
      %k = @where(%x, %y)
      %p = arith.muli %k, %k : !v
      %s = @sort(%p)
      %c = @scan(%s)
      %r = @sum(%c)
      return %r : !s"""
    program = fused("!s", body, "select sort scan reduce")
    for by in (y, np.zeros_like(y), np.ones_like(y)):
        check(program(x, by), total(running_total(np.sort(x[by > 0] ** 2))))
    assert not waits(program)


def test_chain_with_two_selections_never_waits(fused, x, y):
    body = """
      %a = @where(%x, %y)
      %b = @where(%y, %y)
      %k = @where(%b, %a)
      %s = @sort(%k)
      %r = @sum(%s)
      return %r : !s"""
    program = fused("!s", body, "select sort reduce")
    check(program(x, y), total(y[(x > 0) & (y > 0)]))
    assert not waits(program)


def test_search_within_a_selection_never_waits(fused, x, y):
    body = """
      %k = @where(%x, %y)
      %s = @sort(%k)
      %r = cccl.search by [signed] ins(%y : !v) within(%s : !v) outs(%y : !v)
      return %r : !v"""
    program = fused("!v", body, "select sort transform", saves_kernels=False)
    check(program(x, y), np.searchsorted(np.sort(x[y > 0]), y).astype(i32))
    assert not waits(program)


def test_returned_selection_waits_once(fused, device, x, y):
    body = "%k = @where(%x, %y) %p = arith.muli %k, %k : !v %r = @sort(%p) return %r : !v"
    program = fused("!v", body, "select sort")
    check(program(x, y), np.sort(x[y > 0] ** 2))
    assert len(waits(program)) == (device != "host")


def test_scalar_stays_on_the_device(fused, x, y):
    body = """
      %sum = @sum(%x)
      %read = tensor.extract %sum[] : !s
      %square = arith.muli %read, %read : i32
      %n = @length(%y)
      %all = tensor.splat %square[%n] : !v
      %r = arith.subi %y, %all : !v
      return %r : !v"""
    program = fused("!v", body, "reduce transform")
    check(program(x, y), y - total(x) ** 2)
    assert not waits(program)
