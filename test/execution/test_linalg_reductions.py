"""Structured ops that reduce: in parallel if they are associative, and otherwise in order."""

from functools import partial, reduce

import numpy as np
import pytest

from .support import DTYPES, check, f32, i1, i32, i64
from .upstream import compile_both_ways, function, generic, generic_function

SHAPES = [(3, 5), (0, 4), (4, 0), (1, 1), (2, 300), (70, 3)]
IN_ORDER = "not known to be associative"
ADD = "%s = arith.addi %y, %x : i32 linalg.yield %s : i32"


@pytest.fixture
def both(build, device):
    return partial(compile_both_ways, build, device)


def rows(body, element="i32"):
    ins, outs = f"%X: tensor<?x?x{element}> [i, j]", f"%Y: tensor<?x{element}> [i]"
    return generic_function("i, j", ins, outs, f"{body} linalg.yield %s : {element}")


@pytest.mark.parametrize("dims", [(0,), (1,), (0, 2), (0, 1, 2)], ids=str)
def test_reduce_starts_from_its_output(both, draw, dims):
    out = f"tensor<{'?x' * (3 - len(dims))}i32>"
    body = f"""%r = linalg.reduce {{ arith.addi }} ins(%x : tensor<?x?x?xi32>) outs(%y : {out})
        dimensions = {list(dims)}"""
    program = both(function(f"%x: tensor<?x?x?xi32>, %y: {out}", out, body))
    for shape in [(3, 4, 5), (0, 2, 3), (2, 0, 3), (2, 3, 0), (40, 2, 33)]:
        x = draw(i32, shape)
        y = draw(i32, x.sum(dims).shape)
        old = y.copy()
        program.gives(np.add(y, x.sum(dims, i32)), x, y)
        program.gives(np.add(y, x.sum(dims, i32)), np.asfortranarray(x), y)
        check(y, old)


def test_a_splat_is_used_once(both, draw):
    body = """
      %n = tensor.dim %x, %c0 : tensor<?x?xi32>
      %e = tensor.empty(%n) : tensor<?xi32>
      %y = linalg.fill ins(%k : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
      %r = linalg.reduce { arith.addi } ins(%x : tensor<?x?xi32>) outs(%y : tensor<?xi32>)
          dimensions = [1]"""
    program = both(function("%x: tensor<?x?xi32>, %k: i32", "tensor<?xi32>", body))
    for shape in SHAPES:
        x = draw(i32, shape)
        program.gives(x.sum(1, i32) + 7, x, 7)


def test_a_map_of_an_empty_reduction_sees_the_initial_values(both, draw):
    body = """
      %y = arith.addi %z, %z : tensor<?xi32>
      %s = linalg.reduce { arith.addi } ins(%x : tensor<?x?xi32>) outs(%y : tensor<?xi32>)
          dimensions = [1]
      %r = arith.muli %s, %z : tensor<?xi32>"""
    program = both(function("%x: tensor<?x?xi32>, %z: tensor<?xi32>", "tensor<?xi32>", body))
    for shape in SHAPES:
        x, z = draw(i32, shape), draw(i32, shape[0])
        program.gives((x.sum(1, i32) + z + z) * z, x, z)


ASSOCIATIVE = {
    "difference": ("i32", "%s = arith.subi %y, %x : i32", np.subtract),
    "product": ("i8", "%s = arith.muli %x, %y : i8", np.multiply),
    "maximum": ("f16", "%s = arith.maximumf %x, %y : f16", np.maximum),
    "parity": ("i1", "%s = arith.xori %x, %y : i1", np.logical_xor),
    "fma": ("f32", "%s = math.fma %x, %x, %y : f32", lambda y, x: x * x + y),
    "complex": ("complex<f32>", "%s = complex.sub %y, %x : complex<f32>", np.subtract),
    "chain": (
        "i32",
        "%q = arith.muli %x, %x : i32 %t = arith.addi %q, %y : i32 %s = arith.subi %t, %x : i32",
        lambda y, x: y + x * x - x,
    ),
    "select": (
        "i32",
        "%b = arith.cmpi slt, %y, %x : i32 %s = arith.select %b, %y, %x : i32",
        np.minimum,
    ),
    "many_masks": (
        "i32",
        "%b = arith.trunci %x : i32 to i1 %y0 = arith.addi %y, %x : i32"
        + "".join(
            f" %t{i} = arith.addi %y{i}, %x : i32 %y{i + 1} = arith.select %b, %t{i}, %y{i} : i32"
            for i in range(40)
        )
        + " %s = arith.subi %y40, %x : i32",
        lambda y, x: y + 40 * x * (x & 1),
    ),
}
SEQUENTIAL = {
    "reversed_difference": ("i32", "%s = arith.subi %x, %y : i32", lambda y, x: x - y),
    "horner": (
        "i32",
        "%t = arith.muli %y, %x : i32 %s = arith.addi %t, %x : i32",
        lambda y, x: y * x + x,
    ),
    "doubling": (
        "i32",
        "%t = arith.addi %y, %x : i32 %s = arith.addi %t, %y : i32",
        lambda y, x: y + y + x,
    ),
    "last": ("i32", "%s = arith.addi %x, %x : i32", lambda y, x: x + x),
    "mask_of_accumulator": (
        "i32",
        """%b = arith.cmpi slt, %y, %x : i32 %t = arith.addi %y, %x : i32
           %s = arith.select %b, %t, %y : i32""",
        lambda y, x: np.where(y < x, y + x, y),
    ),
    "accumulator_in_a_branch": (
        "i32",
        """%b = arith.trunci %x : i32 to i1
           %t = scf.if %b -> i32 { scf.yield %y : i32 } else { scf.yield %x : i32 }
           %s = arith.addi %y, %t : i32""",
        lambda y, x: y + np.where(x & 1, y, x),
    ),
}


@pytest.mark.parametrize("name", ASSOCIATIVE | SEQUENTIAL)
def test_bodies(both, draw, name):
    element, body, step = (ASSOCIATIVE | SEQUENTIAL)[name]
    program = both(rows(body, element))
    assert (IN_ORDER in program.remarks) == (name in SEQUENTIAL)
    for shape in SHAPES:
        x, y = draw(DTYPES[element], shape), draw(DTYPES[element], shape[0])
        program.gives(reduce(step, x.T, y), x, y)


def test_order_is_that_of_the_loops_and_not_of_memory(both, draw):
    body = "%t = arith.muli %y, %x : i32 %s = arith.subi %x, %t : i32 linalg.yield %s : i32"
    ins = "%X: tensor<?x?x?xi32> [k, j, i]"
    program = both(generic_function("i, j, k", ins, "%Y: tensor<?xi32> [j]", body))
    x, y = draw(i32, (3, 4, 2)) | 1, draw(i32, 4)
    program.gives(reduce(lambda y, x: x - y * x, x.transpose(2, 0, 1).reshape(6, 4), y), x, y)


@pytest.mark.parametrize(
    ("op", "step"), [("addf", np.add), ("maxnumf", np.fmax), ("minimumf", np.minimum)]
)
def test_masked_items_leave_any_accumulator_as_it_is(both, draw, op, step):
    body = f"%t = arith.{op} %y, %x : f32 %s = arith.select %m, %t, %y : f32 linalg.yield %s : f32"
    ins = "%X: tensor<?x?xf32> [i, j]; %M: tensor<?x?xi1> [i, j]"
    program = both(generic_function("i, j", ins, "%Y: tensor<?xf32> [i]", body))
    assert IN_ORDER not in program.remarks
    x, mask = draw(f32, (7, 100)), draw(i1, (7, 100))
    y = np.array([np.nan, np.inf, -np.inf, -0.0, 3, np.nan, 0], f32)
    mask[:4] = False
    x[~mask] = np.nan
    expected = reduce(lambda y, j: np.where(mask[:, j], step(y, x[:, j]), y), range(100), y)
    program.gives(expected, x, mask, y)
    assert np.signbit(program.programs["fused"](x, mask, y)[3])


def find_best(replaces, x, best, where):
    for j, column in enumerate(x.T):
        better = replaces(column, best)
        best, where = np.where(better, column, best), np.where(better, j, where)
    return best, where


def with_nans(draw, shape):
    x = draw(f32, shape)
    x[x < -4] = np.nan
    return x


@pytest.mark.parametrize(
    ("comparison", "keeps", "replaces", "is_parallel"),
    [
        ("ogt, %x, %b", False, np.greater, True),
        ("oge, %b, %x", False, np.less_equal, True),
        ("uge, %b, %x", True, np.greater, True),
        ("ugt, %x, %b", False, lambda x, best: ~(x <= best), False),
        ("ogt, %b, %x", True, lambda x, best: ~(best > x), False),
    ],
    ids=["first_max", "last_min", "keep_unordered", "take_unordered", "keep_ordered"],
)
def test_argmax_with_nans_and_ties(both, draw, comparison, keeps, replaces, is_parallel):
    values, indices = ("%b, %x", "%w, %j") if keeps else ("%x, %b", "%j, %w")
    body = f"""%j = linalg.index 1 : index
      %c = arith.cmpf {comparison} : f32
      %s = arith.select %c, {values} : f32
      %t = arith.select %c, {indices} : index
      linalg.yield %s, %t : f32, index"""
    outs = "%B: tensor<?xf32> [i]; %W: tensor<?xindex> [i]"
    program = both(generic_function("i, j", "%X: tensor<?x?xf32> [i, j]", outs, body))
    assert (IN_ORDER not in program.remarks) == is_parallel
    for shape in [*SHAPES, (20, 70)]:
        x, best, where = with_nans(draw, shape), with_nans(draw, shape[0]), np.full(shape[0], -1)
        x[:1] = np.nan
        program.gives(find_best(replaces, x, best, where), x, best, where)


def test_argmax_of_everything_breaks_ties_in_the_order_of_the_loops(both, draw):
    body = """%c = arith.cmpi sgt, %x, %b : i32
      %s = arith.select %c, %x, %b : i32
      %t = arith.select %c, %p, %w : i32
      linalg.yield %s, %t : i32, i32"""
    ins = "%X: tensor<?x?xi32> [j, i]; %P: tensor<?x?xi32> [j, i]"
    program = both(generic_function("i, j", ins, "%B: tensor<i32> []; %W: tensor<i32> []", body))
    x, payload, start = draw(i32, (50, 40)) & 15, draw(i32, (50, 40)), np.array(-1, i32)
    program.gives((15, payload.T.ravel()[x.T.argmax()]), x, payload, start, start)
    program.gives((-1, -1), x[:0], payload[:0], start, start)


def test_argmax_as_torch_mlir_writes_it(both, draw):
    body = """%j = linalg.index 1 : index
      %k = arith.index_cast %j : index to i64
      %s = arith.maximumf %x, %b : f32
      %c = arith.cmpf ogt, %x, %b : f32
      %t = arith.select %c, %k, %w : i64
      linalg.yield %s, %t : f32, i64"""
    outs = "%B: tensor<?xf32> [i]; %W: tensor<?xi64> [i]"
    program = both(generic_function("i, j", "%X: tensor<?x?xf32> [i, j]", outs, body))
    x = draw(f32, (5, 300))
    program.gives((x.max(1), x.argmax(1)), x, np.full(5, -np.inf, f32), np.zeros(5, i64))


def test_outputs_with_different_maps(both, draw):
    body = """%s = arith.addi %a, %x : i32
      %t = arith.maxsi %b, %x : i32
      linalg.yield %s, %t, %x : i32, i32, i32"""
    outs = "%A: tensor<?xi32> [i]; %B: tensor<?xi32> [j]; %C: tensor<?x?xi32> [j, i]"
    program = both(generic_function("i, j", "%X: tensor<?x?xi32> [i, j]", outs, body))
    for m, n in SHAPES:
        x, a, b = draw(i32, (m, n)), draw(i32, m), draw(i32, n)
        program.gives(
            (a + x.sum(1, i32), reduce(np.maximum, x, b), x.T), x, a, b, draw(i32, (n, m))
        )


def test_accumulators_that_depend_on_each_other(both, draw):
    body = (
        "%s = arith.addi %a, %x : i32 %t = arith.addi %b, %s : i32 linalg.yield %s, %t : i32, i32"
    )
    outs = "%A: tensor<i32> []; %B: tensor<i32> []"
    program = both(generic_function("i", "%X: tensor<?xi32> [i]", outs, body))
    x, zero = draw(i32, 300), np.zeros((), i32)
    program.gives((x.sum(dtype=i32), x.cumsum().sum().astype(i32)), x, zero, zero)


def test_cumsum_through_an_accumulator(both, draw):
    body = "%s = arith.addi %a, %x : i32 linalg.yield %s, %s : i32, i32"
    outs = "%A: tensor<?xi32> [i]; %B: tensor<?x?xi32> [i, j]"
    program = both(generic_function("i, j", "%X: tensor<?x?xi32> [i, j]", outs, body))
    for shape in SHAPES:
        x, a = draw(i32, shape), draw(i32, shape[0])
        program.gives((a + x.sum(1, i32), a[:, None] + x.cumsum(1, i32)), x, a, draw(i32, shape))


def test_cumsum_as_a_triangular_sum(both, draw):
    body = """%i = linalg.index 0 : index
      %j = linalg.index 1 : index
      %m = arith.cmpi ule, %j, %i : index
      %t = arith.addi %y, %x : i32
      %s = arith.select %m, %t, %y : i32
      linalg.yield %s : i32"""
    program = both(generic_function("i, j", "%X: tensor<?xi32> [j]", "%Y: tensor<?xi32> [i]", body))
    x = draw(i32, 70)
    program.gives(x.cumsum(dtype=i32), x, np.zeros_like(x))


def test_output_at_a_sum_of_indices(both, draw):
    body = "%p = arith.mulf %x, %w : f32 %s = arith.addf %y, %p : f32 linalg.yield %s : f32"
    ins = "%X: tensor<?xf32> [i]; %W: tensor<?xf32> [j]"
    program = both(generic_function("i, j", ins, "%Y: tensor<?xf32> [i + j]", body))
    x, w, y = draw(f32, 20), draw(f32, 4), draw(f32, 23)
    program.gives(y + np.convolve(x, w), x, w, y)
    program.refuses("length 22", x, w, y[:22])


def test_outputs_that_are_transposed(both, draw):
    ins, outs = "%X: tensor<?x?x?xi32> [i, j, k]", "%Y: tensor<?x?xi32> [k, i]"
    x, y = draw(i32, (3, 40, 5)), draw(i32, (5, 3))
    both(generic_function("i, j, k", ins, outs, ADD)).gives(y + x.sum(1, i32).T, x, y)


@pytest.mark.parametrize("kind", ["tensor", "memref"])
@pytest.mark.parametrize(
    ("out", "indices", "dims"), [("?x1", "i, 0", 1), ("1x1", "0, 0", (0, 1))], ids=["rows", "all"]
)
def test_keepdims_as_torch_mlir_writes_it(build, draw, kind, out, indices, dims):
    ins, outs = f"%X: {kind}<?x?xi32> [i, j]", f"%Y: {kind}<{out}xi32> [{indices}]"
    program = build(generic_function("i, j", ins, outs, ADD))
    for shape in SHAPES:
        x = draw(i32, shape)
        sums = x.sum(dims, i32, keepdims=True)
        y = draw(i32, sums.shape)
        expected, result = y + sums, program(x, y)
        check(y if kind == "memref" else result, expected)


@pytest.mark.parametrize("style", ["torch", "tosa"])
def test_subtracting_a_kept_dimension(both, draw, style):
    x = "%X: tensor<?x?xi32> [i, j]"
    if style == "torch":
        sums = """%e = tensor.empty(%n) : tensor<?x1xi32>
          %Y = linalg.fill ins(%k : i32) outs(%e : tensor<?x1xi32>) -> tensor<?x1xi32>
        """ + generic("i, j", x, "%Y: tensor<?x1xi32> [i, 0]", ADD, "%T")
    else:
        sums = """%e = tensor.empty(%n) : tensor<?xi32>
          %Y = linalg.fill ins(%k : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
          %s = linalg.reduce { arith.addi } ins(%X : tensor<?x?xi32>) outs(%Y : tensor<?xi32>)
              dimensions = [1]
          %T = tensor.expand_shape %s [[0, 1]] output_shape [%n, 1]
              : tensor<?xi32> into tensor<?x1xi32>"""
    ins, outs = f"{x}; %T: tensor<?x1xi32> [i, 0]", "%O: tensor<?x?xi32> [i, j]"
    body = f"""%n = tensor.dim %X, %c0 : tensor<?x?xi32>
      %m = tensor.dim %X, %c1 : tensor<?x?xi32>
      {sums}
      %O = tensor.empty(%n, %m) : tensor<?x?xi32>
      {generic("i, j", ins, outs, "%d = arith.subi %x, %t : i32 linalg.yield %d : i32")}"""
    program = both(function("%X: tensor<?x?xi32>, %k: i32", "tensor<?x?xi32>", body))
    for shape in SHAPES:
        x = draw(i32, shape)
        program.gives(x - x.sum(1, i32, keepdims=True) - 3, x, 3)


def test_reducing_a_unit_dimension(both, draw):
    ins, outs = "%X: tensor<?x1xi32> [i, j]", "%Y: tensor<?xi32> [i]"
    x, y = draw(i32, (300, 1)), draw(i32, 300)
    both(generic_function("i, j", ins, outs, ADD)).gives(y + x[:, 0], x, y)


@pytest.mark.parametrize(("out", "indices", "dims"), [("?x", "j", 0), ("", "", None)])
def test_memrefs_accumulate(build, draw, out, indices, dims):
    ins = "%X: memref<?x?xi32, strided<[?, ?], offset: ?>> [i, j]"
    program = build(generic_function("i, j", ins, f"%Y: memref<{out}i32> [{indices}]", ADD))
    for shape in [*SHAPES, (2000, 2)]:
        x = draw(i32, shape)[::-1, ::2]
        y = draw(i32, x.sum(dims).shape)
        expected = np.add(y, x.sum(dims, i32))
        program(x, y)
        check(y, expected)


def windows(x, shape, dims):
    return np.lib.stride_tricks.sliding_window_view(x, shape, dims)


STEPS = "{strides = dense<2> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}"
NAMED = {
    "dot": ("", (700,), (700,), lambda a, b, c: c + a @ b),
    "matvec": ("", (5, 70), (70,), lambda a, b, c: c + a @ b),
    "vecmat": ("", (70,), (70, 5), lambda a, b, c: c + a @ b),
    "matmul": ("", (5, 40), (40, 7), lambda a, b, c: c + a @ b),
    "batch_matmul": ("", (2, 1, 4), (2, 4, 5), lambda a, b, c: c + a @ b),
    "conv_1d": ("", (50,), (3,), lambda a, b, c: c + np.correlate(a, b)),
    "conv_2d_nhwc_hwcf": (
        STEPS,
        (1, 7, 9, 2),
        (3, 2, 2, 4),
        lambda a, b, c: (
            c + np.einsum("nhwcij,ijcf->nhwf", windows(a, (3, 3), (1, 2))[:, ::2, ::2, ..., ::2], b)
        ),
    ),
    "pooling_nchw_max": (
        STEPS,
        (2, 1, 7, 9),
        (3, 2),
        lambda a, b, c: np.maximum(
            c, windows(a, (3, 3), (2, 3))[..., ::2, ::2, :, ::2].max((4, 5))
        ),
    ),
}


@pytest.mark.parametrize("is_static", [False, True], ids=["dynamic", "static"])
@pytest.mark.parametrize("name", NAMED)
def test_named_ops(build, draw, name, is_static):
    attributes, *shapes, model = NAMED[name]
    a, b = (draw(f32, shape) for shape in shapes)
    c = draw(f32, np.shape(model(a, b, 0)))
    ta, tb, tc = (
        f"tensor<{''.join(f'{n}x' if is_static else '?x' for n in v.shape)}f32>" for v in (a, b, c)
    )
    body = f"%r = linalg.{name} {attributes} ins(%a, %b : {ta}, {tb}) outs(%c : {tc}) -> {tc}"
    check(build(function(f"%a: {ta}, %b: {tb}, %c: {tc}", tc, body))(a, b, c), model(a, b, c))


def test_matmul_widens_and_checks_its_sizes(both, draw):
    body = """%r = linalg.matmul ins(%a, %b : tensor<?x?xi8>, tensor<?x?xi8>)
        outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>"""
    arguments = "%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32>"
    program = both(function(arguments, "tensor<?x?xi32>", body))
    a, b, c = draw(np.int8, (4, 9)), draw(np.int8, (6, 9)).T, draw(i32, (4, 6))
    program.gives(c + a.astype(i32) @ b, a, b, c)
    program.gives(c, a[:, :0], b[:0], c)
    program.refuses("(?s):2:.*operand 1 has length 8", a, b[:8], c)
    program.refuses("(?s):2:.*operand 2 has length 5", a, b, c[:, :5])


@pytest.mark.parametrize("dim", [0, 1])
def test_softmax(both, draw, dim):
    t = "tensor<?x?xf32>"
    body = f"%r = linalg.softmax dimension({dim}) ins(%x : {t}) outs(%y : {t}) -> {t}"
    program = both(function(f"%x: {t}, %y: {t}", t, body))

    def close(actual, expected, note):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, err_msg=note)

    for shape in SHAPES:
        x = draw(f32, shape) - 200
        powers = np.exp(x.astype(float))
        program.gives(powers / powers.sum(dim, keepdims=True), x, np.zeros_like(x), compare=close)


def test_softmax_over_its_writable_argument(build, draw):
    t = "tensor<?x?xf32>"
    body = f"%r = linalg.softmax dimension(1) ins(%x : {t}) outs(%x : {t}) -> {t}"
    program = build(function(f"%x: {t} {{bufferization.writable = true}}", t, body))
    for n in (100, 16385):
        x = draw(f32, (2, n))
        powers = np.exp(x.astype(float))
        np.testing.assert_allclose(program(x), powers / powers.sum(1, keepdims=True), rtol=1e-3)
