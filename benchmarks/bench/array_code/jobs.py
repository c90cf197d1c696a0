"""The jobs, their references and their targets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Maker, empty, uniform
from ..options import select_rows
from ..table.basic import total
from ..table.sorting import largest

OURS, CUPY, TORCH, COMPILE, JAX, NUMBA = SIDES = (
    "cccl-mlir",
    "CuPy",
    "PyTorch",
    "torch.compile",
    "JAX",
    "Numba",
)
MEAN_TARGET = 1.8
# Each framework sums in its own order.
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Job:
    name: str
    sides: Sequence[str]
    inputs: Sequence[Maker]
    reference: Callable[..., Array]
    # The least that a peer's time may be, over ours.
    target: float | None = None
    # The job and side that the target is about, if not this job's best peer.
    against: tuple[str, str] | None = None
    floor_target: float | None = None
    outputs: Sequence[Maker] = ()
    tolerance: float = _TOLERANCE
    items: int = 2**28
    # How many calls are timed together, with one wait at the end.
    calls: int = 1


def _pipeline(name: str, *peers: str) -> Job:
    [row] = select_rows(f"pipeline-{name}")
    return Job(
        name,
        (OURS, *peers),
        row.inputs,
        row.reference,
        target=0.97,
        floor_target=row.floor_target,
        tolerance=_TOLERANCE if row.tolerance else 0,
    )


PIPELINES = [
    _pipeline("squared-distance", CUPY, TORCH, COMPILE, JAX),
    _pipeline("statistics", CUPY, TORCH, COMPILE, JAX),
    _pipeline("root-of-cumsum", CUPY, TORCH, COMPILE, JAX),
    _pipeline("masked-sum", CUPY, TORCH, COMPILE, JAX),
    _pipeline("map-filter", CUPY, TORCH, COMPILE),
    _pipeline("recurrence", COMPILE, JAX),
    _pipeline("argsort", CUPY, TORCH, JAX),
    _pipeline("sort-rows", CUPY, TORCH, JAX),
    replace(_pipeline("top-1000", CUPY, TORCH, JAX), reference=largest),
]

# It sets the floor.
COPY = Job(
    "copy", [CUPY], [uniform], lambda x: x, outputs=[empty(np.float32)], tolerance=0, calls=20
)

_ADD = Job("ufunc-add", [OURS, NUMBA], [uniform] * 2, lambda x, y: x + y, tolerance=0)
_SUM = Job("ufunc-reduce", [OURS, NUMBA], [uniform], total)


def _small(job: Job, name: str, sides: Sequence[str]) -> Job:
    against = "call-jit", CUPY
    return replace(job, name=name, sides=sides, target=1, against=against, items=1000, calls=500)


JOBS = [
    *PIPELINES,
    replace(_ADD, target=1.25, outputs=[empty(np.float32)]),
    replace(_SUM, target=12),
    _small(_SUM, "call-jit", [OURS, CUPY, TORCH]),
    _small(_ADD, "call-ufunc", [OURS, NUMBA]),
]
