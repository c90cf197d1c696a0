"""Built-in functions that are written as operators, and are compiled with the user's."""

import math
from typing import Any

import numpy as np


def range_length(start: Any, stop: Any, step: Any) -> Any:
    low, high = (start, stop) if step > 0 else (stop, start)
    # The distance may not fit a signed integer.
    length = np.uint64(high - low - 1) // np.uint64(abs(step)) + 1
    return int(np.int64(length)) if low < high and step else 0


def _slice_bound(bound: Any, length: Any, lowest: Any) -> Any:
    return max(bound + length, lowest) if bound < 0 else min(bound, length + lowest)


def slice_positions(length: Any, start: Any, stop: Any, step: Any) -> Any:
    """The first position and the number of them."""
    lowest = 0 if step > 0 else -1
    first, end = (0, length) if step > 0 else (length - 1, -1)
    if start is not None:
        first = _slice_bound(start, length, lowest)
    if stop is not None:
        end = _slice_bound(stop, length, lowest)
    return first, len(range(first, end, step))


def integer_power(base: Any, exponent: Any) -> Any:
    power = base.dtype.type(1)
    if exponent < 0:
        # The quotient, rounded towards zero.
        return (base if exponent & 1 else power) if abs(base) == 1 else 0
    while exponent:
        if exponent & 1:
            power *= base
        base *= base
        exponent >>= 1
    return power


def gcd(a: Any, b: Any) -> Any:
    while b:
        a, b = b, np.fmod(a, b)
    return abs(a)


def lcm(a: Any, b: Any) -> Any:
    return abs(a // gcd(a, b)) * abs(b)


def factorial(n: Any) -> Any:
    return product(range(2, n + 1))


def integer_root(n: Any) -> Any:
    root = min(int(math.sqrt(n)), 0xFFFFFFFF)
    return root - 1 if root and root > n // root else root


def _stirling_series(x: Any) -> Any:
    """log(gamma(x)) - (x - 0.5) * log(x) + x, for x of at least 16."""
    y = 1 / (x * x)
    series = 1 / 12 - y * (1 / 360 - y * (1 / 1260 - y * (1 / 1680 - y * (1 / 1188))))
    return math.log(2 * math.pi) / 2 + series / x


def _zeta_less_one(k: int) -> float:
    """By Euler and Maclaurin's formula."""
    n = 200
    tail = n / (k - 1) + 1 / 2 + k / (12 * n) - k * (k + 1) * (k + 2) / (720 * n**3)
    return math.fsum([*(j**-k for j in range(2, n)), tail * n**-k])


# Of log(gamma(2 + z)) / z, from the highest power down.
_TAYLOR = (*((-1) ** k * _zeta_less_one(k) / k for k in range(28, 1, -1)), 1 - np.euler_gamma)


def _log_gamma_near_two(z: Any) -> Any:
    """log(gamma(2 + z)), for z within 0.5 of zero."""
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * z + coefficient
    return series * z


def _step_from_two(x: Any, value: Any) -> Any:
    """`value` * gamma(x) / gamma(2 + z), as a numerator and a denominator."""
    whole = np.rint(x)
    for k in range(1, int(whole) - 1):
        value *= x - k
    return value, 1.0 if whole > 1 else x if whole else x * (x + 1)


def _sine_of_half_turns(x: Any) -> Any:
    whole = np.rint(x)
    return math.sin(math.pi * (x - whole)) * (1 - 2 * (whole % 2))


def gamma(x: Any) -> Any:
    if math.isnan(x) or (x < 0 and x == np.floor(x)):
        return math.nan
    y = min(-x if x < 0 else x, 172.0)
    above, below = _step_from_two(y, math.exp(_log_gamma_near_two(y - np.rint(y))))
    if x < 0:
        return -math.pi / (x / below * _sine_of_half_turns(x)) / above
    return above / below


def log_gamma(x: Any) -> Any:
    y = abs(x)
    if math.isinf(x):
        return math.inf
    if y < 1e-20:
        return -math.log(y)
    if y < 16:
        above, below = _step_from_two(y, 1.0)
        value = _log_gamma_near_two(y - np.rint(y)) + math.log(above) - math.log(below)
    else:
        value = (y - 0.5) * math.log(y) - y + _stirling_series(y)
    return math.log(math.pi / abs(x * _sine_of_half_turns(x))) - value if x < 0 else value


def round_to(x: Any, places: Any) -> Any:
    scale = 10.0 ** abs(places)
    return np.rint(x * scale) / scale if places >= 0 else np.rint(x / scale) * scale


def is_close(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    # The difference of two integers could wrap.
    a, b = a + 0.0, b + 0.0
    gap = abs(a - b)
    return a == b or (gap < math.inf and gap <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def numpy_is_close(
    a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: Any = False
) -> Any:
    b = b + 0.0
    is_near = (abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b)
    return is_near | (a == b) | (np.isnan(a) & np.isnan(b) & equal_nan)


def clip(a: Any, min: Any = None, max: Any = None) -> Any:
    if min is not None:
        a = np.maximum(a, min)
    return a if max is None else np.minimum(a, max)


def angle(z: Any) -> Any:
    return np.arctan2(z.imag, z.real)


def total(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def product(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def any_of(items: Any) -> Any:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any) -> Any:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def contains(items: Any, wanted: Any) -> Any:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def best_of(better: Any, items: Any) -> Any:
    is_first = True
    for item in items:
        if is_first:
            best, is_first = item, False
        else:
            best = better(best, item)
    return best
