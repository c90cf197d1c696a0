"""Opens the frozen IR of every release with cccl-opt."""

import re
import subprocess
import sys
from pathlib import Path


def run_opt(source):
    command = ["cccl-opt", "--mlir-print-op-generic"]
    return subprocess.run(command, input=source, capture_output=True, check=False)


def read(path):
    process = run_opt(path.read_bytes())
    assert process.returncode == 0, f"{path}: {process.stderr.decode()}"
    return process.stdout.decode()


def list_names(generated):
    """How each op, type and attribute starts in the generic form."""
    ops = re.findall(r'StringLiteral\(("cccl\.\w+")\)', (generated / "CCCLOps.h.inc").read_text())
    names = set(ops)
    for sigil, file in (("!", "CCCLTypes.h.inc"), ("#", "CCCLAttrs.h.inc")):
        found = re.findall(r'name = "cccl\.(\w+)"', (generated / file).read_text())
        assert found, file
        names |= {f"{sigil}cccl.{name}" for name in found}
    assert len(ops) > 40
    return names


def check_later_version_is_refused(bytecode):
    # The dialect's version is a section of one byte: its ID, its length, and 1 as a varint.
    version = b"\x07\x03\x03"
    errors = [
        run_opt(bytecode[: match.end() - 1] + b"\xc7" + bytecode[match.end() :]).stderr.decode()
        for match in list(re.finditer(re.escape(version), bytecode))[:1]
    ]
    assert any("has version 99 of the cccl dialect" in error for error in errors), errors


def main(frozen, generated):
    everything = ""
    for text in sorted(frozen.glob("*/*.mlir")):
        ir = read(text)
        assert ir == read(text.with_suffix(".mlirbc")), f"{text} differs from its bytecode"
        everything += ir.replace("#cccl<", "#cccl.")
    missing = [name for name in list_names(generated) if name not in everything]
    assert not missing, f"freeze an example of {missing} in a new file"
    check_later_version_is_refused((frozen / "0.1" / "ops.mlirbc").read_bytes())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
