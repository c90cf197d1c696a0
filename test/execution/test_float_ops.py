"""The float ops of arith and math, and the ops of complex, inside an operator."""

import math
import operator
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from .op_table import OpTable, all_pairs
from .support import COMPLEXES, DTYPES, FLOATS, INTEGERS, f32, f64, i64

every_float = pytest.mark.parametrize("t", FLOATS)
COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


@pytest.fixture(autouse=True)
def _allow_special_values():
    with np.errstate(all="ignore"):
        yield


def samples(t):
    """Values of the type, as f64."""
    info = ml_dtypes.finfo(FLOATS[t])
    edges = [info.smallest_subnormal, info.smallest_normal, info.max, 0.5 - float(info.eps) / 4]
    values = np.array([0, 0.001, 0.3, 0.5, 1, 1.5, 2, 2.5, 3, 7.7, 100.1, *edges, np.inf], f64)
    return np.array([*values, *-values, np.nan]).astype(FLOATS[t]).astype(f64)


def bits_of(values, t):
    return values.astype(FLOATS[t]).view(f"i{np.dtype(FLOATS[t]).itemsize}")


def round_half_away(x):
    return np.trunc(x) + np.copysign(abs(x - np.trunc(x)) >= 0.5, x)


@every_float
def test_exact_ops(build, t):
    a, b = all_pairs(samples(t))
    table = OpTable(a=(t, a), b=(t, b))
    zeros = (a == 0) & (b == 0)
    rows = {
        "arith.addf %a, %b": a + b,
        "arith.subf %a, %b": a - b,
        "arith.mulf %a, %b": a * b,
        "arith.divf %a, %b": a / b,
        "arith.remf %a, %b": np.fmod(a, b),
        "arith.negf %a": -a,
        "arith.maximumf %a, %b": np.where(zeros, a + b, np.maximum(a, b)),
        "arith.minimumf %a, %b": np.where(zeros, -(-a - b), np.minimum(a, b)),
        "arith.constant -0.0": -0.0,
        "arith.constant 1.375": 1.375,
        "math.absf %a": abs(a),
        "math.copysign %a, %b": np.copysign(a, b),
        "math.sqrt %a": np.sqrt(a),
        "math.ceil %a": np.ceil(a),
        "math.floor %a": np.floor(a),
        "math.trunc %a": np.trunc(a),
        "math.round %a": round_half_away(a),
        "math.roundeven %a": np.rint(a),
    }
    for ir, expected in rows.items():
        table.add(f"{ir} : {t}", t, expected)
    # These may give either zero.
    table.add(f"arith.maxnumf %a, %b : {t}", t, np.fmax(a, b), tolerance=0.01)
    table.add(f"arith.minnumf %a, %b : {t}", t, np.fmin(a, b), tolerance=0.01)
    width = f"i{8 * bits_of(a, t).itemsize}"
    table.add(f"arith.bitcast %a : {t} to {width}", width, bits_of(a, t))
    table.check(build)


@every_float
def test_comparisons_and_classes(build, t):
    a, b = all_pairs(samples(t))
    table = OpTable(a=(t, a), b=(t, b))
    unordered = np.isnan(a) | np.isnan(b)
    predicates = {"false": False, "true": True, "ord": ~unordered, "uno": unordered}
    for name, compare in COMPARISONS.items():
        predicates[f"o{name}"] = compare(a, b) & ~unordered
        predicates[f"u{name}"] = compare(a, b) | unordered
    for name, expected in predicates.items():
        table.add(f"arith.cmpf {name}, %a, %b : {t}", "i1", expected)
    for name in ("isnan", "isinf", "isfinite"):
        table.add(f"math.{name} %a : {t}", "i1", getattr(np, name)(a))
    normal = np.isfinite(a) & (abs(a) >= float(ml_dtypes.finfo(FLOATS[t]).smallest_normal))
    table.add(f"math.isnormal %a : {t}", "i1", normal)
    table.check(build)


@every_float
def test_transcendentals(build, t):
    a, b = all_pairs(samples(t))
    n = np.resize([0, 1, 2, 3, -1], len(a))
    table = OpTable(a=(t, a), b=(t, b), n=("i32", n))
    same_name = "acos acosh asin asinh atan atanh cbrt cos cosh exp exp2 expm1 log log10 log1p log2"
    names = [*same_name.split(), "sin", "sinh", "tan", "tanh"]
    rows = {f"math.{name} %a : {t}": getattr(np, name)(a) for name in names} | {
        f"math.erf %a : {t}": np.vectorize(math.erf)(a),
        f"math.erfc %a : {t}": np.vectorize(math.erfc)(a),
        f"math.rsqrt %a : {t}": 1 / np.sqrt(a),
        f"math.atan2 %a, %b : {t}": np.atan2(a, b),
        f"math.powf %a, %b : {t}": np.power(a, b),
        f"math.fpowi %a, %n : {t}, i32": np.power(a, n),
        f"%r, %cos = math.sincos %a : {t}": np.sin(a),
        f"%sin, %r = math.sincos %a : {t}": np.cos(a),
    }
    for ir, expected in rows.items():
        table.add(ir, t, expected, tolerance=1 if t.endswith("16") else 8)
    table.check(build)


@every_float
def test_three_operands_and_fast_math(build, t):
    eps = float(ml_dtypes.finfo(FLOATS[t]).eps)
    a, b, c = np.array([[1 + eps, 2, -3, 9], [1 - eps, 4, 5, 2], [-1, 3, -2, 1]])
    table = OpTable(a=(t, a), b=(t, b), c=(t, c))
    table.add(f"math.fma %a, %b, %c : {t}", t, [-(eps**2), 11, -17, 19])
    table.add(f"math.clampf %a to [%c, %b] : {t}", t, np.clip(a, c, b))
    table.add(f"arith.addf %a, %b fastmath<fast> : {t}", t, a + b)
    table.add(f"math.exp %c fastmath<fast> : {t}", t, np.exp(c), tolerance=16)
    table.check(build)


def rounded(values, t, to_integer=round):
    """Rounds once. NumPy's casts round twice between some types."""
    info = ml_dtypes.finfo(FLOATS[t])

    def round_one(x):
        if x == 0 or not math.isfinite(x) or abs(x) > 2 * float(info.max):
            return x
        step = Fraction(2) ** (max(math.frexp(x)[1] - 1, info.minexp) - info.nmant)
        return math.copysign(to_integer(Fraction(x) / step) * step, x)

    return np.array([round_one(x) for x in values.tolist()], f64)


# Halfway between two values of bf16, f16 and f32, and just beside those.
TIES = [
    sign * (2**52 + 2 ** (52 - precision) * odd + nudge)
    for precision in (8, 11, 24)
    for odd in (1, 3)
    for nudge in (0, 1, -1, 2**29, 2**22)
    for sign in (1, -1)
]


def test_casts_between_floats(build):
    values = np.concatenate([np.array(TIES) / 2**52, *map(samples, FLOATS)])
    table = OpTable(**{t: (t, values) for t in FLOATS})
    for source, (_, inputs) in table.inputs.items():
        for target, dtype in FLOATS.items():
            if (growth := np.dtype(dtype).itemsize - inputs.itemsize) != 0:
                ir = f"arith.{'extf' if growth > 0 else 'truncf'} %{source} : {source} to {target}"
                table.add(ir, target, rounded(inputs.astype(f64), target))
    table.check(build)


ROUNDING_MODES = {
    "to_nearest_even": round,
    "downward": math.floor,
    "upward": math.ceil,
    "toward_zero": math.trunc,
    "to_nearest_away": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
}


def test_rounding_modes(build):
    table = OpTable(**{t: (t, np.array(TIES) / 2**52) for t in ("f32", "f64")})
    for source, target in [("f64", "f32"), ("f64", "f16"), ("f32", "f16"), ("f32", "bf16")]:
        for mode, to_integer in ROUNDING_MODES.items():
            expected = rounded(table.inputs[source][1], target, to_integer)
            table.add(f"arith.truncf %{source} {mode} : {source} to {target}", target, expected)
    table.check(build)


def test_scaling_casts(build):
    x, scale = np.array([1.5, -3, 0, 100]), np.array([0.25, 1, 2, 64])
    table = OpTable(half=("f16", x), float=("f32", x), scale=("f32", scale))
    table.add("arith.scaling_extf %half, %scale : f16, f32 to f32", "f32", x * scale)
    table.add("arith.scaling_truncf %float, %scale : f32, f32 to f16", "f16", x / scale)
    table.check(build)


def test_casts_from_integers(build):
    small = [0, 1, -1, 127, -128, 257, 2049, 32767, 2**24 + 2**16 + 1, 2**31 - 1, -(2**31)]
    values = np.array([*small, 2**63 - 1, -(2**63), 2**60 + 2**36 + 1, *TIES], i64)
    table = OpTable(**{t: (t, values) for t in ("i1", *INTEGERS)})
    for source, (_, inputs) in table.inputs.items():
        views = {
            "sitofp": -inputs.astype(i64) if source == "i1" else inputs,
            "uitofp": inputs.view(f"u{inputs.itemsize}"),
        }
        for target in FLOATS:
            for op, view in views.items():
                ir = f"arith.{op} %{source} : {source} to {target}"
                table.add(ir, target, rounded(view, target))
    table.check(build)


@every_float
def test_casts_to_integers(build, t):
    # For each width, values that span its range, as far as the float reaches.
    inputs, fractions = {}, np.array([0, 1e-9, 0.004, 0.021, 0.3, 0.5, 0.75, 0.99])
    for name, dtype in INTEGERS.items():
        top = min(2.0 ** np.iinfo(dtype).bits, float(ml_dtypes.finfo(FLOATS[t]).max))
        inputs[f"u{name}"] = t, fractions * top
        inputs[f"s{name}"] = t, (fractions - 0.5) * top
    table = OpTable(**inputs)
    for name, (_, values) in table.inputs.items():
        sign, target = name[0], name[1:]
        expected = values.astype(f64).astype(i64 if sign == "s" else np.uint64)
        table.add(f"arith.fpto{sign}i %{name} : {t} to {target}", target, expected)
    table.check(build)


@pytest.mark.parametrize("t", COMPLEXES)
def test_complex(build, t):
    part = t.removeprefix("complex<").removesuffix(">")
    values = np.array([1, 0.5j, 0.3 + 0.4j, -1.5 + 0.7j, -0.6 - 2.1j, 2.2 - 0.9j, 0.3 - 0.4j])
    a, b = all_pairs(values.astype(DTYPES[t]).astype(np.complex128))
    n = np.resize([0, 1, 3, -2], len(a))
    table = OpTable(a=(t, a), b=(t, b), x=(part, b.imag), y=(part, a.real), n=("i32", n))
    names = ["conj", "cos", "exp", "expm1", "log", "log1p", "sign", "sin", "sqrt", "tan", "tanh"]
    rows = {f"{name} %a : {t}": getattr(np, name)(a) for name in names} | {
        f"add %a, %b : {t}": a + b,
        f"sub %a, %b : {t}": a - b,
        f"mul %a, %b : {t}": a * b,
        f"div %a, %b : {t}": a / b,
        f"pow %a, %b : {t}": a**b,
        f"powi %a, %n : {t}, i32": a**n,
        f"neg %a : {t}": -a,
        f"rsqrt %a : {t}": 1 / np.sqrt(a),
        f"atan2 %a, %b : {t}": -1j * np.log((b + 1j * a) / np.sqrt(a * a + b * b)),
        f"create %x, %y : {t}": b.imag + 1j * a.real,
        f"constant [1.5 : {part}, -2.0 : {part}] : {t}": 1.5 - 2j,
    }
    for ir, expected in rows.items():
        table.add(f"complex.{ir}", t, expected, tolerance=32)
    for name, expected in {"re": a.real, "im": a.imag, "abs": abs(a), "angle": np.angle(a)}.items():
        table.add(f"complex.{name} %a : {t}", part, expected, tolerance=8)
    table.add(f"complex.eq %a, %b : {t}", "i1", a == b)
    table.add(f"complex.neq %a, %b : {t}", "i1", a != b)
    table.check(build)


def test_complex_ops_do_not_overflow_or_underflow_on_the_way(build):
    a = np.array([3e30 + 4e30j, 3e-30 - 4e-30j], np.complex64).astype(np.complex128)
    table = OpTable(a=("complex<f32>", a), b=("complex<f32>", 2j * a))
    table.add("complex.abs %a : complex<f32>", "f32", abs(a), tolerance=8)
    table.add("complex.div %b, %a : complex<f32>", "complex<f32>", 2j, tolerance=8)
    table.add("complex.sqrt %a : complex<f32>", "complex<f32>", np.sqrt(a), tolerance=8)
    table.check(build)


def test_complex_bitcast(build, draw):
    z = draw(f32, 200).view(np.complex64)
    table = OpTable(z=("complex<f32>", z), bits=("i64", z.view(i64)))
    table.add("complex.bitcast %z : complex<f32> to i64", "i64", z.view(i64))
    table.add("complex.bitcast %bits : i64 to complex<f32>", "complex<f32>", z)
    table.check(build)


@pytest.mark.huge
@pytest.mark.devices("cuda")
def test_the_root_of_every_f32(build):
    """Rounding a root twice, by way of f64, changes nothing."""
    program = build("""
    func.func @main() -> tensor<i64> {
      %out = tensor.empty() : tensor<i64>
      %num_right = cccl.reduce outs(%out : tensor<i64>) shape(4294967296)
        load (%i: index) {
          %bits = arith.index_cast %i : index to i32
          %x = arith.bitcast %bits : i32 to f32
          %found = math.sqrt %x : f32
          %wide = arith.extf %x : f32 to f64
          %exact = math.sqrt %wide : f64
          %found_bits = arith.bitcast %found : f32 to i32
          %expected = arith.truncf %exact : f64 to f32
          %expected_bits = arith.bitcast %expected : f32 to i32
          %same = arith.cmpi eq, %found_bits, %expected_bits : i32
          %is_nan = math.isnan %found : f32
          %has_no_root = math.isnan %exact : f64
          %right = arith.select %has_no_root, %is_nan, %same : i1
          %count = arith.extui %right : i1 to i64
          cccl.yield %count : i64
        }
        operator<arith.addi i64>
      return %num_right : tensor<i64>
    }""")
    assert program().copy_to_host() == 2**32
