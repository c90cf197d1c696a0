"""The disk cache of whole programs."""

import os
import resource
import shutil
import subprocess
import sys

import numpy as np
import pytest

import cccl_mlir

from .programs import ADD_STEP, PIPELINE, SORT_IN_PLACE, STEP, check_pipeline, draw

CHILD = """
import sys, numpy, cccl_mlir
program = cccl_mlir.compile(sys.argv[1], device=sys.argv[2])
x = numpy.array([3, 1, 2], "i4")
program(x)
assert x.tolist() == [1, 2, 3]
print(program.reused)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CCCL_MLIR_CACHE_DIR", str(tmp_path / "ca ché"))
    return tmp_path / "ca ché"


def start_child(device="host", **options):
    command = [sys.executable, "-c", CHILD, SORT_IN_PLACE, device]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def finish(child):
    printed, _ = child.communicate()
    assert child.returncode == 0
    return printed.strip() == "True"


def is_reused(ir=SORT_IN_PLACE, device="host", **options):
    return cccl_mlir.compile(ir, device=device, **options).reused


def test_a_hit_has_the_same_results_and_remarks(device):
    first, second = (cccl_mlir.compile(PIPELINE, device=device) for _ in range(2))
    assert (first.reused, second.reused) == (False, True)
    assert first.remarks
    assert second.remarks == first.remarks
    check_pipeline(second(draw(3000)), draw(3000))


def test_processes_share_it(device, folder):
    children = [start_child(device) for _ in range(4)]
    assert not all([finish(child) for child in children])  # noqa: C419
    assert finish(start_child(device))
    assert not list(folder.glob("*-*.cccl-cache"))


@pytest.mark.parametrize(
    "change",
    [
        {"ir": SORT_IN_PLACE.replace("signed", "unsigned")},
        {"name": "other.mlir"},
        {"device": "sim"},
        {"function": "sort"},
        {"tuning": {"block_threads": 64}},
        {"checked": True},
        {"fuse": False},
        {"line_info": True},
        {"link": [b"LTO-IR"]},
    ],
    ids=lambda change: next(iter(change)),
)
def test_the_key_covers(change):
    assert [is_reused(), is_reused(**change), is_reused(**change)] == [False, False, True]


def test_a_changed_link_input_is_seen(device, ltoir, tmp_path):
    for step in (1, 2):
        (built,) = ltoir(STEP % step).link(device)
        path = tmp_path / built.name
        path.unlink(missing_ok=True)
        x = np.zeros(3, np.int32)
        cccl_mlir.compile(ADD_STEP, device=device, link=[shutil.copy(built, path)])(x)
        assert x.tolist() == [step] * 3


@pytest.mark.devices("cuda")
def test_a_changed_header_is_seen(device, tmp_path):
    (tmp_path / "step.cu").write_text('#include "size.h"\n' + STEP % "SIZE")
    for step in (1, 2):
        (tmp_path / "size.h").write_text(f"#define SIZE {step}\n")
        x = np.zeros(3, np.int32)
        cccl_mlir.compile(ADD_STEP, device=device, link=[tmp_path / "step.cu"])(x)
        assert x.tolist() == [step] * 3


def test_another_build_misses(install, tmp_path):
    assert [finish(start_child()), finish(start_child())] == [False, True]
    library = bytearray((install.lib / "libcccl-mlir.so").read_bytes())
    build_id = library.index(b"\x14\0\0\0\x03\0\0\0GNU\0") + 12
    library[build_id] ^= 1
    (tmp_path / "libcccl-mlir.so").write_bytes(library)
    assert not finish(start_child(env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}))


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b[:-9] + b"x" + b[-8:], bytes.upper]
)
def test_a_damaged_entry_costs_one_compile(folder, damage):
    is_reused()
    (entry,) = folder.glob("*.cccl-cache")
    entry.write_bytes(damage(entry.read_bytes()))
    assert [is_reused(), is_reused()] == [False, True]


def test_a_full_disk_costs_a_compile(folder):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert [finish(start_child(preexec_fn=fill_disk)) for _ in range(2)] == [False, False]
    assert not list(folder.iterdir())


@pytest.mark.parametrize("path", ["/proc/self", "/dev/null/below"])
def test_a_folder_that_cannot_be_written_costs_a_compile(monkeypatch, path):
    monkeypatch.setenv("CCCL_MLIR_CACHE_DIR", path)
    assert [is_reused(), is_reused()] == [False, False]


def test_it_can_be_turned_off(folder, monkeypatch):
    assert [is_reused(cache=False), is_reused(cache=False)] == [False, False]
    monkeypatch.setenv("CCCL_MLIR_CACHE_SIZE", "0")
    assert [is_reused(), is_reused()] == [False, False]
    assert not folder.exists()


def test_it_is_bounded(folder, monkeypatch):
    monkeypatch.setenv("CCCL_MLIR_CACHE_SIZE", "20K")
    for i in range(15):
        is_reused(name=str(i))
    assert 0 < sum(path.stat().st_size for path in folder.glob("*.cccl-cache")) <= 20 * 1024
    assert [is_reused(name="14"), is_reused(name="0")] == [True, False]


@pytest.mark.parametrize("size", ["big", "-1", "1.5G", "99999999999G"])
def test_a_bad_size(monkeypatch, size):
    monkeypatch.setenv("CCCL_MLIR_CACHE_SIZE", size)
    with pytest.raises(ValueError, match=f"CCCL_MLIR_CACHE_SIZE: expected .*, got '{size}'"):
        is_reused()
