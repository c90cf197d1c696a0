"""Python's operators and NumPy's functions, for each dtype."""

import numpy as np
import pytest

from cccl_mlir._ir.ufuncs import EMITTERS

from .oracle import BFLOAT16, COMPLEXES, DTYPES, FLOATS, INTEGERS, accepted, check, edges, pairs

pytestmark = pytest.mark.usefixtures("on_native")

ROUNDED = """sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh arcsin arccos
arctan arctan2 arcsinh arccosh arctanh hypot logaddexp logaddexp2 degrees rad2deg radians deg2rad
power float_power""".split()  # noqa: SIM905
# NumPy's own sign for these at (0.0, -0.0) depends on the processor.
EXTREMES = ["minimum", "maximum", "fmin", "fmax"]
COMPARISONS = [f"x {symbol} y" for symbol in ("<", "<=", "==", "!=", ">", ">=")]
ARITHMETIC = [f"x {symbol} y" for symbol in ("+", "-", "*", "/", "//", "%", "&", "|", "^")]


def calls(names):
    return [f"np.{name}({'x, y' if getattr(np, name).nin == 2 else 'x'})" for name in names]


def for_dtype(names, dtype):
    """Those that NumPy computes in a kind that the table has."""
    return [
        name
        for name in names
        if dtype.kind != "c" or "c" in EMITTERS[name][0]
        if dtype.kind not in "biu" or name != "reciprocal"
    ]


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_exact_functions(dtype):
    columns = pairs(edges(dtype), edges(dtype))
    names = for_dtype(sorted(EMITTERS.keys() - {*ROUNDED, *EXTREMES, "ldexp"}), dtype)
    expressions = [*calls(names), *COMPARISONS, *ARITHMETIC, "x << y", "x >> y", "divmod(x, y)"]
    expressions += ["-x", "+x", "~x", "abs(x)", "not x", "bool(x)", "x.real", "x.imag"]
    expressions += ["np.gcd(x, y)", "np.lcm(x, y)", "np.ldexp(x, 3)", "x.conjugate()"]
    # Here the 16-bit floats of NumPy and ml_dtypes give other zeros than float32 does.
    odd = ("np.nextafter(x, y)", "np.sign(x)") if dtype.itemsize == 2 else ()
    options = {"ulps": 4 * (dtype.kind == "c"), "zero_signs": lambda text: text not in odd}
    check(accepted(expressions, *columns), *columns, **options)


@pytest.mark.parametrize("dtype", [*FLOATS, *COMPLEXES, *map(np.dtype, "?hI")], ids=str)
def test_rounded_functions(dtype):
    columns = pairs(edges(dtype), edges(dtype))
    # For 0.5, np.power alone takes a square root, which differs at -0.0 and -inf.
    expressions = [*calls(for_dtype([n for n in ROUNDED if n != "power"], dtype))]
    expressions += ["np.power(abs(x), y)"]
    expressions += ["x ** y", "x ** 0", "x ** 2", "x ** 3", "x ** 7", "x ** -1", "x ** 0.25"]

    def ulps(text):
        # These subtract rounded numbers.
        return 32 if dtype.kind == "c" or "logaddexp" in text else 5

    check(accepted(expressions, *columns), *columns, ulps=ulps)


@pytest.mark.parametrize("dtype", COMPLEXES, ids=str)
def test_complex_numbers_far_from_one(dtype):
    large, small = np.finfo(dtype).max ** 0.75, np.finfo(dtype).tiny ** 0.75
    x = np.array([complex(a, b) for a in (large, -small, 1) for b in (-large, small, 0)], dtype)
    expressions = ["abs(x)", "np.sqrt(x)", "np.log(x)", "np.sign(x)", "x / (x * 2)", "1 / x"]
    expressions += [f"np.arc{name}{h}(x)" for name in ("sin", "cos", "tan") for h in ("", "h")]
    check([*expressions, "np.tanh(x.real + 1j)", "np.tan(1 + 1j * x.real)"], x, ulps=8)


@pytest.mark.parametrize("dtype", [np.dtype("?"), *INTEGERS[::3], *FLOATS], ids=str)
def test_extremes(dtype):
    columns = pairs(edges(dtype), edges(dtype))
    expressions = [*calls(EXTREMES), "min(x, y)", "max(x, y)", "max((y, x, y))"]
    expressions += ["np.where(x > y, x, y)", "np.clip(x, y, None)", "np.clip(x, None, y)"]
    check(expressions, *columns, zero_signs=False)


@pytest.mark.parametrize("dtype", INTEGERS[::2], ids=str)
def test_integer_powers(dtype):
    check(["x ** y", "pow(x, 5)", "x ** 4", "2 ** y"], *pairs(edges(dtype), edges(dtype)))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_ldexp_and_rounding_to_decimals(dtype):
    exponents = np.array([-5000, -2098, -1074, -149, -24, -1, 0, 1, 15, 128, 1023, 2097], "i4")
    expressions = ["np.ldexp(x, y)", "np.round(x)"]
    if dtype != BFLOAT16:
        expressions += ["np.round(x, 1)", "np.around(x * 1000, decimals=-2)", "np.round(x, -1)"]
    check(expressions, *pairs(edges(dtype), exponents))


MIXED = ["? i1", "? f2", "i1 u1", "i2 f2", "u4 i4", "i4 f4", "i8 u8", "u8 i1", "f4 f8", "f8 c8"]


@pytest.mark.parametrize("dtypes", [*map(str.split, MIXED), (BFLOAT16, "f4")], ids=str)
def test_two_dtypes_promote(dtypes):
    columns = pairs(*map(edges, dtypes))
    ulps = 4 if "c8" in dtypes else 0
    values = [*COMPARISONS, *ARITHMETIC, "x << y", "np.where(x != 0, x, y)"]
    if ulps:
        columns = pairs(np.array([0.5, -3, 7], dtypes[0]), edges(dtypes[1]))
    check(accepted(values, *columns), *columns, ulps=ulps)


@pytest.mark.parametrize("dtype", [*map(np.dtype, "?bBIlLefF"), BFLOAT16], ids=str)
def test_numbers_of_python_are_weak(dtype):
    scope = {"yes": True, "three": 3, "half": 0.5, "turn": 2j, "minus": -1, "wide": 1000}
    others = ["True", "3", "0.5", "yes", "three", "half"]
    expressions = [form.format(y) for y in others for form in ("x + {}", "{} - x", "x < {}")]
    expressions += [f"x {symbol} three" for symbol in ("//", "%", "/", "&", ">>", "*")]
    expressions += [f"x {symbol} {y}" for symbol in ("<", "==") for y in ("minus", "wide", "-1")]
    expressions += ["x < 2**63", "x / wide", "x / 1000"]
    expressions += ["x + turn", "x + 1j", "np.where(x, x, three)"]
    expressions += ["np.add(three, half)", "np.negative(three)"]
    if dtype.kind in "biuf":
        expressions += ["np.where(x, half, x)", "np.clip(x, 1, three)"]
    x = edges(dtype)
    check(accepted(expressions, x, scope=scope), x, scope=scope, ulps=2 * (dtype.kind == "c"))


@pytest.mark.parametrize("dtype", [d for d in DTYPES if d.kind != "c"], ids=str)
def test_casts(dtype):
    scope = {f"to_{target}": target.type for target in DTYPES}
    expressions = [f"x.astype({name})" for name in scope]
    expressions += ["np.float32(x)", "float(x)", "complex(x)", "x.astype('f8')", "np.bool_(x)"]
    x = edges(dtype)
    if dtype in FLOATS:
        # Only these fit every integer.
        x = np.array([0, -0.0, 0.9, -0.9, 1.5, 100.5, 127], dtype)
        expressions += ["int(-x)", "np.int16(-x)", f"x.view(np.uint{8 * dtype.itemsize})"]
    check([*expressions, "x.item()", "int(x)"], x, scope=scope, types=dtype != np.uint64)


def test_complex_functions_on_their_cuts():
    parts = [(a, b) for a in (-2.0, 2.0, 0.5) for b in (0.0, -0.0)]
    x = np.array([complex(*z) for a, b in parts for z in ((a, b), (b, a))])
    names = ["sqrt", "log", "arcsin", "arccos", "arctan", "arcsinh", "arccosh", "arctanh"]
    check(calls(names), x, ulps=8)
    check(["np.sqrt(x).real", "np.sqrt(x).imag"], np.array([-4, 9, 3 + 4j, complex(-1, -0.0)]))


def test_floats_narrow_with_one_rounding():
    x = np.array([*edges("f8"), 1 + 2**-11 + 2**-40, 65519.9, 65520, 2.0**-25 * 1.001])
    check(["np.float16(x)", "np.float32(x)", "np.complex64(x)", "np.bool_(x)"], x)


def test_large_floats_become_integers():
    x = np.array([2.0**31, 2.0**32 - 1, 2.0**62, 2.0**63, 2.0**64 - 2048])
    check(["np.uint64(x)", "np.uint32(min(x, 4e9))", "np.int64(-x / 2)"], x)
