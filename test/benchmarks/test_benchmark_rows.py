"""Each row's IR gives its reference's results, and CUB's side builds and loads."""

import shutil
from functools import partial

import numpy as np
import pytest
from bench import PROGRAMS, nvcc
from bench.arrays import Arrays
from bench.harness import Harness
from bench.library import Library, find_library
from bench.row import Cub, Ir, Problem
from bench.table import ROWS

# Odd, and many tiles long with this tuning.
ITEMS = 2053
TUNING = "block-threads=64,items-per-thread=4"


@pytest.fixture(scope="module")
def library():
    library = Library(find_library())
    yield library
    library.destroy_programs()


@pytest.mark.devices("host", "sim")
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_row_matches_its_reference(row, device, library, ltoir):
    problem = Problem(row, Arrays(np, seed=1), ITEMS)
    for code in [row.ours, *(peer for peer in row.peers if isinstance(peer, Ir))]:
        link = [ltoir((PROGRAMS / name).read_text()).host for name in code.link]
        settings = {"device": device, "tuning": TUNING}
        function = library.compile(PROGRAMS / code.file, code.function, settings, link)
        problem.check(partial(library.call, function))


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
