"""Tuples, arguments, and every kind of callable."""

import functools
import math
import operator
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import cloudpickle
import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import compute

from .oracle import check, check_functions, each, pairs

pytestmark = pytest.mark.usefixtures("on_native")

COLUMNS = pairs(np.array([-4, 0, 1, 3], "i4"), np.array([0, 1, 2.5], "f4"))


class Span(NamedTuple):
    low: float
    high: float = 9


def test_tuples():
    def unpack(x, y):
        a, (b, c), *rest, last = x, (y, 1), 2, x + 1, y * 2
        first, *nothing = (x,)
        return a + b + c, rest[1], len(rest), last, first, len(nothing)

    expressions = ["unpack(x, y)", "(x, y)[-1]", "(x, y, 3)[::-2]", "(x,) + (y, 2)", "(x, y) * 2"]
    expressions += ["(*(x, y), 1, *range(2))", "(5, 6, 7, 8)[x]", "tuple(reversed((x, y)))"]
    expressions += ["(x, y) < (1, 1)", "(x, y) >= (1,)", "(x, (y, 0)) == (0, (0, 0))", "2 * (x,)"]
    expressions += ["(x, y) != (y, x)", "bool(())", "Span(x).high", "Span(high=x, low=y)"]
    expressions += ["span.low * x", "span[1]", "min((x, 1), (x, 0))", "(x, y) == None"]
    expressions += ["[x, y] == (x, y)", "([x] + [y])[1:] == [y]", "not range(x)"]
    check(expressions, *COLUMNS, scope={"unpack": unpack, "Span": Span, "span": Span(2, 3)})


def test_arguments():
    def f(a, b=2, /, c=3, *rest, d, e=5.5):
        return a + 10 * b + 100 * c + 1000 * d + e + sum(rest)

    def named(a, /, **options):
        if not options:
            return -a
        return a + len(options) + (options["a"] if "a" in options else 0)  # noqa: SIM401

    def logged(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            return function(*args, **kwargs) + 1

        return wrapper

    def mixed(x, **kwargs):
        return f(*(x, x), c=1, **kwargs)

    expressions = ["f(x, d=y)", "f(x, 1, 2, 3, y, e=x, d=0)", "f(x, d=1, c=y)", "f(*(x, y), d=1)"]
    expressions += ["f(1, *(x, y), d=1, e=x)", "twice(x, d=y)", "mixed(x, d=y)", "named(x)"]
    expressions += ["named(x, a=y)", "named(x, b=y, c=1)", "max(*(x, -x))"]
    scope = {"f": f, "twice": logged(logged(f)), "named": named, "mixed": mixed}
    check(expressions, *COLUMNS, scope=scope)


class Affine:
    offset = 7

    def __init__(self, scale):
        self.scale = scale

    def __call__(self, x, y=0):
        return self.apply(x) + y

    def apply(self, x):
        return x * self.scale + self.offset

    @property
    def double(self):
        return 2 * self.scale

    @classmethod
    def shift(cls, x):
        return x + cls.offset

    @staticmethod
    def negate(x):
        return -x


class Negated(functools.partial):
    def __call__(self, x):
        return -self.func(*self.args, x)


def test_kinds_of_callable():
    affine = Affine(3)
    functions = [affine, affine.apply, Affine.shift, affine.negate, lambda x: affine.double * x]
    functions += [functools.partial(affine, y=2.5), functools.partial(operator.sub, 10), np.square]
    functions += [functools.partial(functools.partial(Affine.__call__, affine), 2), math.fabs, abs]
    functions += [np.float32, float, operator.neg, Negated(operator.add, 2)]
    functions += [lambda x: Affine.apply(affine, x)]
    second, ends = operator.itemgetter(1), operator.attrgetter("high", "low.real")
    functions += [lambda x: second((0, x)), lambda x: ends(Span(x))]
    check_functions(functions, COLUMNS[0], types=True)


def test_two_lambdas_on_one_line():
    up, down = lambda i: i + 1, lambda i: i - 1
    assert (each(up, 2), each(down, 2)) == ([1, 2], [-1, 0])


def test_functions_from_pickles():
    table = np.array([5, 6, 7])
    made = pickle.loads(cloudpickle.dumps(lambda i, k=2: math.floor(table[i] / k)))
    assert each(made, 3) == [2, 3, 3]


@pytest.mark.parametrize("op", [np.sqrt, math.sqrt, Affine(2), lambda x: x // 3])
def test_callables_in_a_transform(op):
    x, out = np.array([0, 4, 6.25], "f4"), np.zeros(3, "f4")
    compute.unary_transform(d_in=x, d_out=out, op=op, num_items=3)
    assert out.tolist() == [op(item) for item in x]


def test_a_program_with_no_source(on_native):
    program = (
        "import numpy, cccl_mlir\n"
        "d_input = numpy.array([8, 6, 7, 5, 3, 0, 9])\n"
        "cccl_mlir.bulk(3, lambda i, d_input=d_input: print(d_input[i]))"
    )
    package = str(Path(cccl_mlir.__file__).parent.parent)
    env = {**os.environ, "CCCL_MLIR_DEVICE": on_native, "PYTHONPATH": package}
    output = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert sorted(output.split()) == ["6", "7", "8"]
