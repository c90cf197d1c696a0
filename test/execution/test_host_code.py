"""The code around the algorithms, which runs on the host whatever holds the arrays."""

import numpy as np

from .support import NONEMPTY, SIZES, check, f32, f64, i32, running_total, total


def test_scalars_alone(build):
    program = build("""
    func.func @main(%n: index, %x: f64, %z: complex<f32>) -> (index, f64, f32, i1) {
      %three = index.constant 3
      %thirds = index.ceildivs %n, %three
      %root = math.sqrt %x : f64
      %length = complex.abs %z : complex<f32>
      %few = index.cmp slt(%n, %three)
      return %thirds, %root, %length, %few : index, f64, f32, i1
    }""")
    check(program(2**40, 6.25, 3 + 4j), (2**40 // 3 + 1, 2.5, 5, False))


def test_extract_and_insert_between_algorithms(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %at: index) -> (tensor<?xi32>, tensor<2xi32>) {
      %zero = arith.constant 0 : index
      %sums = cccl.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) operator<arith.addi i32>
      %picked = tensor.extract %sums[%at] : tensor<?xi32>
      %changed = tensor.insert %picked into %x[%zero] : tensor<?xi32>
      %first = tensor.extract %x[%zero] : tensor<?xi32>
      %result = cccl.scan init(%first : i32) ins(%changed : tensor<?xi32>)
          outs(%sums : tensor<?xi32>) operator<arith.addi i32>
      %both = tensor.from_elements %first, %picked : tensor<2xi32>
      return %result, %both : tensor<?xi32>, tensor<2xi32>
    }""")
    for n in NONEMPTY:
        x = draw(i32, n)
        picked = running_total(x)[n // 2]
        expected = running_total(np.append(picked, x[1:])) + x[0], [x[0], picked]
        check(program(x, n // 2), expected, f"n={n}")


def test_constants_as_input_output_and_table(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xindex>) -> (tensor<4xindex>, tensor<?xindex>, tensor<300xf32>) {
      %primes = arith.constant dense<[2, 3, 5, 7]> : tensor<4xindex>
      %halves = arith.constant dense<0.5> : tensor<300xf32>
      %products = cccl.scan ins(%primes : tensor<4xindex>) outs(%primes : tensor<4xindex>)
        operator<arith.muli index>
      %found = cccl.transform ins(%x : tensor<?xindex>) outs(%x : tensor<?xindex>)
        operator (%j: index) {
          %prime = tensor.extract %primes[%j] : tensor<4xindex>
          cccl.yield %prime : index
        }
      %ramp = cccl.scan ins(%halves : tensor<300xf32>) outs(%halves : tensor<300xf32>)
        operator<arith.addf f32>
      return %products, %found, %ramp : tensor<4xindex>, tensor<?xindex>, tensor<300xf32>
    }""")
    for n in (600, 5):
        x = draw(int, n) % 4
        check(program(x), ([2, 6, 30, 210], np.take([2, 3, 5, 7], x), np.arange(1, 301) / 2))


def test_constant_table_inside_an_operator(build, draw):
    program = build("""
    func.func @main(%x: memref<?xindex>, %out: memref<?xi1>) {
      cccl.transform ins(%x : memref<?xindex>) outs(%out : memref<?xi1>)
        operator (%j: index) {
          %table = arith.constant dense<[false, false, true, true, false, true]> : tensor<6xi1>
          %is_prime = tensor.extract %table[%j] : tensor<6xi1>
          cccl.yield %is_prime : i1
        }
      return
    }""")
    x, out = draw(int, 600) % 6, draw(bool, 600)
    program(x, out)
    check(out, np.isin(x, [2, 3, 5]))


def test_reshapes(build, draw):
    program = build("""
    func.func @main(%x: tensor<?x6xi32>, %rows: index) -> tensor<?x3xi32> {
      %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x6xi32> into tensor<?xi32>
      %sums = cccl.scan ins(%flat : tensor<?xi32>) outs(%flat : tensor<?xi32>)
        operator<arith.addi i32>
      %result = tensor.expand_shape %sums [[0, 1]] output_shape [%rows, 3]
          : tensor<?xi32> into tensor<?x3xi32>
      return %result : tensor<?x3xi32>
    }""")
    for rows in (0, 1, 100):
        base = draw(i32, (rows, 8))
        for x in (base[:, :6].copy(), base[:, :6], base[:, :6].copy("F")):
            check(program(x, 2 * rows), running_total(x).reshape(-1, 3), f"{x.shape} {x.strides}")


def test_scan_of_each_row_in_a_loop(build, draw):
    program = build("""
    func.func @main(%x: tensor<?x300xf32>) -> tensor<?x300xf32> {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %rows = tensor.dim %x, %zero : tensor<?x300xf32>
      %result = scf.for %i = %zero to %rows step %one iter_args(%all = %x) -> tensor<?x300xf32> {
        %row = tensor.extract_slice %all[%i, 0] [1, 300] [1, 1]
            : tensor<?x300xf32> to tensor<300xf32>
        %sums = cccl.scan ins(%row : tensor<300xf32>) outs(%row : tensor<300xf32>)
          operator<arith.addf f32>
        %next = tensor.insert_slice %sums into %all[%i, 0] [1, 300] [1, 1]
            : tensor<300xf32> into tensor<?x300xf32>
        scf.yield %next : tensor<?x300xf32>
      }
      return %result : tensor<?x300xf32>
    }""")
    for rows in (0, 1, 5):
        x = draw(f32, (rows, 300))
        check(program(x), x.cumsum(axis=1), f"rows={rows}")


def test_allocate_copy_load_and_store(build, draw):
    program = build("""
    func.func @main(%x: memref<?xf64, #any>, %first: f64) -> (memref<?xf64>, f64) {
      %zero = arith.constant 0 : index
      %n = memref.dim %x, %zero : memref<?xf64, #any>
      %copy = memref.alloc(%n) : memref<?xf64>
      %cell = memref.alloc() : memref<f64>
      memref.copy %x, %copy : memref<?xf64, #any> to memref<?xf64>
      memref.store %first, %copy[%zero] : memref<?xf64>
      cccl.reduce ins(%copy : memref<?xf64>) outs(%cell : memref<f64>) operator<arith.addf f64>
      %sum = memref.load %cell[] : memref<f64>
      memref.dealloc %cell : memref<f64>
      return %copy, %sum : memref<?xf64>, f64
    }""")
    for n in NONEMPTY:
        x = draw(f64, 2 * n)[::-2]
        expected = np.append(0.5, x[1:])
        check(program(x, 0.5), (expected, expected.sum()), f"n={n}")


def test_result_in_a_stack_allocation(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>) -> i32 {
      %zero = arith.constant 0 : i32
      %cell = memref.alloca() : memref<i32>
      memref.store %zero, %cell[] : memref<i32>
      cccl.reduce ins(%x : memref<?xi32>) outs(%cell : memref<i32>) operator<arith.addi i32>
      %sum = memref.load %cell[] : memref<i32>
      return %sum : i32
    }""")
    for n in SIZES:
        x = draw(i32, n)
        check(program(x), total(x), f"n={n}")


def test_global_keeps_its_value_between_calls_of_one_program(build):
    ir = """
    memref.global "private" @sum : memref<i32> = dense<100>
    func.func @main(%x: memref<?xi32>) -> i32 {
      %sum = memref.get_global @sum : memref<i32>
      cccl.reduce init(%sum : memref<i32>) ins(%x : memref<?xi32>) outs(%sum : memref<i32>)
        operator<arith.addi i32>
      %value = memref.load %sum[] : memref<i32>
      return %value : i32
    }"""
    first, second, x = build(ir), build(ir), np.ones(600, i32)
    check((first(x), first(x), second(x)), (700, 1300, 700))
