"""IR at each stated limit compiles, and IR past it gets a diagnostic."""

import mmap
import threading
from ctypes import byref, c_char, c_size_t, c_void_p

import numpy as np
import pytest

import cccl_mlir

from .capi import CApiError


def nested_regions(depth):
    return (
        "func.func @f(%c: i1, %x: memref<i32>, %v: i32) {"
        + "scf.if %c {" * depth
        + "memref.store %v, %x[] : memref<i32>"
        + "}" * depth
        + "return }"
    )


def calls(depth, fan):
    """@f0 adds fan ** depth."""
    body = "%v1 = arith.constant 1 : i32 %r = arith.addi %v0, %v1 : i32 return %r : i32"
    ir = f"func.func private @f{depth}(%v0: i32) -> i32 {{ {body} }}\n"
    for i in reversed(range(depth)):
        body = "".join(f"%v{j + 1} = call @f{i + 1}(%v{j}) : (i32) -> i32\n" for j in range(fan))
        visibility = "private" if i else ""
        ir += f"func.func {visibility} @f{i}(%v0: i32) -> i32 {{ {body} return %v{fan} : i32 }}\n"
    return ir


def reversals(depth):
    kind = "!cccl.input_iterator<i32>"
    steps = "".join(
        f"%i{i + 1} = cccl.reverse_iterator %i{i}, %n : ({kind}, index) -> {kind}\n"
        for i in range(1, depth)
    )
    return f"""
    func.func @f(%x: memref<?xi32>, %y: memref<?xi32>) {{
      %n = arith.constant 5 : index
      %i1 = cccl.reverse_iterator %x, %n : (memref<?xi32>, index) -> {kind}
      {steps}
      cccl.transform ins(%i{depth} : {kind}) outs(%y : memref<?xi32>)
      return
    }}"""


def nested_structs(depth):
    aliases = "".join(f"!s{i + 1} = !cccl.struct<!s{i}>\n" for i in range(depth))
    return (
        f"!s0 = i32 {aliases} func.func @f(%x: !s{depth}) -> !s{depth} {{ return %x : !s{depth} }}"
    )


def doubled_tuples(depth):
    aliases = "".join(f"!t{i + 1} = tuple<!t{i}, !t{i}>\n" for i in range(depth))
    return f"!t0 = i32 {aliases} func.func @f(%x: !t{depth}) {{ return }}"


def large_state(count):
    """Adds `count` scalars to each element."""
    arguments = "".join(f", %s{i}: i64" for i in range(count))
    sums = "".join(f"%v{i + 1} = arith.addi %v{i}, %s{i} : i64\n" for i in range(count))
    return f"""
    func.func @f(%x: memref<?xi64>{arguments}) {{
      cccl.for_each shape(4) operator (%i: index) {{
        %v0 = memref.load %x[%i] : memref<?xi64>
        {sums}
        memref.store %v{count}, %x[%i] : memref<?xi64>
        cccl.yield
      }}
      return
    }}"""


CONCAT_FROM_THE_END = """func.func @f(%x: tensor<?xf32>) {
  %twice = tensor.concat dim(-1) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}"""


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nested_regions(499), "nested more than 500 deep"),
        (lambda: nested_regions(1_000_000), "brackets are nested more than 2000 deep"),
        (lambda: "!t = " + "tuple<" * 1_000_000, "brackets are nested more than 2000 deep"),
        (lambda: "#sizes = array<index: 1>", "a dense array cannot hold 'index'"),
        (lambda: CONCAT_FROM_THE_END, "has the dimension -1; dimensions count from 0"),
        (lambda: calls(20_000, 1), "nested more than 500 deep"),
        (lambda: calls(40, 2), "there are more than 1000000 ops"),
        (lambda: reversals(5000), "nested more than 500 deep"),
        (lambda: nested_structs(64), "a type is nested more than 64 deep"),
        (lambda: nested_structs(20_000), "a type is nested more than 64 deep"),
        (lambda: doubled_tuples(40), "a type has more than 100000 parts"),
        (lambda: large_state(4000), "bytes, but the limit is 32000; put the values in an array"),
        (lambda: "!t = !cccl.opaque<size = 1025, align = 1>", "from 1 to 1024 bytes"),
    ],
)
def test_past_a_limit(make, message):
    with pytest.raises(cccl_mlir.CompileError, match=rf"^<ir>:\d+:\d+: error: .*{message}"):
        cccl_mlir.compile(make(), device="sim")


def test_too_many_bytes(api):
    size = 2**30 + 1
    zeros = (c_char * size).from_buffer(mmap.mmap(-1, size))
    with pytest.raises(CApiError, match=f"big has {size} bytes, but the limit is {size - 1}"):
        api.check("ccclCompile", b"big", zeros, c_size_t(size), None, byref(c_void_p()))


def test_brackets_in_strings_and_comments_do_not_count():
    ir = f'// {"(" * 3000}\nfunc.func @f() attributes {{a = "\\"{"{" * 3000}"}} {{ return }}'
    assert cccl_mlir.compile(ir, device="host")() is None


def test_deep_regions_on_a_small_stack():
    x = np.zeros((), np.int32)
    previous = threading.stack_size(256 * 1024)
    thread = threading.Thread(
        target=lambda: cccl_mlir.compile(nested_regions(498), device="host", cache=False)(
            True, x, 7
        )
    )
    thread.start()
    threading.stack_size(previous)
    thread.join()
    assert x == 7


def test_deep_calls():
    assert cccl_mlir.compile(calls(248, 1), device="host")(1) == 2


def test_deep_iterators(device):
    x, y = np.arange(5, dtype=np.int32), np.zeros(5, np.int32)
    cccl_mlir.compile(reversals(497), device=device)(x, y)
    assert y.tolist() == [4, 3, 2, 1, 0]


def test_deep_structs():
    data = cccl_mlir.compile(nested_structs(63), device="host").serialize()
    assert cccl_mlir.deserialize(data).function_names == ("f",)


def test_the_largest_state(device):
    x = np.arange(4)
    cccl_mlir.compile(large_state(3990), device=device)(x, *range(3990))
    assert x.tolist() == [sum(range(3990)) + i for i in range(4)]
