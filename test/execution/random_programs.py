"""Seeded random programs on tensors of integers, each of which also evaluates itself in NumPy.

`print(RandomProgram(seed).ir)` shows one.
"""

import re

import numpy as np

from .random_algorithms import ALGORITHMS, add_slice, scalar
from .random_builder import Builder, Size, Value, dynamic, fits, keys, listed, run, type_of, typed
from .support import i32

BINARY = {
    "addi": np.add,
    "subi": np.subtract,
    "muli": np.multiply,
    "xori": np.bitwise_xor,
    "maxsi": np.maximum,
}


def binary(b):
    x, (op, function) = b.pick(0, 1, 2), b.choice(list(BINARY.items()))
    y = b.like(x.shape) if b.chance(0.7) else b.fill(b.measure(x))
    text = f"arith.{op} {x}, {y} : {x.type}"
    if b.chance(0.4):
        text = f"linalg.map {{ arith.{op} }} ins({typed(x, y)})"
        text += f" outs({typed(b.destination(b.measure(x)))})"
    b.keep(b.define(text, x.shape, function, x, y))


def identity(rank):
    dims = listed(f"d{axis}" for axis in range(rank))
    return f"affine_map<({dims}) -> ({dims})>"


def expensive(b):
    """It also reads its output."""
    x = b.pick(1, 2)
    out, rank = b.destination(x.shape, is_read=True), len(x.shape)
    text = f"""linalg.generic {{indexing_maps = [{identity(rank)}, {identity(rank)}],
      iterator_types = [{listed(['"parallel"'] * rank)}]}} ins({typed(x)}) outs({typed(out)}) {{
      ^bb0(%a: i32, %b: i32): %s = arith.andi %b, %c7 : i32 %t = arith.addi %s, %c1 : i32
      %r = arith.divsi %a, %t : i32 linalg.yield %r : i32 }} -> {x.type}"""
    b.keep(b.define(text, x.shape, lambda x, y: np.trunc(x / ((y & 7) + 1)), x, out))


def iota(b):
    shape = b.measure(b.pick(1, 2))
    axis, names = b.randrange(len(shape)), listed(f"%i{i}: index" for i in range(len(shape)))
    text = f"""tensor.generate {dynamic(shape)} {{ ^bb0({names}):
      %r = arith.index_cast %i{axis} : index to i32 tensor.yield %r : i32 }} : {type_of(shape)}"""
    b.keep(b.define(text, shape, lambda *s: np.indices(s)[axis], *shape))


def splat(b):
    b.keep(b.fill(b.measure(b.pick(0, 1, 2)), scalar(b)))


def broadcast(b):
    x = b.pick(0, 1)
    size = b.pick(1, where=lambda y: fits(x.shape + y.shape)).shape[0]
    axis = b.randint(0, len(x.shape))
    shape = (*x.shape[:axis], size, *x.shape[axis:])
    text = f"linalg.broadcast ins({typed(x)}) outs({typed(b.destination(shape))})"
    b.keep(b.define(f"{text} dimensions = [{axis}]", shape,
                    lambda x, n: np.expand_dims(x, axis).repeat(n, axis), x, size))  # fmt: skip


def transpose(b):
    x = b.pick(2)
    out = b.destination(b.measure(x)[::-1])
    text = f"linalg.transpose ins({typed(x)}) outs({typed(out)}) permutation = [1, 0]"
    b.keep(b.define(text, out.shape, np.transpose, x))


def window(b, size):
    """A start and a length."""
    few = b.static(b.randint(1, 3))
    # Upstream rejects an empty slice at the end of a static dimension.
    if b.chance(0.2) or (size.is_static and size.key <= few.key):
        return b.static(0), size
    few = few if few.key <= size.least else b.derive("minsi", size, few)
    rest = b.derive("subi", size, few)
    return b.choice([(b.static(0), few), (b.static(0), rest), (few, rest), (rest, few)])


def slice_of(b):
    x = b.pick(1, 2)
    if len(x.shape) == 1 and x.shape[0].least >= 6 and b.chance(0.3):
        b.keep(add_slice(b, x, [b.static(1)], [b.static(3)], [2]))
        return
    starts, shape = zip(*(window(b, size) for size in b.measure(x)), strict=True)
    b.keep(add_slice(b, x, starts, shape, [1] * len(shape)))


def drop_axis(b):
    x = b.pick(1, 2, where=lambda x: x.shape[0].least > 0)
    shape, row = b.measure(x)[1:], b.randrange(x.shape[0].least)
    text = f"tensor.extract_slice {x}[{listed([row] + [0] * len(shape))}] [{listed([1, *shape])}]"
    text += f" [{listed([1] * len(x.shape))}] : {x.type} to {type_of(shape)}"
    b.keep(b.define(text, shape, lambda x: x[row], x))


def insert_slice(b):
    x = b.pick(1)
    start, size = window(b, x.shape[0])
    part = b.like((size,))
    text = f"tensor.insert_slice {part} into {x}[{start}] [{size}] [1] : {part.type} into {x.type}"
    b.keep(b.define(text, x.shape, lambda x, y, i: np.r_[x[:i], y, x[i + len(y) :]],
                    x, part, start))  # fmt: skip


def collapse(b):
    x = b.pick(2)
    shape = (b.derive("muli", *x.shape),)
    text = f"tensor.collapse_shape {x} [[0, 1]] : {x.type} into {type_of(shape)}"
    b.keep(b.define(text, shape, np.ravel, x))


def expand(b):
    model = b.pick(1, 2)
    shape = (*model.shape, b.static(1))[:2][:: b.choice([1, -1])]
    x = b.like((b.derive("muli", *model.shape),)) if len(model.shape) == 2 else model
    text = f"tensor.expand_shape {x} [[0, 1]] output_shape [{listed(shape)}]"
    text += f" : {x.type} into {type_of(shape)}"
    b.keep(b.define(text, shape, lambda x, *s: x.reshape(s), x, *shape))


def concat(b):
    x = b.pick(1, 2, where=lambda x: fits(x.shape))
    axis = b.randrange(len(x.shape))
    y = b.pick(1) if len(x.shape) == 1 else b.like(x.shape)
    shape = (*x.shape[:axis], b.derive("addi", x.shape[axis], y.shape[axis]), *x.shape[axis + 1 :])
    text = f"tensor.concat dim({axis}) {x}, {y} : ({x.type}, {y.type}) -> {type_of(shape)}"
    b.keep(b.define(text, shape, lambda x, y: np.concatenate([x, y], axis), x, y))


def pad(b):
    x = b.pick(1, 2)
    widths = [(b.randrange(3), b.randrange(3)) for _ in x.shape]
    shape = tuple(
        b.derive("addi", s, b.static(sum(w))) for s, w in zip(x.shape, widths, strict=True)
    )
    low, high = map(listed, zip(*widths, strict=True))
    text = f"""tensor.pad {x} low[{low}] high[{high}] {{
      ^bb0({listed(f"%i{i}: index" for i in range(len(shape)))}): tensor.yield %c7 : i32
      }} : {x.type} to {type_of(shape)}"""
    b.keep(b.define(text, shape, lambda x: np.pad(x, widths, constant_values=7), x))


def gather(b):
    at = b.pick(1)
    x = b.pick(1, where=lambda x: x.shape[0].least > 0 or keys(x.shape) == keys(at.shape))
    n, out = b.measure(x)[0].name, b.destination(at.shape)
    mirrors = keys(x.shape) == keys(at.shape) and b.chance(0.5)
    index = f"%k = arith.index_castui %a : i32 to index %j = arith.remui %k, {n} : index"
    if mirrors:
        last = b.derive("subi", x.shape[0], b.static(1))
        index = f"%j = arith.subi {last.name}, %i : index"
    text = f"""cccl.transform ins({typed(at)}) outs({typed(out)}) load (%i: index, %a: i32) {{
      {index} %r = tensor.extract {x}[%j] : {x.type} cccl.yield %r : i32 }}"""

    def evaluate(x, at):
        return x[::-1] if mirrors else x[at.astype(np.uint32) % max(len(x), 1)]

    b.keep(b.define(text, at.shape, evaluate, x, at))


def scatter(b):
    """By a rotation, or by the permutation that sorts another array."""
    x = b.pick(1)
    n, out, by = b.measure(x)[0].name, b.destination(x.shape), b.like(x.shape)
    index = "%j = arith.index_cast %b : i32 to index"
    rotates = b.chance(0.7)
    if rotates:
        index = "%d = arith.constant 5 : index %k = arith.addi %i, %d : index"
        index += f" %j = arith.remui %k, {n} : index"
    else:
        text = f"""cccl.sort by [signed] ins({typed(by)}) outs({typed(b.empty(x.shape))})
      load (%i: index, %a: i32) {{ %r = arith.index_cast %i : index to i32
        cccl.yield %a, %r : i32, i32 }}
      store (%i: index, %a: i32, %b: i32) {{ cccl.write %b : i32 }}"""
        by = b.define(text, x.shape, lambda x: x.argsort(kind="stable"), by)
    text = f"""cccl.transform ins({typed(x, by)}) outs({typed(out)})
      store (%i: index, %a: i32, %b: i32) {{ {index} cccl.write %a[%j] : i32 }}"""
    b.keep(b.define(text, x.shape, lambda x, by: np.roll(x, 5) if rotates else x[by.argsort()],
                    x, by))  # fmt: skip


def upstream_reduce(b):
    x = b.pick(1, 2)
    axes = b.choice([(0,), (1,), (0, 1)]) if len(x.shape) == 2 else (0,)
    shape = tuple(size for axis, size in enumerate(x.shape) if axis not in axes)
    out, op = b.destination(shape, is_read=True), b.choice(["addi", "xori", "maxsi"])
    text = f"linalg.reduce {{ arith.{op} }} ins({typed(x)}) outs({typed(out)})"

    def evaluate(x, out):
        start = -(2**31) if op == "maxsi" else 0
        return BINARY[op](out, BINARY[op].reduce(x, axes, i32, initial=start))

    b.keep(b.define(f"{text} dimensions = [{listed(axes)}]", shape, evaluate, x, out))


def add_body(b, x, *arguments):
    """The text and the steps of a region, and what it yields, which has the shape of `x`."""
    with b.region() as (lines, steps):
        b.keep(*arguments)
        grow(b, b.randint(1, 3), {**ALGORITHMS, **UPSTREAM})
        result, other = b.like(x.shape), (*arguments, x)[0]
        if b.chance(0.5):
            text = f"arith.addi {result}, {other} : {x.type}"
            result = b.define(text, x.shape, np.add, result, other)
    return "\n    ".join(["{", *lines, f"scf.yield {typed(result)} }}"]), steps, result


def loop(b):
    x, trips = b.pick(0, 1, 2), b.static(b.choice([2, 3]))
    trips = b.derive("minsi", trips, b.pick(1).shape[0])
    carried, result = Value(b.fresh(), x.shape), Value(b.fresh(), x.shape)
    body, steps, yielded = add_body(b, x, carried)
    zero, one = b.constant(0, "index"), b.constant(1, "index")
    b.lines.append(
        f"{result} = scf.for {b.fresh()} = {zero} to {trips.name} step {one} "
        f"iter_args({carried} = {x}) -> {x.type} {body}"
    )

    def step(values):
        values[result.name] = values[x.name]
        for _ in range(values[trips.name]):
            values[carried.name] = values[result.name]
            run(steps, values)
            values[result.name] = values[yielded.name]

    b.steps.append(step)
    b.keep(result)


def branch(b):
    x, s = b.pick(0, 1, 2), scalar(b)
    odd = b.define(f"arith.trunci {s} : i32 to i1", None, lambda s: s & 1, s, element="i1")
    result, arms = Value(b.fresh(), x.shape), [add_body(b, x), add_body(b, x)]
    b.lines.append(f"{result} = scf.if {odd} -> {x.type} {arms[0][0]} else {arms[1][0]}")

    def step(values):
        _, steps, yielded = arms[0 if values[odd.name] else 1]
        run(steps, values)
        values[result.name] = values[yielded.name]

    b.steps.append(step)
    b.keep(result)


UPSTREAM = {
    binary: 12, expensive: 3, iota: 1, splat: 1, broadcast: 3, transpose: 2, slice_of: 3,
    drop_axis: 1, insert_slice: 1, collapse: 2, expand: 2, concat: 1, pad: 1, gather: 2, scatter: 2,
    upstream_reduce: 3,
}  # fmt: skip
STEPS = {**ALGORITHMS, **UPSTREAM, loop: 2, branch: 1}


def grow(b, count, steps):
    while count:
        try:
            b.choices(list(steps), list(steps.values()))[0](b)
        except IndexError:
            continue  # No array suits this step.
        count -= 1


class RandomProgram:
    """`ir` has one function, which `evaluate` mirrors. `inputs()` gives some lists of arguments."""

    def __init__(self, seed):
        self.seed = seed
        b = Builder(seed)
        b.lines += [f"%c{k} = arith.constant {k} : i32" for k in (0, 1, 3, 7)]
        least = b.choice([0, 0, 0, 1, 6])
        n = b.static(b.choice([1, 2, 7, 64, 300])) if b.chance(0.25) else None
        m = b.static(b.choice([1, 4, 33])) if b.chance(0.3) else None
        n, m = n or Size("%n", "n", least, 300), m or Size("%m", "m", least, 40)
        self.sizes = n, m
        shapes = [(n, m), (m,), (), (n,), (n,)]
        self.arguments = [Value(f"%x{i}", shape) for i, shape in enumerate(shapes)]
        self.writable = [b.chance(0.2) for _ in shapes]
        for size, x in ((n, self.arguments[3]), (m, self.arguments[1])):
            if not size.is_static:
                b.lines.append(f"{size} = tensor.dim {x}, {b.constant(0, 'index')} : {x.type}")

        b.keep(*(b.sample(self.arguments, len(shapes)) if b.chance(0.5) else self.arguments))
        # With few kinds of step, each pair of them meets more often.
        kinds = [binary, *b.sample(list(STEPS), b.choice([3, 6, len(STEPS)]))]
        while len(b.arrays) == len(shapes):
            grow(b, b.randint(3, 12), {kind: STEPS[kind] ** 0.7 for kind in kinds})
        made = b.arrays[len(shapes) :]
        text = "\n".join(b.lines) + " "
        share = b.choice([0, 0.15, 0.4])

        def is_used(x):
            return len(re.findall(rf"{x}\b", text)) > 1

        self.results = [x for x in made[:-1] if b.chance(share if is_used(x) else 0.75)] + made[-1:]
        self.steps = b.steps
        signature = listed(
            f"{x}: {x.type}{' {bufferization.writable = true}' * is_writable}"
            for x, is_writable in zip(self.arguments, self.writable, strict=True)
        )
        head = f"func.func @main({signature})\n    -> ({listed(x.type for x in self.results)}) {{"
        self.ir = "\n  ".join([head, *b.lines, f"return {typed(*self.results)}"]) + "\n}\n"

    def inputs(self):
        rng = np.random.default_rng(self.seed)
        for wanted in [(7, 40), (300, 5), (1, 1), (0, 3), (4, 0)]:
            lengths = {
                size.key: min(max(length, size.least), size.most)
                for size, length in zip(self.sizes, wanted, strict=True)
            }
            yield [
                rng.integers(-20, 21, [lengths[key] for key in keys(x.shape)], i32)
                for x in self.arguments
            ]

    def evaluate(self, arguments):
        values = {x.name: array for x, array in zip(self.arguments, arguments, strict=True)}
        values["%n"], values["%m"] = arguments[0].shape
        run(self.steps, values)
        return tuple(values[x.name] for x in self.results)
