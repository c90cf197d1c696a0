"""The `tensor` ops that compute, slice and reshape arrays."""

from functools import partial

import numpy as np
import pytest

from .support import check, i32
from .upstream import compile_both_ways, function

V, M = "tensor<?xi32>", "tensor<?x?xi32>"


@pytest.fixture
def both(build, device):
    return partial(compile_both_ways, build, device)


def test_generate_and_splat(both, draw):
    body = f"""%n = tensor.dim %x, %c0 : {V}
      %g = tensor.generate %n {{
      ^bb0(%i: index, %j: index):
        %v = tensor.extract %x[%i] : {V}
        %w = arith.index_cast %j : index to i32
        %p = arith.muli %v, %w : i32
        tensor.yield %p : i32
      }} : tensor<?x3xi32>
      %s = tensor.splat %k[%n] : tensor<?x3xi32>
      %r = arith.addi %g, %s : tensor<?x3xi32>"""
    program = both(function(f"%x: {V}, %k: i32", "tensor<?x3xi32>", body))
    for n in (0, 1, 300):
        x = draw(i32, n)[::-1]
        program.gives(np.outer(x, np.arange(3, dtype=i32)) + 5, x, 5)


PAD = f"""%r = tensor.pad %x low[%low, 1] high[2, %high] {{
  ^bb0(%i: index, %j: index):
    %d = arith.subi %i, %j : index
    %v = arith.index_cast %d : index to i32
    tensor.yield %v : i32
  }} : {M} to {M}"""


def test_pad_with_a_function_of_the_indices(both, draw):
    program = both(function(f"%x: {M}, %low: index, %high: index", M, PAD))
    for (m, n), low, high in [((3, 4), 0, 0), ((0, 4), 2, 1), ((3, 0), 1, 0), ((20, 30), 5, 7)]:
        x = draw(i32, (n, m)).T
        expected = np.subtract(*np.indices((low + m + 2, 1 + n + high)))
        expected[low : low + m, 1 : 1 + n] = x
        program.gives(expected, x, low, high)


def test_stencil_of_slices_of_a_pad(both, draw):
    body = f"""%n = tensor.dim %x, %c0 : {V}
      %p = tensor.pad %x low[1] high[1] {{ ^bb0(%i: index): tensor.yield %k : i32 }} : {V} to {V}
      %left = tensor.extract_slice %p[0][%n][1] : {V} to {V}
      %right = tensor.extract_slice %p[2][%n][1] : {V} to {V}
      %r = arith.subi %right, %left : {V}"""
    program = both(function(f"%x: {V}, %k: i32", V, body))
    for n in (0, 1, 700):
        x = draw(i32, n)
        padded = np.pad(x, 1, constant_values=9)
        program.gives(padded[2:] - padded[:-2], x, 9)


@pytest.mark.parametrize(("count", "dim"), [(1, 0), (2, 1), (8, 0), (9, 0), (11, 1)])
def test_concat(both, draw, count, dim):
    names = [f"%x{i}" for i in range(count)]
    body = f"%r = tensor.concat dim({dim}) {', '.join(names)} : ({', '.join([M] * count)}) -> {M}"
    program = both(function(", ".join(f"{name}: {M}" for name in names), M, body))
    parts = [draw(i32, ((i + 2) % 4 * 9, 5)).swapaxes(0, dim) for i in range(count)]
    program.gives(np.concatenate(parts, dim), *parts)
    if count > 1:
        program.refuses("(?s):2:.*operand 1 has length 1", parts[0], parts[1][:1, :1], *parts[2:])


@pytest.mark.parametrize("count", [2, 10])
def test_concat_of_static_and_dynamic_shapes(both, draw, count):
    names, types = (
        ["%a", "%b"] * (count // 2),
        ["tensor<?x3xi32>", "tensor<2x?xi32>"] * (count // 2),
    )
    body = f"""%j = tensor.concat dim(0) {", ".join(names)} : ({", ".join(types)}) -> {M}
      %r = arith.muli %j, %j : {M}"""
    program = both(function("%a: tensor<?x3xi32>, %b: tensor<2x?xi32>", M, body))
    a, b = draw(i32, (4, 3)), draw(i32, (2, 3))
    program.gives(np.concatenate([a, b] * (count // 2)) ** 2, a, b)


@pytest.mark.parametrize("is_computed", [False, True], ids=["argument", "computed"])
def test_extract_slice(both, draw, is_computed):
    body = f"""%y = arith.addi %x, %x : {M}
      %r = tensor.extract_slice {"%y" if is_computed else "%x"}[%at, 2][%n, 1][%step, 1]
          : {M} to {V}"""
    program = both(function(f"%x: {M}, %at: index, %n: index, %step: index", V, body))
    x = draw(i32, (4, 700)).T
    for at, n, step in [(0, 700, 1), (5, 0, 1), (3, 200, 3), (699, 700, -1)]:
        program.gives((x + x if is_computed else x)[at::step, 2][:n], x, at, n, step)


def test_insert_slice_leaves_its_operands(both, draw):
    body = f"""%n = tensor.dim %x, %c0 : {V}
      %s = arith.muli %x, %x : {V}
      %r = tensor.insert_slice %s into %y[%row, 1][1, %n][1, 2] : {V} into {M}"""
    program = both(function(f"%x: {V}, %y: {M}, %row: index", M, body))
    for n in (0, 1, 300):
        x, y = draw(i32, n), draw(i32, (3, 601))
        old, expected = y.copy(), y.copy()
        expected[2, 1 : 2 * n : 2] = x * x
        program.gives(expected, x, y, 2)
        check(y, old)


def test_insert_slice_of_another_length(both, draw):
    body = f"%r = tensor.insert_slice %x into %y[0][%n][1] : {V} into {V}"
    program = both(function(f"%x: {V}, %y: {V}, %n: index", V, body))
    program.refuses(":2:", draw(i32, 5), draw(i32, 9), 4)


def test_shifting_a_tensor_within_itself(both, draw):
    body = f"""%y = arith.addi %x, %x : {V}
      %head = tensor.extract_slice %y[0][%n][1] : {V} to {V}
      %r = tensor.insert_slice %head into %y[1][%n][1] : {V} into {V}"""
    x = draw(i32, 700)
    both(function(f"%x: {V}, %n: index", V, body)).gives(np.append(x[0], x[:-1]) * 2, x, 699)


def test_a_loop_that_updates_rows(both, draw):
    body = f"""%m = tensor.dim %x, %c0 : {M}
      %n = tensor.dim %x, %c1 : {M}
      %r = scf.for %i = %c1 to %m step %c1 iter_args(%a = %x) -> {M} {{
        %h = arith.subi %i, %c1 : index
        %above = tensor.extract_slice %a[%h, 0][1, %n][1, 1] : {M} to {V}
        %row = tensor.extract_slice %a[%i, 0][1, %n][1, 1] : {M} to {V}
        %s = linalg.add ins(%above, %row : {V}, {V}) outs(%row : {V}) -> {V}
        %b = tensor.insert_slice %s into %a[%i, 0][1, %n][1, 1] : {V} into {M}
        scf.yield %b : {M}
      }}"""
    program = both(function(f"%x: {M}", M, body))
    x = draw(i32, (5, 70))
    program.gives(x.cumsum(0, i32), x)
    program.gives(x.T.cumsum(0, i32), x.T)


RESHAPES = {
    "collapse": (V, f"tensor.collapse_shape %x [[0, 1]] : {M} into {V}", (-1,)),
    "expand": (
        "tensor<?x?x2xi32>",
        f"tensor.expand_shape %x [[0], [1, 2]] output_shape [%m, %half, 2] : {M} into $R",
        (6, -1, 2),
    ),
    "reshape": (M, f"tensor.reshape %x(%shape) : ({M}, tensor<2xindex>) -> {M}", (-1, 6)),
}


@pytest.mark.parametrize("user", ["return", "map"])
@pytest.mark.parametrize("name", RESHAPES)
def test_reshapes_of_any_strides(both, draw, name, user):
    result, op, shape = RESHAPES[name]
    body = f"""%m = tensor.dim %x, %c0 : {M}
      %n = tensor.dim %x, %c1 : {M}
      %half = arith.divui %n, %c2 : index
      %shape = tensor.from_elements %n, %m : tensor<2xindex>
      %y = {op}
      %z = arith.addi %y, %y : $R"""
    program = both(function(f"%x: {M}", result, body, "%z" if user == "map" else "%y"), R=result)
    base = draw(i32, (12, 12))
    for x in (base[:6], base[::2, :8], base[:4, :6].T, base[5::-1, ::-1], base[:6, :0]):
        program.gives(x.reshape(shape) * (2 if user == "map" else 1), x)


def test_collapse_of_a_slice(both, draw):
    body = """%s = tensor.extract_slice %x[1, 1][3, 2][1, 2] : tensor<4x6xi32> to tensor<3x2xi32>
      %r = tensor.collapse_shape %s [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>"""
    x = draw(i32, (4, 6))
    both(function("%x: tensor<4x6xi32>", "tensor<6xi32>", body)).gives(x[1:, 1:5:2].ravel(), x)


@pytest.mark.parametrize(
    "op",
    [
        f"tensor.cast %x : {V} to $R",
        f"tensor.expand_shape %x [[0, 1]] output_shape [%c2, 3] : {V} into $R",
    ],
    ids=["cast", "expand"],
)
def test_a_shape_that_the_source_does_not_have(both, draw, op):
    result, shape = ("tensor<6xi32>", 6) if "cast" in op else ("tensor<?x3xi32>", (2, 3))
    program = both(function(f"%x: {V}", result, f"%y = {op} %r = arith.addi %y, %y : $R"), R=result)
    x = draw(i32, 6)
    program.gives((x + x).reshape(shape), x)
    program.refuses("(?s):2:.*length", x[:5])


def test_from_elements_and_insert(both, draw):
    t = "tensor<3xi32>"
    body = f"""%v = tensor.extract %x[%c2] : {t}
      %e = tensor.from_elements %k, %v, %k : {t}
      %s = arith.addi %e, %x : {t}
      %r = tensor.insert %v into %s[%c0] : {t}"""
    x = np.array([1, 20, 300], i32)
    both(function(f"%x: {t}, %k: i32", t, body)).gives([300, 320, 307], x, 7)


@pytest.mark.parametrize(
    ("plain", "tiled"), [("5x8", "2x3x2x4"), ("?x?", "?x?x2x4")], ids=["static", "dynamic"]
)
def test_pack_and_unpack(both, draw, plain, tiled):
    plain, tiled = f"tensor<{plain}xi32>", f"tensor<{tiled}xi32>"
    tiles = "outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 4]"
    pack = f"%r = linalg.pack %x padding_value(%k : i32) {tiles} into %y : {plain} -> {tiled}"
    unpack = f"%r = linalg.unpack %y {tiles} into %x : {tiled} -> {plain}"
    x = draw(i32, (5, 8))
    y = np.pad(x, ((0, 1), (0, 0)), constant_values=7).reshape(3, 2, 2, 4).transpose(2, 0, 1, 3)
    arguments = f"%x: {plain}, %y: {tiled}, %k: i32"
    both(function(arguments, tiled, pack)).gives(y, x, np.zeros_like(y), 7)
    both(function(arguments, plain, unpack)).gives(x, np.zeros_like(x), y, 7)


def test_unpack_of_too_few_tiles(both, draw):
    body = f"""%r = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %y
        : tensor<?x4xi32> -> {V}"""
    program = both(function(f"%x: tensor<?x4xi32>, %y: {V}", V, body))
    program.refuses("(?s):2:.*length", draw(i32, (1, 4)), draw(i32, 8))
