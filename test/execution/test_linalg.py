"""Structured ops whose loops are all parallel, host code around them, and what is refused."""

from functools import partial

import numpy as np
import pytest

from cccl_mlir import CompileError, ExecutionError

from .support import DTYPES, SIZES, check, f32, i1, i32, i64
from .upstream import compile_both_ways, function, generic, generic_function

SHAPES = [(3, 5), (0, 4), (4, 0), (1, 1), (33, 40)]
V, M = "tensor<?xi32>", "tensor<?x?xi32>"
COPY = "linalg.yield %x : i32"


@pytest.fixture
def both(build, device):
    return partial(compile_both_ways, build, device)


def test_broadcasts_permutations_and_scalars(both, draw):
    ins = f"%X: {M} [j, i]; %A: {V} [i]; %B: {V} [j]; %C: tensor<i32> []; %D: i32 []"
    body = """%0 = arith.muli %x, %a : i32 %1 = arith.subi %0, %b : i32
      %2 = arith.xori %1, %c : i32 %3 = arith.muli %2, %d : i32 %4 = arith.addi %3, %y : i32
      linalg.yield %4 : i32"""
    program = both(generic_function("i, j", ins, f"%Y: {M} [i, j]", body))
    for m, n in SHAPES:
        x, y = draw(i32, (n, 2 * m))[::-1, ::2], draw(i32, (m, n))
        a, b, c = draw(i32, m)[::-1], draw(i32, n), draw(i32)
        program.gives(((x.T * a[:, None] - b) ^ c) * 3 + y, x, a, b, c, 3, y)


@pytest.mark.parametrize("shape", ["?x?x?", "4x1x3"])
def test_indices_with_a_permuted_output(both, shape):
    body = """%i = linalg.index 0 : index %j = linalg.index 1 : index %k = linalg.index 2 : index
      %t = arith.muli %i, %c2 : index %u = arith.subi %t, %k : index %v = arith.addi %u, %j : index
      linalg.yield %v : index"""
    program = both(generic_function("i, j, k", "", f"%Y: tensor<{shape}xindex> [k, j, i]", body))
    k, j, i = np.indices((4, 1, 3))
    program.gives(2 * i - k + j, np.zeros((4, 1, 3), i64))


def test_affine_apply_of_indices(both):
    # Upstream's own reshaping and tiling of a generic leave these in its body.
    body = """%i = linalg.index 0 : index %j = linalg.index 1 : index
      %v = affine.apply affine_map<(i, j) -> (i * 5 + j)>(%i, %j)
      linalg.yield %v : index"""
    program = both(generic_function("i, j", "", "%Y: tensor<3x5xindex> [i, j]", body))
    program.gives(np.arange(15).reshape(3, 5), np.zeros((3, 5), i64))


@pytest.mark.parametrize(
    ("kind", "indices", "shape", "model"),
    [
        (M, "i, i", (9, 9), np.diag),
        (M, "2, i", (3, 9), lambda x: x[2]),
        (V, "2 * i + 1", 18, lambda x: x[1::2]),
        (V, "8 - i", 9, np.flip),
        (M, "i floordiv 3, i mod 3", (3, 3), np.ravel),
    ],
    ids=["diagonal", "row", "stride", "reverse", "flatten"],
)
def test_maps_that_gather(both, draw, kind, indices, shape, model):
    program = both(generic_function("i", f"%X: {kind} [{indices}]", f"%Y: {V} [i]", COPY))
    x, y = draw(i32, shape), draw(i32, 9)
    program.gives(model(x), x, y)
    program.refuses(":2:", x[:-1], y)


def test_a_window_that_runs_backwards_is_checked(both, draw):
    ins, outs = f"%X: {V} [i - j + 2]", f"%Y: {M} [i, j]"
    program = both(generic_function("i, j", ins, outs, COPY))
    x, (i, j) = draw(i32, 7), np.indices((5, 3))
    program.gives(x[i - j + 2], x, draw(i32, (5, 3)))
    program.refuses("length 5", x[:5], draw(i32, (5, 3)))


def test_output_on_a_diagonal(both, draw):
    x, y = draw(i32, 9), draw(i32, (9, 9))
    program = both(generic_function("i", f"%X: {V} [i]", f"%Y: {M} [i, i]", COPY))
    program.gives(np.where(np.eye(9), x, y), x, y)


def test_gather_from_a_computed_table(both, draw, rng):
    read = f"""%j = linalg.index 1 : index
      %v = tensor.extract %squares[%k, %j] : {M}
      linalg.yield %v : i32"""
    body = f"""%squares = arith.muli %table, %table : {M}
      {generic("i, j", "%K: tensor<?xindex> [i]", f"%Y: {M} [i, j]", read)}"""
    program = both(function(f"%table: {M}, %K: tensor<?xindex>, %Y: {M}", M, body))
    table, chosen = draw(i32, (10, 7)), rng.integers(10, size=90)
    program.gives((table * table)[chosen], table, chosen, draw(i32, (90, 7)))


def test_gather_from_the_output_sees_its_old_values(both, draw):
    read = f"""%i = linalg.index 0 : index
      %j = arith.subi %last, %i : index
      %v = tensor.extract %Y[%j] : {V}
      linalg.yield %v : i32"""
    body = f"""%Y = arith.addi %x, %x : {V}
      %n = tensor.dim %x, %c0 : {V}
      %last = arith.subi %n, %c1 : index
      {generic("i", "", f"%Y: {V} [i]", read)}"""
    x = draw(i32, 700)
    both(function(f"%x: {V}", V, body)).gives((x + x)[::-1], x)


def test_transposing_a_writable_argument_over_itself(build, draw):
    body = f"%r = linalg.transpose ins(%x : {M}) outs(%x : {M}) permutation = [1, 0]"
    x = draw(i32, (30, 30))
    program = build(function(f"%x: {M} {{bufferization.writable = true}}", M, body))
    check(program(x.copy()), x.T)


def test_unit_dimensions_broadcast_by_a_zero_index(both, draw):
    ins = "%A: tensor<?x1xi32> [i, 0]; %B: tensor<1x?xi32> [0, j]; %C: tensor<1x1xi32> [0, 0]"
    body = "%p = arith.muli %a, %b : i32 %s = arith.addi %p, %c : i32 linalg.yield %s : i32"
    program = both(generic_function("i, j", ins, f"%Y: {M} [i, j]", body))
    for m, n in SHAPES:
        a, b, c = draw(i32, (m, 3))[:, 1:2], draw(i32, (1, n)), draw(i32, (1, 1))
        program.gives(a * b + c, a, b, c, draw(i32, (m, n)))


@pytest.mark.parametrize(("source", "target"), [("1x?", "?x?"), ("?x?", "1x?"), ("1x4", "?x?")])
def test_a_unit_dimension_that_another_operand_leaves_dynamic(both, draw, source, target):
    ins, outs = f"%X: tensor<{source}xi32> [i, j]", f"%Y: tensor<{target}xi32> [i, j]"
    program = both(generic_function("i, j", ins, outs, COPY))
    x, two = draw(i32, (1, 4)), draw(i32, (2, 4))
    program.gives(x, x, two[:1])
    program.refuses(":2:", *((x, two) if source[0] == "1" else (two, x)))


def test_no_loops(both):
    x = np.array(5, i32)
    both(generic_function("", "%X: tensor<i32> []", "%Y: tensor<i32> []", COPY)).gives(5, x, x)


@pytest.mark.parametrize("element", ["i1", "bf16", "complex<f64>"])
def test_fill_broadcast_and_transpose(both, draw, element):
    v, m = f"tensor<?x{element}>", f"tensor<?x?x{element}>"
    body = f"""%n = tensor.dim %x, %c0 : {v}
      %first = tensor.extract %x[%c0] : {v}
      %e = tensor.empty(%n, %k) : {m}
      %f = tensor.empty(%k, %n) : {m}
      %filled = linalg.fill ins(%first : {element}) outs(%e : {m}) -> {m}
      %wide = linalg.broadcast ins(%x : {v}) outs(%e : {m}) dimensions = [1]
      %r = linalg.transpose ins(%wide : {m}) outs(%f : {m}) permutation = [1, 0]"""
    program = both(function(f"%x: {v}, %k: index", f"{m}, {m}", body, "%filled, %r"))
    x = draw(DTYPES[element], 40)
    for k in (0, 9):
        program.gives((np.full((40, k), x[0]), np.tile(x, (k, 1))), x, k)


def test_map_and_named_elementwise_ops(both, draw):
    body = f"""%a = linalg.map {{ arith.subi }} ins(%x, %y : {V}, {V}) outs(%x : {V})
      %b = linalg.mul ins(%a, %y : {V}, {V}) outs(%x : {V}) -> {V}
      %c = linalg.elementwise kind=#linalg.elementwise_kind<max_signed>
          ins(%b, %x : {V}, {V}) outs(%x : {V}) -> {V}
      %d = linalg.select ins(%m, %c, %y : tensor<?xi1>, {V}, {V}) outs(%x : {V}) -> {V}
      %r = linalg.copy ins(%d : {V}) outs(%z : tensor<?xi64>) -> tensor<?xi64>"""
    arguments = f"%x: {V}, %y: {V}, %m: tensor<?xi1>, %z: tensor<?xi64>"
    program = both(function(arguments, "tensor<?xi64>", body))
    for n in SIZES:
        x, y, m, z = draw(i32, n), draw(i32, n), draw(i1, n), draw(i64, n)
        program.gives(np.where(m, np.maximum((x - y) * y, x), y), x, y, m, z)
    program.refuses("(?s):2:.*operand 1 has length 4", x, y[:4], m, z)
    program.refuses("(?s):7:.*operand 1 has length 4", x, y, m, z[:4])


def test_arith_and_math_on_tensors(both, draw):
    t = "tensor<?xf32>"
    body = f"""%a = math.absf %x : {t}
      %less = arith.cmpf olt, %a, %y : {t}
      %b = arith.select %less, %x, %y : tensor<?xi1>, {t}
      %c = arith.select %flag, %b, %a : {t}
      %d = arith.fptosi %c : {t} to {V}
      %low, %high = arith.mulsi_extended %d, %d : {V}"""
    program = both(function(f"%x: {t}, %y: {t}, %flag: i1", f"{V}, {V}", body, "%low, %high"))
    for n in (0, 300):
        x, y = draw(f32, n), draw(f32, n)
        program.gives((np.where(abs(x) < y, x, y) ** 2, np.zeros(n)), x, y, True)
        program.gives((x * x, np.zeros(n)), x, y, False)
    program.refuses(":3:", x, y[:5], True)


def test_a_dense_constant(both, draw):
    body = """%k = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
      %r = arith.muli %x, %k : tensor<2x3xi32>"""
    x = draw(i32, (2, 3))
    program = both(function("%x: tensor<2x3xi32>", "tensor<2x3xi32>", body))
    program.gives(x * np.array([[1, 2, 3], [4, 5, 6]], i32), x)


def test_memrefs(build, draw):
    m, view = "memref<?x?xi32>", "memref<?x?xi32, strided<[?, ?], offset: ?>>"
    body = f"""linalg.fill ins(%k : i32) outs(%y : {view})
      linalg.add ins(%x, %y : {m}, {view}) outs(%x : {m})
      linalg.transpose ins(%x : {m}) outs(%z : {m}) permutation = [1, 0]"""
    program = build(function(f"%x: {m}, %y: {view}, %z: {m}, %k: i32", "", body))
    for rows, columns in SHAPES:
        x, y = draw(i32, (rows, columns)), np.zeros((rows, 2 * columns), i32)
        expected, z = x + 3, draw(i32, (columns, rows))
        program(x, y[:, ::2], z, 3)
        check((x, y[:, ::2], z), (expected, np.full(x.shape, 3), expected.T))
        assert not y[:, 1::2].any()
    with pytest.raises(ExecutionError, match=":4:"):
        program(x, y[:, ::2], z[:2], 3)


def test_for_around_array_ops(both, draw):
    body = f"""%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %y) -> ({V}, {V}) {{
        %s = linalg.add ins(%a, %b : {V}, {V}) outs(%a : {V}) -> {V}
        scf.yield %b, %s : {V}, {V}
      }}"""
    program = both(function(f"%x: {V}, %y: {V}, %n: index", f"{V}, {V}", body, "%r#0, %r#1"))
    a, b = x, y = draw(i32, 600)[::2], draw(i32, 300)
    for n in range(4):
        program.gives((a, b), x, y, n)
        a, b = b, a + b


def test_while_and_if_on_a_reduction(both, draw):
    body = f"""%zero = arith.constant dense<0> : tensor<i32>
      %n = tensor.dim %x, %c0 : {V}
      %one = arith.constant 1 : i32
      %ones = tensor.splat %one[%n] : {V}
      %h = scf.while (%a = %x) : ({V}) -> {V} {{
        %m = linalg.reduce {{ arith.maxsi }} ins(%a : {V}) outs(%zero : tensor<i32>)
            dimensions = [0]
        %most = tensor.extract %m[] : tensor<i32>
        %more = arith.cmpi sgt, %most, %limit : i32
        scf.condition(%more) %a : {V}
      }} do {{
      ^bb0(%a: {V}):
        %half = arith.shrsi %a, %ones : {V}
        scf.yield %half : {V}
      }}
      %r = scf.if %flag -> {V} {{
        %s = arith.addi %h, %x : {V}
        scf.yield %s : {V}
      }} else {{
        scf.yield %h : {V}
      }}"""
    program = both(function(f"%x: {V}, %limit: i32, %flag: i1", V, body))
    x = np.append(draw(i32, 300) & 255, i32(255))
    program.gives(x >> 3, x, 31, False)
    program.gives((x >> 1) + x, x, 200, True)
    program.gives(x, x, 255, False)


def test_among_cccl_ops(build, draw):
    body = f"""%a = arith.muli %x, %x : {V}
      %b = cccl.scan ins(%a : {V}) outs(%a : {V}) operator<arith.addi i32>
      %r = linalg.sub ins(%b, %x : {V}, {V}) outs(%b : {V}) -> {V}"""
    x = draw(i32, 1500)
    check(build(function(f"%x: {V}", V, body))(x), (x * x).cumsum(dtype=i32) - x)


def test_inside_a_region(build, draw):
    body = f"""%r = cccl.transform outs(%y : {V}) load (%i: index) {{
        %row = tensor.extract_slice %x[%i, 0][1, 4][1, 1] : tensor<?x4xi32> to tensor<4xi32>
        %zero = arith.constant dense<0> : tensor<i32>
        %dot = linalg.dot ins(%row, %row : tensor<4xi32>, tensor<4xi32>)
            outs(%zero : tensor<i32>) -> tensor<i32>
        %v = tensor.extract %dot[] : tensor<i32>
        cccl.yield %v : i32
      }}"""
    x = draw(i32, (300, 4))
    program = build(function(f"%x: tensor<?x4xi32>, %y: {V}", V, body))
    check(program(x, draw(i32, 300)), (x * x).sum(1, i32))


@pytest.mark.parametrize("element", ["i4", "i128", "f8E4M3FN", "f80", "vector<4xf32>"])
def test_unsupported_elements(build, element):
    t = f"tensor<4x{element}>"
    body = f"%e = tensor.empty() : {t}\n%r = linalg.copy ins(%e : {t}) outs(%e : {t}) -> {t}"
    with pytest.raises(CompileError, match=r":[23]:\d+: error"):
        build(function("", "", body))


@pytest.mark.parametrize(
    "op",
    [
        "linalg.softmax dimension(0) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)",
        """%g = tensor.gather %x[%k] gather_dims([0])
            : (tensor<4xf32>, tensor<4x1xindex>) -> tensor<4xf32>
           bufferization.materialize_in_destination %g in writable %m
            : (tensor<4xf32>, memref<4xf32>) -> ()""",
        "affine.for %i = 0 to 4 { affine.store %f, %m[%i] : memref<4xf32> }",
    ],
    ids=["softmax_of_memrefs", "gather", "affine_loop"],
)
def test_unsupported_ops(build, op):
    arguments = "%m: memref<4xf32>, %x: tensor<4xf32>, %k: tensor<4x1xindex>, %f: f32"
    with pytest.raises(CompileError, match=r":2:\d+: error"):
        build(function(arguments, "", op))


@pytest.mark.devices("sim", "cuda")
def test_host_code_does_not_read_device_memory(build):
    body = """%v = vector.load %m[%c0] : memref<4xf32>, vector<2xf32>
      vector.store %v, %m[%c2] : memref<4xf32>, vector<2xf32>"""
    with pytest.raises(CompileError, match=r":2:\d+: error"):
        build(function("%m: memref<4xf32>", "", body))
