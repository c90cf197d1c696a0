"""All that uses the GPU, which a `Worker` keeps in a process of its own."""

import importlib
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType

from . import BenchmarkError, nvcc
from .arrays import Arrays
from .harness import Harness
from .library import Library
from .measure import Bench, Comparison, measure_copy
from .table import ROWS


def open_gpu() -> tuple[ModuleType, str, str]:
    """CuPy, and the name and architecture of its first GPU."""
    try:
        cupy = importlib.import_module("cupy")
        gpu = cupy.cuda.runtime.getDeviceProperties(0)
    except (ImportError, RuntimeError) as error:
        raise BenchmarkError(f"the benchmarks need CuPy and a GPU: {error}") from error
    return cupy, gpu["name"].decode(), f"sm_{gpu['major']}{gpu['minor']}"


class Session:
    def __init__(
        self,
        library_path: Path,
        build_dir: Path,
        seed: int,
        tunings: Mapping[str, Sequence[str]],
        backend: str,
    ) -> None:
        """`tunings` has a list for each row that will be measured."""
        library = Library(library_path)
        cupy, card, arch = open_gpu()
        build = nvcc.build(arch, build_dir)
        harness = Harness(build.harness)
        copy_bytes_per_ms = measure_copy(harness, Arrays(cupy, seed))
        driver = cupy.cuda.runtime.driverGetVersion()
        self._cupy = cupy
        self._tunings = tunings
        self._bench = Bench(library, harness, build.ltoir, cupy, seed, copy_bytes_per_ms, backend)
        self._rows = {row.name: row.on_cub() if backend == "cub" else row for row in ROWS}
        self._setting = {
            "card": card,
            "arch": arch,
            "copy_tb_per_s": round(copy_bytes_per_ms / 1e9, 3),
            "cccl_mlir": library.version,
            "backend": backend,
            "cub": harness.cub_version,
            "nvcc": build.nvcc_release,
            "driver_cuda": f"{driver // 1000}.{driver % 1000 // 10}",
            "cupy": cupy.__version__,
            "python": platform.python_version(),
            "seed": seed,
        }

    def describe(self) -> Mapping[str, object]:
        return self._setting

    def prepare(self, names: Sequence[str]) -> None:
        self._bench.prepare([self._rows[name] for name in names], self._tunings)

    def measure(self, name: str) -> list[Comparison]:
        return self._bench.measure(self._rows[name], self._tunings[name])

    def clean_up(self) -> None:
        """Frees the last row's arrays. Raises if a fault has spoiled the GPU."""
        self._cupy.cuda.runtime.deviceSynchronize()
        self._cupy.get_default_memory_pool().free_all_blocks()
