"""Each kind of iterator, as IR and as a model in NumPy, over a buffer of `i64`.

A kind's IR makes `%IT` of type `!it` from the arrays `%IT_base` and `%ORDER`, and from `%LENGTH`,
that of the sequence. Each use replaces the names in capitals with its own.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

PRELUDE = """
!array = memref<?xi64>
!in = !cccl.input_iterator<i64>
!out = !cccl.output_iterator<i64>
!unary = !cccl.operator<(i64) -> i64>
"""
CONSTANTS = """
%three = arith.constant 3 : index
%stride = arith.constant 3 : i64
%seed = arith.constant 7 : i64
%complement = cccl.lambda (%v: i64) {
  %ones = arith.constant -1 : i64
  %flipped = arith.xori %v, %ones : i64
  cccl.yield %flipped : i64
}
"""
EXTERNS = """
cccl.extern @advance state(!array, i64) (i64)
cccl.extern @read_element state(!array, i64) () -> i64
cccl.extern @write_element state(!array, i64) (i64)
"""
SHUFFLE = """
func.func @main(%n: index, %out: memref<?xindex>) {
  %seed = arith.constant 7 : i64
  %order = cccl.shuffle_iterator %n, %seed
  cccl.transform ins(%order : !cccl.input_iterator<index>) outs(%out : memref<?xindex>)
  return
}"""


@dataclass(frozen=True)
class Kind:
    name: str
    ir: str
    # The view of the base that a sequence of length n occupies, and the length of that base.
    window: Callable = lambda n: slice(None)
    room: Callable = lambda n: n
    # Whether `order`, which is what the shuffle iterator gives, then permutes the view.
    permutes: bool = False
    # Its own inverse, so that it serves for reading and for writing.
    convert: Callable = np.positive
    is_writable: bool = True

    def __str__(self):
        return self.name

    def positions(self, order):
        positions = np.arange(self.room(len(order)))[self.window(len(order))]
        return positions[order] if self.permutes else positions

    def hold(self, values, order):
        """A base from which the iterator gives these values."""
        base = np.full(self.room(len(values)), 77)
        base[self.positions(order)] = self.convert(values)
        return base

    def values(self, base, order):
        return self.convert(base[self.positions(order)])


def cache_modified(modifier):
    ir = f"%IT = cccl.cache_modified_iterator {modifier} %IT_base : (!array) -> !it"
    return Kind(modifier, ir, is_writable=modifier != "read_only")


KINDS = [
    Kind("zip", "%IT = cccl.zip_iterator %IT_base : (!array) -> !it"),
    Kind(
        "transform",
        "%IT = cccl.transform_iterator %IT_base, %complement : (!array, !unary) -> !it",
        convert=np.invert,
    ),
    Kind(
        "permutation",
        "%IT = cccl.permutation_iterator %IT_base, %ORDER : (!array, !array) -> !it",
        permutes=True,
    ),
    Kind(
        "offset",
        "%IT = cccl.offset_iterator %IT_base, %three : (!array, index) -> !it",
        window=lambda n: slice(3, None),
        room=lambda n: n + 3,
    ),
    Kind(
        "strided",
        "%IT = cccl.strided_iterator %IT_base, %three : (!array, index) -> !it",
        window=lambda n: slice(None, None, 3),
        room=lambda n: 3 * n,
    ),
    Kind(
        "reverse",
        "%IT = cccl.reverse_iterator %IT_base, %LENGTH : (!array, index) -> !it",
        window=lambda n: slice(None, None, -1),
    ),
    *map(cache_modified, ["streaming", "global", "read_only"]),
    Kind(
        "external",
        """%IT = cccl.external_iterator state(%IT_base, %stride : !array, i64)
             advance @advance dereference @ACCESS_element : !it""",
        window=lambda n: slice(None, None, 3),
        room=lambda n: 3 * n,
    ),
    # The iterators that hold no data reach a buffer as indices, so that they can give any values.
    Kind(
        "shuffle",
        """%IT_indices = cccl.shuffle_iterator %LENGTH, %seed
        %IT = cccl.permutation_iterator %IT_base, %IT_indices
            : (!array, !cccl.input_iterator<index>) -> !it""",
        permutes=True,
    ),
    Kind(
        "counting_and_constant",
        """%IT_numbers = cccl.counting_iterator %seed : i64
        %IT_threes = cccl.constant_iterator %stride : i64
        %IT_pairs = cccl.zip_iterator %IT_numbers, %IT_threes
            : (!in, !in) -> !cccl.input_iterator<i64, i64>
        %IT_subtract = cccl.lambda (%u: i64, %v: i64) {
          %difference = arith.subi %u, %v : i64
          cccl.yield %difference : i64
        }
        %IT_indices = cccl.transform_iterator %IT_pairs, %IT_subtract
            : (!cccl.input_iterator<i64, i64>, !cccl.operator<(i64, i64) -> i64>) -> !in
        %IT = cccl.permutation_iterator %IT_base, %IT_indices : (!array, !in) -> !it""",
        window=lambda n: slice(4, None),
        room=lambda n: n + 4,
    ),
    Kind(
        "nested",
        """%IT_cached = cccl.cache_modified_iterator global %IT_base : (!array) -> !it
        %IT_tail = cccl.offset_iterator %IT_cached, %three : (!it, index) -> !it
        %IT_some = cccl.strided_iterator %IT_tail, %three : (!it, index) -> !it
        %IT_flipped = cccl.transform_iterator %IT_some, %complement : (!it, !unary) -> !it
        %IT_backwards = cccl.reverse_iterator %IT_flipped, %LENGTH : (!it, index) -> !it
        %IT_indices = cccl.cache_modified_iterator read_only %ORDER : (!array) -> !in
        %IT = cccl.permutation_iterator %IT_backwards, %IT_indices : (!it, !in) -> !it""",
        window=lambda n: slice(3 * n, 0, -3),
        room=lambda n: 3 * n + 3,
        permutes=True,
        convert=np.invert,
    ),
]


def join(name, parts, is_output):
    """IR for `%name`, which reads the sum of some iterators, or writes to them all."""
    it, elements = "!out" if is_output else "!in", ", ".join(["i64"] * len(parts))
    if is_output:
        zipped, signature = f"!cccl.output_iterator<{elements}>", f"(i64) -> ({elements})"
        region = f"(%v: i64) {{ cccl.yield {', '.join(['%v'] * len(parts))} : {elements} }}"
    else:
        zipped, signature = f"!cccl.input_iterator<{elements}>", f"({elements}) -> i64"
        parameters = ", ".join(["%sum0: i64", *(f"%v{k}: i64" for k in range(1, len(parts)))])
        adds = (f"%sum{k} = arith.addi %sum{k - 1}, %v{k} : i64" for k in range(1, len(parts)))
        region = f"({parameters}) {{ {' '.join(adds)} cccl.yield %sum{len(parts) - 1} : i64 }}"
    operands = ", ".join(f"%{part}" for part in parts)
    return f"""
    %{name}_all = cccl.zip_iterator {operands} : ({", ".join([it] * len(parts))}) -> {zipped}
    %{name}_join = cccl.lambda {region}
    %{name} = cccl.transform_iterator %{name}_all, %{name}_join
        : ({zipped}, !cccl.operator<{signature}>) -> {it}"""


def define(name, kinds, is_output):
    """The parameters and the IR for `%name`, which is one kind or joins several."""
    parts = [f"{name}_{kind.name}" for kind in kinds] if len(kinds) > 1 else [name]
    parameters = [f"%{name}_n: index", f"%{name}_order: !array"]
    parameters += [f"%{part}_base: !array" for part in parts]
    ir = "\n".join(
        kind.ir.replace("%IT", f"%{part}") for kind, part in zip(kinds, parts, strict=True)
    )
    ir = ir.replace("%ORDER", f"%{name}_order").replace("%LENGTH", f"%{name}_n")
    ir = ir.replace("!it", "!out" if is_output else "!in")
    ir = ir.replace("ACCESS", "write" if is_output else "read")
    if len(kinds) > 1 and is_output:
        parts.append(f"{name}_nowhere")
        ir += f"\n%{name}_nowhere = cccl.discard_iterator : !out"
    return parameters, ir + join(name, parts, is_output) if len(kinds) > 1 else ir
