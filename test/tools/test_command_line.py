"""The flags and errors that the tools share, and cccl-run's choice of function and device."""

import re

import pytest
from tool_programs import COMPOSE_PAIRS, SUM, identity

ONES = "--input=4xf32=1"


def test_version(tool):
    output = tool.launch("--version").stdout.decode()
    assert re.fullmatch(rf"{tool.path.name} \d+\.\d+\.\d+\n", output)


def test_help_shows_only_the_tools_options(tool):
    options = re.findall(r"^  --?([\w-]+)", tool.launch("--help").stdout.decode(), re.MULTILINE)
    own = {
        "cccl-run": {"device", "input", "output", "print-limit"},
        "cccl-compile": {"arch", "emit", "header", "o", "symbol"},
    }
    shared = {"backend", "checked", "explain", "function", "line-info", "link", "no-fuse", "tuning"}
    shared |= {"help", "help-list", "version"}
    assert set(options) == shared | own[tool.path.name]


def test_a_diagnostic_starts_with_its_location(tool):
    assert re.match(r"program\.mlir:2:\d+: error: ", tool.fail("func.func @f() {\n  oops\n}"))


def test_a_diagnostic_on_standard_input(tool):
    process = tool.launch("-", *tool.flags, input=b"oops")
    assert process.returncode == 1
    assert process.stderr.startswith(b"<stdin>:1:")


@pytest.mark.parametrize("path", ["missing.mlir", "."])
def test_a_source_that_is_no_file(tool, path):
    process = tool.launch(path, *tool.flags)
    assert process.returncode == 1
    assert process.stderr.decode().startswith(f"{tool.path.name}: error: cannot read '{path}': ")


@pytest.mark.parametrize("flag", ["--backend", "--function", "--link", "--tuning"])
def test_a_bad_value_is_named(tool, flag):
    error = tool.fail(SUM, f"{flag}=bogus")
    assert error.count("error: ") == 1
    assert "bogus" in error


def test_source_on_standard_input(cccl_run):
    assert cccl_run.launch("-", "--device=host", ONES, input=SUM.encode()).stdout == b"f32=4\n"


def test_choosing_a_function(cccl_run):
    both = SUM + COMPOSE_PAIRS
    assert cccl_run(both, "--function=sum", ONES) == "f32=4\n"
    error = cccl_run.fail(both, ONES)
    assert "sum" in error
    assert "compose" in error


def test_a_wrong_number_of_inputs(cccl_run):
    error = cccl_run.fail(identity("tensor<?xf32>", "i8"), ONES)
    assert "@f(tensor<?xf32>, i8) takes 2 arguments, but found 1 --input" in error


def test_the_default_device(cccl_run, tmp_path, monkeypatch, has_gpu):
    def says(*flags):
        return cccl_run.launch("sum.mlir", ONES, *flags).stderr.decode()

    (tmp_path / "sum.mlir").write_text(SUM)
    monkeypatch.delenv("CCCL_MLIR_DEVICE", raising=False)
    assert says() == f"cccl-run: running @sum on {'cuda' if has_gpu else 'host'}\n"
    monkeypatch.setenv("CCCL_MLIR_DEVICE", "sim")
    assert says().endswith(" on sim\n")
    assert says("--device=host").endswith(" on host\n")


def test_an_unknown_device(cccl_run):
    assert "tpu" in cccl_run.fail(SUM, ONES, "--device=tpu")


def test_cuda_without_a_gpu(cccl_run, has_gpu):
    if has_gpu:
        pytest.skip("there is a GPU")
    assert re.match(r"cccl-run: error: .*(driver|GPU)", cccl_run.fail(SUM, ONES, "--device=cuda"))
