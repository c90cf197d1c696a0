"""Runs the tools, from the folder in $CCCL_MLIR_BIN_DIR or else from PATH."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


class Tool:
    """A tool that runs in a folder of its own, with some flags always given."""

    def __init__(self, name, directory, *flags):
        folder = os.environ.get("CCCL_MLIR_BIN_DIR")
        path = shutil.which(name, path=folder)
        if not path:
            pytest.fail(f"{name} is not in {folder or 'PATH'}; set CCCL_MLIR_BIN_DIR", False)
        self.path = Path(path).absolute()
        self.directory = directory
        self.flags = flags

    def launch(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([self.path, *arguments], cwd=self.directory, check=False, **options)

    def start(self, ir, *flags, **options):
        """Runs the tool on `ir`, as the file program.mlir. Later flags override earlier ones."""
        (self.directory / "program.mlir").write_text(ir, encoding="utf-8")
        return self.launch("program.mlir", *self.flags, *flags, **options)

    def __call__(self, ir, *flags, **options):
        """The standard output of a run that must succeed."""
        process = self.start(ir, *flags, **options)
        assert process.returncode == 0, process.stderr.decode(errors="replace")
        return process.stdout.decode()

    def fail(self, ir, *flags, **options):
        """The standard error of a run that must fail, without a crash and without output."""
        process = self.start(ir, *flags, **options)
        message = process.stderr.decode(errors="replace")
        assert process.returncode == 1, message
        assert not process.stdout
        return message


@pytest.fixture
def cccl_run(tmp_path):
    return Tool("cccl-run", tmp_path, "--device=host")


@pytest.fixture
def cccl_compile(tmp_path):
    return Tool("cccl-compile", tmp_path, "--arch=sm_90", "--emit=ptx")


@pytest.fixture(params=["cccl_run", "cccl_compile"])
def tool(request):
    return request.getfixturevalue(request.param)
