"""Objects and shared libraries from cccl-compile, and the C examples."""

import os
import platform
import shutil

import numpy as np
import pytest

from .capi import CApiError, Library
from .conftest import ROOT
from .programs import ADD_STEP, PIPELINE, SORT_IN_PLACE, STEP, check_pipeline, draw

EXAMPLES = ROOT / "examples" / "embedding"
on_host_and_gpu = pytest.mark.devices("host", "cuda")

SCALARS = r"""
func.func @"a */ b??/"(%flag: i1, %n: i16, %x: f64, %z: complex<f32>, %wide: f64) -> (f64, bf16) {
  %m = arith.sitofp %n : i16 to f64
  %im = complex.im %z : complex<f32>
  %y = arith.extf %im : f32 to f64
  %xy = arith.mulf %x, %y : f64
  %power = math.powf %xy, %m : f64
  %chosen = arith.select %flag, %power, %x : f64
  %short = arith.truncf %wide : f64 to bf16
  return %chosen, %short : f64, bf16
}
func.func @a____b___() { return }
"""
CALL_SCALARS = r"""
#include "check.h"
#include "lib.h"
int main(void) {
  CcclProgram *program;
  CcclResult *results[2];
  float z[] = {9, 2};
  double power;
  uint16_t bits;
  check(lib_load("host", &program));
  check(lib_call_a____b___(program, true, 3, 1.5, z, 1.00390625 + 1e-12, results, NULL));
  check(lib_call_a____b____1(program, NULL));
  check(ccclResultCopyToHost(results[0], &power));
  check(ccclResultCopyToHost(results[1], &bits));
  printf("%g %x\n", power, bits);
}
"""


@pytest.fixture
def runtime(install):
    return Library(install.lib / "libcccl-mlir-runtime.so")


@pytest.mark.devices("host", "sim", "cuda")
def test_jit_example(install, device):
    program = install.link(EXAMPLES / "jit.c", library="cccl-mlir")
    assert install.run(program, CCCL_MLIR_DEVICE=device) == f"{device}: -7 0 3 5 6 8 9\n"


@on_host_and_gpu
@pytest.mark.parametrize("kind", ["object", "shared"])
def test_ahead_of_time_example(install, device, arch, kind):
    output = install.directory / ("squares.o" if kind == "object" else "squares.so")
    flags = [f"--arch=host,sm_75,{arch}", f"--emit={kind}", "-o", output]
    install.run(install.tool, EXAMPLES / "squares.mlir", *flags)
    program = install.link(EXAMPLES / "ahead_of_time.c", output)
    # It needs no toolkit.
    printed = install.run(program, CCCL_MLIR_DEVICE=device, CCCL_MLIR_CUDA_ROOT="/nowhere")
    assert printed == f"{device}: 4 20 56 120\n"


@on_host_and_gpu
def test_a_library_runs_beside_the_compiler(install, runtime, api, device, arch):
    install.compile(PIPELINE, f"--arch={arch}", "--emit=shared", "-o", "my lib.so")
    embedded = runtime.load(install.directory / "my lib.so", "my_lib_program", "auto")
    for pipeline in (embedded, api.compile(PIPELINE, device), embedded):
        check_pipeline(pipeline(draw(70_001)), draw(70_001))


def test_either_library_can_load_a_program(install, runtime, api):
    install.compile(PIPELINE, "--arch=host", "--emit=shared", "-o", "a.so")
    path = install.directory / "a.so"
    for _ in range(2):
        check_pipeline(api.load(path, "a_program", "host")(draw(100)), draw(100))
    with pytest.raises(CApiError, match="another copy of the runtime in this process has loaded"):
        runtime.load(path, "a_program", "host")


@on_host_and_gpu
def test_external_functions_move_with_the_library(install, runtime, ltoir, device, arch):
    code = ltoir(STEP % 7)
    (install.directory / "first").mkdir()
    link = shutil.copy(code.link(device)[0], install.directory / "first")
    install.compile(
        ADD_STEP, f"--arch={arch}", "--emit=shared", f"--link={link}", "-o=first/lib.so"
    )
    moved = (install.directory / "first").rename(install.directory / "moved")
    x = draw(100)
    runtime.load(moved / "lib.so", "lib_program", device)(x)
    np.testing.assert_array_equal(x, draw(100) + 7)


@on_host_and_gpu
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the object is for x86-64")
def test_an_object_of_the_first_release(install, runtime, device, arch):
    if arch not in ("host", "sm_90"):
        pytest.skip("the object has no code for this GPU")
    library = install.link("-shared", ROOT / "test/Frozen/0.1/pipeline-x86_64.o", output="old.so")
    check_pipeline(runtime.load(library, "pipeline_program", device)(draw(9001)), draw(9001))


def test_scalars_and_odd_names_in_the_header(install):
    install.compile(SCALARS, "--arch=host", "--emit=object", "-o", "lib.o")
    (install.directory / "main.c").write_text(CALL_SCALARS)
    assert install.run(install.link("main.c", "lib.o", f"-I{EXAMPLES}")) == "27 3f81\n"
    compiler = os.environ.get("CXX", "c++")
    install.run(
        compiler,
        "-fsyntax-only",
        "-Wall",
        "-Werror",
        f"-I{ROOT}/include",
        "-xc++",
        "-include",
        "lib.h",
        "/dev/null",
    )


def test_two_objects_link_together(install):
    for name in ("first", "second"):
        install.compile(PIPELINE, "--arch=host,sm_90", "--emit=object", "-o", f"{name}.o")
    both = install.link("-shared", "first.o", "second.o", output="both.so")
    defined = install.run("nm", "-D", "--defined-only", "--just-symbols", both)
    assert defined.split() == ["first_program", "second_program"]


def test_cub_for_two_architectures_needs_no_gpu(install):
    install.compile(
        SORT_IN_PLACE, "--arch=sm_80,sm_90", "--backend=cub", "--emit=shared", "-o=a.so"
    )
    assert (install.directory / "a.so").read_bytes().count(b".text.cccl_sort_cub_radix_sort") > 2


def test_a_device_with_no_code_is_an_error(install, runtime):
    install.compile(SORT_IN_PLACE, "--arch=sm_80", "--emit=shared", "--symbol=s", "-o", "a.so")
    with pytest.raises(CApiError, match="no code for host; it was compiled with --arch=sm_80"):
        runtime.load(install.directory / "a.so", "s_program", "host")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--arch=sm_80,sm_90 --emit=cubin -o out.o", "are for one GPU architecture"),
        ("--arch=host --emit=ptx -o out.o", "are for one GPU architecture"),
        ("--arch=host,sm90 --emit=object -o out.o", "unknown architecture 'sm90'"),
        ("--arch=host --emit=object", "need -o, or --header"),
        ("--arch=host --emit=object -o out.h", "is also the header"),
        ("--arch=host --emit=object -o new.o --header=./new.o", "is also the header"),
        ("--arch=host --emit=object -o out.o --header=program.mlir", "is also an input"),
        ("--arch=host --emit=object -o out.o --header=no/such.h", "no/such.h"),
        ("--arch=host --emit=object -o out.o --symbol=a-b", "must be a C identifier"),
        ("--arch=sm_90 --emit=ptx -o out.o --symbol=a", "need --emit=object or shared"),
        ("--arch=sm_90 --emit=object -o out.o", "no symbol 'step'"),
        ("--arch=host --emit=shared -o out.o", "step"),
    ],
)
def test_an_error_leaves_the_old_files(install, flags, message):
    for name in ("out.o", "out.h"):
        (install.directory / name).write_text("old")
    assert message in install.compile(ADD_STEP, *flags.split(), status=1)
    files = {path.name: path.read_text() for path in install.directory.iterdir()}
    assert files == {"out.o": "old", "out.h": "old", "program.mlir": ADD_STEP}


def test_no_linker(install):
    flags = "--arch=host", "--emit=shared", "-o", "a.so"
    message = install.compile(SORT_IN_PLACE, *flags, status=1, CC="no-such-cc")
    assert "there is no 'no-such-cc'; set CC, or use --emit=object" in message
