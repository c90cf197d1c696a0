"""Made algorithms as bytes."""

import io
import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from cccl_mlir import compute
from cccl_mlir.compute import OpKind, ProxyArray, SortOrder

from .cases import CASES, make
from .support import host_only, out

FROZEN = Path(__file__).parents[1] / "Frozen" / "0.1" / "reduce_into-host.algorithm"
INTS = ProxyArray(np.int32)
CHILD = """
import pickle, sys
import numpy as np
from cccl_mlir import _programs, compute

_programs.compile = None
blob, pickled = pickle.load(sys.stdin.buffer)
x, y, amount = np.int32([3, 1, 2]), np.zeros(3, "i4"), 10
compute.deserialize(blob)(d_in_keys=x, d_out_keys=y, num_items=3)
pickle.loads(pickled)(d_in=y, d_out=x, op=lambda v: v + amount, num_items=3)
print(x.tolist(), [program.reused for program in _programs._programs.values()])
"""


def test_another_process_compiles_nothing(xp):
    amount = 1
    sort = compute.make_radix_sort(d_in_keys=INTS, d_out_keys=INTS, order=SortOrder.DESCENDING)
    add = compute.make_unary_transform(d_in=INTS, d_out=INTS, op=lambda x: x + amount)
    printed = subprocess.check_output(
        [sys.executable, "-c", CHILD],
        input=pickle.dumps((compute.serialize(sort), pickle.dumps(add))),
        env=os.environ | {"CCCL_MLIR_CACHE_SIZE": "0"},
    )
    assert printed.decode().strip() == "[13, 12, 11] [True, True]"


@host_only
@pytest.mark.parametrize("name", CASES)
def test_round_trip(xp, name):
    case = CASES[name](100)
    blob = compute.serialize(make(name, xp.place(case)))
    loaded = compute.deserialize(blob)
    assert loaded.serialize() == blob
    xp.check(loaded, **case)


@host_only
def test_numpy_values_as_settings(xp):
    made = compute.make_reduce_into(d_in=INTS, d_out=INTS, op=OpKind.MAXIMUM, commutative=np.True_)
    xp.check(
        pickle.loads(pickle.dumps(made)), d_in=np.int32([1, 5]), d_out=out([5], "i4"), num_items=2
    )


def test_code_for_other_gpus_is_stored_with_no_gpu():
    made = compute.make_reduce_into(d_in=INTS, d_out=INTS, op=OpKind.PLUS, compute_capability=90)
    assert compute.deserialize(made.serialize()).get_cubin() == made.get_cubin()


@host_only
def test_bytes_of_the_first_release(xp):
    loaded = compute.deserialize(FROZEN.read_bytes())
    arguments = {"d_out": out([10], "i8"), "h_init": np.int64([4]), "num_items": 3}
    xp.check(loaded, d_in=np.int32([1, 2, 3]), op=OpKind.PLUS, **arguments)
    xp.check(loaded, d_in=np.int32([1, 2, 3]), **arguments)
    with pytest.raises(TypeError, match="made for int32"):
        xp.check(loaded, d_in=np.int16([1, 2, 3]), **arguments)


def test_damaged_bytes():
    blob = FROZEN.read_bytes()
    whole = compute.deserialize(blob).serialize()
    for size in 0, 10, len(blob) // 2, len(blob) - 1:
        with pytest.raises(ValueError, match="damaged"):
            compute.deserialize(blob[:size])
    refused = 0
    for i in [*range(600), *range(600, len(blob), 97), *range(len(blob) - 300, len(blob))]:
        try:
            loaded = compute.deserialize(blob[:i] + bytes([blob[i] ^ 0x55]) + blob[i + 1 :])
        except ValueError:
            refused += 1
        else:
            # ZIP has fields that nothing reads.
            assert loaded.serialize() == whole
    assert refused > 600


@pytest.mark.parametrize(
    "changes", [{"format": 2}, {"algorithm": "fft"}, {"defaults": {"op": "POWER"}}]
)
def test_bytes_of_a_later_release(changes):
    changed = io.BytesIO()
    with zipfile.ZipFile(FROZEN) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | changes) if "json" in name else data)
    with pytest.raises(ValueError, match="needs a later release"):
        compute.deserialize(changed.getvalue())


def test_wrong_types():
    with pytest.raises(TypeError, match="expected bytes"):
        compute.deserialize("text")
    with pytest.raises(TypeError, match="what make_"):
        compute.serialize(compute.reduce_into)
