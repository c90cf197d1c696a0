"""What a profiler sees of a kernel: its name and its lines."""

import re

import numpy as np
import pytest

import cccl_mlir

from .conftest import ROOT
from .programs import PIPELINE, check_pipeline, draw

TWO_FILES = r"""
func.func @f(%x: memref<?xf32>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) operator (%v: f32) {
    %root = math.sqrt %v : f32 loc("my \"mödel\".py":42:7)
    %square = arith.mulf %root, %v : f32
    cccl.yield %square : f32
  }
  return
}
"""
both_back_ends = pytest.mark.parametrize("name", ["native", "cub"])


def emit_ptx(install, ir, *flags):
    return install.compile(ir, "--arch=sm_90", "--emit=ptx", *flags)


@pytest.mark.parametrize(
    ("name", "kernel"),
    [
        ("native", "cccl_filter_aggregate_reduce_with_select_transform"),
        ("cub", "cccl_filter_aggregate_cub_reduce_with_select_transform_Tiles"),
    ],
)
def test_a_name_has_the_ops_that_were_fused(install, name, kernel):
    ir = (ROOT / "examples" / "filter_aggregate.mlir").read_text()
    assert kernel in re.findall(r"\.entry (\w+)", emit_ptx(install, ir, f"--backend={name}"))


@both_back_ends
def test_lines_come_from_the_locations(install, name):
    assert ".loc\t" not in emit_ptx(install, TWO_FILES, f"--backend={name}")
    ptx = emit_ptx(install, TWO_FILES, f"--backend={name}", "--line-info")
    files = dict(re.findall(r'\.file\s+(\d+) "(.*?)"', ptx))

    def find_places(instruction):
        before = [ptx[: match.start()] for match in re.finditer(instruction, ptx)]
        places = [re.findall(r"\.loc\s+(\d+) (\d+)", text)[-1] for text in before]
        return {(files[file], int(line)) for file, line in places}

    assert find_places(r"rsqrt\.approx") == {("my ?m??del?.py", 42)}
    assert find_places(r"mul\.f32\s+%\w+, %\w+, %") == {("program.mlir", 5)}


def test_lines_change_no_result(device):
    x = draw(5000)
    check_pipeline(cccl_mlir.compile(PIPELINE, device=device, line_info=True)(x), x)
    squares = np.array([1, 4, 9], np.float32)
    cccl_mlir.compile(TWO_FILES, device=device, line_info=True)(squares)
    assert squares.tolist() == [1, 8, 27]
