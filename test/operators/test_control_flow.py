"""Branches and loops."""

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import compute

from .oracle import check, check_functions, each, pairs

pytestmark = pytest.mark.usefixtures("on_native")

COLUMNS = pairs(np.array([-4, 0, 1, 3, 6, 27]), np.array([-3, 0, 1, 2, 9]))
TABLE = np.array([3, 1, 4, 1, 5, 9, 2, 6])


def test_conditions():
    def ladder(x, y):
        if x < 0:
            return -1
        if x == y:
            return 0
        elif x > y > 0:  # noqa: RET505
            x += 100
        else:
            y = -y
        return x + y

    def guarded(x, y):
        return 0 <= x < len(TABLE) and TABLE[x] > y

    def matched(x, y):
        match x:
            case 0 | 1:
                return 10
            case 3 if y:
                return 20
            case other:
                return other

    functions = [ladder, guarded, matched, lambda x, y: x and y, lambda x, y: x or y or 7]
    functions += [lambda x, y: 0 < x <= y != 9, lambda x, y: (z := x - y) * z if not x & y else y]
    check_functions(functions, *COLUMNS)


def test_loops():
    def collatz(x, y):
        steps = 0
        while x > 1:
            x = 3 * x + 1 if x % 2 else x // 2
            steps += 1
        return steps

    def nested(x, y):
        total = 0
        for i in range(x):
            for j in range(i, y):
                if j == 5:
                    break
                if (i + j) % 3 == 0:
                    continue
                total += i * j
            else:
                total += 1000
                continue
            if total > 1500:
                return -total
        return total

    def search(x, y):
        while True:
            for k, value in enumerate(TABLE):
                if value == x:
                    return k
            x -= 1
            if x < y:
                break
        return -1

    def swapping(x, y):
        for _ in range(5):
            x, y = y, x + y
        return x, y

    def last_index(x, y):
        i = -1
        for i in range(y, x, 2):
            i += 100
        return i

    def previous(x, y):
        total = 0
        for i in range(x):
            if i:
                total += last  # noqa: F821
            last = i * y  # noqa: F841
        return total

    def stepping(x, y):
        return sum(range(x, y, y - 4)) + len(range(y, x, y - 4))

    check_functions([collatz, nested, search, swapping, last_index, previous, stepping], *COLUMNS)


def test_loops_over_sequences():
    steps = (abs, lambda v: v * 3, np.negative)
    odd = range(1, 9, 2)

    def digits(items):
        total = 0
        for item in items:
            total = (total * 10 + item) % 1000003
        return total

    def functions(x, y):
        for step in steps:
            x = step(x - y)
            if x == 3:
                break
        return x

    def zipped(x, y):
        total = 0
        for k, (a, b, c) in enumerate(zip(TABLE[y:], (x, 2.5, y), odd, strict=False), start=x):
            total += k * a + b * c
        return float(total)

    def halving(x, y):
        part = TABLE
        while len(part) > 1:
            part = part[len(part) // 2 :] if x & 1 else part[: len(part) // 2]
            x >>= 1
        return part[0]

    window, chosen = slice(1, None, 3), {1, 27}
    others = [halving, lambda x, y: digits(TABLE[window]), lambda x, y: x in chosen]
    others += [lambda x, y: digits(TABLE[x:y]), lambda x, y: digits(TABLE[y:x:-2])]
    others += [lambda x, y: digits(reversed(TABLE[:x][1:])), lambda x, y: digits(odd[y:])]
    others += [lambda x, y: digits([x, y, 1]), lambda x, y: digits(reversed((x, y)))]
    others += [lambda x, y: max(TABLE[y:]) - min(TABLE[: x + 5]), lambda x, y: x in TABLE]
    others += [lambda x, y: max(zip(TABLE, odd, strict=False)), lambda x, y: min(reversed(odd))]
    check_functions([functions, zipped, *others], *COLUMNS)


def test_ranges_near_the_limits():
    x = np.array([-(2**63), -5, 2**63 - 3])
    check(["len(range(x, 2**63 - 1, 2**62))", "len(range(x, -(2**63), -(2**62)))"], x)
    check(["len(range(2**63 - 1, x))", "len(TABLE[x : 2**63 - 1 : 2])"], x, scope={"TABLE": TABLE})


def test_values_promote_where_paths_meet():
    def accumulate(x):
        total = 0
        for _ in range(3):
            total += x
        return total

    def widen(x):
        for _ in range(2):
            x = x / 2
        return x

    def rebind(x):
        x = x, x
        x = x[0] > 1
        return x + 0.5

    x = np.array([1, 100], "i1")
    expressions = ["accumulate(x)", "accumulate(np.float32(x))", "accumulate(x * 1j)", "widen(x)"]
    check([*expressions, "rebind(x)", "x if x else 0", "np.float32(x) or 0.5"], x, scope=locals())
    check(["x if x > 1 else 1000", "x if x > 1 else 0.5", "x if x > 1 else x / 4"], x, types=False)


def test_a_side_that_is_never_taken_is_not_compiled():
    def scale(x, factor=None, mode="double"):
        if factor is not None:
            return x * factor
        if mode == "double":
            return x * 2
        raise ValueError(mode)

    assert each(lambda i: scale(i) + scale(i, 10), 3) == [0, 12, 24]


def test_a_loop_whose_condition_turns_out_constant():
    def op(i):
        if i > 5:
            while np.int8(1):
                TABLE[0] = 0
        return i

    assert each(op, 2) == [0, 1]


def test_a_long_function():
    """Its jumps and constants need more than a byte."""
    body = "".join(f"        total += x * {k}.5\n" for k in range(300))
    scope = {}
    head = "def long(x, y):\n    total = 0.0\n    for _ in range(y):\n"
    exec(f"{head}{body}    return round(total, ndigits=0)", scope)
    check_functions([scope["long"]], *COLUMNS)


def test_control_flow_in_a_transform():
    def gcd(a, b):
        while b:
            a, b = b, a % b
        return a

    a, b = np.arange(5000, dtype="i4"), np.arange(5000, dtype="i4")[::-1] * 3
    out = np.zeros_like(a)
    compute.binary_transform(d_in1=a, d_in2=b, d_out=out, op=gcd, num_items=len(a))
    np.testing.assert_array_equal(out, np.gcd(a, b))


def test_an_early_return_skips_stores():
    out = np.zeros(6, "i4")

    def op(i):
        if i % 2:
            return
        out[i] = 1

    cccl_mlir.bulk(6, op)
    assert out.tolist() == [1, 0, 1, 0, 1, 0]
