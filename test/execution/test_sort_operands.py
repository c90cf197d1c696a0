"""What `sort` reads and writes: payloads, views, tensors, counts and N-d domains."""

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import (
    ELEMENTS,
    MAGNITUDE,
    OPAQUE_1024,
    RECORD,
    SIGNED,
    STRUCT_256,
    blank,
    by,
    check_bits,
    lengths,
    near,
    samples,
    take,
)
from .support import DEFAULT, SMALL, check, i32

radix_and_merge = pytest.mark.parametrize("order", [by("f16 float"), MAGNITUDE], ids=str)


@pytest.mark.parametrize(
    ("order", "payloads", "tiling"),
    [
        (by("i8 signed"), ["i1", "bf16", RECORD, "complex<f64>"], SMALL),
        (MAGNITUDE, ["i8", "f64", "i1"], SMALL),
        (by("i16 signed"), [STRUCT_256, "i8"], DEFAULT),
        (MAGNITUDE, [OPAQUE_1024], SMALL),
    ],
    ids=["radix-four", "merge-three", "radix-256-bytes", "merge-1024-bytes"],
)
def test_payloads_in_place_or_not(build, for_all, device, order, payloads, tiling):
    types = [f"memref<?x{element}>" for element in (*order.elements, *payloads)]
    inputs, outputs = ([f"%{side}{k}" for k in range(len(types))] for side in ("x", "out"))
    ir = """
    func.func @main($parameters) {
      cccl.sort $by ins($inputs : $types) outs($outputs : $types) $operator
      return
    }"""
    program = build(
        order.expand(ir),
        tiling,
        parameters=", ".join(map("{}: {}".format, inputs + outputs, types * 2)),
        inputs=", ".join(inputs),
        outputs=", ".join(outputs),
        types=", ".join(types),
    )
    each_in_place = st.tuples(*[st.booleans()] * len(types))

    @for_all(st.tuples(lengths(device, on_gpu=10_000), samples, each_in_place))
    def agrees_with_numpy(case):
        n, sample, in_place = case
        keys = order.draw(sample, n // 2)
        items = [*keys, *(sample.bits(ELEMENTS[element], n // 2) for element in payloads)]
        expected = take(items, order.argsort(keys))
        results = [x if same else blank([x])[0] for x, same in zip(items, in_place, strict=True)]
        program(*items, *results)
        check_bits(results, expected)


@radix_and_merge
def test_strided_views_of_keys_alone(build, for_all, device, order):
    ir = """
    !view = {{memref<?x!key, #any>}}
    func.func @main(%x: !view, %out: !view) {
      cccl.sort $by ins(%x : !view) outs(%out : !view) $operator
      return
    }"""
    program = build(order.expand(ir))
    steps = st.sampled_from([1, -1, 2, -3])

    @for_all(st.tuples(lengths(device), samples, steps, steps | st.none()))
    def agrees_with_numpy(case):
        n, sample, step, output_step = case

        def view(buffer, stride):
            return buffer[1:][::stride][:n]

        (source,) = order.draw(sample, 3 * n + 1)
        target = source if output_step is None else blank([source])[0]
        expected = target.copy()
        view(expected, output_step or step)[:] = order.sort([view(source, step)])[0]
        program(view(source, step), view(target, output_step or step))
        check_bits([target], [expected])


@radix_and_merge
def test_count_of_tensors(build, for_all, device, order):
    ir = """
    !array = {{tensor<?x!key>}}
    func.func @main(%x: !array, %count: tensor<i64>) -> !array {
      %sorted = cccl.sort $by ins(%x : !array) outs(%x : !array) count(%count : tensor<i64>)
        $operator
      return %sorted : !array
    }"""
    program = build(order.expand(ir))

    @for_all(st.tuples(lengths(device), samples, st.data()))
    def agrees_with_numpy(case):
        n, sample, data = case
        (x,), count = order.draw(sample, n), data.draw(near(n))
        old, (head, tail) = x.copy(), np.split(x, [max(count, 0)])
        check_bits([program(x, count), x], [np.concatenate([*order.sort([head]), tail]), old])


def test_all_dimensions_sort_together_in_row_major_order(build, for_all):
    order = by("i8 signed")
    program = build("""
    func.func @main(%x: tensor<?x?x?xi8>, %rows: tensor<?xi32>, %out: tensor<?x?x?xi32>)
        -> (tensor<?x?x?xi8>, tensor<?x?x?xi32>) {
      %sorted:2 = cccl.sort by [signed] ins(%x, %rows : tensor<?x?x?xi8>, tensor<?xi32>)
          maps [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (j)>]
          outs(%x, %out : tensor<?x?x?xi8>, tensor<?x?x?xi32>)
      return %sorted#0, %sorted#1 : tensor<?x?x?xi8>, tensor<?x?x?xi32>
    }""")

    @for_all(st.tuples(st.tuples(*[st.sampled_from([7, 13, 1, 2, 10, 0])] * 3), samples))
    def agrees_with_numpy(case):
        shape, sample = case
        x = order.draw(sample, np.prod(shape))[0].reshape(shape[::-1]).T
        rows = sample.bits(i32, shape[1])
        items = [x.ravel(), np.broadcast_to(rows[:, None], shape).ravel()]
        expected = take(items, order.argsort(items[:1]).reshape(shape))
        check_bits(program(x, rows, np.zeros(shape, i32)), expected)


@pytest.mark.parametrize("order", [SIGNED, MAGNITUDE], ids=str)
def test_out_of_memory_leaves_the_input_intact(build, draw, order):
    # Every item is read from, and would be written to, a small array.
    ir = """
    func.func @main(%x: memref<64xi32>, %n: index) {
      %length = arith.constant 64 : index
      cccl.sort $by shape(%n) outs(%x : memref<64xi32>)
        load (%i: index) {
          %j = arith.remui %i, %length : index
          %v = memref.load %x[%j] : memref<64xi32>
          cccl.yield %v : i32
        }
        $operator
        store (%i: index, %v: i32) {
          %j = arith.remui %i, %length : index
          cccl.write %v[%j] : i32
        }
      return
    }"""
    program, x = build(order.expand(ir), DEFAULT), draw(i32, 64)
    old = x.copy()
    # The size in bytes of the second does not fit in 64 bits.
    for n in (2**50, 2**62 + 1):
        with pytest.raises(MemoryError, match="out of memory"):
            program(x, n)
        check(x, old)
    program(x, 1)
    check(x, old)
