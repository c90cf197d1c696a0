"""Files as people save them, and users' names and messages in the code that is generated."""

import re

import pytest
from tool_programs import COMBINE_SOURCE, SUM, combine_with_extern

ONES = "--input=4xf32=1"
FOLDER = "données, 100%s (a=b) 'x'"
TEXT = "é 日本 \"q\" 'r' \\n \n.extern .func x */ ??/ {0} {} %s%n $kernel @v ; // #"

WAYS_TO_SAVE = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.lstrip().encode("utf-8-sig"),
    "comment with no newline": lambda text: f"{text}\n// é".encode(),
    "Latin-1 comment": lambda text: f"// é\n{text}".encode("latin-1"),
}
saved = pytest.mark.parametrize("save", WAYS_TO_SAVE.values(), ids=WAYS_TO_SAVE)


def quote(text):
    return '"' + "".join(f"\\{byte:02X}" for byte in text.encode()) + '"'


def output_of(tool, *arguments):
    process = tool.launch(*arguments)
    assert process.returncode == 0, process.stderr.decode(errors="replace")
    return process.stdout.decode()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / FOLDER).mkdir()
    return tmp_path / FOLDER


@saved
def test_ir(cccl_run, folder, save):
    path = folder / "ma somme é.mlir"
    path.write_bytes(save(SUM))
    assert output_of(cccl_run, path, "--device=host", ONES) == "f32=4\n"


def test_a_diagnostic_counts_neither_the_mark_nor_carriage_returns(tool, folder):
    path = folder / "é.mlir"
    for text, place in (("oops", "1:1"), ("func.func @f() {\r\n\r\n  oops\r\n}", "3:3")):
        path.write_bytes(text.encode("utf-8-sig"))
        error = tool.launch(path, *tool.flags).stderr.decode()
        assert error.startswith(f"{path}:{place}: error: ")


def test_utf_16_is_named(tool, tmp_path):
    (tmp_path / "wide.mlir").write_bytes(SUM.encode("utf-16"))
    error = tool.launch("wide.mlir", *tool.flags).stderr.decode()
    assert "wide.mlir is UTF-16; save it as UTF-8" in error


@saved
def test_cuda_source(cccl_compile, folder, save):
    (folder / "mon opérateur.cu").write_bytes(save(COMBINE_SOURCE))
    ptx = cccl_compile(combine_with_extern("transform"), f"--link={folder}/mon opérateur.cu")
    assert "max.f32" in ptx


def test_a_header_of_cuda_source(cccl_compile, folder):
    source = '#include "en tête.h"\n' + COMBINE_SOURCE.replace("fmaxf", "SMALLER")
    (folder / "op.cu").write_bytes(source.encode())
    arguments = combine_with_extern("transform"), f"--link={folder}/op.cu"
    header = "#define SMALLER \\\r\n  fminf // é"

    (folder / "en tête.h").write_bytes(header.encode())
    assert "min.f32" in cccl_compile(*arguments)
    (folder / "en tête.h").write_bytes(header.encode("utf-8-sig"))
    assert "min.f32" in cccl_compile(*arguments)

    (folder / "inner").mkdir()
    (folder / "inner" / "last.h").write_bytes(header.encode("utf-8-sig"))
    (folder / "inner" / "first.h").write_bytes('#include "last.h"'.encode("utf-8-sig"))
    (folder / "en tête.h").write_bytes('#pragma once\n#include "inner/first.h"'.encode("utf-8-sig"))
    assert "min.f32" in cccl_compile(*arguments)

    (folder / "inner" / "first.h").write_text('#include "last.h"')
    assert "min.f32" in cccl_compile(*arguments)

    (folder / "en tête.h").write_text(f'#include "{folder}/inner/last.h"', encoding="utf-8")
    assert "min.f32" in cccl_compile(*arguments)


@pytest.mark.parametrize("name", ["config.h", "./config.h", "inner/../config.h"])
def test_a_marked_header_hides_no_other_of_its_name(cccl_compile, folder, name):
    (folder / "inner").mkdir()
    (folder / "config.h").write_bytes("#pragma once\n#define PICK fmaxf".encode("utf-8-sig"))
    (folder / "inner" / "config.h").write_text("#undef PICK\n#define PICK fminf")
    (folder / "inner" / "all.h").write_text('#include "config.h"\n # include "../config.h"')
    includes = f'#include "{name}"\n#include "inner/all.h"\n'
    source = includes + COMBINE_SOURCE.replace("fmaxf", "PICK")
    (folder / "op.cu").write_text(source, encoding="utf-8")
    assert "min.f32" in cccl_compile(combine_with_extern("transform"), f"--link={folder}/op.cu")


def test_a_marked_header_that_a_macro_names(cccl_compile, folder):
    (folder / "config.h").write_bytes("#pragma once".encode("utf-8-sig"))
    source = '#define NAME "config.h"\n#include NAME\n' + COMBINE_SOURCE
    (folder / "op.cu").write_text(source, encoding="utf-8")
    error = cccl_compile.fail(combine_with_extern("transform"), f"--link={folder}/op.cu")
    assert "config.h(1)" in error
    assert "cannot read this header's byte-order mark" in error


def speaking(name, message):
    """Prints in its kernel, and fails there on a negative item."""
    return f"""
    memref.global "private" constant @{quote(name + "!")} : memref<i32> = dense<0>
    func.func private @{quote(name + "?")}(%v: i32, %least: i32) {{
      %ok = arith.cmpi sge, %v, %least : i32
      cf.assert %ok, {quote(message)} loc({quote(name)}:7:8)
      gpu.printf {quote(message.replace("%", "%%") + "%d;")}, %v : i32
      return
    }}
    func.func @{quote(name)}(%x: memref<?xi32>) {{
      %global = memref.get_global @{quote(name + "!")} : memref<i32>
      cccl.for_each ins(%x : memref<?xi32>) operator (%i: index, %v: i32) {{
        %least = memref.load %global[] : memref<i32>
        func.call @{quote(name + "?")}(%v, %least) : (i32, i32) -> ()
        cccl.yield
      }} loc({quote(name)}:1:2)
      return
    }}"""


@pytest.mark.devices("host", "sim", "cuda")
def test_names_and_messages_stay_text(cccl_run, device):
    ir, flags = speaking(TEXT, TEXT), (f"--device={device}", f"--function={TEXT}")
    assert cccl_run(ir, *flags, "--input=1xi32=5").startswith(TEXT + "5;")
    # A GPU prints its assertions in a form of its own.
    if device != "cuda":
        assert f"{TEXT}:7:8: error: {TEXT}" in cccl_run.fail(ir, *flags, "--input=1xi32=-5")


@pytest.mark.parametrize("name", ["native", "cub"])
def test_text_is_data_in_ptx(cccl_compile, name):
    ptx = cccl_compile(speaking(TEXT, TEXT), f"--backend={name}", "--line-info")
    arrays = re.findall(r"\.b8 \S+\[\d+\] = \{([\d, ]+)\}", ptx)
    strings = {bytes(map(int, array.split(","))).rstrip(b"\0") for array in arrays}
    assert {TEXT.encode(), TEXT.replace("%", "%%").encode() + b"%d;"} <= strings
    assert set(re.findall(r"^\.extern \.func .*?(\w+)$", ptx, re.MULTILINE)) == {
        "vprintf",
        "__assertfail",
    }
    assert ptx.isascii()


@pytest.mark.parametrize("name", ["ccclRtLaunch", "ccclSimBarrier", "__cccl_0", "vprintf"])
def test_a_reserved_name_is_refused(tool, name):
    error = tool.fail(combine_with_extern("transform").replace("@combine", f"@{name}"))
    assert re.match(rf"program\.mlir:2:\d+: error: .*'{name}', which is reserved", error)


def test_a_gpu_prints_at_most_32_arguments(cccl_compile):
    def printing(count):
        return f"""func.func @f(%n: index) {{
          cccl.for_each shape(%n) operator (%i: index) {{
            gpu.printf "{"%ld" * count}"{", %i" * count} : {", ".join(["index"] * count)}
            cccl.yield
          }}
          return
        }}"""

    assert "vprintf" in cccl_compile(printing(32))
    error = cccl_compile.fail(printing(33))
    assert re.match(
        r"program\.mlir:3:\d+: error: .*33 arguments, but a GPU prints at most 32", error
    )
