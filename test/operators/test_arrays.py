"""Indexing, stores, records and atomics, against the same operator run in a Python loop."""

import itertools

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import atomic, compute

from .oracle import BFLOAT16, check, each, pairs

pytestmark = pytest.mark.usefixtures("on_device")


def check_effects(shape, op, *arrays):
    """`op` takes the arrays and then the indices."""
    expected = [array.copy() for array in arrays]
    for index in itertools.product(*map(range, shape)):
        op(*expected, *index)
    cccl_mlir.bulk(shape, lambda *index: op(*arrays, *index))
    for found, wanted in zip(arrays, expected, strict=True):
        np.testing.assert_array_equal(found, wanted)


CUBE = np.arange(4 * 6 * 5, dtype="i4").reshape(4, 6, 5)
LAYOUTS = {
    "C": CUBE,
    "F": np.asfortranarray(CUBE),
    "strided": CUBE[::-1, 1::2, ::-2],
    "broadcast": np.broadcast_to(CUBE[1, :, :1], CUBE.shape),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reading(on_native, layout):
    expressions = ["a[x, y, -1]", "a[x][y][0]", "a[x, y][-2]", "a[(y, x, y)]", "a[:, x][y, 1]"]
    expressions += ["a[1:, ::-1][y, x, 0]", "a[np.uint8(abs(x)), np.int8(y), 0]", "a.shape"]
    expressions += ["a[x].shape", "a.size", "a[x:, y].size", "a.ndim", "a[x].ndim", "len(a[x])"]
    expressions += ["sum(a[x, :, y])", "a.dtype.type(x)", "a.shape[y]", "scalar[()]"]
    expressions += ["a[..., y][x, 0]", "a[x, ..., y][1]", "a[x, y, ...][0]"]
    values = np.array([-3, -1, 0, 2])
    check(expressions, *pairs(values, values), scope={"a": LAYOUTS[layout], "scalar": np.array(4)})


def test_storing():
    def op(out, flags, cube, i, j):
        out[i, -1 - j] = cube[i, j, 0] * 1.5
        out[i][-1 - j] += j
        row = flags[i]
        row[j] = (i + j) % 3
        cube[i, j, 1], cube[i, j, 2] = cube[i, j, 2], cube[i, j, 1]
        a, b = cube[i, j, 3:]
        cube[i, j, 3] = a * b

    out = np.zeros((6, 8), "i2").T[::2]
    check_effects((4, 6), op, out, np.zeros((4, 6), bool), CUBE.copy())


def test_a_store_is_seen_through_another_view():
    whole = np.zeros((3, 2), "i8")
    column = whole[:, 1]

    def op(i):
        before = column[i]
        whole[i, 1] = i + 1
        whole[i, 0] = column[i] * 10 + before

    cccl_mlir.bulk(3, op)
    assert whole.tolist() == [[10, 1], [20, 2], [30, 3]]


def test_shapes():
    count = np.zeros(1, "i4")
    for shape in 0, 1, np.int8(3), 1000, (), (2, 0), (3, 5), (2, 3, 4):
        count[0] = 0
        cccl_mlir.bulk(shape, lambda *_: atomic.add(count, 0, 1))
        assert count[0] == np.prod(shape)


@compute.gpu_struct
class Point:
    x: np.float32
    y: np.int16


@compute.gpu_struct
class Body:
    tag: np.uint8
    at: Point
    mass: np.float64


PADDED = np.dtype({"names": ["a", "b"], "formats": ["i4", "f4"], "offsets": [0, 8], "itemsize": 16})


def test_fields():
    def op(bodies, padded, out, i):
        body = bodies[i]
        body["mass"] = i / 2
        bodies[i]["at"]["x"] += body["mass"] + body["tag"]
        bodies["tag"][i] = i + 250
        body[1][1] = -i
        padded[i] = i, body["at"]["x"]
        a, b = padded[i]
        padded[i][-1] = a + b + len(body)
        out[i] = padded[i]

    bodies = np.ones(4, Body.dtype)
    check_effects((4,), op, bodies, np.zeros(4, PADDED), np.zeros(4, PADDED))


def test_fields_of_packed_records():
    def op(records, i):
        records[i] = records[i]["b"] + i, records[i]["a"] / 2

    check_effects((3,), op, np.array([(1, 2), (3, 4), (5, 6)], [("a", "u1"), ("b", "f8")]))


def test_making_records():
    origin = Point(0.5, 3)
    points = np.array([(1, 2), (-3, 4), (5, 6)], Point.dtype)
    bodies = np.zeros(3, Body.dtype)

    def op(point):
        at = point if point.x > 0 else Point(y=origin.y, x=origin.x)
        for _ in range(point.y // 4):
            at = Point(at.x * 2, at[1] + 1)
        return Body(point == points[0], at, mass=point.x / 2)

    compute.unary_transform(d_in=points, d_out=bodies, op=op, num_items=3)
    assert bodies.tolist() == [(1, (1, 2), 0.5), (0, (1, 4), -1.5), (0, (10, 7), 2.5)]

    def move(i):
        bodies[i].at.y += 10
        bodies[i].mass = bodies.tag[i]
        if i == 1:
            bodies[i].at = origin

    cccl_mlir.bulk(3, move)
    assert bodies.tolist() == [(1, (1, 12), 1), (0, (0.5, 3), 0), (0, (10, 17), 0)]


def test_choosing_between_records():
    points = np.array([(1, 2), (-3, 4), (5, 6)], Point.dtype)

    def highest(i):
        best = points[0]
        for point in points[: i + 1]:
            if point.x > best.x:
                best = point
        return best.y if i else Point(0, 9).y

    assert each(highest, 3) == [9, 2, 6]


@pytest.mark.parametrize("dtype", [*map(np.dtype, "bHiIlLefd"), BFLOAT16], ids=str)
def test_atomics(dtype):
    def op(cells, i):
        atomic.add(cells, (0, i % 2), 1)
        atomic.sub(cells[1], -1, i % 2)
        atomic.min(cells, (2, 0), np.int64(i - 3).astype(cells.dtype))
        atomic.max(array=cells, index=(2, 1), value=np.int64(i - 3).astype(cells.dtype))
        if cells.dtype.kind in "iu":
            atomic.and_(cells, (3, 0), 127 - (i & 5))
            atomic.or_(cells, (3, 1), i & 18)
            atomic.xor(cells, (4, 0), i)

    check_effects((99,), op, np.full((5, 2), 77, dtype))


@pytest.mark.parametrize("dtype", ["i4", "u8", "f4", "i1"])
def test_atomics_give_the_old_value(dtype):
    count = 100
    cells, old = np.zeros(4, dtype), np.zeros((3, count), dtype)

    def op(i):
        old[0, i] = atomic.add(cells, 0, 1)
        old[1, i] = atomic.exch(cells, 1, i + 1)
        old[2, i] = atomic.cas(cells, 2, 0, i + 1)
        seen = 0
        while (found := atomic.cas(cells, 3, seen, seen + 1)) != seen:
            seen = found

    cccl_mlir.bulk(count, op)
    assert sorted(old[0]) == [*range(count)]
    assert sorted([*old[1], cells[1]]) == [*range(count + 1)]
    assert np.flatnonzero(old[2] != cells[2]).tolist() == [cells[2] - 1]
    assert cells[3] == count


def test_atomics_on_a_field():
    def op(points, i):
        atomic.add(points["x"], i % 2, 0.5)
        atomic.max(points[0], "y", i)

    check_effects((50,), op, np.zeros(2, Point.dtype))
