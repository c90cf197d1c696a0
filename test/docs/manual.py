"""The pages of the manual, and their fenced blocks."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
needs_the_sources = pytest.mark.skipif(
    not (ROOT / "CMakeLists.txt").exists(), reason="a bundle has no sources"
)
# The pages in docs/reference are generated. test/Examples checks the IR in those and in all others.
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCE = re.compile(r"^ *(?:```|~~~)", re.MULTILINE)
BLOCK = re.compile(
    r"^(?:<!-- file: (?P<file>\S+) -->\n)? *```(?P<language>.*)\n(?P<code>(?:.*\n)*?) *```$",
    re.MULTILINE,
)


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    code: str
    # What the page's commands call it, from a comment before it.
    file: str | None

    def __str__(self):
        return f"{self.page.name}:{self.line}"

    @property
    def needs_gpu(self):
        return bool(re.search(r"--device=cuda|^import cupy", self.code, re.MULTILINE))


def read(page):
    return page.read_text(encoding="utf-8")


def blocks_of(page):
    text = read(page)
    return [
        Block(
            page,
            text.count("\n", 0, found.start("code")) + 1,
            found["language"],
            textwrap.dedent(found["code"]),
            found["file"],
        )
        for found in BLOCK.finditer(text)
    ]


def said_to_print(code):
    """The lines in the comments `# prints first / second`."""
    return [line for said in re.findall(r"# prints (.*)", code) for line in said.split(" / ")]
