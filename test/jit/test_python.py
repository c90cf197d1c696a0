"""Python's own constructs take the same branches under `jit` as outside it."""

import dataclasses
import numbers
import subprocess
import sys
import types

import numpy as np
import pytest

from cccl_mlir import UnsupportedError, associative_scan, jit

from .test_against_numpy import assert_alike

pytestmark = pytest.mark.devices("host")
X = np.arange(4.0)


@dataclasses.dataclass
class Point:
    x: int


POINT, PAIR, ARRAYS = Point(1), [1, 2], np.ndarray | None
VALUES = (
    True, False, np.True_, 1, 2.5, np.float32(1), None, "a", X, X.astype("f4"), np.add, np.float32,
    POINT, Point(2), PAIR, [1, 2],
)  # fmt: skip


def classify(v):
    match v:
        case True:
            return 1
        case int(n) | Point(n):
            return n + 2
        case np.ndarray(ndim=1) | float():
            return 9
    return 0


def test_identities_and_types():
    def f(x, v):
        answers = (
            v is True, v is not False, v is None, v is np.True_, v is x, v is np.add, v is POINT,
            v is np.float32, v is PAIR, type(v) is int, type(v) in (float, bool), type(v) is Point,
            type(v) is np.ndarray, isinstance(v, np.ndarray) and v.dtype.type is np.float32,
            isinstance(v, int | float), isinstance(v, ARRAYS),
            isinstance(v, numbers.Real), isinstance(v, type), issubclass(type(v), np.floating),
            np.isscalar(v), callable(v), (len(x) > 1) is True, any(w is v for w in (x, POINT)),
        )  # fmt: skip
        return "".join("01"[answer] for answer in answers), x[0] + classify(v)

    compiled = jit(f)
    for v in VALUES:
        assert compiled(X, v) == f(X, v), v
    with pytest.raises(UnsupportedError, match="branch on an array's value"):
        jit(lambda x: x.any().item() is True)(X)


def test_rewritten_code_keeps_its_jumps_handlers_and_lines():
    body = "            n += v is True\n" * 150
    source = f"def f(v):\n    n = 0\n    for i in 0, 1:\n        try:\n{body}            1 / i\n"
    source += "        except ZeroDivisionError:\n            n *= 2\n    return str(n // (n > 0))"
    exec(source, scope := {"__name__": "long"})
    assert jit(scope["f"])(True) == "450"
    with pytest.raises(ZeroDivisionError) as caught:
        jit(scope["f"])(False)
    assert caught.traceback[-1].lineno == source.count("\n")


def test_an_operator_made_under_jit_may_use_is():
    f = jit(lambda x, on: associative_scan(lambda a, b: a + b if on is True else b, x))
    assert_alike((f(X, True), f(X, False)), (X.cumsum(), X))


def test_an_exception_that_is_caught_holds_only_for_its_call():
    traces = []

    def f(x, n, y):
        try:
            x = x * (1 / n)
            return x[n] + (x + y)
        except ZeroDivisionError:
            return x * 0
        except (IndexError, ValueError) as error:
            return x + isinstance(error, IndexError)

    compiled = jit(f)
    for _ in range(2):
        for args in (0, X), (9, X), (2, X[1:]), (2, X):
            assert_alike(compiled(X, *args), f(X, *args))
        traces.append(compiled._calls._paths)
    assert traces == [4, 4]


def test_no_handler_can_hide_what_is_unsupported():
    def branches(x):
        try:
            return x if x[0] > 0 else -x
        except Exception:
            return x * 0

    def scans(x):
        try:
            return associative_scan(lambda a, b: open(a), x)
        except:  # noqa: E722
            return x

    for f, message in (branches, "branch on an array's value"), (scans, "open"):
        with pytest.raises(UnsupportedError, match=message):
            jit(f)(X)


@pytest.mark.parametrize("f", [lambda x, _: x**0.5, lambda x, p: x**p, lambda x, p: np.power(x, p)])
def test_a_power_of_one_half_is_a_root(f):
    x = np.float32([-np.inf, -0.0, 4])
    for exponent in 0.5, 1.5:
        with np.errstate(invalid="ignore"):
            expected = f(x, exponent)
        found = jit(f)(x, exponent)
        np.testing.assert_array_equal(found, expected, strict=True)
        assert np.signbit(found[1]) == np.signbit(expected[1])


@pytest.mark.parametrize(
    ("f", "x"),
    [
        (lambda x: x**0.5, np.array([-4, complex(-np.inf, 0)])),
        (lambda x: x**0.5, np.array(-np.inf)),
        (lambda x: x**0.5, np.float16([-np.inf])),
        (lambda x: np.power(x, 0.5), np.float16([-np.inf])),
    ],
)
def test_roots_and_powers_of_other_arrays(f, x):
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(jit(f)(x), f(x))


def test_a_long_list_is_one_array():
    f, items = jit(lambda v: np.cumsum(v)), list(range(3000))
    assert_alike(f(items), np.cumsum(items))
    assert f.mlir(items) == f.mlir(items[:100])
    items[7] = 0.5
    assert_alike(f(items), np.cumsum(items))

    def swaps(v):
        v[0], v[1] = v[1], v[0]
        return np.array(v)

    for first in 1, 2:
        assert_alike(jit(swaps)([first] + [1] * 20), swaps([first] + [1] * 20))


def test_an_operator_may_call_a_function_of_jit():
    larger = jit(lambda a, b: np.maximum(a, b))
    assert_alike(associative_scan(lambda a, b: larger(a, b), X[::-1]), np.full(4, 3.0))


def test_plain_pickle_finds_a_function_of_the_main_script():
    script = "import pickle, cccl_mlir\n@cccl_mlir.jit\ndef f(x): return 2 * x\n"
    script += "for _ in 0, 1: print(pickle.loads(pickle.dumps(f))(21))"
    assert subprocess.check_output([sys.executable, "-P", "-c", script]).split() == [b"42"] * 2


def test_imports_are_read_at_each_call(monkeypatch):
    @jit
    def f(x):
        import numpy as xp
        from jit_config import K

        return x * K + xp.arange(len(x))

    monkeypatch.setitem(sys.modules, "jit_config", config := types.ModuleType("jit_config"))
    for config.K in 2, 3:
        assert_alike(f(X[: config.K]), X[: config.K] * (config.K + 1))


def test_numbers_as_text():
    f = jit(lambda x, n: f"{n} {n:03} {x.shape} " + str(n) + type(n).__name__)
    assert [f(X, 1), f(X[1:], 2)] == ["1 001 (4,) 1int", "2 002 (3,) 2int"]


def test_a_matrix_is_refused():
    square, m = jit(lambda x: x * x), X.reshape(2, 2)
    assert_alike(square(m), m * m)
    with pytest.raises(UnsupportedError, match="matrix"):
        square(m.view(np.matrix))
