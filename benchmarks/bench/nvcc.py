"""Builds the harness, CUB's side and the LTO-IR operators. Needs no GPU."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import BENCHMARKS, PROGRAMS, BenchmarkError

_NATIVE = BENCHMARKS / "native"
_INCLUDE = BENCHMARKS.parent / "include"
_API_HEADER = _INCLUDE / "cccl-mlir-c" / "Runtime.h"


@dataclass(frozen=True)
class Build:
    harness: Path
    # The LTO-IR of each CUDA file in `programs/`, by that file's name.
    ltoir: Mapping[str, Path]
    nvcc_release: str


@dataclass(frozen=True)
class _Step:
    flags: Sequence[str]
    inputs: Sequence[Path]
    output: Path


def build(arch: str, folder: Path) -> Build:
    """Builds what `folder` lacks. It may have been filled on another machine."""
    if not _API_HEADER.is_file():
        raise BenchmarkError(f"cannot find the C API's header at {_API_HEADER}")
    release = _find_release()
    headers = [_API_HEADER, *sorted(_NATIVE.glob("*.h"))]

    def plan(name: str, flags: Sequence[str], inputs: Sequence[Path], *contents: bytes) -> _Step:
        key = hashlib.sha256(repr([release, flags, contents]).encode()).hexdigest()
        return _Step(flags, inputs, folder / f"{key[:16]}-{name}")

    object_flags = [
        *("-c", f"-arch={arch}", "-std=c++20", "-O3", "-DNDEBUG"),
        # Profiler ranges would add to the cost of each call on CUB's side only.
        "-DNVTX_DISABLE",
        "-Xcompiler=-fPIC,-fvisibility=hidden",
    ]
    objects = [
        plan(
            f"{source.stem}.o",
            object_flags,
            [source],
            *(file.read_bytes() for file in [source, *headers]),
        )
        for source in sorted(_NATIVE.glob("*.cu"))
    ]
    harness = plan(
        "harness.so",
        ["-shared", f"-arch={arch}"],
        [step.output for step in objects],
        *(step.output.name.encode() for step in objects),
    )
    number = arch.removeprefix("sm_")
    lto_flags = ["-ltoir", "-dc", f"-gencode=arch=compute_{number},code=lto_{number}"]
    operators = {
        source.name: plan(f"{source.stem}.ltoir", lto_flags, [source], source.read_bytes())
        for source in sorted(PROGRAMS.glob("*.cu"))
    }

    folder.mkdir(parents=True, exist_ok=True)
    steps = [*([] if harness.output.exists() else objects), *operators.values()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(_make, steps))
    _make(harness)
    ltoir = {name: step.output for name, step in operators.items()}
    return Build(harness.output, ltoir, release)


def find_nvcc() -> str | None:
    toolkit = os.environ.get("CUDA_PATH", "/usr/local/cuda")
    return shutil.which("nvcc") or shutil.which(f"{toolkit}/bin/nvcc")


def _find_release() -> str:
    """Such as "13.0". Builds of one release may share what they have made."""
    banner = _run_nvcc("--version")
    if not (match := re.search(r"release (\d+\.\d+)", banner)):
        raise BenchmarkError(f"nvcc --version names no release:\n{banner}")
    return match[1]


def _make(step: _Step) -> None:
    if step.output.exists():
        return
    sys.stderr.write(f"building {step.output.name}\n")
    # An interrupted build must not leave a file under the final name.
    partial = step.output.with_name(f"partial-{os.getpid()}-{step.output.name}")
    _run_nvcc(*step.flags, f"-I{_INCLUDE}", *step.inputs, "-o", partial)
    partial.replace(step.output)


def _run_nvcc(*arguments: str | Path) -> str:
    if not (nvcc := find_nvcc()):
        raise BenchmarkError("cannot find nvcc; put it on PATH, or set CUDA_PATH")
    command = [nvcc, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchmarkError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
