"""`--checked` makes both tools compile in checks of the values that live on the device."""

import re

import pytest

GATHER = """
func.func @gather(%x: tensor<?xi32>, %indices: tensor<?xi32>) -> tensor<?xi32> {
  %items = cccl.permutation_iterator %x, %indices
      : (tensor<?xi32>, tensor<?xi32>) -> !cccl.input_iterator<i32>
  %result = cccl.transform ins(%items : !cccl.input_iterator<i32>) outs(%indices : tensor<?xi32>)
  return %result : tensor<?xi32>
}"""

SEGMENTED_SCAN = """
func.func @scan(%x: tensor<?xi32>, %starts: tensor<?xi32>, %ends: tensor<?xi32>) -> tensor<?xi32> {
  %result = cccl.scan segments(%starts, %ends : tensor<?xi32>, tensor<?xi32>)
      ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>)
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return %result : tensor<?xi32>
}"""


def test_gather_out_of_bounds(cccl_run, device, tmp_path):
    flags = [f"--device={device}", "--checked", "--input=3xi32=10,20,30"]
    assert cccl_run(GATHER, *flags, "--input=2xi32=2,0") == "2xi32=30 10\n"
    error = cccl_run.fail(GATHER, *flags, "--input=9xi32=0,0,0,0,0,0,0,7,0", "--output=@y.npy")
    assert re.search(r"program\.mlir:.*transform.*\b7\b", error)
    assert not (tmp_path / "y.npy").exists()


@pytest.mark.devices("sim", "cuda")
def test_offsets_are_clamped_unless_checked(cccl_run, device):
    flags = [f"--device={device}", "--input=4xi32=1", "--input=2xi32=0,2", "--input=2xi32=2,99"]
    assert cccl_run(SEGMENTED_SCAN, *flags) == "4xi32=1 2 1 2\n"
    error = cccl_run.fail(SEGMENTED_SCAN, *flags, "--checked")
    assert re.search(r"program\.mlir:3:.*scan.*\b1\b", error)


@pytest.mark.parametrize("ir", [GATHER, SEGMENTED_SCAN], ids=["gather", "segments"])
def test_checks_are_compiled_only_on_request(cccl_compile, ir):
    """A kernel's check reports through an atomic."""
    assert cccl_compile(ir, "--checked").count("atom.") > cccl_compile(ir).count("atom.")


def test_help_has_the_flag(tool):
    assert "--checked" in tool.launch("--help").stdout.decode()
