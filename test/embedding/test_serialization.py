"""Programs as bytes."""

import os
import subprocess
import sys

import pytest

import cccl_mlir

from .conftest import ROOT
from .programs import PIPELINE, SORT_IN_PLACE, check_pipeline, draw

FROZEN = ROOT / "test" / "Frozen" / "0.1"
CHILD = """
import sys, numpy, cccl_mlir
program = cccl_mlir.deserialize(sys.stdin.buffer.read())
totals, total = program(numpy.array([3, 1, 2], "i4"))
print(program.device, program.reused, totals.tolist(), total)
"""


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.setenv("CCCL_MLIR_CACHE_SIZE", "0")


@pytest.fixture
def data():
    return cccl_mlir.compile(SORT_IN_PLACE, device="host").serialize()


def test_another_process_needs_no_toolkit(device):
    printed = subprocess.check_output(
        [sys.executable, "-c", CHILD],
        input=cccl_mlir.compile(PIPELINE, device=device).serialize(),
        env=os.environ | {"CCCL_MLIR_CUDA_ROOT": "/nowhere", "CCCL_MLIR_DEVICE": "sim"},
    )
    assert printed.decode() == f"{device} True [5, -1, 23] 6\n"


def test_the_bytes_survive_a_round_trip(data):
    assert cccl_mlir.deserialize(memoryview(data)).serialize() == data


def test_a_program_of_the_first_release_is_compiled_again(device):
    program = cccl_mlir.deserialize((FROZEN / f"pipeline-{device}.program").read_bytes())
    assert (program.device, program.reused) == (device, False)
    check_pipeline(program(draw(3000)), draw(3000))
    assert cccl_mlir.deserialize(program.serialize()).reused


@pytest.mark.parametrize("name", ["pipeline.mlir", "pipeline.mlirbc"])
def test_ir_of_the_first_release(device, name):
    program = cccl_mlir.compile((FROZEN / name).read_bytes(), device=device)
    check_pipeline(program(draw(3000)), draw(3000))


def test_any_damage_is_an_error(data):
    for i in [*range(64), *range(64, len(data), 37)]:
        flipped = data[:i] + bytes([data[i] ^ 1]) + data[i + 1 :]
        for damaged in (data[:i], flipped, data + data[i : i + 1]):
            with pytest.raises(ValueError, match="serialized program"):
                cccl_mlir.deserialize(damaged)


def test_a_later_format(data):
    with pytest.raises(ValueError, match="has format 2, but this release reads formats up to 1"):
        cccl_mlir.deserialize(data[:16] + b"\2" + data[17:])


def test_other_things():
    with pytest.raises(ValueError, match="not a serialized program"):
        cccl_mlir.deserialize(SORT_IN_PLACE.encode())
    with pytest.raises(TypeError, match="expected bytes, found str"):
        cccl_mlir.deserialize("program.bin")
