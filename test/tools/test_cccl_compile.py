"""What cccl-compile emits and rejects. None of it needs a GPU."""

import os
import re

import pytest
from tool_programs import COMBINE_SOURCE, COMPOSE_PAIRS, SUM, combine_with_extern

TRANSFORM = combine_with_extern("transform")
LOAD_OF_16_BYTES = re.compile(r"\bld\.global\S*\.(v4\.[bfsu]32|v2\.[bfsu]64)\b")


@pytest.fixture
def combine(ltoir):
    return ltoir(COMBINE_SOURCE)


@pytest.mark.parametrize("form", ["ltoir", "cu"])
@pytest.mark.parametrize("algorithm", ["reduce", "scan", "transform"])
def test_the_operator_is_inlined(cccl_compile, combine, algorithm, form):
    ptx = cccl_compile(combine_with_extern(algorithm), f"--link={getattr(combine, form)}")
    assert ".entry" in ptx
    assert LOAD_OF_16_BYTES.search(ptx)
    assert "max.f32" in ptx
    assert not re.search(r"\bcall\b", ptx)


@pytest.mark.parametrize("sm", [75, 80, 90, 100, 120])
@pytest.mark.parametrize("algorithm", ["reduce", "scan", "transform"])
def test_cubin(cccl_compile, tmp_path, combine, algorithm, sm):
    flags = [f"--arch=sm_{sm}", f"--link={combine.ltoir}", "--emit=cubin", "-o", "k.cubin"]
    cccl_compile(combine_with_extern(algorithm), *flags)
    cubin = (tmp_path / "k.cubin").read_bytes()
    assert cubin.startswith(b"\x7fELF")
    assert b".text." in cubin
    assert f"sm_{sm}".encode() in cubin


def test_ptx_is_text_for_the_architecture(cccl_compile, tmp_path):
    ptx = cccl_compile(SUM, "--arch=sm_80", "-o", "-")
    assert ".target sm_80" in ptx
    assert "\0" not in ptx
    assert cccl_compile(SUM, "--arch=sm_80", "-o", "k.ptx") == ""
    assert (tmp_path / "k.ptx").read_text() == ptx


def test_ltoir_needs_no_operator(cccl_compile, combine):
    process = cccl_compile.start(TRANSFORM, "--emit=ltoir")
    assert process.returncode == 0, process.stderr
    assert process.stdout[:4] == combine.ltoir.read_bytes()[:4]


def test_one_function(cccl_compile):
    both = SUM + COMPOSE_PAIRS
    assert (
        0
        < cccl_compile(both, "--function=sum").count(".entry")
        < cccl_compile(both).count(".entry")
    )


def test_tuning(cccl_compile):
    def ptx(*settings):
        return cccl_compile(SUM, *(f"--tuning={setting}" for setting in settings))

    both = ptx("block-threads=96,items-per-thread=4")
    assert re.search(r"\.(max|req)ntid 96\b", both)
    assert both == ptx("block-threads=96", "items-per-thread=4")
    assert both != ptx("block-threads=96", "items-per-thread=8")


def test_the_same_ltoir_twice(cccl_compile, tmp_path, combine):
    (tmp_path / "é, a copy.ltoir").write_bytes(combine.ltoir.read_bytes())
    links = [f"--link={combine.ltoir}"] * 2 + ["--link=é, a copy.ltoir"]
    assert "max.f32" in cccl_compile(TRANSFORM, *links)


def test_a_missing_symbol(cccl_compile, ltoir):
    assert "'combine'" in cccl_compile.fail(TRANSFORM)
    mangled = ltoir(COMBINE_SOURCE.replace('extern "C"', ""))
    assert 'extern "C"' in cccl_compile.fail(TRANSFORM, f"--link={mangled.ltoir}")


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"not LTO-IR at all\n"],
    ids=["truncated", "empty", "text"],
)
def test_damaged_ltoir(cccl_compile, tmp_path, combine, damage):
    (tmp_path / "bad.ltoir").write_bytes(damage(combine.ltoir.read_bytes()))
    assert "bad.ltoir" in cccl_compile.fail(TRANSFORM, "--link=bad.ltoir")


def test_ltoir_for_a_newer_gpu(cccl_compile, ltoir):
    newer = ltoir(COMBINE_SOURCE, sm=90).ltoir
    error = cccl_compile.fail(TRANSFORM, "--arch=sm_80", f"--link={newer}")
    assert newer.name in error
    assert "sm_80" in error


def test_cuda_source_with_an_error(cccl_compile, tmp_path):
    (tmp_path / "op.cu").write_text(COMBINE_SOURCE.replace("fmaxf", "no_such_function"))
    error = cccl_compile.fail(TRANSFORM, "--link=op.cu")
    assert "op.cu" in error
    assert "no_such_function" in error


@pytest.mark.parametrize(
    ("given", "missing"), [("--emit=ptx", "--arch"), ("--arch=sm_90", "--emit")]
)
def test_a_required_flag(cccl_compile, given, missing):
    process = cccl_compile.launch("-", given, input=SUM.encode())
    assert process.returncode == 1
    assert missing in process.stderr.decode()


@pytest.mark.parametrize("arch", ["hopper", "sm_50", "sm_999"])
def test_a_bad_architecture(cccl_compile, arch):
    assert arch in cccl_compile.fail(SUM, f"--arch={arch}")


def test_binary_output_is_kept_from_a_terminal(cccl_compile):
    controller, terminal = os.openpty()
    with open(controller), open(terminal):
        assert "terminal" in cccl_compile.fail(SUM, "--emit=cubin", stdout=terminal)


def test_a_failure_keeps_the_old_output(cccl_compile, tmp_path):
    (tmp_path / "k.ptx").write_text("old")
    cccl_compile.fail(TRANSFORM, "-o", "k.ptx")
    assert (tmp_path / "k.ptx").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["k.ptx", "program.mlir"]


@pytest.mark.parametrize("output", ["program.mlir", "./op.cu"])
def test_an_input_is_not_overwritten(cccl_compile, tmp_path, output):
    (tmp_path / "op.cu").write_text(COMBINE_SOURCE)
    assert "is also an input" in cccl_compile.fail(TRANSFORM, "--link=op.cu", "-o", output)
