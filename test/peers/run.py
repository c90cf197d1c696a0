"""Runs a peer's own tests against cccl_mlir. Other arguments go to pytest."""

import argparse
import importlib.util
import os
import signal
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

CUPY_TESTS = (
    "sorting_tests/test_sort.py",
    "sorting_tests/test_search.py",
    "math_tests/test_sumprod.py",
    "core_tests/test_ndarray_reduction.py",
    "statistics_tests/test_histogram.py",
)
NUMBA_TESTS = ("test_vectorize*.py", "test_gufunc*.py", "test_reduction.py")


def find_cupy_tests(source, folder):
    source = source.resolve()
    if source.is_file():
        with tarfile.open(source) as archive:
            for member in archive:
                path = Path(member.name)
                is_needed = "tests" in path.parts[:2] or path.name == "pyproject.toml"
                if (
                    is_needed
                    and member.isfile()
                    and (folder / path).resolve().is_relative_to(folder)
                ):
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(archive.extractfile(member).read())
        source = folder
    for pattern in "cupy_tests", "tests/cupy_tests", "*/tests/cupy_tests":
        for tests in source.glob(pattern):
            return tests
    sys.exit("error: --source has no folder cupy_tests")


def cupy_arguments(source, folder):
    tests = find_cupy_tests(source, folder)
    # CuPy's settings make some warnings errors.
    settings = tests.parent.parent / "pyproject.toml"
    return [
        *("-p", "cupy_plugin", "-c", settings if settings.exists() else os.devnull),
        *("--rootdir", tests.parent, *(tests / name for name in CUPY_TESTS)),
    ]


def numba_arguments():
    package = importlib.util.find_spec("numba_cuda")
    if not package:
        sys.exit("error: numba-cuda is not installed")
    tests = Path(package.origin).parent / "numba" / "cuda" / "tests" / "cudapy"
    return [
        *("-p", "numba_plugin", "-c", os.devnull, "--import-mode=importlib", "--rootdir", tests),
        *(path for pattern in NUMBA_TESTS for path in sorted(tests.glob(pattern))),
    ]


def main():
    parser = argparse.ArgumentParser("test-peers", description=__doc__, allow_abbrev=False)
    parser.add_argument("peer", choices=["cupy", "numba"])
    parser.add_argument(
        "--source",
        type=Path,
        help="CuPy's source distribution, or its tests folder",
    )
    options, others = parser.parse_known_args()
    if options.peer == "cupy" and not options.source:
        parser.error("CuPy's wheels have no tests, so give --source")
    if options.source and not options.source.exists():
        parser.error(f"--source: {options.source} does not exist")
    path = [str(Path(__file__).resolve().parent), os.environ.get("PYTHONPATH")]
    with tempfile.TemporaryDirectory() as folder:
        if options.peer == "cupy":
            arguments = cupy_arguments(options.source, Path(folder).resolve())
        else:
            arguments = numba_arguments()
        # With -P, a source tree in the current folder does not hide the installed package.
        pytest = [sys.executable, "-P", "-m", "pytest", "--noconftest", "-p", "no:cacheprovider"]
        process = subprocess.Popen(
            [*pytest, "-p", "functions_plugin", *arguments, *others],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, path))},
        )
        # Ctrl-C reaches pytest too, which then reports what has run.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return process.wait()


if __name__ == "__main__":
    sys.exit(main())
