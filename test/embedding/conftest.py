"""The install under test, which is the folder above $CCCL_MLIR_BIN_DIR."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from .capi import Library

ROOT = Path(__file__).resolve().parents[2]


class Install:
    def __init__(self, directory):
        tool = shutil.which("cccl-compile", path=os.environ.get("CCCL_MLIR_BIN_DIR"))
        assert tool, "cccl-compile was not found; set CCCL_MLIR_BIN_DIR"
        self.tool = Path(tool).absolute()
        self.lib = self.tool.parents[1] / "lib"
        self.directory = directory

    def run(self, *command, status=0, **environment):
        """The standard output, or after an expected failure the standard error."""
        process = subprocess.run(
            command,
            cwd=self.directory,
            env=os.environ | environment,
            capture_output=True,
            check=False,
        )
        assert process.returncode == status, process.stderr.decode(errors="replace")
        return (process.stderr if status else process.stdout).decode()

    def compile(self, ir, *flags, **options):
        (self.directory / "program.mlir").write_text(ir, encoding="utf-8")
        return self.run(self.tool, "program.mlir", *flags, **options)

    def link(self, *inputs, library="cccl-mlir-runtime", output="main"):
        """Builds a C program, in which no warning is allowed."""
        flags = ["-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror", "-I.", f"-I{ROOT}/include"]
        libraries = [f"-L{self.lib}", f"-Wl,-rpath,{self.lib}", f"-l{library}", "-lm"]
        self.run(os.environ.get("CC", "cc"), *flags, *inputs, *libraries, "-o", output)
        return self.directory / output


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


@pytest.fixture
def api(install):
    return Library(install.lib / "libcccl-mlir.so")


@pytest.fixture
def arch(device):
    """What --arch must have for the device."""
    if device != "cuda":
        return "host"
    import cupy

    return f"sm_{cupy.cuda.Device().compute_capability}"


@pytest.fixture
def xp(device):
    """The array library whose memory is the device's."""
    return __import__("cupy" if device == "cuda" else "numpy")
