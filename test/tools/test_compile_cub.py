"""The CUB back end, as far as it can be seen with no GPU.

NVRTC takes seconds for each algorithm and set of types, so the tests share a cache and use few.
"""

import os
import re
import shutil

import pytest
from tool_programs import COMBINE_SOURCE, combine_with_extern, copy

CUB = "--backend=cub"

KERNELS = {
    "for_each": {"Visit"},
    "transform": {"Tiles"},
    "reduce": {"Tiles", "Totals"},
    "segmented_reduce": {"Segments", "WideSegments"},
    "scan": {"Reset", "Tiles"},
    "segmented_scan": {"Segments"},
    "scan_by_key": {"Reset", "Tiles"},
    "reduce_by_key": {"Reset", "Tiles"},
    "unique_by_key": {"Reset", "Tiles", "WideReset", "WideTiles"},
    "select": {"Reset", "Tiles"},
    "three_way_partition": {"Reset", "Tiles"},
    "histogram": {"FewBins", "ManyBins", "Results"},
    "merge": {"Partitions", "Tiles"},
    "merge_sort": {"Blocks", "Partitions", "Tiles"},
    "radix_sort": {
        "CountDigits",
        "SumBins",
        "Tiles",
        "WideCountDigits",
        "WideSumBins",
        "WideTiles",
    },
    "segmented_sort": {"Reset", "List", "Large", "Medium", "Small"},
}

ONE = "ins(%x : !ints) outs(%a : !ints)"
TWO = "ins(%x, %y : !ints, !ints) outs(%a, %b : !ints, !ints)"
SEGMENTS = "segments(%y : !ints)"
COMBINE = "using(%combine : !cccl.operator<(i32, i32) -> i32>)"
LESS = "using(%less : !cccl.operator<(i32, i32) -> i1>)"

# For each function, its op and the algorithms that must serve it.
OPS = {
    "for_each": (
        """for_each shape(8) operator (%i: index) {
          memref.store %pivot, %a[%i] : !ints
          cccl.yield
        }""",
        {"for_each"},
    ),
    "transform": (f"transform {ONE}", {"transform"}),
    "difference": (f"adjacent_difference {ONE} {COMBINE}", {"transform"}),
    "search": (f"search by [signed] within(%y : !ints) {ONE}", {"for_each"}),
    "reduce": (
        f"reduce commutative ins(%x : !ints) outs(%total : memref<i32>) {COMBINE}",
        {"reduce"},
    ),
    "reduce_segments": (f"reduce commutative {SEGMENTS} {ONE} {COMBINE}", {"segmented_reduce"}),
    "reduce_runs": (f"reduce keys 1 {TWO} {COMBINE}", {"reduce_by_key"}),
    "encode": (
        "run_length_encode ins(%x : !ints) outs(%a, %b : !ints, !ints)",
        {"reduce_by_key"},
    ),
    "scan": (f"scan {ONE} {COMBINE}", {"scan"}),
    "scan_segments": (f"scan {SEGMENTS} {ONE} {COMBINE}", {"segmented_scan"}),
    "scan_runs": (
        f"scan keys 1 ins(%x, %y : !ints, !ints) outs(%a : !ints) {COMBINE}",
        {"scan_by_key"},
    ),
    "select": (f"select {ONE} using(%small : !cccl.operator<(i32) -> i1>)", {"select"}),
    "partition": (
        """partition ins(%x : !ints) outs(%a, %b, %y : !ints, !ints, !ints) operator (%v: i32) {
          %below = arith.cmpi slt, %v, %pivot : i32
          %same = arith.cmpi eq, %v, %pivot : i32
          cccl.yield %below, %same : i1, i1
        }""",
        {"three_way_partition"},
    ),
    "unique": (f"unique keys 1 {TWO}", {"unique_by_key"}),
    "histogram": (f"histogram edges(%y : !ints) {ONE}", {"histogram"}),
    "tally": (
        f"""reduce_by_index init(%zero : i32) {ONE}
        load (%i: index, %bin: i32) {{ cccl.yield %bin, %one : i32, i32 }}
        operator (%u: i32, %v: i32) {{
          %sum = arith.addi %u, %v : i32
          cccl.yield %sum : i32
        }}""",
        {"histogram"},
    ),
    "merge": (f"merge with(%y : !ints) {ONE} {LESS}", {"merge"}),
    "sort_compared": (f"sort {ONE} {LESS}", {"merge_sort"}),
    "sort": (f"sort by [signed] {ONE}", {"radix_sort"}),
    "sort_segments": (f"sort by [signed] {SEGMENTS} {ONE}", {"segmented_sort"}),
    "top_k": (f"top_k by [signed] {ONE}", {"radix_sort", "for_each"}),
}


def function(name, *ops):
    body = "\n".join(f"cccl.{op}" for op in ops)
    return f"""
    func.func @{name}(%x: !ints, %y: !ints, %a: !ints, %b: !ints, %total: memref<i32>,
                      %pivot: i32) {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %combine = cccl.operator @combine : !cccl.operator<(i32, i32) -> i32>
      %less = cccl.operator @less : !cccl.operator<(i32, i32) -> i1>
      %small = cccl.operator @less state(%pivot : i32) : !cccl.operator<(i32) -> i1>
      {body}
      return
    }}"""


PRELUDE = """
!ints = memref<?xi32>
func.func private @combine(%a: i32, %b: i32) -> i32 {
  %product = arith.muli %a, %b : i32
  %sum = arith.addi %product, %b : i32
  return %sum : i32
}
func.func private @less(%a: i32, %b: i32) -> i1 {
  %m = math.absi %a : i32
  %n = math.absi %b : i32
  %less = arith.cmpi ult, %m, %n : i32
  return %less : i1
}"""

EVERY_OP = PRELUDE + "".join(function(name, op) for name, (op, _) in OPS.items())

# The cheapest unit to compile.
VISIT = PRELUDE + function("f", OPS["for_each"][0])


def reduction(step, element="i32", name="f"):
    return f"""
    func.func @{name}(%x: memref<?x{element}>, %out: memref<{element}>) {{
      cccl.reduce commutative ins(%x : memref<?x{element}>) outs(%out : memref<{element}>)
        operator (%a: {element}, %b: {element}) {{
          %c = arith.{step} %a, %b : {element}
          cccl.yield %c : {element}
        }}
      return
    }}"""


def kernels(ptx):
    return set(re.findall(r"\.entry (\w+)", ptx))


def entries(folder):
    """Each run of NVRTC writes a new file, whereas a hit only changes the time of an old one."""
    return {path.name: path.stat().st_ino for path in folder.glob("*.cccl-cache")}


def place(program, text):
    """How a diagnostic names the line of `text`."""
    line = program.count("\n", 0, program.index(text)) + 1
    return f"program.mlir:{line}:"


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def _environment(monkeypatch, shared_cache):
    monkeypatch.setenv("CCCL_MLIR_CACHE_DIR", str(shared_cache))
    monkeypatch.delenv("CCCL_MLIR_BACKEND", raising=False)


@pytest.fixture
def fresh_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CCCL_MLIR_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def library(cccl_compile):
    (path,) = cccl_compile.path.resolve().parents[1].glob("lib*/libcccl-mlir.so")
    return path


@pytest.fixture
def pinned_cccl(library):
    (folder,) = library.parent.glob("cccl-mlir/cccl-*")
    return folder


def test_every_op_and_algorithm(cccl_compile, tmp_path):
    ptx = cccl_compile(EVERY_OP, CUB)
    # A name also has the op that the kernel stands for, if that is another.
    assert "cccl_search_cub_for_each_with_search_Visit" in kernels(ptx)
    plain = re.sub(r"_with_[a-z_]+(?=_[A-Z])", "", ptx)
    assert set(re.findall(r"\.entry \w+_cub_(\w+)_", plain)) == set(KERNELS)
    assert kernels(plain) == {
        f"cccl_{name}_cub_{algorithm}_{kernel}"
        for name, (_, algorithms) in OPS.items()
        for algorithm in algorithms
        for kernel in KERNELS[algorithm]
    }
    assert not re.findall(r"\bcall\b[^;]*", ptx)

    cccl_compile(EVERY_OP, CUB, "--emit=cubin", "-o", "k.cubin")
    cubin = (tmp_path / "k.cubin").read_bytes()
    assert cubin.startswith(b"\x7fELF")
    assert {name for name in kernels(ptx) if f".text.{name}\0".encode() not in cubin} == set()


def test_a_linked_operator_is_inlined(cccl_compile, ltoir):
    ptx = cccl_compile(combine_with_extern("scan"), CUB, f"--link={ltoir(COMBINE_SOURCE).ltoir}")
    assert kernels(ptx) == {"cccl_f_cub_scan_Reset", "cccl_f_cub_scan_Tiles"}
    assert "max.f32" in ptx
    assert not re.search(r"\bcall\b", ptx)


@pytest.mark.parametrize("sm", [75, 120])
def test_other_architectures(cccl_compile, tmp_path, sm):
    cccl_compile(reduction("addi"), CUB, f"--arch=sm_{sm}", "--emit=cubin", "-o", "k.cubin")
    cubin = (tmp_path / "k.cubin").read_bytes()
    assert b".text.cccl_f_cub_reduce_Tiles" in cubin
    assert f"sm_{sm}".encode() in cubin


def test_functions_are_inlined_by_the_newer_linker(cccl_compile):
    """From sm_100 on it is another compiler. Two callers of one unit tempt it most."""
    program = reduction("muli") + reduction("xori", name="g")
    ptx = cccl_compile(program, CUB, "--arch=sm_120")
    assert {"cccl_f_cub_reduce_Tiles", "cccl_g_cub_reduce_Tiles"} <= kernels(ptx)
    assert not re.findall(r"\bcall\b[^;]*", ptx)


@pytest.mark.parametrize(
    ("flag", "transform", "scan"),
    [("--backend=native", "backend<cub>", ""), (CUB, "", "backend<native>")],
)
def test_an_op_overrides_the_flag(cccl_compile, flag, transform, scan):
    ops = [f"transform {ONE} {transform}", f"scan {ONE} {scan} {COMBINE}"]
    ptx = cccl_compile(PRELUDE + function("f", *ops), flag)
    assert kernels(ptx) == {"cccl_f_cub_transform_Tiles", "cccl_f_scan"}


def test_no_compiler_on_the_path(cccl_compile, tmp_path, monkeypatch, fresh_cache):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert kernels(cccl_compile(VISIT, CUB)) == {"cccl_f_cub_for_each_Visit"}
    assert len(entries(fresh_cache)) == 1


def test_operators_share_a_unit_but_types_do_not(cccl_compile, fresh_cache):
    cccl_compile(reduction("xori") + reduction("muli", name="g"), CUB)
    first = entries(fresh_cache)
    assert len(first) == 1

    assert "or.b32" in cccl_compile(reduction("ori"), CUB).split()
    assert entries(fresh_cache) == first

    cccl_compile(reduction("ori", "i64"), CUB)
    assert len(entries(fresh_cache)) == 2
    assert entries(fresh_cache).items() > first.items()


def test_operators_that_keep_their_order_share_other_units(cccl_compile, fresh_cache):
    def ordered(yielded):
        return reduction("xori").replace("commutative", "").replace("yield %c", f"yield {yielded}")

    cccl_compile(ordered("%a"), CUB)
    first = entries(fresh_cache)
    cccl_compile(ordered("%b"), CUB)
    assert first
    assert entries(fresh_cache) == first


def test_a_damaged_entry_is_compiled_again(cccl_compile, fresh_cache):
    cccl_compile(VISIT, CUB)
    (entry,) = fresh_cache.glob("*.cccl-cache")
    whole = entry.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:-100] + bytes(b ^ 1 for b in whole[-100:])):
        entry.write_bytes(damaged)
        assert kernels(cccl_compile(VISIT, CUB)) == {"cccl_f_cub_for_each_Visit"}
        assert list(fresh_cache.glob("*.cccl-cache")) == [entry]
        assert entry.read_bytes() != damaged


def test_a_cache_that_cannot_be_written(cccl_compile, fresh_cache):
    # Permissions would not stop root.
    fresh_cache.write_text("a file")
    process = cccl_compile.start(VISIT, CUB)
    assert (process.returncode, process.stderr) == (0, b"")
    assert kernels(process.stdout.decode()) == {"cccl_f_cub_for_each_Visit"}
    assert fresh_cache.read_text() == "a file"


def test_the_headers_and_licence_lie_beside_the_library(pinned_cccl):
    major, minor, patch = map(int, pinned_cccl.name.removeprefix("cccl-").split("."))
    version = (pinned_cccl / "include/cuda/std/__cccl/version.h").read_text()
    assert f"#define CCCL_VERSION {major}{minor:03}{patch:03}\n" in version
    for header in ("cub/cub.cuh", "nv/target", "thrust/version.h"):
        assert (pinned_cccl / "include" / header).is_file()
    assert "NVIDIA" in (pinned_cccl / "License.txt").read_text(errors="replace")


def test_a_broken_install(cccl_compile, tmp_path, monkeypatch, fresh_cache, library, pinned_cccl):
    lib = tmp_path / "lib"
    lib.mkdir()
    shutil.copy(library, lib)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(lib), prepend=os.pathsep)
    op = place(VISIT, "cccl.for_each")
    message = cccl_compile.fail(VISIT, CUB)
    assert op in message
    assert f"CCCL's headers are not in {lib.resolve()}" in message

    headers = shutil.copytree(pinned_cccl, lib / "cccl-mlir" / pinned_cccl.name)
    (headers / "include/cub/util_type.cuh").write_text("#error a damaged header\n")
    message = cccl_compile.fail(VISIT, CUB)
    assert re.search(rf"{op}\d+: error: cannot build CUB's for_each for this op", message)
    assert re.search(r"util_type\.cuh\(1\).*a damaged header", message)
    assert not list(fresh_cache.glob("*"))
    shutil.rmtree(lib)


def test_a_missing_symbol(cccl_compile):
    program = combine_with_extern("scan")
    message = cccl_compile.fail(program, CUB)
    assert re.search(rf"{place(program, 'cccl.extern')}\d+: error: no symbol 'combine'", message)
    assert re.search(rf"{place(program, 'cccl.scan')}\d+: note: while linking CUB's", message)


def test_an_element_too_large_for_shared_memory(cccl_compile):
    program = """
    !blob = !cccl.opaque<size = 1024, align = 8>
    !blobs = memref<?x!blob>
    func.func @f(%x: !blobs, %y: !blobs) {
      cccl.scan ins(%x, %y : !blobs, !blobs) outs(%x, %y : !blobs, !blobs)
        operator (%a: !blob, %b: !blob, %c: !blob, %d: !blob) { cccl.yield %a, %b : !blob, !blob }
      return
    }"""
    message = cccl_compile.fail(program, CUB)
    assert re.search(
        rf"{place(program, 'cccl.scan')}\d+: error: .* need \d+ bytes of shared memory", message
    )


def test_ltoir_is_refused(cccl_compile):
    assert "emit a cubin or PTX" in cccl_compile.fail(VISIT, CUB, "--emit=ltoir")


@pytest.mark.parametrize("name", ["host", "sim"])
def test_other_devices_are_refused(cccl_run, name):
    message = cccl_run.fail(copy("i32"), CUB, f"--device={name}")
    assert f"the back end cub runs only on the device cuda, and not on {name}" in message
