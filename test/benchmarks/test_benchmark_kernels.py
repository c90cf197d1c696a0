"""What makes the rows fast, as far as it can be seen with no GPU."""

import os
import re
import shutil
import struct
import subprocess

import pytest
from bench.options import select_rows
from bench.table import ROWS
from bench.tuning import ENTRIES, TABLE

# The kernels that each row may launch, and whether it streams its input as 16-byte vectors.
KERNELS = {
    "transform-f32": (1, True),
    "reduce-f32": (1, True),
    "reduce-u8": (1, True),
    "scan-f32": (1, True),
    "scan-u64": (1, True),
    "select": (1, True),
    "reduce-by-key": (1, True),
    "unique-by-key": (1, True),
    "histogram-256": (4, True),
    "segmented-reduce-1k": (2, False),
    "axis-reduce-square-rows": (4, True),
    "sort-u32": (2, False),
    "sort-u64": (2, False),
    "sort-pairs": (2, False),
    "sort-comparator": (3, False),
    "pipeline-statistics": (1, True),
    "pipeline-root-of-cumsum": (1, True),
    "pipeline-map-filter": (1, True),
    "pipeline-recurrence": (1, True),
    "pipeline-argsort": (2, False),
}
# One row for each program that links nothing.
PROGRAMS = {row.ours: row.name for row in reversed(ROWS) if not row.ours.link}.values()
# These spill a few words under their tuning's cap on registers. The others spill nothing.
SPILLED_BYTES = {
    "example-group-by": 16,
    "example-coo-to-csr": 24,
    "vary-select-1b": 40,
    "vary-reduce-by-key-8b": 16,
    "vary-unique-by-key-8b": 8,
}
LOAD_OF_16_BYTES = re.compile(r"\bld\.global\.(\w+\.)*(v4\.[bfsu]32|v2\.[bfsu]64)")
# A record of a cubin's `.nv.info`: a function's number, and then the bytes of its stack frame.
FRAME_SIZE = re.compile(rb"\x04\x11\x08\x00.\x00{3}(.{2}\x00{2})", re.DOTALL)
# The same, with the registers of a thread.
REGISTER_COUNT = re.compile(rb"\x04\x2f\x08\x00.{4}(.{4})", re.DOTALL)


@pytest.fixture
def emit(tmp_path):
    tool = shutil.which("cccl-compile", path=os.environ.get("CCCL_MLIR_BIN_DIR"))

    def run(name, kind, *flags):
        [row] = select_rows(name)
        (tmp_path / "row.mlir").write_text(row.ours.source)
        flags = f"--function={row.ours.function}", "--arch=sm_90", f"--emit={kind}", *flags
        subprocess.run([tool, "row.mlir", *flags, "-o", "out"], cwd=tmp_path, check=True)
        return (tmp_path / "out").read_bytes()

    return run


def frame_sizes(cubin):
    return [struct.unpack("<I", size)[0] for size in FRAME_SIZE.findall(cubin)]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_row_uses_no_more_local_memory_than_listed(emit, name):
    assert max(frame_sizes(emit(name, "cubin"))) <= SPILLED_BYTES.get(name, 0)


@pytest.mark.parametrize("name", ["reduce-f32", "pipeline-statistics"])
def test_a_reduction_can_fill_a_multiprocessor(emit, name):
    [registers] = REGISTER_COUNT.findall(emit(name, "cubin"))
    assert struct.unpack("<I", registers)[0] * 2048 <= 65536


def test_spills_would_be_seen(emit):
    assert any(
        frame_sizes(emit("scan-f32", "cubin", "--tuning=block-threads=512,resident-blocks=4"))
    )


@pytest.mark.parametrize("name", KERNELS)
def test_a_row_has_few_kernels_and_loads_vectors(emit, name):
    ptx = emit(name, "ptx").decode()
    num_kernels, streams = KERNELS[name]
    assert ptx.count(".entry ") == num_kernels
    assert LOAD_OF_16_BYTES.search(ptx) or not streams


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.rows[0])
def test_the_table_gives_a_row_the_shape_that_was_measured(emit, entry):
    lines = TABLE.read_text().splitlines()
    [shape] = [shape for shape in entry.shapes if entry.format(90, shape) in lines]
    for name in entry.rows:
        assert emit(name, "ltoir") == emit(name, "ltoir", f"--tuning={shape.tuning}")
