"""Running expressions and functions in an operator and in Python, and comparing the two."""

import cmath
import itertools
import math
import operator
import warnings

import ml_dtypes
import numpy as np

import cccl_mlir

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
INTEGERS = [np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)]
FLOATS = [np.dtype("f2"), BFLOAT16, np.dtype("f4"), np.dtype("f8")]
COMPLEXES = [np.dtype("c8"), np.dtype("c16")]
DTYPES = [np.dtype("?"), *INTEGERS, *FLOATS, *COMPLEXES]

MODULES = {"np": np, "math": math, "cmath": cmath, "operator": operator, "ml_dtypes": ml_dtypes}


def edges(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        low, high, bits = np.iinfo(dtype).min, np.iinfo(dtype).max, 8 * dtype.itemsize
        values = {low, low + 1, -7, -2, -1, 0, 1, 2, 3, 12, bits - 1, bits, high // 2 + 1, high}
        return np.array(sorted(x for x in values if x >= low), dtype)
    if dtype.kind == "c":
        return np.array([0, 1, -1, 2j, -0.5j, 1.5 + 2j, -3 + 0.25j, -0.75 - 4j, 2 - 1j], dtype)
    info = ml_dtypes.finfo(dtype)
    sizes = [0.0, info.smallest_subnormal, 0.1, 0.5, 1, 1.5, 2.5, 3, 20.25, info.max, math.inf]
    return np.array([*(sign * float(x) for x in sizes for sign in (1, -1)), math.nan], dtype)


def pairs(first, second):
    """Two columns that hold each value of one beside each of the other."""
    return np.repeat(first, len(second)), np.tile(second, len(first))


def leaves(value, path=""):
    if isinstance(value, tuple):
        return [leaf for i, part in enumerate(value) for leaf in leaves(part, f"{path}[{i}]")]
    # np.where gives an array of no dimensions.
    return [(path, value[()] if isinstance(value, np.ndarray) else value)]


def evaluate(function, rows):
    """The results by row. Where Python raises, an operator's result is not compared."""
    results = {}
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        for i, row in enumerate(rows):
            try:
                results[i] = function(*row)
            except (ArithmeticError, ValueError):
                continue
    return results


def signature(number):
    """Tells the dtypes apart, and a number of Python's own from NumPy's."""
    zero = number * False
    return (number * np.True_).dtype, (zero * np.int8(1)).dtype, (zero * np.float16(1)).dtype


def differences(found, expected, ulps, zero_signs):
    if expected.dtype.kind in "biu":
        return found != expected
    info = ml_dtypes.finfo(expected.dtype)
    with np.errstate(all="ignore"):
        wide = "c16" if expected.dtype.kind == "c" else "f8"
        a, b = found.astype(wide), expected.astype(wide)
        same = (a == b) | (np.isnan(a) & np.isnan(b))
        if zero_signs and wide == "f8":
            same &= (b != 0) | (np.signbit(a) == np.signbit(b))
        unit = np.maximum(abs(b) * float(info.eps), float(info.smallest_subnormal))
        return ~(same | ((a != b) & np.isfinite(b) & (abs(a - b) <= ulps * unit)))


def check(expressions, *columns, ulps=0, zero_signs=True, types=True, scope=None, reference=None):
    """Compare expressions of x, y and z, and their types, all in one operator.

    `ulps` and `zero_signs` may be functions of the expression.
    `reference` replaces names for Python.
    """
    scope = {**MODULES, **(scope or {})}
    names = "xyz"[: len(columns)]
    rows = list(zip(*columns, strict=True))
    lines = [f"{name} = _columns[{k}][_i]" for k, name in enumerate(names)]
    cases, counts = [], {}
    for expression in expressions:
        function = eval(f"lambda {', '.join(names)}: {expression}", {**scope, **(reference or {})})
        results = evaluate(function, rows)
        assert results, f"Python never gives a result for {expression}"
        lines.append(f"_r = {expression}")
        for leaf in zip(*map(leaves, results.values()), strict=True):
            path, values = leaf[0][0], [value for _, value in leaf]
            expected = np.array(values)
            assert expected.dtype != object, f"{expression} is beyond 64 bits"
            row = next(counts.setdefault(expected.dtype, itertools.count()))
            lines.append(f"_out_{expected.dtype}[{row}, _i] = _r{path}")
            if types:
                scope[f"_types_{len(cases)}"] = signature(type(values[0])(1))
                lines.append(f"_typed[{len(cases)}] = _signature(_r{path}) == _types_{len(cases)}")
            cases.append((expression, path, list(results), expected, row))

    for dtype, count in counts.items():
        scope[f"_out_{dtype}"] = np.full((next(count), len(rows)), 77).astype(dtype)
    typed = np.full(len(cases), not types)
    scope |= {"_columns": columns, "_typed": typed, "_signature": signature}
    exec("def _op(_i):\n" + "".join(f"    {line}\n" for line in lines), scope)
    cccl_mlir.bulk(len(rows), scope["_op"])

    faults = []
    for is_typed, (expression, path, kept, expected, row) in zip(typed, cases, strict=True):
        found = scope[f"_out_{expected.dtype}"][row, kept]
        limits = (x(expression) if callable(x) else x for x in (ulps, zero_signs))
        if not is_typed:
            faults.append(f"{expression}{path} does not have Python's type ({expected.dtype})")
        for k in np.flatnonzero(differences(found, expected, *limits))[:3]:
            at = ", ".join(map(str, rows[kept[k]]))
            faults.append(f"{expression}{path} at {at}: {found[k]}, not {expected[k]}")
    assert not faults, "\n".join(faults)


def check_functions(functions, *columns, **options):
    """Compare the values only, since an operator promotes them where paths meet."""
    scope = {f"{getattr(f, '__name__', 'f').strip('<>')}_{k}": f for k, f in enumerate(functions)}
    calls = [f"{name}({', '.join('xyz'[: len(columns)])})" for name in scope]
    check(calls, *columns, scope=scope, **{"types": False, **options})


def accepted(expressions, *columns, scope=None):
    """Those that Python takes for the columns' dtypes."""
    names, kept = ", ".join("xyz"[: len(columns)]), []
    for expression in expressions:
        function = eval(f"lambda {names}: {expression}", {**MODULES, **(scope or {})})
        try:
            if evaluate(function, zip(*columns, strict=True)):
                kept.append(expression)
        except TypeError:
            continue
    return kept


def each(op, count=1, dtype=np.int64):
    """`op(i)` for each index."""
    out = np.zeros(count, dtype)

    def store(i):
        out[i] = op(i)

    cccl_mlir.bulk(count, store)
    return out.tolist()
