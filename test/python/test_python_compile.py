"""cccl_mlir.compile, and the Program that it returns."""

import gc
import pickle
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from python_programs import INCREMENT, SUM, assert_same

import cccl_mlir

ONE_TO_FOUR = np.float32([1, 2, 3, 4])

TRIPLE = """
cccl.extern pure @triple(f32) -> f32
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %op = cccl.operator @triple : !cccl.operator<(f32) -> f32>
  %y = cccl.transform ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>)
    using(%op : !cccl.operator<(f32) -> f32>)
  return %y : tensor<?xf32>
}
"""
TRIPLE_SOURCE = 'extern "C" __device__ void triple(float *x, float *y) { *y = 3 * *x; }'


def test_version_is_the_projects():
    pyproject = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    assert cccl_mlir.__version__ == pyproject["project"]["version"]


@pytest.mark.parametrize("ir", [SUM, SUM.encode()], ids=["str", "bytes"])
def test_text(device, ir):
    program = cccl_mlir.compile(ir, device=device)
    assert program.device == device
    assert program(ONE_TO_FOUR) == 10


def test_bytecode(device):
    bytecode = (Path(__file__).parent / "square.mlirbc").read_bytes()
    assert cccl_mlir.compile(bytecode, device=device)(7) == 49


def test_default_device(monkeypatch, has_gpu):
    monkeypatch.delenv("CCCL_MLIR_DEVICE", raising=False)
    assert cccl_mlir.compile(SUM).device == ("cuda" if has_gpu else "host")
    monkeypatch.setenv("CCCL_MLIR_DEVICE", "sim")
    assert cccl_mlir.compile(SUM).device == "sim"
    assert cccl_mlir.compile(SUM, device="host").device == "host"


def test_cuda_is_unavailable(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    script = "import sys, cccl_mlir; cccl_mlir.compile(sys.argv[1], device='cuda')"
    run = subprocess.run([sys.executable, "-c", script, SUM], capture_output=True, text=True)
    assert run.returncode == 1
    assert "DeviceUnavailableError" in run.stderr


def test_functions_by_name(device):
    program = cccl_mlir.compile(INCREMENT + SUM, device=device)
    assert sorted(program.function_names) == ["increment", "sum"]
    assert program["sum"].name == "sum"
    assert program["sum"](ONE_TO_FOUR) == 10
    with pytest.raises(KeyError, match="product"):
        program["product"]
    with pytest.raises(ValueError, match="main"):
        program(ONE_TO_FOUR)


def test_main_is_the_default(device):
    program = cccl_mlir.compile(INCREMENT + SUM.replace("@sum", "@main"), device=device)
    assert program(ONE_TO_FOUR) == 10


def test_one_function(device):
    program = cccl_mlir.compile(INCREMENT + SUM, device=device, function="sum")
    assert program.function_names == ("sum",)
    assert program(ONE_TO_FOUR) == 10


def test_function_outlives_program(device):
    function = cccl_mlir.compile(SUM, device=device)["sum"]
    gc.collect()
    assert function(ONE_TO_FOUR) == 10


@pytest.mark.devices("sim", "cuda")
def test_tuning_reaches_the_compiler(device):
    tuning = {"block_threads": 32, "items_per_thread": 2, "tree_radix": 2, "max_blocks": 3}
    assert cccl_mlir.compile(SUM, device=device, tuning=tuning)(np.ones(999, "f4")) == 999
    with pytest.raises((ValueError, cccl_mlir.CompileError), match="multiple of 32"):
        cccl_mlir.compile(SUM, device=device, tuning=tuning | {"block_threads": 33})


@pytest.mark.parametrize("spell", [str, Path])
def test_link_paths(device, ltoir, spell):
    link = map(spell, ltoir(TRIPLE_SOURCE).link(device))
    assert_same(cccl_mlir.compile(TRIPLE, device=device, link=link)(ONE_TO_FOUR), 3 * ONE_TO_FOUR)


def test_one_link_list_serves_every_device(device, ltoir):
    code = ltoir(TRIPLE_SOURCE)
    program = cccl_mlir.compile(TRIPLE, device=device, link=[code.ltoir.read_bytes(), code.host])
    assert_same(program(ONE_TO_FOUR), 3 * ONE_TO_FOUR)


@pytest.mark.devices("cuda")
def test_damaged_bytes_are_named(device):
    with pytest.raises(cccl_mlir.CompileError, match=r"link\[0\]"):
        cccl_mlir.compile(TRIPLE, device=device, link=[b"not LTO-IR"])


def test_missing_symbol(device):
    with pytest.raises(cccl_mlir.CompileError, match="triple"):
        cccl_mlir.compile(TRIPLE, device=device)


def test_diagnostic_has_name_and_location():
    with pytest.raises(cccl_mlir.CompileError, match=r"^model\.mlir:2:3: error: "):
        cccl_mlir.compile("\n  nonsense", device="host", name="model.mlir")


def test_diagnostic_about_invalid_utf8():
    with pytest.raises(cccl_mlir.CompileError, match="caf\N{REPLACEMENT CHARACTER}"):
        cccl_mlir.compile(b'"cccl.caf\xe9"() : () -> ()', device="host")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"ir": Path("sum.mlir")}, TypeError, "ir: expected str or bytes, found PosixPath"),
        ({"device": "tpu"}, ValueError, "tpu"),
        ({"device": 0}, TypeError, "device: expected str, found int"),
        ({"device": "host\0"}, ValueError, "null character"),
        ({"backend": "magic"}, ValueError, "magic"),
        ({"function": "product"}, (ValueError, cccl_mlir.CompileError), "product"),
        ({"link": "op.ltoir"}, TypeError, "link: expected a list"),
        ({"link": [3]}, TypeError, r"link\[0\]: expected a path or bytes, found int"),
        ({"link": ["absent.ltoir"]}, ValueError, r"absent\.ltoir"),
        ({"tuning": {"warps": 2}}, ValueError, "warps"),
        ({"tuning": {"max_blocks": 1.5}}, TypeError, "float"),
        ({"tuning": "max-blocks=2"}, TypeError, "tuning: expected a dict, found str"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        cccl_mlir.compile(**{"ir": SUM, "device": "sim"} | options)


def test_failed_check_leaves_the_program_usable(device):
    ir = """
    func.func @copy(%x: memref<?xf32>, %y: memref<?xf32>) {
      cccl.transform ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
      return
    }
    """
    program = cccl_mlir.compile(ir, device=device)
    with pytest.raises(cccl_mlir.ExecutionError):
        program(ONE_TO_FOUR, np.zeros(3, "f4"))
    out = np.zeros(4, "f4")
    program(ONE_TO_FOUR, out)
    assert_same(out, ONE_TO_FOUR)


def test_threads_share_a_program(device):
    program = cccl_mlir.compile(SUM, device=device)
    with ThreadPoolExecutor(4) as pool:
        sums = pool.map(lambda n: program(np.ones(n, "f4")).item(), range(0, 4000, 100))
    assert list(sums) == list(range(0, 4000, 100))


def test_threads_compile(device):
    with ThreadPoolExecutor(3) as pool:
        programs = pool.map(lambda _: cccl_mlir.compile(SUM, device=device), range(3))
    assert [program(ONE_TO_FOUR) for program in programs] == [10, 10, 10]


def test_call_releases_the_gil(ltoir):
    # The call ends only once the main thread has answered it.
    source = """
    extern "C" void wait_for_answer(volatile int **flags, int *answered) {
      (*flags)[0] = 1;
      for (long spins = 0; spins < 20000000000 && !(*flags)[1]; ++spins) {}
      *answered = (*flags)[1];
    }
    """
    ir = """
    cccl.extern @wait_for_answer state(memref<2xi32>) () -> i32
    func.func @main(%flags: memref<2xi32>) -> i32 {
      %answered = cccl.call_extern @wait_for_answer() state(%flags : memref<2xi32>) : () -> i32
      return %answered : i32
    }
    """
    program = cccl_mlir.compile(ir, device="host", link=[ltoir(source).host])
    flags = np.zeros(2, "i4")
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(program, flags)
        while not flags[0] and not call.done():
            pass
        flags[1] = 1
    assert call.result() == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
def test_names_in_a_saved_file(encoding):
    ir = '!s = !cccl.struct<"é": i8>\r\nfunc.func @"é"(%x: !s) -> !s {\r\n return %x : !s }'
    name = "\udce9" if encoding == "latin-1" else "é"
    program = cccl_mlir.compile(ir.encode(encoding), device="host")
    assert program.function_names == (name,)
    assert program[name].name == name
    assert pickle.loads(pickle.dumps(program[name]))((5,))[name] == 5
    with pytest.raises(KeyError):
        program[name + "\0"]
