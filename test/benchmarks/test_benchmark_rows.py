"""Each row's IR gives its reference's results, and CUB's side builds and loads."""

import shutil
from functools import partial

import numpy as np
import pytest
from bench import PROGRAMS, nvcc
from bench.arrays import Arrays
from bench.harness import Harness
from bench.library import Library, find_library
from bench.options import select_rows
from bench.row import Cub, Ir, Problem
from bench.table import ROWS

import cccl_mlir

# Odd, and many tiles long with this tuning.
ITEMS = 2053
TUNING = "block-threads=64,items-per-thread=4"
# The other variations run much the same kernels as these.
SIMULATED = [row for row in ROWS if not row.name.startswith("vary-") or row.name.endswith("-16b")]


@pytest.fixture(scope="module")
def library():
    library = Library(find_library())
    yield library
    library.destroy_programs()


def check_row(row, device, library, ltoir):
    problem = Problem(row, Arrays(np, seed=1), ITEMS)
    problem.rehearse()
    for code in [row.ours, *(peer for peer in row.peers if isinstance(peer, Ir))]:
        link = [ltoir((PROGRAMS / name).read_text()).host for name in code.link]
        settings = {"device": device, "tuning": TUNING, **code.settings}
        function = library.compile(code, settings, link)
        problem.check(partial(library.call, function))


@pytest.mark.devices("host")
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_row_matches_its_reference(row, device, library, ltoir):
    check_row(row, device, library, ltoir)


@pytest.mark.devices("sim")
@pytest.mark.parametrize("row", SIMULATED, ids=lambda row: row.name)
def test_kernels_match_the_reference(row, device, library, ltoir):
    check_row(row, device, library, ltoir)


@pytest.mark.devices("sim")
@pytest.mark.parametrize(("name", "copies"), [("pipeline-root-of-cumsum", 0), ("sort-u32", 1)])
def test_scratch_counts_temporaries_but_not_results(name, copies, device, library):
    [row] = select_rows(name)
    problem = Problem(row, Arrays(np, seed=1), 2**15)
    function = library.compile(row.ours, {"device": device}, [])
    assert library.measure_scratch(function, problem.arguments) // (4 * 2**15) == copies


@pytest.mark.devices("sim")
@pytest.mark.parametrize(
    "row", [row for row in select_rows("pipeline-*") if row.floor_target], ids=lambda row: row.name
)
def test_a_pipeline_that_is_held_to_the_floor_is_one_kernel(row, device):
    program = cccl_mlir.compile(
        row.ours.path.read_text(), device=device, function=row.ours.function
    )
    assert sum("remark: kernel " in remark for remark in program.remarks) == 1, program.remarks


@pytest.mark.skipif(not nvcc.find_nvcc(), reason="no nvcc")
@pytest.mark.usefixtures("library")
def test_native_side_builds_once_and_has_every_peer(tmp_path, capsys):
    nvcc.build("sm_90", tmp_path / "built")
    assert "building" in capsys.readouterr().err

    shutil.copytree(tmp_path / "built", tmp_path / "carried", ignore=shutil.ignore_patterns("*.o"))
    build = nvcc.build("sm_90", tmp_path / "carried")
    assert "building" not in capsys.readouterr().err

    harness = Harness(build.harness)
    symbols = {peer.symbol for row in ROWS for peer in row.peers if isinstance(peer, Cub)}
    assert all(harness.find_peer(symbol).peer for symbol in symbols)
    assert all(build.ltoir[name].is_file() for row in ROWS for name in row.ours.link)
