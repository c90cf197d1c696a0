"""Arrays of records under `jit`, as a table's rows."""

import numpy as np
import pytest

from cccl_mlir import UnsupportedError, jit

from .test_against_numpy import RNG, assert_alike

ROW = np.dtype([("id", "u2"), ("price", "f8"), ("at", [("x", "f4"), ("y", "i1")])], align=True)


def draw(n):
    rows = np.zeros(n, ROW)
    for column in rows["id"], rows["price"], rows["at"]["x"], rows["at"]["y"]:
        column[:] = RNG.integers(100, size=n)
    return rows


def query(rows):
    dear = rows[rows["price"] > 50]
    by_id = rows[np.argsort(rows["id"], stable=True)]
    return dear, by_id[::-2], (dear["at"]["x"] * dear["id"]).sum(), rows["at"], rows[3]["id"]


def test_fields_are_read_and_rows_are_moved():
    rows = draw(300)
    assert_alike(jit(query)(rows), query(rows))
    assert_alike(jit(lambda table: table.price * 2)(rows.view(np.recarray)), rows["price"] * 2)


def set_field(rows):
    rows = rows.copy()
    rows["id"] = 0


@pytest.mark.devices("host")
@pytest.mark.parametrize(
    ("function", "kind", "message"),
    [
        (lambda rows: rows["key"], ValueError, "no field is named 'key'; there are id, price, at"),
        (set_field, UnsupportedError, "updating a field"),
        (lambda rows: np.sort(rows), TypeError, "keys must be numbers"),
    ],
)
def test_errors(function, kind, message):
    with pytest.raises(kind, match=message):
        jit(function)(draw(3))
