"""Each job as a user of each framework writes it."""

import importlib.metadata
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from .. import BenchmarkError
from ..arrays import Array
from .jobs import COMPILE, CUPY, JAX, NUMBA, OURS, TORCH

Functions: TypeAlias = Mapping[str, Callable[..., Any]]

_ADD_SIGNATURES = ["float32(float32, float32)"]


@dataclass(frozen=True)
class Framework:
    version: str
    functions: Functions
    # From an array of CuPy's or NumPy's to the framework's own, with no copy on a GPU.
    adopt: Callable[[Array], Any] = lambda array: array
    # Waits for work that may not have reached the device's queue.
    wait: Callable[[Any], object] = lambda result: None
    # Gives cached memory back to the device.
    release: Callable[[], None] = lambda: None
    # Takes a job's name, and the shapes of its f32 arguments. Without it, a call on
    # a few items compiles all that the job needs.
    compile: Callable[[str, Sequence[tuple[int, ...]]], None] | None = None


def _squared_distance(x: Array, y: Array) -> Array:
    return ((x - y) ** 2).sum()


def _statistics(x: Array) -> Array:
    return x.min(), x.max(), x.sum(), (x * x).sum()


def _masked_sum(x: Array, y: Array) -> Array:
    k = (x < 0.5) & (y > 0.2)
    return (x[k] * y[k]).sum()


def _map_filter(x: Array, y: Array) -> Array:
    return (x * 2)[y < 0.5]


def _compose(earlier: Any, later: Any) -> Any:
    return earlier[0] * later[0], later[0] * earlier[1] + later[1]


def _add(a: float, b: float) -> float:
    return a + b


_IN_EVERY_FRAMEWORK: Functions = {
    "squared-distance": _squared_distance,
    "statistics": _statistics,
    "masked-sum": _masked_sum,
    "map-filter": _map_filter,
}


def _like_numpy(xp: Any) -> Functions:
    return {
        **_IN_EVERY_FRAMEWORK,
        "root-of-cumsum": lambda x, y: xp.sqrt(xp.cumsum(x * y)),
        "argsort": lambda x: xp.argsort(abs(x - 0.5)),
        "sort-rows": lambda x: xp.sort(x, axis=1),
    }


def _use_ufunc(add: Any) -> Functions:
    return {
        "ufunc-add": lambda x, y, out: add(x, y, out=out),
        "ufunc-reduce": add.reduce,
        "call-ufunc": add,
    }


def _load_ours(xp: ModuleType) -> Framework:
    os.environ["CCCL_MLIR_DEVICE"] = "host" if xp is np else "cuda"
    import cccl_mlir
    from cccl_mlir import associative_scan, top_k

    functions: Functions = {
        **_like_numpy(np),
        "recurrence": lambda x, y: associative_scan(_compose, (x, y))[1],
        "top-1000": lambda x: top_k(x, 1000)[0],
        "call-jit": lambda x: x.sum(),
    }
    return Framework(
        cccl_mlir.__version__,
        {
            **{name: cccl_mlir.jit(function) for name, function in functions.items()},
            **_use_ufunc(cccl_mlir.vectorize(_ADD_SIGNATURES)(_add)),
        },
    )


def _load_cupy(xp: ModuleType) -> Framework:
    def copy(x: Array, out: Array) -> Array:
        xp.copyto(out, x)
        return out

    functions = {
        **_like_numpy(xp),
        "argsort": lambda x: abs(x - 0.5).argsort(kind="stable"),
        "top-1000": lambda x: xp.sort(x)[-1000:][::-1],
        "call-jit": xp.sum,
        "copy": copy,
    }
    return Framework(xp.__version__, functions)


def _like_torch(torch: Any) -> Functions:
    return {
        **_IN_EVERY_FRAMEWORK,
        "root-of-cumsum": lambda x, y: torch.sqrt(torch.cumsum(x * y, 0)),
        "argsort": lambda x: torch.argsort(abs(x - 0.5), stable=True),
        "sort-rows": lambda x: torch.sort(x, dim=1).values,
        "top-1000": lambda x: torch.topk(x, 1000).values,
        "call-jit": torch.sum,
    }


def _load_torch(_: ModuleType) -> Framework:
    torch = importlib.import_module("torch")
    return Framework(
        str(torch.__version__),
        _like_torch(torch),
        adopt=torch.from_dlpack,
        release=torch.cuda.empty_cache,
    )


def _load_torch_compile(xp: ModuleType) -> Framework:
    # A pool of compilers takes longer to start than these few kernels take.
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    torch = importlib.import_module("torch")
    scan = importlib.import_module("torch._higher_order_ops.associative_scan").associative_scan
    device, mode = ("cpu", "generic") if xp is np else ("cuda", "pointwise")
    functions = {
        **_like_torch(torch),
        "recurrence": lambda x, y: scan(_compose, (x, y), dim=0, combine_mode=mode)[1],
    }
    compiled = {name: torch.compile(f, dynamic=False) for name, f in functions.items()}

    def compile_job(name: str, shapes: Sequence[tuple[int, ...]]) -> None:
        compiled[name](*(torch.rand(shape, device=device) for shape in shapes))

    return Framework(
        str(torch.__version__),
        compiled,
        adopt=torch.from_dlpack,
        release=torch.cuda.empty_cache,
        compile=compile_job,
    )


def _load_jax(xp: ModuleType) -> Framework:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax, jnp = map(importlib.import_module, ("jax", "jax.numpy"))
    if xp is not np and jax.default_backend() != "gpu":
        raise BenchmarkError("this JAX has no CUDA")
    functions = {
        **_like_numpy(jnp),
        "masked-sum": lambda x, y: jnp.where((x < 0.5) & (y > 0.2), x * y, 0).sum(),
        "recurrence": lambda x, y: jax.lax.associative_scan(_compose, (x, y))[1],
        "top-1000": lambda x: jax.lax.top_k(x, 1000)[0],
    }
    compiled = {name: jax.jit(function) for name, function in functions.items()}

    def compile_job(name: str, shapes: Sequence[tuple[int, ...]]) -> None:
        # With no arrays, because JAX never gives memory back.
        arguments = (jax.ShapeDtypeStruct(shape, np.float32) for shape in shapes)
        compiled[name] = jax.jit(functions[name]).lower(*arguments).compile()

    return Framework(
        jax.__version__,
        compiled,
        adopt=jnp.asarray if xp is np else jnp.from_dlpack,
        wait=jax.block_until_ready,
        compile=compile_job,
    )


def _load_numba(_: ModuleType) -> Framework:
    os.environ["NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS"] = "0"
    # numba-cuda 0.30 needs this name, which NumPy 2.5 lacks.
    vars(np).setdefault("row_stack", np.vstack)
    cuda = importlib.import_module("numba.cuda")
    add = cuda.vectorize(_ADD_SIGNATURES, target="cuda")(_add)
    return Framework(
        f"numba-cuda {importlib.metadata.version('numba-cuda')}",
        _use_ufunc(add),
        adopt=cuda.as_cuda_array,
    )


# Each takes the module that makes the arrays: CuPy, or NumPy where there is no GPU.
LOADERS: Mapping[str, Callable[[ModuleType], Framework]] = {
    OURS: _load_ours,
    CUPY: _load_cupy,
    TORCH: _load_torch,
    COMPILE: _load_torch_compile,
    JAX: _load_jax,
    NUMBA: _load_numba,
}
