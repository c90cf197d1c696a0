"""The native kernels, as far as they can be seen with no GPU."""

import re

import pytest

EVERY_FAMILY = """
!ints = memref<?xi32>
!matrix = memref<?x?xi32>
!add = !cccl.operator<(i32, i32) -> i32>
func.func @main(%x: !ints, %offsets: !ints, %a: !ints, %b: !ints, %rows: !matrix,
                %total: memref<i32>) {
  %add = cccl.lambda (%u: i32, %v: i32) {
    %sum = arith.addi %u, %v : i32
    cccl.yield %sum : i32
  }
  cccl.partition ins(%x, %x : !ints, !ints) outs(%a, %b : !ints, !ints)
  cccl.reduce keys 1 ins(%x, %x : !ints, !ints) outs(%a, %b : !ints, !ints) using(%add : !add)
  cccl.reduce segments(%offsets : !ints) ins(%x : !ints) outs(%a : !ints) using(%add : !add)
  cccl.reduce along [0] ins(%rows : !matrix) outs(%a : !ints) using(%add : !add)
  cccl.reduce_by_index ins(%x, %x : !ints, !ints) outs(%a : !ints) using(%add : !add)
  cccl.histogram edges(%offsets : !ints) ins(%x : !ints) outs(%a : !ints)
  cccl.sort by [signed] ins(%x, %x : !ints, !ints) outs(%a, %b : !ints, !ints)
  cccl.sort by [signed] segments(%offsets : !ints) ins(%x : !ints) outs(%a : !ints)
  cccl.sort ins(%x : !ints) outs(%a : !ints) operator (%u: i32, %v: i32) {
    %less = arith.cmpi ult, %u, %v : i32
    cccl.yield %less : i1
  }
  cccl.merge by [signed] with(%b : !ints) ins(%x : !ints) outs(%a : !ints)
  cccl.transform ins(%x : !ints) outs(%a : !ints)
  cccl.reduce ins(%x : !ints) outs(%total : memref<i32>) using(%add : !add)
  cccl.reduce along [1] ins(%rows : !matrix) outs(%a : !ints) using(%add : !add)
  cccl.scan ins(%x : !ints) outs(%a : !ints) using(%add : !add)
  cccl.scan along [0] ins(%rows : !matrix) outs(%rows : !matrix) using(%add : !add)
  cccl.scan segments(%offsets : !ints) ins(%x : !ints) outs(%a : !ints) using(%add : !add)
  cccl.line_transform along [1] ins(%rows : !matrix) outs(%rows : !matrix)
    operator (%row: index, %column: index, %u: i32) {
      %most = cccl.all_reduce %u : i32 operator (%v: i32, %w: i32) {
        %larger = arith.maxsi %v, %w : i32
        cccl.yield %larger : i32
      }
      cccl.yield %most : i32
    }
  return
}"""

HINTED_COPY = """
!array = memref<?x{element}>
!in = !cccl.input_iterator<{element}>
!out = !cccl.output_iterator<{element}>
func.func @main(%x: !array, %y: !array) {{
  %source = cccl.cache_modified_iterator {load} %x : (!array) -> !in
  %sink = cccl.cache_modified_iterator {store} %y : (!array) -> !out
  cccl.transform ins(%source : !in) outs(%sink : !out)
  return
}}"""
SUFFIXES = {"streaming": "cs", "global": "cg", "read_only": "nc"}


@pytest.mark.parametrize("sm", [75, 80, 86, 90, 100, 120])
def test_default_tiles_fit_each_architecture(cccl_compile, tmp_path, sm):
    cccl_compile(EVERY_FAMILY, f"--arch=sm_{sm}", "--emit=cubin", "-o", "k.cubin")
    cubin = (tmp_path / "k.cubin").read_bytes()
    for kernel in ("partition", "reduce_segments", "reduce_by_index_few", "sort_pass", "merge"):
        assert f".text.cccl_main_{kernel}".encode() in cubin


@pytest.mark.parametrize("element", ["i8", "f16", "f32", "complex<f64>"])
@pytest.mark.parametrize(
    ("load", "store"), [("read_only", "streaming"), ("streaming", "global"), ("global", "global")]
)
def test_every_access_has_its_cache_modifier(cccl_compile, element, load, store):
    ptx = cccl_compile(HINTED_COPY.format(element=element, load=load, store=store))
    assert set(re.findall(r"\bld\.global\.(\w+)", ptx)) == {SUFFIXES[load]}
    assert set(re.findall(r"\bst\.global\.(\w+)", ptx)) == {SUFFIXES[store]}
    assert re.search(r"\bld\.global\.\w+\.(v4\.b32|v2\.b64)", ptx)
