"""--explain and --no-fuse, and what fusion makes of a kernel's memory accesses."""

import re

PRODUCT_AND_SUM = """
func.func @f(%x: tensor<?xi32>) -> (tensor<?xi32>, i32) {
  %zero = arith.constant dense<0> : tensor<i32>
  %square = arith.muli %x, %x : tensor<?xi32>
  %sum = linalg.reduce { arith.addi } ins(%square : tensor<?xi32>) outs(%zero : tensor<i32>)
      dimensions = [0]
  %value = tensor.extract %sum[] : tensor<i32>
  return %square, %value : tensor<?xi32>, i32
}"""

TALLY = """
func.func @f(%x: memref<?xindex>, %bins: memref<BINSxi32>) {
  cccl.for_each ins(%x : memref<?xindex>) operator (%i: index, %bin: index) {
    cccl.tally %bins[%bin] : memref<BINSxi32>
    cccl.yield
  }
  return
}"""


def run(cccl_run, *flags):
    process = cccl_run.start(PRODUCT_AND_SUM, "--device=sim", "--input=3xi32=1,2,3", *flags)
    assert process.stdout.decode().splitlines() == ["3xi32=1 4 9", "i32=14"]
    return re.findall(r"program\.mlir:(\d+):\d+: remark: (.*)", process.stderr.decode())


def test_explain(cccl_run):
    assert run(cccl_run, "--explain") == [
        ("4", "fused as stores into the load of 'cccl.reduce' at 5:10"),
        ("7", "the host waits for the device here, to read a value"),
        ("5", "kernel cccl_f_reduce_with_transform"),
    ]


def test_no_fuse(cccl_run):
    assert [text for _, text in run(cccl_run, "--explain", "--no-fuse")][1:] == [
        "kernel cccl_f_transform",
        "kernel cccl_f_reduce",
    ]


def test_remarks_are_off_by_default(cccl_run):
    assert run(cccl_run) == []


def test_an_intermediate_is_stored_as_vectors(cccl_compile):
    ptx = cccl_compile(PRODUCT_AND_SUM)
    assert re.findall(r"\.entry (\w+)", ptx) == ["cccl_f_reduce_with_transform"]
    assert "st.global.v4" in ptx


def test_only_static_bins_are_tallied_in_shared_memory(cccl_compile):
    shared = re.compile(r"(atom|red)\S*\.shared")
    assert shared.search(cccl_compile(TALLY.replace("BINS", "256")))
    assert not shared.search(cccl_compile(TALLY.replace("BINS", "?")))
