"""`print` and f-strings, against what Python prints."""

import math

import numpy as np
import pytest

import cccl_mlir

pytestmark = pytest.mark.usefixtures("on_device")


def check_output(capfd, count, op):
    for i in range(count):
        op(i)
    expected = capfd.readouterr().out
    cccl_mlir.bulk(count, op)
    assert sorted(capfd.readouterr().out.splitlines()) == sorted(expected.splitlines())


def test_numbers(capfd):
    signed = np.array([-(2**63), -1, 0, 2**63 - 1])
    unsigned, small = signed.view("u8"), signed.astype("i1")
    floats = np.array([0.1, -0.0, 2.0, 1e15, 1e16, 1.5e-7, math.inf, -math.inf, -math.nan, 1e300])
    singles = np.array([0.1, -3, 1234.5, math.nan], "f4")

    def op(i):
        k = i % 4
        print(signed[k], unsigned[k], small[k], small[k] < 0)
        print(floats[i], singles[k], np.float16(i / 4))
        print(complex(i + 1, -1.5), complex(0, i), np.complex64(complex(-0.5, k)))

    check_output(capfd, len(floats), op)


def test_text(capfd):
    label = "100% 'é' \\ \"%d\"\t"

    def op(i):
        print()
        print(label, i, None, 1.5, True)
        print(i, i + 1, sep="%s", end="!\n", flush=True)
        print((i, "a", (i > 0,), (), [i]), *(i, 2))
        print(f"{label}{i}{{}} {i / 2} {f'<{i}>'} {'text':>6}")
        print(f"{i=} {i!s} {label!r}")

    check_output(capfd, 2, op)


def test_formats(capfd):
    values = np.array([-255, 0, 7, 2**40])

    def op(i):
        n, x = values[i], values[i] / 8
        print(f"{n:d}|{n:6}|{n:+d}|{n:06d}|{n: d}|{n:.2f}|{np.uint8(n):4}|{np.uint8(n):+d}")
        print(f"{x:.3f}|{x:10.2e}|{x:g}|{x:+08.1f}|{x:.4G}|{-x * math.inf:.1f}")
        print(f"{n:x}|{n:X}|{n:o}|{n:08x}")
        print(f"{np.uint8(n):4x}|{np.uint64(abs(n)):016X}")

    with np.errstate(invalid="ignore"):
        check_output(capfd, len(values), op)


def test_a_long_line(capfd):
    numbers = (*range(40), *(k / 2 for k in range(6)))
    check_output(capfd, 1, lambda i: print(*numbers))


def test_output_keeps_its_place_among_that_of_python(capfd):
    print("before")
    cccl_mlir.bulk(1, lambda i: print("during", i))
    print("after")
    assert capfd.readouterr().out == "before\nduring 0\nafter\n"
