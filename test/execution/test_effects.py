"""`for_each`, atomics, printing, and effects in the regions of other algorithms."""

import ctypes

import numpy as np
import pytest

from .support import (
    DTYPES,
    FLOATS,
    INTEGERS,
    SIZES,
    check,
    every_tiling,
    f32,
    f64,
    i8,
    i32,
    i64,
    small_and_default,
)


@every_tiling
def test_for_each_visits_each_item_once(build, draw, tiling):
    ir = """
    func.func @main(%x: tensor<?xi32>, %sums: memref<?xi32>) {
      cccl.for_each ins(%x : tensor<?xi32>)
        operator (%i: index, %v: i32) {
          memref.atomic_rmw addi %v, %sums[%i] : (i32, memref<?xi32>) -> i32
          cccl.yield
        }
      return
    }"""
    program = build(ir, tiling)
    for n in tiling.sizes:
        x, sums = draw(i32, n), np.zeros(n + 1, i32)
        program(x, sums)
        check(sums, np.append(x, 0), f"n={n}")


def test_for_each_with_a_shape_a_load_and_state(build, draw):
    program = build("""
    func.func @main(%rows: index, %factor: f32, %x: memref<?x7xf32>) {
      cccl.for_each shape(%rows, 7)
        load (%i: index, %j: index) {
          %v = memref.load %x[%i, %j] : memref<?x7xf32>
          cccl.yield %v : f32
        }
        operator (%i: index, %j: index, %v: f32) {
          %scaled = arith.mulf %v, %factor : f32
          memref.store %scaled, %x[%i, %j] : memref<?x7xf32>
          cccl.yield
        }
      return
    }""")
    for rows in (0, 1, 37, 200):
        x = draw(f32, (rows + 1, 7))
        expected = np.vstack([3 * x[:rows], x[rows:]])
        program(rows, 3.0, x)
        check(x, expected, f"rows={rows}")


COUNT_CALLS = """
func.func @main(%x: tensor<?xi32>, %loads: memref<?xi32>, %stores: memref<?xi32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %scalar = tensor.empty() : tensor<i32>
  %unused = cccl.$algorithm ins(%x : tensor<?xi32>) outs($output)
    load (%i: index, %v: i32) {
      memref.atomic_rmw addi %one, %loads[%i] : (i32, memref<?xi32>) -> i32
      cccl.yield %v : i32
    }
    $operator
    store ($parameters) {
      memref.atomic_rmw addi %one, %stores[$index] : (i32, memref<?xi32>) -> i32
      cccl.write %v : i32
    }
  return
}"""


@small_and_default
@pytest.mark.parametrize("algorithm", ["transform", "reduce", "scan", "scan exclusive reverse"])
def test_loads_and_stores_run_once_though_the_result_is_unused(build, algorithm, tiling):
    names = {"output": "%x : tensor<?xi32>", "parameters": "%i: index, %v: i32", "index": "%i"}
    if algorithm == "reduce":
        names = {"output": "%scalar : tensor<i32>", "parameters": "%v: i32", "index": "%zero"}
    operator = "" if algorithm == "transform" else "operator<arith.addi i32>"
    program = build(COUNT_CALLS, tiling, algorithm=algorithm, operator=operator, **names)
    for n in (*SIZES, 20_000):
        loads, stores = np.zeros(n + 1, i32), np.zeros(n + 1, i32)
        program(np.ones(n, i32), loads, stores)
        stored = {"reduce": min(n, 1), "scan exclusive reverse": n - 1}.get(algorithm, n)
        check((loads, stores), (np.arange(n + 1) < n, np.arange(n + 1) < stored), f"n={n}")


def unsigned(function):
    return lambda a, b: function(a.view(f"u{a.itemsize}"), b.view(f"u{a.itemsize}")).view(a.dtype)


INTEGER_ATOMICS = {
    "assign": lambda old, value: value,
    "addi": np.add,
    "muli": np.multiply,
    "andi": np.bitwise_and,
    "ori": np.bitwise_or,
    "xori": np.bitwise_xor,
    "maxs": np.maximum,
    "mins": np.minimum,
    "maxu": unsigned(np.maximum),
    "minu": unsigned(np.minimum),
}
FLOAT_ATOMICS = {
    "assign": lambda old, value: value,
    "addf": np.add,
    "mulf": np.multiply,
    "maximumf": np.maximum,
    "minimumf": np.minimum,
    "maxnumf": np.fmax,
    "minnumf": np.fmin,
}


@pytest.mark.parametrize("element", [*INTEGERS, *FLOATS])
@np.errstate(invalid="ignore")
def test_every_atomic(build, draw, rng, element):
    kinds = INTEGER_ATOMICS if element in INTEGERS else FLOAT_ATOMICS
    updates = "".join(
        f"""
        %k{k} = arith.constant {k} : index
        %old{k} = memref.atomic_rmw {kind} %v, %cells[%k{k}, %j] : (!t, memref<?x?x!t>) -> !t
        memref.store %old{k}, %seen[%k{k}, %i, %j] : memref<?x?x?x!t>"""
        for k, kind in enumerate(kinds)
    )
    ir = """
    !t = $T
    func.func @main(%x: memref<?x?x!t>, %cells: memref<?x?x!t>, %seen: memref<?x?x?x!t>) {
      cccl.for_each ins(%x : memref<?x?x!t>)
        operator (%i: index, %j: index, %v: !t) {
          $updates
          cccl.yield
        }
      return
    }"""
    program = build(ir, T=element, updates=updates)

    # An odd number of cells puts narrow ones in every part of a word.
    shape, dtype = (40, 15), DTYPES[element]
    if element in INTEGERS:
        x, first = draw(dtype, shape), draw(dtype, shape[1])
    else:
        x = (rng.uniform(0.6, 1.5, shape) * rng.choice([-1, 1], shape)).astype(dtype)
        first = draw(dtype, shape[1])
        x[20, 0] = first[1] = np.nan
    cells, seen = np.tile(first, (len(kinds), 1)), np.zeros((len(kinds), *shape), dtype)
    program(x, cells, seen)

    # In any order of updates, each value that a cell held was seen by one update, or is the last.
    exact = i64 if element in INTEGERS else f64
    for (kind, update), last, old in zip(kinds.items(), cells, seen, strict=True):
        held, read = np.vstack([first, update(old, x)]), np.vstack([old, last])
        check(np.sort(read.astype(exact), axis=0), np.sort(held.astype(exact), axis=0), kind)


@pytest.mark.parametrize("element", [*INTEGERS, *FLOATS])
def test_generic_atomic(build, draw, element):
    ir = """
    func.func @main(%x: memref<?x?x$T>, %cells: memref<?x$T>) {
      cccl.for_each ins(%x : memref<?x?x$T>)
        operator (%i: index, %j: index, %v: $T) {
          memref.generic_atomic_rmw %cells[%j] : memref<?x$T> {
          ^bb0(%old: $T):
            %new = $subtract %old, %v : $T
            memref.atomic_yield %new : $T
          }
          cccl.yield
        }
      return
    }"""
    program = build(ir, T=element, subtract="arith.subi" if element in INTEGERS else "arith.subf")
    x, cells = draw(DTYPES[element], (30, 19)), draw(DTYPES[element], 19)
    expected = cells - x.sum(axis=0, dtype=x.dtype)
    program(x, cells)
    check(cells, expected)


def printed_lines(capfd):
    ctypes.CDLL(None).fflush(None)
    return sorted(capfd.readouterr().out.splitlines())


def test_printf(build, draw, capfd):
    program = build(r"""
    func.func @main(%a: memref<?xi32>, %b: memref<?xi64>, %c: memref<?xf32>, %d: memref<?xf64>) {
      cccl.for_each ins(%a, %b, %c, %d : memref<?xi32>, memref<?xi64>, memref<?xf32>, memref<?xf64>)
        operator (%i: index, %int: i32, %long: i64, %float: f32, %double: f64) {
          gpu.printf "%lld: %d %lld %.2f %g 100%%\n", %i, %int, %long, %float, %double
              : index, i32, i64, f32, f64
          cccl.yield
        }
      return
    }""")
    for n in (0, 1, 300):
        columns = [draw(dtype, n) for dtype in (i32, i64, f32, f64)]
        program(*columns)
        rows = enumerate(zip(*columns, strict=True))
        expected = [f"{i}: {a} {b} {c:.2f} {d:g} 100%" for i, (a, b, c, d) in rows]
        assert printed_lines(capfd) == sorted(expected)


def test_printf_promotes_narrow_values_and_needs_none(build, capfd):
    program = build(r"""
    func.func @main(%x: memref<?xi8>) {
      cccl.for_each ins(%x : memref<?xi8>)
        operator (%i: index, %byte: i8) {
          %odd = arith.trunci %byte : i8 to i1
          %half = arith.sitofp %byte : i8 to f16
          gpu.printf "%d %d %.1f\n", %byte, %odd, %half : i8, i1, f16
          scf.if %odd {
            gpu.printf "odd\n"
          }
          cccl.yield
        }
      return
    }""")
    program(np.array([-3, 4], i8))
    assert printed_lines(capfd) == ["-3 1 -3.0", "4 0 4.0", "odd"]
