"""Each page's examples run in order, in one folder and one Python namespace.

mlir, cpp   is compiled
python, sh  is run, and prints what its comments `# prints ...` say
console     each `$ command` prints the lines after it, in which `...` stands for any text
c           is a part of main.c, which a command of the page builds
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cccl_mlir.cupy

from .manual import FENCE, PAGES, ROOT, blocks_of, needs_the_sources, read, said_to_print

# These build, test or time the project itself, so they are only checked. test/Install runs CMake
# as the manual does, and test/benchmarks the benchmarks.
ABOUT_THE_PROJECT = re.compile(
    r"^(\w+=\S+ )*(scripts/|python3? (benchmarks/|-m pytest)|cmake |ctest |pip |tar )", re.MULTILINE
)
# How each block starts that is not an example.
ILLUSTRATIONS = ("linalg, tensor and cccl ops", 'cccl.cub_call "scan"')
RUNNABLE = ("c", "console", "cpp", "mlir", "python", "sh")
# For main.c, beside the function of squares.mlir.
COPY = "func.func @copy(%x: tensor<?xf32>) -> tensor<?xf32> { return %x : tensor<?xf32> }"

BLOCKS = [block for page in PAGES for block in blocks_of(page)]
CHECKED_ONLY = [x for x in BLOCKS if x.language == "sh" and ABOUT_THE_PROJECT.search(x.code)]
EXAMPLES = [x for x in BLOCKS if x.language in RUNNABLE and x not in CHECKED_ONLY]


class Reader:
    """Follows a page from the root of a checkout that has been built."""

    def __init__(self, page, folder, capfd, ltoir):
        self.page, self.folder, self.capfd, self.ltoir = page, folder, capfd, ltoir
        self.names = {"__name__": "manual"}
        tools = Path(shutil.which("cccl-run", path=os.environ.get("CCCL_MLIR_BIN_DIR"))).parent
        (folder / "build").symlink_to(tools.parent)
        (folder / ".venv").symlink_to(sys.prefix)
        (folder / "examples").symlink_to(ROOT / "examples")
        self.environment = os.environ | {
            "PATH": f"{tools}:{os.environ['PATH']}",
            "CPATH": f"{ROOT}/include:{ROOT}/examples/embedding",
            "LIBRARY_PATH": str(tools.parent / "lib"),
            "LD_RUN_PATH": str(tools.parent / "lib"),
        }
        for block in blocks_of(page):
            if block.file:
                (folder / block.file).write_text(block.code)
        if parts := [x.code for x in blocks_of(page) if x.language == "c"]:
            main = read(Path(__file__).with_name("main.c.in"))
            (folder / "main.c").write_text(main.replace("@BLOCKS@", "".join(parts)))
            squares = read(ROOT / "examples" / "embedding" / "squares.mlir")
            (folder / "squares.mlir").write_text(squares + COPY)

    def shell(self, commands, stdin=""):
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", commands],
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return done.returncode, done.stdout

    def succeed(self, commands, stdin=""):
        status, output = self.shell(commands, stdin)
        assert status == 0, output
        return output

    def follow_sh(self, block):
        if "mlir-opt-22" in block.code and not shutil.which("mlir-opt-22"):
            pytest.skip("the page needs mlir-opt-22")
        lines = self.succeed(block.code).splitlines()
        assert [line for line in said_to_print(block.code) if line not in lines] == []

    def follow_console(self, block):
        before, *steps = re.split(r"(?m)^\$ ((?:.*\\\n)*.*)\n", block.code)
        assert not before
        for command, expected in zip(steps[::2], steps[1::2], strict=True):
            status, output = self.shell(command)
            pattern = ".*".join(map(re.escape, expected.split("...")))
            assert re.fullmatch(pattern, output, re.DOTALL), f"{command} printed:\n{output}"
            assert bool(status) == ("error:" in expected.lower())

    def follow_python(self, block):
        # With this padding, a traceback has the lines of the page.
        exec(compile("\n" * (block.line - 1) + block.code, str(self.page), "exec"), self.names)
        assert self.capfd.readouterr().out.splitlines() == said_to_print(block.code)

    def follow_mlir(self, block):
        # A block that only names types needs an entry point.
        source = block.code + "func.func @nothing() { return }"
        self.succeed("cccl-compile - --arch=host --emit=object -o block.o", source)

    def follow_cpp(self, block):
        assert self.ltoir(block.code).ltoir.stat().st_size

    def follow_c(self, block):
        assert (self.folder / "a.out").exists(), "no earlier command has built main.c"
        assert self.succeed("./a.out").splitlines() == ["4 20 56 120", "1 2 3 4"]


def pages_with_examples(needs_gpu):
    pages = sorted({block.page for block in EXAMPLES if block.needs_gpu == needs_gpu})
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def follow(device, tmp_path, monkeypatch, capfd, ltoir):
    monkeypatch.setenv("CCCL_MLIR_DEVICE", device)
    monkeypatch.chdir(tmp_path)
    # A reader's process is new, and ours may have run other tests.
    for entry in cccl_mlir.cupy.ENTRIES:
        monkeypatch.setitem(cccl_mlir.cupy._calls, entry, 0)

    def follow_page(page):
        reader = Reader(page, tmp_path, capfd, ltoir)
        for block in EXAMPLES:
            if block.page == page and block.needs_gpu == (device == "cuda"):
                getattr(reader, f"follow_{block.language}")(block)

    return follow_page


@pytest.mark.devices("host")
@pages_with_examples(needs_gpu=False)
def test_examples(follow, page):
    follow(page)


@pytest.mark.devices("cuda")
@pages_with_examples(needs_gpu=True)
def test_examples_that_need_a_gpu(follow, page):
    pytest.importorskip("cupy")
    follow(page)


@needs_the_sources
@pytest.mark.parametrize("block", CHECKED_ONLY, ids=str)
def test_commands_about_the_project_name_its_files_and_flags(block):
    for path in re.findall(r"(?<![\w/])(?:scripts|benchmarks|examples|test)/[\w./-]+", block.code):
        assert (ROOT / path).exists()
    benchmarks = "".join(map(read, (ROOT / "benchmarks").rglob("*.py")))
    for arguments in re.findall(r"python3? benchmarks/\S+([^#\n]*)", block.code):
        assert [x for x in re.findall(r"--[\w-]+", arguments) if f'"{x}"' not in benchmarks] == []


def test_no_block_is_left_out():
    assert sum(len(FENCE.findall(read(page))) for page in PAGES) == 2 * len(BLOCKS)
    rest = [block for block in BLOCKS if block not in EXAMPLES + CHECKED_ONLY]
    assert [str(x) for x in rest if not x.code.lstrip().startswith(ILLUSTRATIONS)] == []


@pytest.mark.devices("host")
@pytest.mark.parametrize(
    "path",
    [path for path in sorted(ROOT.glob("examples/*.py")) if said_to_print(read(path))],
    ids=lambda path: path.name,
)
def test_a_script_prints_what_it_says(device, monkeypatch, capfd, path):
    monkeypatch.setenv("CCCL_MLIR_DEVICE", device)
    exec(compile(read(path), str(path), "exec"), {"__name__": "__main__"})
    assert capfd.readouterr().out.splitlines() == said_to_print(read(path))
