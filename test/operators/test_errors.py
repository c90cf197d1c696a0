"""What cannot be compiled is an error that shows the user's line."""

import functools
import itertools
import math
import re
import textwrap
from typing import NamedTuple

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import UnsupportedError, atomic, compute

pytestmark = pytest.mark.usefixtures("on_host")


class Pair(NamedTuple):
    a: int
    b: int


class Sorted(Pair):
    def __new__(cls, a, b):
        return super().__new__(cls, min(a, b), max(a, b))


class Vector(Pair):
    def __add__(self, other):
        return Vector(self.a + other.a, self.b + other.b)


class Modular(int):
    def __add__(self, other):
        return (int(self) + other) % 5


SCOPE = {
    "np": np,
    "math": math,
    "atomic": atomic,
    "a": np.zeros(4, "i4"),
    "grid": np.zeros((2, 2)),
    "flags": np.zeros(4, bool),
    "frozen": np.broadcast_to(np.int32(0), 4),
    "records": np.zeros(4, [("x", "i4"), ("y", "f4")]),
    "dates": np.zeros(4, "M8[s]"),
    "swapped": np.zeros(4, np.dtype("i4").newbyteorder()),
    "table": {"k": 1},
    "huge": 2**70,
    "many": [0] * 1000,
    "long": np.longdouble(1),
    "thing": object(),
    "modular": Modular(3),
    "Vector": Vector,
    "vector": Vector(1, 2),
    "Pair": Pair,
    "Sorted": Sorted,
}

# The body, whose last line or the one marked "#" is at fault, the error, and a part of its text.
CASES = [
    ("assert i", UnsupportedError, "`assert`"),
    ("raise ValueError", UnsupportedError, "`raise`"),
    ("try:\n    a[i] = 1 #\nexcept IndexError:\n    pass", UnsupportedError, "`try`"),
    ("try:\n    a[i] = 1 #\nfinally:\n    a[0] = 2", UnsupportedError, "`try`"),
    ("with thing: pass", UnsupportedError, "`with`"),
    ("import os", UnsupportedError, "`import`"),
    ("x = [k for k in range(i)]", UnsupportedError, "comprehension"),
    ("x = sum(k for k in range(i))", UnsupportedError, "comprehension"),
    ("x = lambda: i", UnsupportedError, "defining a function"),
    ("x = {1: i}", UnsupportedError, "a dict"),
    ("x = {i, 2}", UnsupportedError, "a set"),
    ("global g; g = i", UnsupportedError, "assigning to a global"),
    ("del a[i]", UnsupportedError, "`del`"),
    ("op(i)", UnsupportedError, "recursion"),
    ("while True: pass", UnsupportedError, "never ends"),
    ("if i:\n    while True: a[0] += 1", UnsupportedError, "never ends"),
    ("x = a if i else flags\nx[0]", TypeError, "on one path"),
    ("x = grid if i else grid[0]\nx[0]", TypeError, "a 1-d array of float64 on"),
    ("enumerate(a, 0.5)", TypeError, "integer"),
    ("sorted((i, 1))", UnsupportedError, "sorted"),
    ("np.sum(a)", UnsupportedError, "sum"),
    ("np.spacing(1.0 * i)", UnsupportedError, "spacing"),
    ("np.exp2(1j * i)", UnsupportedError, "exp2 of complex128"),
    ("np.add(i, i, out=a)", UnsupportedError, "out"),
    ("max(i, 1, key=abs)", UnsupportedError, "key"),
    ("a.sum()", UnsupportedError, "'sum'"),
    ("a[:] = 0", UnsupportedError, "more than one element"),
    ("table[i]", UnsupportedError, "indexing a dict"),
    ("many[i]", UnsupportedError, "use an array"),
    ("thing()", UnsupportedError, "calling"),
    ("Sorted(i, 0)", UnsupportedError, "Sorted"),
    ("modular + i", TypeError, "Modular"),
    ("print(a)", UnsupportedError, "printing"),
    ("print(f'{i:^5}')", UnsupportedError, "format"),
    ("print(i, file=thing)", UnsupportedError, "file"),
    ("print(i, i, sep=i)", TypeError, "sep"),
    ("x = [i]; y = x; x += [1]; a[0] = len(y)", UnsupportedError, "list"),
    ("for x in zip(a, (1, 2), strict=True): pass", UnsupportedError, "strict"),
    ("x = [i]; x[0] = 1", TypeError, "only the elements of an array"),
    ("thing.x = 1", TypeError, "only the elements of an array"),
    ("a + 1", TypeError, "takes numbers"),
    ("a == 0", TypeError, "takes numbers"),
    ("0 in grid", TypeError, "takes numbers"),
    ("a[i] = f'{i}' == '0'", TypeError, "takes numbers"),
    ("a @ a", UnsupportedError, "matmul"),
    ("if a: pass", TypeError, "array"),
    ("a[0.5 * i]", TypeError, "an index must be an integer"),
    ("a[i > 0]", TypeError, "an index must be an integer"),
    ("a[True]", TypeError, "an index must be an integer"),
    ("a[i] = 1j * i", TypeError, "cannot be converted"),
    ("a[i] = None", TypeError, "cannot be converted"),
    ("records[i] = 1, 2, 3", TypeError, "cannot be converted"),
    ("grid[0, 0] << 1", TypeError, "left_shift"),
    ("flags[0] - flags[1]", TypeError, "subtract"),
    ("1j * i < 2", TypeError, "complex"),
    ("math.sqrt(1j * i)", TypeError, "complex"),
    ("math.sqrt(i, i)", TypeError, "argument"),
    ("math.factorial(i, i)", TypeError, "argument"),
    ("math.sqrt()", TypeError, "argument"),
    ("round(1j * i)", TypeError, "complex"),
    ("range(0.5 * i)", TypeError, "integer"),
    ("for x in i: pass", TypeError, "expected a tuple"),
    ("x = a if i else 0\nx[0]", TypeError, "on one path"),
    ("x = (i,) if i else (i, i)\nx[0]", TypeError, "on one path"),
    ("Pair(i)", TypeError, "fields"),
    ("atomic.xor(grid, (0, 0), 1)", TypeError, "float64"),
    ("atomic.add(flags, 0, 1)", TypeError, "bool"),
    ("dates[i]", TypeError, ""),
    ("swapped[i]", TypeError, ""),
    ("long + i", TypeError, "not supported"),
    ("frozen[i] = 1", ValueError, "read-only"),
    ("atomic.add(frozen, i, 1)", ValueError, "read-only"),
    ("x, y = i, i, i", ValueError, "unpack"),
    ("range(0, i, 0)", ValueError, "zero"),
    ("a[i] ** -1", ValueError, "negative"),
    ("a[i, i]", IndexError, "2 indices"),
    ("(i, i)[2]", IndexError, "out of range"),
    ("a[i] + 2**40", OverflowError, "out of bounds"),
    ("a[i] = huge", OverflowError, "64 bits"),
    ("a[i] < 2**64", OverflowError, "64 bits"),
    ("grid[[0, 1]]", UnsupportedError, "by a list"),
    ("[i] + (i,)", TypeError, "add"),
    ("max(())", ValueError, "empty"),
    ("zip((i,), (), strict=True)", ValueError, "differ in length"),
    ("print(f'{i:4x}')", UnsupportedError, "format"),
    ("Vector(i, i)", UnsupportedError, "its own"),
    ("vector + vector", TypeError, "Vector"),
    ("math.erf(i, i)", UnsupportedError, "this call of erf"),
    ("missing", NameError, "missing"),
    ("x = y; y = 1", UnboundLocalError, "'y'"),
    ("records[i].z", AttributeError, "'z'"),
    ("math.nothing", AttributeError, "nothing"),
    ("table['other']", cccl_mlir.CompileError, "KeyError: 'other'"),
]

_numbers = itertools.count()


def define(body, directory):
    path = directory / f"operator_{next(_numbers)}.py"
    path.write_text(f"def op(i):\n{textwrap.indent(body, '    ')}\n")
    scope = dict(SCOPE)
    exec(compile(path.read_text(), str(path), "exec"), scope)
    return scope["op"], path


@pytest.mark.parametrize(("body", "kind", "text"), CASES, ids=[case[0] for case in CASES])
def test_errors(tmp_path, body, kind, text):
    op, path = define(body, tmp_path)
    lines = body.splitlines()
    at = next((k for k, line in enumerate(lines) if "#" in line), len(lines) - 1)
    with pytest.raises(kind) as caught:
        cccl_mlir.bulk(1, op)
    cause, excerpt, *_ = str(caught.value).splitlines()
    place = f"{path}:{at + 2}: "
    assert cause.startswith(place)
    assert text in cause.removeprefix(place)
    assert excerpt.strip() == lines[at].strip()


def test_an_error_shows_each_call():
    def inner(x):
        return "é" and x.nothing

    def outer(i):
        return inner(i) + 1

    with pytest.raises(UnsupportedError) as caught:
        cccl_mlir.bulk(1, outer)
    assert str(caught.value).splitlines()[1:] == [
        '    return "é" and x.nothing',
        "                   ^^^^^^^^^",
        f"{__file__}:{outer.__code__.co_firstlineno + 1}: called from here",
        "    return inner(i) + 1",
        "           ^^^^^^^^",
    ]


def test_an_error_with_no_source():
    with pytest.raises(UnsupportedError, match=r"(?s)<string>:1: .*source Python has not kept"):
        cccl_mlir.bulk(1, eval("lambda i: i.nothing"))


def test_generators_and_coroutines():
    def generator(i):
        yield i

    async def coroutine(i):
        return i

    for op in generator, coroutine:
        with pytest.raises(UnsupportedError, match="a generator"):
            cccl_mlir.bulk(1, op)


def test_a_keyword_that_is_given_twice():
    def forward(**kwargs):
        return take(k=1, **kwargs)

    def take(k=0):
        return k

    with pytest.raises(TypeError, match="'k' twice"):
        cccl_mlir.bulk(1, lambda i: forward(k=i))


@pytest.mark.parametrize(
    ("shape", "op", "kind", "text"),
    [
        (-1, abs, ValueError, "-1 is not a size"),
        (2**63, abs, ValueError, "is not a size"),
        (1.0, abs, TypeError, "expected integers, found float"),
        ((1, None), max, TypeError, "expected integers, found NoneType"),
        (1, None, TypeError, "calling None"),
        (1, lambda: 0, TypeError, "takes 0 arguments, but was given 1"),
        (1, functools.partial(lambda i: 0, k=1), TypeError, "no argument 'k'"),
    ],
)
def test_bad_arguments_of_bulk(shape, op, kind, text):
    with pytest.raises(kind, match=re.escape(text)):
        cccl_mlir.bulk(shape, op)


def test_a_size_is_checked_at_each_call():
    cccl_mlir.bulk(1, abs)
    with pytest.raises(ValueError, match="not a size"):
        cccl_mlir.bulk(-1, abs)


@pytest.mark.parametrize("op", [lambda x: None, lambda x: (x, x), lambda x: x if x else None])
def test_a_result_that_does_not_fit_the_output(op):
    items = np.zeros(2)
    with pytest.raises(TypeError, match="None|float64, float64"):  # noqa: RUF043
        compute.unary_transform(d_in=items, d_out=items, op=op, num_items=2)


@pytest.mark.parametrize("index", [4, -5])
def test_checked_indexing(index):
    a = np.zeros(4)

    def op(i):
        a[index] = 1

    text = "of an array of length 4"
    with cccl_mlir.settings(checked=True), pytest.raises(cccl_mlir.ExecutionError, match=text):
        cccl_mlir.bulk(1, op)
