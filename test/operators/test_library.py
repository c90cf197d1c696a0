"""The built-in functions, those of `math`, `cmath` and `operator`, and Python's own numbers."""

import cmath
import math
import operator

import numpy as np
import pytest

from cccl_mlir._operators.library import FUNCTIONS

from .oracle import accepted, check, each, edges, pairs

pytestmark = pytest.mark.usefixtures("on_native")

BINARY = {"atan2", "copysign", "fmod", "hypot", "isclose", "nextafter", "pow"}
OF_INTEGERS = {"ceil", "factorial", "floor", "gcd", "isqrt", "lcm", "ldexp", "prod", "trunc"}


def names_in(module):
    return {name for name, f in vars(module).items() if callable(f) and f in FUNCTIONS}


def calls(module, names):
    return [f"{module.__name__}.{n}({'x, y' if n in BINARY else 'x'})" for n in sorted(names)]


class SingleMath:
    """`math`, with its floats rounded to float32."""

    def __getattr__(self, name):
        def narrow(value):
            if isinstance(value, tuple):
                return tuple(map(narrow, value))
            return np.float32(value) if isinstance(value, float) else value

        return lambda *args: narrow(getattr(math, name)(*args))


@pytest.mark.parametrize("dtype", ["f8", "f4", "i4"])
def test_math(dtype):
    names = names_in(math) - OF_INTEGERS - ({"nextafter"} if dtype == "f4" else set())
    expressions = [*calls(math, names), "math.log(x, y)", "math.log(x, 2)", "math.hypot(x, y, 2)"]
    expressions += ["math.ldexp(x, -3)", "math.hypot(x)"]
    check(
        expressions,
        *pairs(edges(dtype), edges(dtype)),
        ulps=lambda expression: 64 if "gamma" in expression else 5,
        reference={"math": SingleMath()} if dtype == "f4" else None,
    )


def test_gamma_over_its_range():
    x = np.array([*np.linspace(-170.3, 171.4, 200), *range(1, 25), 1e-300, 0.999, 2.001, -1e-9])
    # Near its zeros, Python's own lgamma has a small absolute error only.
    check(["math.gamma(x)", "abs(math.lgamma(x)) + 1"], x, ulps=32)
    assert each(lambda i: math.gamma(i + 1), 20) == [math.factorial(i) for i in range(20)]


@pytest.mark.parametrize("dtype", ["c16", "f8"])
def test_cmath(dtype):
    values = edges(dtype) if dtype == "c16" else np.array([0, 0.5, -0.5, 1, -4, 9.0])
    expressions = [*calls(cmath, names_in(cmath)), "cmath.log(x, y + 7)", "np.angle(x)"]
    expressions += ["complex(x, y)", "complex(imag=x)", "np.real(x)", "np.imag(x)"]
    check([*expressions, "np.isclose(x, y)"], *pairs(values, values), ulps=16)


def test_functions_of_integers():
    values = np.array([-12, -1, 0, 1, 6, 15, 20], "i4")
    expressions = ["math.gcd(x, y)", "math.gcd(x)", "math.gcd(x, y, 9)", "math.lcm(x, y)"]
    expressions += ["math.lcm(x)", "math.factorial(x)", "math.isqrt(x)", "math.prod((x, y, 2))"]
    expressions += ["math.floor(x)", "math.ceil(x)", "round(x)", "x.bit_count()", "sum((x, y))"]
    expressions += ["operator.index(x)", "x in (1, 6)", "x not in {0, 15}", "x in range(2, y, 2)"]
    expressions += ["any((x, y))", "all((x, y))", "sum((x,), 0.5)", "len(range(x, y, -2))"]
    check(expressions, *pairs(values, values))


def test_integers_near_64_bits():
    x = np.array([0, 5, 3037000499**2 - 1, 3037000499**2, 2**63 - 1, 2**63, 2**64 - 1], "u8")
    expressions = ["math.isqrt(x)", "math.gcd(x, 6)", "operator.index(x) > 9", "int(x) % 10"]
    expressions += ["max(x, -1)", "max(minus, x)", "int(x) > minus", "math.floor(x // 2048) % 7"]
    check(expressions, x, scope={"minus": -1}, types=False)
    signed = ["int(x) - 9 < 0", "-int(x) / 2", "(2**64 - 1 - int(x)) % 10", "int(x) - 0.5"]
    check(signed, x[:2], types=False)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_floats_to_integers(dtype):
    x = np.array([0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 2.675, -7.9, 1e15], dtype)
    check(["math.floor(x)", "math.ceil(x)", "math.trunc(float(x))", "round(x)", "round(x, 1)"], x)


def test_operator_module():
    skipped = {"getitem", "setitem", "contains", "is_", "is_not"}
    names = sorted(name for name in names_in(operator) - skipped if "__" not in name)
    columns = pairs(edges("i2"), edges("i2"))
    expressions = [f"operator.{name}({args})" for name in names for args in ("x", "x, y")]
    expressions = accepted(expressions, *columns)
    assert len(expressions) == len(names)
    expressions += ["operator.getitem((x, y), 1)", "operator.contains((x, 3), y)"]
    check([*expressions, "operator.is_(x, None)", "operator.is_not(x, None)"], *columns)


SYMBOLS = ("+", "-", "*", "/", "//", "%", "&", "|", "^", "<", "==", ">=")


@pytest.mark.parametrize(
    ("first", "second"), [("int", "int"), ("bool", "bool"), ("bool", "int"), ("float", "int")]
)
def test_arithmetic_of_python_numbers(first, second):
    values = np.array([-7, -2, -1, 0, 1, 3, 40])
    columns = pairs(values * 0.75 if first == "float" else values, values)
    forms = [f"X {symbol} Y" for symbol in SYMBOLS]
    forms += ["divmod(X, Y)", "-X", "+X", "abs(X)", "X ** 2", "X ** -2", "X >> abs(Y)", "X.real"]
    forms += ["X.imag", "X.conjugate()", "round(X)", "X ** (Y % 4)", "X * 1j", "math.floor(X)"]
    texts = [form.replace("X", f"{first}(x)").replace("Y", f"{second}(y)") for form in forms]
    check(accepted(texts, *columns), *columns, ulps=lambda text: 4 * ("**" in text))


def test_constants():
    expressions = ["math.pi", "np.e", "float('inf')", "np.float32('nan')", "int('12')", "-np.inf"]
    expressions += ["np.finfo(x.dtype).eps", "np.iinfo(np.int16).min", "x.dtype.type(2)"]
    expressions += ["x.dtype.itemsize", "np.dtype('i2').type(x)", "x.dtype == np.float32"]
    expressions += ["np.result_type(x.dtype, np.int64).itemsize", "max(1, 2)", "round(2.5)"]
    expressions += ["math.isclose(x, 1.05, rel_tol=0.1)", "np.isclose(x, 2, atol=1)", "x * 2**70"]
    check(expressions, np.array([1, 3], "f4"))


def test_where_python_would_raise():
    zero = 0
    assert each(lambda i: (i + 5) // zero + (i + 5) % zero + 7 // i) == [0]
    assert each(lambda i: 1 / i, dtype="f8") == [math.inf]
    assert each(lambda i: math.log(i), dtype="f8") == [-math.inf]
    assert each(lambda i: math.isnan(math.sqrt(i - 1)) + math.isnan(math.gamma(i - 1))) == [2]


def test_a_zero_divisor_that_is_known_while_tracing():
    def share(i):
        count = 0
        return 6 // count + 6 % count + (1 / count > 1e300) if i else -1

    assert each(share, 2) == [-1, 1]
