"""NumPy's ufuncs, on operands that have been promoted."""

import math
from collections.abc import Callable

import numpy as np

from .number import Number
from .types import BOOL, FLOAT32, FLOAT64, INT32, INT64, UINT64

Emitter = Callable[..., Number | tuple[Number, ...]]


def _divmod_integers(a: Number, b: Number) -> tuple[Number, Number]:
    """As in NumPy, dividing by zero gives zeros, and the least integer over -1 wraps."""
    is_zero = b.equals(0)
    if a.kind != "i":
        safe = b.unless(is_zero, 1)
        return a.signed_op("div", safe).unless(is_zero, 0), a.signed_op("rem", safe)
    is_trivial = is_zero | b.equals(-1)
    safe = b.unless(is_trivial, 1)
    quotient, remainder = a.signed_op("div", safe), a.signed_op("rem", safe)
    rounds_down = remainder.differs(0) & ((remainder ^ b) < 0)
    quotient = quotient - rounds_down.to(a.dtype)
    return quotient.unless(is_trivial, a * b), remainder.unless(rounds_down, remainder + b)


def _divmod_floats(a: Number, b: Number) -> tuple[Number, Number]:
    if a.bits < 32:
        quotient, remainder = _divmod_floats(a.to(FLOAT32), b.to(FLOAT32))
        return quotient.to(a.dtype), remainder.to(a.dtype)
    truncated = a.op("arith.remf", b)
    rounds_down = truncated.differs(0) & ((truncated < 0) ^ (b < 0))
    remainder = truncated.unless(rounds_down, truncated + b)
    remainder = remainder.unless(truncated.equals(0), a.like(0).op("math.copysign", b))
    # This is within a rounding of a whole number.
    quotient = (a - truncated) / b - rounds_down.to(a.dtype)
    floor = quotient.op("math.floor")
    floor = floor.unless(quotient - floor > 0.5, floor + 1)
    floor = floor.unless(quotient.equals(0), a.like(0).op("math.copysign", a / b))
    return floor.unless(b.equals(0), a / b), remainder


def _divmod(a: Number, b: Number) -> tuple[Number, Number]:
    return _divmod_floats(a, b) if a.kind == "f" else _divmod_integers(a, b)


def _fmod(a: Number, b: Number) -> Number:
    if a.kind == "f":
        return a.op("arith.remf", b)
    is_trivial = b.equals(0) | b.equals(-1) if a.kind == "i" else b.equals(0)
    return a.signed_op("rem", b.unless(is_trivial, 1))


def _is_long_shift(distance: Number) -> Number:
    return distance.op("arith.cmpi uge", distance.bits, result=BOOL)


def _left_shift(a: Number, distance: Number) -> Number:
    return a.op("arith.shli", distance).unless(_is_long_shift(distance), 0)


def _right_shift(a: Number, distance: Number) -> Number:
    if a.kind == "i":
        return a.op("arith.shrsi", distance.op("arith.minui", a.bits - 1))
    return a.op("arith.shrui", distance).unless(_is_long_shift(distance), 0)


def _comparison(
    relation: Callable[[Number, Number], Number], if_less: bool, if_more: bool
) -> Emitter:
    def compare(a: Number, b: Number) -> Number:
        # int64 and uint64 have no common type, and are compared exactly.
        if a.kind == "i" and b.kind == "u":
            return relation(a.to(UINT64), b).unless(a < 0, if_less)
        if a.kind == "u" and b.kind == "i":
            return relation(a, b.to(UINT64)).unless(b < 0, if_more)
        if a.kind == "c" and if_less != if_more:
            return relation(a.imag, b.imag).where(a.real.equals(b.real), relation(a.real, b.real))
        return relation(a, b)

    return compare


def _extreme(stem: str, float_op: str) -> Emitter:
    relation = Number.__le__ if stem == "min" else Number.__ge__

    def emit(a: Number, b: Number) -> Number:
        if a.kind != "c":
            return a.op(f"arith.{float_op}", b) if a.kind == "f" else a.signed_op(stem, b)
        holds = relation(a.imag, b.imag).where(a.real.equals(b.real), relation(a.real, b.real))
        # The NaN that makes `a` the result, and the one that makes `b`.
        for_a, for_b = (b, a) if float_op.endswith("numf") else (a, b)
        return a.where(_is_nan(for_a) | (holds & ~_is_nan(for_b)), b)

    return emit


def _absolute(a: Number) -> Number:
    if a.kind == "c":
        return a.op("complex.abs", result=a.real.dtype)
    if a.kind == "f":
        return a.op("math.absf")
    return a.unless(a < 0, -a) if a.kind == "i" else a


def _sign(a: Number) -> Number:
    return (
        a.op("complex.sign")
        if a.kind == "c"
        else a.unless(a > 0, 1).unless(a < 0, -1).unless(a.equals(0), 0)
    )


def _is_nan(a: Number) -> Number:
    return a.differs(a)


def _is_infinite(a: Number) -> Number:
    if a.kind == "c":
        return _is_infinite(a.real) | _is_infinite(a.imag)
    return _absolute(a).equals(math.inf) if a.kind == "f" else Number.constant(a.b, False, BOOL)


def _hypot(a: Number, b: Number) -> Number:
    # The squares of narrower floats cannot overflow a double.
    x, y = _absolute(a.to(FLOAT64)), _absolute(b.to(FLOAT64))
    if a.bits < 64:
        length = (x * x + y * y).op("math.sqrt")
    else:
        large, small = x.op("arith.maximumf", y), x.op("arith.minimumf", y)
        ratio = small / large
        length = (large * (ratio * ratio + 1).op("math.sqrt")).unless(large.equals(0), 0)
    return length.unless(_is_infinite(x) | _is_infinite(y), math.inf).to(a.dtype)


def _log_add_exp(power: str, base: float) -> Emitter:
    def emit(a: Number, b: Number) -> Number:
        if a.bits < 32:
            return emit(a.to(FLOAT32), b.to(FLOAT32)).to(a.dtype)
        gap = _absolute(a - b).unless(a.equals(b), 0)
        share = (-gap).op(power).op("math.log1p") / math.log(base)
        return a.op("arith.maximumf", b) + share

    return emit


def _sign_bit(a: Number) -> Number:
    return a.like(1).op("math.copysign", a) < 0


def _modf(a: Number) -> tuple[Number, Number]:
    whole = a.op("math.trunc")
    return (a - whole).unless(_is_infinite(a), 0).op("math.copysign", a), whole


def _next_after(a: Number, target: Number) -> Number:
    bits = a.view(np.dtype(f"i{a.dtype.itemsize}"))
    grows = (target > a) ^ (a < 0)
    moved = (bits + 1).where(grows, bits - 1).view(a.dtype)
    least = bits.like(1).view(a.dtype).op("math.copysign", target)
    moved = moved.unless(a.equals(0), least).unless(a.equals(target), target)
    return moved.unless(_is_nan(a) | _is_nan(target), math.nan)


def _power_of_two(exponent: Number) -> Number:
    return (exponent.to(INT64) + 1023).op("arith.shli", 52).view(FLOAT64)


def _ldexp(a: Number, exponent: Number) -> Number:
    # No one double holds the whole factor. The last part alone can round.
    left = exponent.to(INT64).signed_op("max", -2200).signed_op("min", 2200)
    last = left.signed_op("max", -1022).signed_op("min", 1022)
    first = (left - last).signed_op("div", 2)
    scaled = a.to(FLOAT64) * _power_of_two(first) * _power_of_two(left - last - first)
    return (scaled * _power_of_two(last)).to(a.dtype)


def _frexp(a: Number) -> tuple[Number, Number]:
    wide = _absolute(a.to(FLOAT64))
    is_tiny = wide < 2.0**-1022
    biased = wide.unless(is_tiny, wide * 2.0**64).view(INT64).op("arith.shrui", 52)
    exponent = biased - biased.like(1022).unless(is_tiny, 1022 + 64)
    exponent = exponent.where((wide > 0) & (wide < math.inf), 0)
    return _ldexp(a, -exponent), exponent.to(INT32)


def _elementary(name: str) -> Emitter:
    return lambda a, *rest: a.op(f"{'complex' if a.kind == 'c' else 'math'}.{name}", *rest)


def _rounding(name: str) -> Emitter:
    def emit(a: Number) -> Number:
        if a.kind == "c":
            return emit(a.real).with_imaginary(emit(a.imag))
        return a.op(f"math.{name}") if a.kind == "f" else a

    return emit


def _logarithm(name: str, base: int) -> Emitter:
    def emit(a: Number) -> Number:
        if a.kind != "c":
            return a.op(f"math.{name}")
        natural = a.op("complex.log")
        return (natural.real / math.log(base)).with_imaginary(natural.imag / math.log(base))

    return emit


def _power(a: Number, b: Number) -> Number:
    if a.kind != "c":
        return a.op("math.powf", b)
    return a.op("complex.pow", b).unless(a.equals(0) & (b.real > 0), 0)


def _real_or_complex(name: str, of_complex: Callable[[Number], Number]) -> tuple[str, Emitter]:
    return "fc", lambda a: of_complex(a) if a.kind == "c" else a.op(f"math.{name}")


def _complex_log1p(z: Number) -> Number:
    return z.op("complex.log1p").where(_absolute(z) < 0.5, (z + 1).op("complex.log"))


def _root(x: Number, y: Number) -> Number:
    """Of x + iy. Unlike complex.sqrt, it is exact on the axes."""
    width, height = _absolute(x), _absolute(y)
    scale = x.like(0.25).where((width > 1) | (height > 1), 4)
    half = (width * scale + _hypot(x * scale, y * scale)) * 0.5
    large = half.op("math.sqrt") / scale.op("math.sqrt")
    small = (height / (large * 2)).unless(large.equals(0), 0).unless(_is_infinite(y), math.inf)
    real, imag = small.where(x < 0, large), large.where(x < 0, small)
    return real.with_imaginary(imag.op("math.copysign", y))


# The next three are Kahan's formulas, in which the sign of a zero picks the side of a cut.
def _complex_asinh(z: Number) -> Number:
    p, q = _root(z.imag + 1, -z.real), _root(-z.imag + 1, z.real)
    real = (p.real * q.imag - q.real * p.imag).op("math.asinh")
    return real.with_imaginary(z.imag.op("math.atan2", p.real * q.real - p.imag * q.imag))


def _complex_acos(z: Number) -> Number:
    p, q = _root(-z.real + 1, -z.imag), _root(z.real + 1, z.imag)
    imag = (q.real * p.imag - q.imag * p.real).op("math.asinh")
    return (p.real.op("math.atan2", q.real) * 2).with_imaginary(imag)


def _complex_acosh(z: Number) -> Number:
    p, q = _root(z.real - 1, z.imag), _root(z.real + 1, z.imag)
    real = (p.real * q.real + p.imag * q.imag).op("math.asinh")
    return real.with_imaginary(p.imag.op("math.atan2", q.real) * 2)


def _complex_atanh(z: Number) -> Number:
    x, y = _absolute(z.real), z.imag
    gap = -x + 1
    distance = _hypot(gap, y)
    real = (x / distance / distance * 4).op("math.log1p") / 4
    # Beside the pole, that quotient overflows.
    near = (_hypot(x + 1, y).op("math.log") - distance.op("math.log")) / 2
    real = real.unless(distance < 0.5, near)
    imag = (y * 2).op("math.atan2", gap * (x + 1) - y * y) / 2
    return real.op("math.copysign", z.real).with_imaginary(imag)


def _circular(hyperbolic: Callable[[Number], Number]) -> Callable[[Number], Number]:
    """-i f(iz), with the signs of zeros kept."""

    def emit(z: Number) -> Number:
        turned = hyperbolic((-z.imag).with_imaginary(z.real))
        return turned.imag.with_imaginary(-turned.real)

    return emit


def _hyperbolic(name: str, circular: str, factor: complex) -> Emitter:
    return lambda a: (
        (a * 1j).op(f"complex.{circular}") * factor if a.kind == "c" else a.op(f"math.{name}")
    )


def _logical(combine: Callable[[Number, Number], Number]) -> Emitter:
    return lambda a, b: combine(a.to(BOOL), b.to(BOOL))


_ALL, _REAL, _INTEGER = "biufc", "biuf", "biu"

# By the ufunc's name: the kinds of dtype that it takes, and its emitter.
EMITTERS: dict[str, tuple[str, Emitter]] = {
    "add": (_ALL, lambda a, b: a | b if a.kind == "b" else a + b),
    "subtract": (_ALL, Number.__sub__),
    "multiply": (_ALL, lambda a, b: a & b if a.kind == "b" else a * b),
    "divide": ("fc", Number.__truediv__),
    "floor_divide": (_REAL, lambda a, b: _divmod(a, b)[0]),
    "remainder": (_REAL, lambda a, b: _divmod(a, b)[1]),
    "divmod": (_REAL, _divmod),
    "fmod": (_REAL, _fmod),
    "negative": (_ALL, Number.__neg__),
    "positive": (_ALL, lambda a: a),
    "absolute": (_ALL, _absolute),
    "fabs": ("f", _absolute),
    "sign": (_ALL, _sign),
    "square": (_ALL, lambda a: a * a),
    "reciprocal": ("fc", lambda a: a.like(1) / a),
    "conjugate": (_ALL, lambda a: a.op("complex.conj") if a.kind == "c" else a),
    "power": ("fc", _power),
    "bitwise_and": (_INTEGER, Number.__and__),
    "bitwise_or": (_INTEGER, Number.__or__),
    "bitwise_xor": (_INTEGER, Number.__xor__),
    "invert": (_INTEGER, Number.__invert__),
    "left_shift": (_INTEGER, _left_shift),
    "right_shift": (_INTEGER, _right_shift),
    "bitwise_count": (_INTEGER, lambda a: _absolute(a).op("math.ctpop").to(np.dtype(np.uint8))),
    "logical_and": (_ALL, _logical(Number.__and__)),
    "logical_or": (_ALL, _logical(Number.__or__)),
    "logical_xor": (_ALL, _logical(Number.__xor__)),
    "logical_not": (_ALL, lambda a: a.equals(0)),
    "less": (_ALL, _comparison(Number.__lt__, True, False)),
    "less_equal": (_ALL, _comparison(Number.__le__, True, False)),
    "greater": (_ALL, _comparison(Number.__gt__, False, True)),
    "greater_equal": (_ALL, _comparison(Number.__ge__, False, True)),
    "equal": (_ALL, _comparison(Number.equals, False, False)),
    "not_equal": (_ALL, _comparison(Number.differs, True, True)),
    "minimum": (_ALL, _extreme("min", "minimumf")),
    "maximum": (_ALL, _extreme("max", "maximumf")),
    "fmin": (_ALL, _extreme("min", "minnumf")),
    "fmax": (_ALL, _extreme("max", "maxnumf")),
    "isnan": (_ALL, _is_nan),
    "isinf": (_ALL, _is_infinite),
    "isfinite": (_ALL, lambda a: ~(_is_nan(a) | _is_infinite(a))),
    "signbit": ("f", _sign_bit),
    "copysign": ("f", _elementary("copysign")),
    "heaviside": ("f", lambda a, b: a.unless(a > 0, 1).unless(a < 0, 0).unless(a.equals(0), b)),
    "nextafter": ("f", _next_after),
    "ldexp": ("f", _ldexp),
    "frexp": ("f", _frexp),
    "modf": ("f", _modf),
    "floor": (_REAL, _rounding("floor")),
    "ceil": (_REAL, _rounding("ceil")),
    "trunc": (_REAL, _rounding("trunc")),
    "rint": (_ALL, _rounding("roundeven")),
    "hypot": ("f", _hypot),
    "logaddexp": ("f", _log_add_exp("math.exp", math.e)),
    "logaddexp2": ("f", _log_add_exp("math.exp2", 2)),
    "log2": ("fc", _logarithm("log2", 2)),
    "log10": ("fc", _logarithm("log10", 10)),
    "sinh": ("fc", _hyperbolic("sinh", "sin", -1j)),
    "cosh": ("fc", _hyperbolic("cosh", "cos", 1)),
    **dict.fromkeys(("degrees", "rad2deg"), ("f", lambda a: a * (180 / math.pi))),
    **dict.fromkeys(("radians", "deg2rad"), ("f", lambda a: a * (math.pi / 180))),
    **{
        name: ("fc", _elementary(name))
        for name in ("exp", "expm1", "log", "sin", "cos", "tan", "tanh")
    },
    **{name: ("f", _elementary(name)) for name in ("cbrt", "exp2")},
    "sqrt": _real_or_complex("sqrt", lambda z: _root(z.real, z.imag)),
    "log1p": _real_or_complex("log1p", _complex_log1p),
    "arcsin": _real_or_complex("asin", _circular(_complex_asinh)),
    "arccos": _real_or_complex("acos", _complex_acos),
    "arctan": _real_or_complex("atan", _circular(_complex_atanh)),
    "arcsinh": _real_or_complex("asinh", _complex_asinh),
    "arccosh": _real_or_complex("acosh", _complex_acosh),
    "arctanh": _real_or_complex("atanh", _complex_atanh),
    "arctan2": ("f", _elementary("atan2")),
}
EMITTERS["float_power"] = EMITTERS["power"]
