"""Writes a fuzzer's first inputs, which come from the tests: write_seeds.py TARGET FOLDER."""

import ast
import hashlib
import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
TEST = ROOT / "test"
SUM = ROOT / "examples/sum.mlir"


def run(tool, *arguments, **options):
    path = Path(os.environ["CCCL_MLIR_BIN_DIR"], tool)
    return subprocess.run([path, *arguments], capture_output=True, **options).stdout


def strings_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def modules():
    """Each public function of each IR file, with the aliases and symbols that it names."""
    for path in sorted([*TEST.rglob("*.mlir"), *(ROOT / "examples").rglob("*.mlir")]):
        for part in path.read_text().split("// -----"):
            text = re.sub(r"(?m)^\s*//.*\n", "", part)
            pieces = [piece for piece in re.split(r"(?m)^(?=[!#a-z])", text) if piece.strip()]
            names = [re.search(r"^[!#]\w+|@\w*|$", piece)[0] for piece in pieces]
            for chosen in pieces:
                if chosen.startswith(("func.func @", "module")):
                    kept = [chosen]
                    for user in kept:
                        used = re.findall(r"[!#@]\w+", user)
                        kept += [
                            piece
                            for name, piece in zip(names, pieces, strict=True)
                            if name in used and piece not in kept
                        ]
                    yield "".join(piece for piece in pieces if piece in kept).encode()


def syntax():
    yield from modules()
    generic = run("cccl-opt", TEST / "Frozen/0.1/ops.mlir", "--mlir-print-op-generic", check=True)
    yield from re.findall(rb'(?ms)^  "func.func".*?^  }\) : \(\) -> \(\)', generic)


def literals():
    for text in strings_of(TEST / "tools/test_run_literals.py"):
        yield text.removeprefix("--input=").encode()


def npy_files():
    dtypes = ["?", "u1", ">i2", "i4", "i8", "f2", "f4", ">f8", "c8", "V2", "V3"]
    dtypes += [[("a", "i1"), ("b", ">f8")], [("é", "f4", 3)], [("p", "?"), ("q", "i2,c8")]]
    dtypes.append(np.dtype([(("title", "a"), "i1"), ("b", "f8")], align=True))
    for dtype in dtypes:
        for shape, version in [((), 1), ((3,), 1), ((2, 2), 2), ((2, 1, 2), 3)]:
            file = io.BytesIO()
            np.lib.format.write_array(file, np.ones(shape, dtype, order="F"), (version, 0))
            yield file.getvalue()


def programs():
    return map(Path.read_bytes, TEST.glob("Frozen/*/*.program"))


def cached_values():
    """A program, and one of CUB's units."""
    with tempfile.TemporaryDirectory() as cache:
        options = {"env": os.environ | {"CCCL_MLIR_CACHE_DIR": cache}, "check": True}
        run("cccl-run", SUM, "--device=host", "--input=1xf32", **options)
        run(
            "cccl-compile", SUM, "--arch=sm_90", "--backend=cub", "--emit=ptx", "-o", "-", **options
        )
        for path in Path(cache).glob("*.cccl-cache"):
            entry = path.read_bytes()
            # A program's key has nulls in it, and ends with a hash in hexadecimal.
            key = re.match(rb"(?s).{16}NVRTC[^\0]*\0|.*?[0-9A-F]{64}\0", entry)
            yield entry[key.end() :]


def link_inputs():
    yield run("cccl-compile", SUM, "--arch=sm_90", "--emit=ltoir", "-o", "-", check=True)
    yield from map(Path.read_bytes, TEST.glob("Frozen/*/*.o"))


SEEDS = {
    "cache": cached_values,
    "link-input": link_inputs,
    "literal": literals,
    "npy": npy_files,
    "pipeline": modules,
    "program": programs,
    "syntax": syntax,
}

if __name__ == "__main__":
    target, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in SEEDS[target]():
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
