"""Tensors are values, whatever buffers hold them."""

import numpy as np
import pytest

from .support import NONEMPTY, SIZES, check, i32, running_total, total

writable_or_not = pytest.mark.parametrize(
    "attribute", ["", "{bufferization.writable = true}"], ids=["read-only", "writable"]
)


def test_arguments_are_not_overwritten(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %s: tensor<i32>)
        -> (tensor<?xi32>, tensor<?xi32>, tensor<i32>) {
      %doubled = cccl.transform ins(%x, %x : tensor<?xi32>, tensor<?xi32>) outs(%x : tensor<?xi32>)
        operator<arith.addi i32>
      %sums = cccl.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) operator<arith.addi i32>
      %sum = cccl.reduce init(%s : tensor<i32>) ins(%x : tensor<?xi32>) outs(%s : tensor<i32>)
        operator<arith.addi i32>
      return %doubled, %sums, %sum : tensor<?xi32>, tensor<?xi32>, tensor<i32>
    }""")
    for n in SIZES:
        x, s = draw(i32, n), draw(i32)
        arguments = x.copy(), s.copy()
        check(program(*arguments), (2 * x, running_total(x), total(np.append(s, x))), f"n={n}")
        check(arguments, (x, s), f"n={n}")


@writable_or_not
def test_gather_from_the_output(build, draw, attribute):
    ir = """
    func.func @main(%x: tensor<?xi32> $attribute, %last: index) -> tensor<?xi32> {
      %result = cccl.transform outs(%x : tensor<?xi32>)
        load (%i: index) {
          %j = arith.subi %last, %i : index
          %v = tensor.extract %x[%j] : tensor<?xi32>
          cccl.yield %v : i32
        }
      return %result : tensor<?xi32>
    }"""
    program = build(ir, attribute=attribute)
    for n in SIZES:
        x = draw(i32, n)
        check(program(x.copy(), n - 1), x[::-1], f"n={n}")


@writable_or_not
def test_scatter_into_the_input(build, draw, rng, attribute):
    ir = """
    func.func @main(%x: tensor<?xi32> $attribute, %to: tensor<?xindex>) -> tensor<?xi32> {
      %result = cccl.transform ins(%x, %to : tensor<?xi32>, tensor<?xindex>)
          outs(%x : tensor<?xi32>)
        store (%i: index, %v: i32, %j: index) { cccl.write %v[%j] : i32 }
      return %result : tensor<?xi32>
    }"""
    program = build(ir, attribute=attribute)
    for n in SIZES:
        x, to = draw(i32, n), rng.permutation(n)
        check(program(x.copy(), to), x[to.argsort()], f"n={n}")


@writable_or_not
def test_transpose_into_the_input(build, draw, attribute):
    ir = """
    func.func @main(%x: tensor<?x?xi32> $attribute) -> tensor<?x?xi32> {
      %result = cccl.transform ins(%x : tensor<?x?xi32>) outs(%x : tensor<?x?xi32>)
          maps [affine_map<(i, j) -> (j, i)>]
      return %result : tensor<?x?xi32>
    }"""
    x = draw(i32, (40, 40))
    check(build(ir, attribute=attribute)(x.copy()), x.T)


@writable_or_not
def test_overlapping_slices(build, draw, attribute):
    ir = """
    func.func @main(%x: tensor<?xi32> $attribute, %n: index) -> tensor<?xi32> {
      %head = tensor.extract_slice %x[0] [%n] [1] : tensor<?xi32> to tensor<?xi32>
      %tail = tensor.extract_slice %x[1] [%n] [1] : tensor<?xi32> to tensor<?xi32>
      %steps = cccl.transform ins(%tail, %head : tensor<?xi32>, tensor<?xi32>)
          outs(%tail : tensor<?xi32>) operator<arith.subi i32>
      %result = tensor.insert_slice %steps into %x[1] [%n] [1] : tensor<?xi32> into tensor<?xi32>
      return %result : tensor<?xi32>
    }"""
    program = build(ir, attribute=attribute)
    for n in SIZES:
        x = draw(i32, n + 1)
        check(program(x.copy(), n), np.diff(x, prepend=i32(0)), f"n={n}")


def test_init_is_a_slice_of_the_output(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xi32> {bufferization.writable = true}) -> tensor<?xi32> {
      %slice = tensor.extract_slice %x[3] [1] [1] : tensor<?xi32> to tensor<i32>
      %result = cccl.scan init(%slice : tensor<i32>) ins(%x : tensor<?xi32>)
          outs(%x : tensor<?xi32>) operator<arith.addi i32>
      return %result : tensor<?xi32>
    }""")
    x = draw(i32, 1500)
    check(program(x.copy()), x[3] + running_total(x))


def test_chain_whose_values_all_stay_alive(build, draw):
    program = build("""
    !array = tensor<?xi32>
    func.func @main(%x: !array) -> (!array, !array, !array) {
      %zero = arith.constant 0 : index
      %n = tensor.dim %x, %zero : !array
      %empty = tensor.empty(%n) : !array
      %cell = tensor.empty() : tensor<i32>
      %a = cccl.scan ins(%x : !array) outs(%empty : !array) operator<arith.addi i32>
      %b = cccl.scan ins(%a : !array) outs(%a : !array) operator<arith.maxsi i32>
      %top = cccl.reduce ins(%a : !array) outs(%cell : tensor<i32>) operator<arith.maxsi i32>
      %c = cccl.transform ins(%top, %b : tensor<i32>, !array) outs(%empty : !array)
        operator<arith.subi i32>
      return %a, %b, %c : !array, !array, !array
    }""")
    for n in NONEMPTY:
        x = draw(i32, n)
        a = running_total(x)
        b = np.maximum.accumulate(a)
        check(program(x), (a, b, a.max() - b), f"n={n}")


def test_results_are_separate_from_arguments_and_each_other(build, draw):
    program = build("""
    !array = tensor<?xi32>
    func.func @main(%x: !array, %n: index) -> (!array, !array, !array, !array, tensor<2xi32>) {
      %sums = cccl.scan ins(%x : !array) outs(%x : !array) operator<arith.addi i32>
      %evens = tensor.extract_slice %sums[0] [%n] [2] : !array to !array
      %constant = arith.constant dense<[4, 2]> : tensor<2xi32>
      return %x, %sums, %sums, %evens, %constant : !array, !array, !array, !array, tensor<2xi32>
    }""")
    for n in SIZES:
        x = draw(i32, 2 * n)
        argument, sums = x.copy(), running_total(x)
        results = program(argument, n)
        for result, expected in zip(results, (x, sums, sums, sums[::2], [4, 2]), strict=True):
            check(result, expected, f"n={n}")
            result[...] = -1
        check(argument, x, f"n={n}")


def test_loop_that_swaps_its_tensors(build, draw):
    program = build("""
    !array = tensor<?xi32>
    func.func @main(%x: !array, %y: !array, %steps: index) -> (!array, !array) {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %end:2 = scf.for %step = %zero to %steps step %one iter_args(%a = %x, %b = %y)
          -> (!array, !array) {
        %sums = cccl.scan ins(%b : !array) outs(%b : !array) operator<arith.addi i32>
        %next = cccl.transform ins(%a, %sums : !array, !array) outs(%a : !array)
          operator<arith.subi i32>
        scf.yield %b, %next : !array, !array
      }
      return %end#0, %end#1 : !array, !array
    }""")
    a, b = x, y = draw(i32, 600), draw(i32, 600)
    for steps in range(5):
        check(program(x, y, steps), (a, b), f"steps={steps}")
        a, b = b, a - running_total(b)


def test_loop_until_a_reduction_says_to_stop(build):
    program = build("""
    func.func @main(%x: tensor<?xi32>) -> (tensor<?xi32>, i32) {
      %one = arith.constant 1 : i32
      %cell = tensor.empty() : tensor<i32>
      %end:2 = scf.while (%v = %x) : (tensor<?xi32>) -> (tensor<?xi32>, i32) {
        %reduced = cccl.reduce ins(%v : tensor<?xi32>) outs(%cell : tensor<i32>)
          operator<arith.maxsi i32>
        %top = tensor.extract %reduced[] : tensor<i32>
        %odd = arith.trunci %top : i32 to i1
        scf.condition(%odd) %v, %top : tensor<?xi32>, i32
      } do {
      ^bb0(%v: tensor<?xi32>, %top: i32):
        %halves = cccl.transform ins(%v : tensor<?xi32>) outs(%v : tensor<?xi32>)
          operator (%a: i32) {
            %half = arith.shrsi %a, %one : i32
            cccl.yield %half : i32
          }
        scf.yield %halves : tensor<?xi32>
      }
      return %end#0, %end#1 : tensor<?xi32>, i32
    }""")
    for top, halvings in [(0b1010, 0), (0b10110111, 3), (0b1011111111, 8)]:
        x = np.arange(top + 1, dtype=i32)
        check(program(x), (x >> halvings, top >> halvings), f"top={top}")


@pytest.mark.parametrize(
    "body",
    [
        """%result = scf.if %scan -> tensor<?xi32> {
             $scan
             scf.yield %sums : tensor<?xi32>
           } else {
             scf.yield %x : tensor<?xi32>
           }""",
        """  cf.cond_br %scan, ^scan, ^end(%x : tensor<?xi32>)
           ^scan:
             $scan
             cf.br ^end(%sums : tensor<?xi32>)
           ^end(%result: tensor<?xi32>):""",
    ],
    ids=["scf", "cf"],
)
def test_branch_gives_an_argument_or_a_new_tensor(build, draw, body):
    ir = f"""
    func.func @main(%x: tensor<?xi32>, %scan: i1) -> tensor<?xi32> {{
      {body}
      return %result : tensor<?xi32>
    }}"""
    scan = """%sums = cccl.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>)
                operator<arith.addi i32>"""
    program, x = build(ir, scan=scan), draw(i32, 600)
    check(program(x, True), running_total(x))
    check(program(x, False), x)


def test_each_thread_has_its_own_temporary(build, draw):
    # The atomic lets other threads run between the write and the read.
    program = build("""
    func.func @main(%x: tensor<?xi32>, %k: index, %sum: memref<i32>) -> tensor<?xi32> {
      %shared = tensor.empty() : tensor<4xi32>
      %r = cccl.transform ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) operator (%v: i32) {
        %from = cccl.counting_iterator %v : i32
        %own = cccl.transform ins(%from : !cccl.input_iterator<i32>) outs(%shared : tensor<4xi32>)
        memref.atomic_rmw addi %v, %sum[] : (i32, memref<i32>) -> i32
        %picked = tensor.extract %own[%k] : tensor<4xi32>
        cccl.yield %picked : i32
      }
      return %r : tensor<?xi32>
    }""")
    x = draw(i32, 1000)
    check(program(x, 2, np.array(0, i32)), x + 2)
