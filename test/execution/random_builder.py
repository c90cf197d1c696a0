"""Builds a function of `i32` tensors, and beside it the same computation in NumPy."""

import random
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from math import prod

import numpy as np

from .support import DTYPES

MAX_ELEMENTS = 30_000


@dataclass(frozen=True)
class Size:
    """Sizes with one `key` are equal for all inputs. A static size is its own key."""

    name: str
    key: int | str
    least: int
    most: int

    @property
    def is_static(self):
        return isinstance(self.key, int)

    def __str__(self):
        return str(self.key) if self.is_static else self.name


@dataclass(frozen=True)
class Value:
    """A tensor, or without a shape a scalar."""

    name: str
    shape: tuple[Size, ...] | None = None
    element: str = "i32"

    @property
    def type(self):
        return self.element if self.shape is None else type_of(self.shape, self.element)

    def __str__(self):
        return self.name


def type_of(shape, element="i32"):
    return f"tensor<{''.join(f'{s.key}x' if s.is_static else '?x' for s in shape)}{element}>"


def keys(shape):
    return [size.key for size in shape]


def fits(shape):
    return prod(size.most for size in shape) <= MAX_ELEMENTS


def listed(things):
    return ", ".join(map(str, things))


def typed(*values):
    return f"{listed(values)} : {listed(value.type for value in values)}"


def dynamic(shape):
    return listed(size for size in shape if not size.is_static)


def run(steps, values):
    for step in steps:
        step(values)


class Builder(random.Random):
    """`lines` is the IR. Each of `steps` adds the values of an op to a dictionary, by name."""

    def __init__(self, seed):
        super().__init__(seed)
        self.numbers = count()
        self.lines, self.steps = [], []
        self.arrays = []
        # Arrays with an undefined tail, each with its count.
        self.counted = []

    def chance(self, probability):
        return self.random() < probability

    def fresh(self):
        return f"%v{next(self.numbers)}"

    def define_all(self, text, kinds, function, *operands):
        """`kinds` has a shape and an element for each result. `function` takes `operands`."""
        results = [Value(self.fresh(), *kind) for kind in kinds]
        self.lines.append(f"{listed(results)} = {text}")

        def step(values):
            made = function(*(operand and values[operand.name] for operand in operands))
            for result, value in zip(results, made, strict=True):
                values[result.name] = np.asarray(value).astype(DTYPES[result.element])

        self.steps.append(step)
        return results

    def define(self, text, shape, function, *operands, element="i32"):
        kinds = [(shape, element)]
        return self.define_all(text, kinds, lambda *x: [function(*x)], *operands)[0]

    def constant(self, number, element="i32"):
        text = f"arith.constant {number} : {element}"
        return self.define(text, None, lambda: number, element=element)

    def static(self, number):
        return Size(self.constant(number, "index").name, number, number, number)

    def derive(self, op, a, b):
        """A size from two others. A difference must not be negative."""
        function = {"addi": np.add, "subi": np.subtract, "muli": np.multiply, "minsi": min}[op]
        if a.is_static and b.is_static:
            return self.static(int(function(a.key, b.key)))
        made = self.define(
            f"arith.{op} {a.name}, {b.name} : index", None, function, a, b, element="index"
        )
        low, high = (b.most, b.least) if op == "subi" else (b.least, b.most)
        bounds = max(int(function(a.least, low)), 0), int(function(a.most, high))
        return Size(made.name, f"{op}({a.key}, {b.key})", *bounds)

    def measure(self, x):
        """The shape of `x`, at times asked of it anew."""

        def ask(axis, size):
            text = f"tensor.dim {x}, {self.constant(axis, 'index')} : {x.type}"
            made = self.define(text, None, lambda x: x.shape[axis], x, element="index")
            return Size(made.name, size.key, size.least, size.most)

        return tuple(
            size if size.is_static or self.chance(0.5) else ask(axis, size)
            for axis, size in enumerate(x.shape)
        )

    def empty(self, shape, element="i32"):
        text = f"tensor.empty({dynamic(shape)}) : {type_of(shape, element)}"
        return self.define(text, shape, lambda *s: np.full(s, -77), *shape, element=element)

    def fill(self, shape, scalar=None):
        scalar = scalar or self.constant(self.randint(-3, 9))
        if self.chance(0.5):
            sizes = dynamic(shape) and f"[{dynamic(shape)}]"
            text = f"tensor.splat {scalar}{sizes} : {type_of(shape)}"
        else:
            out = self.empty(shape)
            text = f"linalg.fill ins({typed(scalar)}) outs({typed(out)}) -> {out.type}"
        return self.define(text, shape, lambda v, *s: np.full(s, v), scalar, *shape)

    def pick(self, *ranks, where=lambda x: True):
        """Prefers recent arrays, which makes chains. Raises `IndexError` if there is none."""
        found = [x for x in self.arrays if len(x.shape) in ranks and where(x)]
        return self.choice(found[-2:] if self.chance(0.55) else found)

    def like(self, shape):
        """An array of this shape whose elements are all defined."""
        try:
            return self.pick(len(shape), where=lambda x: keys(x.shape) == keys(shape))
        except IndexError:
            return self.fill(shape)

    def destination(self, shape, is_read=False):
        if self.chance(0.4):
            return self.like(shape)
        return self.fill(shape) if is_read else self.empty(shape)

    def keep(self, *arrays):
        self.arrays += arrays

    @contextmanager
    def region(self):
        """Gives the lines and the steps of what is built inside, which then goes out of scope."""
        outer = self.lines, self.steps, self.arrays, self.counted
        self.lines, self.steps = [], []
        self.arrays, self.counted = [*self.arrays], [*self.counted]
        try:
            yield self.lines, self.steps
        finally:
            self.lines, self.steps, self.arrays, self.counted = outer
