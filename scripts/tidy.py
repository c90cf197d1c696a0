"""Run clang-tidy on the files whose inputs have changed since they were last clean.

A file's inputs are clang-tidy's version and configuration, the compile command,
and the content of all that Ninja saw the compiler read. The build must be current.
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

CLANG_TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cccl-mlir", "tidy")


def capture(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def read_commands(build: Path) -> dict[Path, list[str]]:
    entries = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["file"]).resolve(): shlex.split(entry["command"]) for entry in entries}


def read_dependencies(build: Path, command: list[str]) -> list[Path]:
    output = command[command.index("-o") + 1]
    # Without -n, each of our threads could rewrite Ninja's logs.
    heading, *lines = capture("ninja", "-n", "-C", build, "-t", "deps", output).splitlines()
    if not heading.endswith("(VALID)"):
        sys.exit(f"error: {output} is not built; build everything first")
    paths = (build / line.strip() for line in lines if line)
    # The headers inside a precompiled header are listed too.
    return [path for path in paths if path.suffix != ".pch"]


def find_marker(build: Path, source: Path, command: list[str]) -> Path:
    """The file in the cache that says that these inputs were clean."""
    inputs = [
        capture(CLANG_TIDY, "--version"),
        capture(CLANG_TIDY, "-p", build, "--dump-config", source),
        *command,
        *map(hash_file, read_dependencies(build, command)),
    ]
    # Another checkout of the same content shares the result.
    text = "\n".join(inputs).replace(str(ROOT), "")
    return CACHE / hashlib.sha256(text.encode()).hexdigest()


def is_clean(build: Path, source: Path, command: list[str] | None) -> bool:
    if command is None:
        print(f"{source}: error: the build does not compile this file", flush=True)
        return False
    marker = find_marker(build, source, command)
    if marker.exists():
        return True
    tidy = subprocess.run(
        [CLANG_TIDY, "-p", build, "--quiet", source],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if tidy.returncode != 0:
        print(f"{source}: not clean\n{tidy.stdout}", flush=True)
        return False
    print(f"{source}: clean", flush=True)
    marker.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, made with Ninja")
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()

    commands = read_commands(arguments.build)
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(
            pool.map(
                lambda source: is_clean(arguments.build, source, commands.get(source.resolve())),
                arguments.sources,
            )
        )
    print(f"{sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
