"""CuPy's seven entry points, with the signatures and the errors that its own have."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._ir.types import INT64, DType
from . import _bins, _folds, _sorts
from ._launcher import MOST_PLANS, Launch, Launcher

Shape = tuple[int, ...]

_SUPPORTED = frozenset(map(np.dtype, "?bBhHiIlLefdFD"))
_UINT32 = np.dtype(np.uint32)
_IDENTITIES = {"sum": 0, "prod": 1}


class _Reduction(NamedTuple):
    """All that a reduction's arguments decide, but for their memory."""

    shape: tuple[int, ...]
    dtype: DType
    # None if there are no items, and then the results are the identity.
    launch: Launch | None
    identity: int = 0


def _index_type(length: int) -> DType:
    return _UINT32 if length <= 1 << 32 else INT64


def _supported(given: Any, error: type[Exception], action: str) -> DType:
    dtype: DType = np.dtype(given)
    if dtype not in _SUPPORTED:
        raise error(f"{action} with dtype '{dtype}' is not supported")
    return dtype


def _rows(shape: Sequence[int]) -> tuple[int, tuple[int, ...]]:
    """The number of items, and their shape as a matrix unless they are one row."""
    size = math.prod(shape)
    return size, () if size in (0, shape[-1]) else (size // shape[-1], shape[-1])


def _reduced_shape(shape: Shape, out_axis: Shape, keepdims: bool) -> Shape:
    if keepdims:
        return tuple([size if axis in out_axis else 1 for axis, size in enumerate(shape)])
    return tuple([shape[axis] for axis in out_axis])


def _unknown(op: object, known: dict[int, str]) -> ValueError:
    return ValueError(f"op: expected one for {', '.join(known.values())}, found {op!r}")


def _no_identity(operation: str) -> ValueError:
    return ValueError(f"zero-size array to reduction operation {operation} which has no identity")


class Entries:
    """`cupy` is that module, or for a device other than "cuda" what stands in for it.

    Each call is added to `calls`.
    """

    def __init__(self, cupy: Any, device: str, calls: dict[str, int]) -> None:
        def by_code(*names: str, prefix: str = "") -> dict[int, str]:
            return {getattr(cupy.cuda.cub, f"CUPY_CUB_{prefix}{x.upper()}"): x for x in names}

        self._row_reductions = by_code("sum", "prod", "min", "max")
        self._reductions = self._row_reductions | by_code("argmin", "argmax")
        self._scans = by_code("sum", "prod", prefix="CUM")
        self._calls = calls
        self._ndarray = cupy.ndarray
        self._contiguous = cupy.ascontiguousarray
        self._copy = cupy._core.elementwise_copy
        self._get_gpu = cupy.cuda.get_device_id
        self._prepare = Launcher(cupy.cuda, device).prepare
        self._plan_reduction = functools.lru_cache(MOST_PLANS)(self._make_reduction)

    def sort(self, dtype: Any, data_start: int, keys_start: int, shape: Sequence[int]) -> None:
        """`keys_start` is room for each item's row number, which a segmented sort does without."""
        self._calls["thrust.sort"] += 1
        dtype = _supported(dtype, NotImplementedError, "Sorting arrays")
        size, rows = _rows(shape)
        if size:
            recipe = _sorts.sort, dtype, bool(rows)
            self._prepare(self._get_gpu(), recipe, (size,), *rows)(data_start)

    def argsort(
        self, dtype: Any, idx_start: int, data_start: int, keys_start: int, shape: Sequence[int]
    ) -> None:
        self._calls["thrust.argsort"] += 1
        dtype = _supported(dtype, NotImplementedError, "Sorting arrays")
        size, rows = _rows(shape)
        if size:
            recipe = _sorts.argsort, dtype, bool(rows), _index_type(shape[-1])
            self._prepare(self._get_gpu(), recipe, (size,), (size,), *rows)(data_start, idx_start)

    def lexsort(self, dtype: Any, idx_start: int, keys_start: int, k: int, n: int) -> None:
        self._calls["thrust.lexsort"] += 1
        dtype = _supported(dtype, TypeError, "Sorting keys")
        if n:
            recipe = _sorts.lexsort, dtype, _index_type(n)
            self._prepare(self._get_gpu(), recipe, (k * n,), (n,), k, n)(keys_start, idx_start)

    def _make_reduction(
        self, gpu: int, op: int, dtype: DType, shape: Shape, out_axis: Shape, keepdims: bool
    ) -> _Reduction:
        known = self._row_reductions if out_axis else self._reductions
        if (operation := known.get(op)) is None:
            raise _unknown(op, known)
        _supported(dtype, ValueError, "Reducing arrays")
        length = math.prod(size for axis, size in enumerate(shape) if axis not in out_axis)
        if not length and operation not in _IDENTITIES:
            raise _no_identity(operation)
        size, results = math.prod(shape), _reduced_shape(shape, out_axis, keepdims)
        if not size:
            return _Reduction(results, dtype, None, _IDENTITIES.get(operation, 0))
        if out_axis:
            rows = size // length
            launch = self._prepare(
                gpu, (_folds.reduce_rows, operation, dtype), (size,), (rows,), rows, length
            )
        elif op in self._row_reductions:
            launch = self._prepare(gpu, (_folds.reduce, operation, dtype), (size,), ())
        else:
            recipe = _folds.locate, operation, dtype, _index_type(size)
            launch, dtype = self._prepare(gpu, recipe, (size,), ()), INT64
        return _Reduction(results, dtype, launch)

    def _reduce(self, plan: _Reduction, x: Any, y: Any, out: Any) -> Any:
        if plan.launch:
            plan.launch(x.data.ptr, y.data.ptr)
        elif y.size:
            y.fill(plan.identity)
        if out is None:
            return y
        self._copy(y, out)
        return out

    def device_reduce(
        self,
        x: Any,
        op: int,
        reduce_axis: tuple[int, ...],
        out_axis: tuple[int, ...],
        out: Any = None,
        keepdims: bool = False,
    ) -> Any:
        self._calls["cub.device_reduce"] += 1
        plan = self._plan_reduction(self._get_gpu(), op, x.dtype, x.shape, (), keepdims)
        if out is not None and out.ndim != len(plan.shape):
            raise ValueError(
                "output parameter for reduction operation has the wrong number of dimensions"
            )
        # Only a position depends on the order of the items.
        if not x._c_contiguous and not (x._f_contiguous and op in self._row_reductions):
            x = self._contiguous(x)
        return self._reduce(plan, x, self._ndarray(plan.shape, plan.dtype), out)

    def device_segmented_reduce(
        self,
        x: Any,
        op: int,
        reduce_axis: tuple[int, ...],
        out_axis: tuple[int, ...],
        out: Any = None,
        keepdims: bool = False,
        contiguous_size: int = 0,
    ) -> Any:
        """The reduced axes must be those that vary fastest in memory."""
        self._calls["cub.device_segmented_reduce"] += 1
        plan = self._plan_reduction(self._get_gpu(), op, x.dtype, x.shape, out_axis, keepdims)
        if out is not None and out.shape != plan.shape:
            raise ValueError("output parameter for reduction operation has the wrong shape")
        if x._c_contiguous:
            y = self._ndarray(plan.shape, plan.dtype)
        elif x._f_contiguous:
            y = self._ndarray(plan.shape, plan.dtype, order="F")
        else:
            raise RuntimeError("input is neither C- nor F- contiguous.")
        return self._reduce(plan, x, y, out)

    def device_scan(self, x: Any, op: int) -> Any:
        """In place, if `x` is contiguous."""
        self._calls["cub.device_scan"] += 1
        if (operation := self._scans.get(op)) is None:
            raise _unknown(op, self._scans)
        dtype, size = _supported(x.dtype, ValueError, "Scanning arrays"), x.size
        if size:
            if not x._c_contiguous:
                x = self._contiguous(x)
            self._prepare(self._get_gpu(), (_folds.scan, operation, dtype), (size,))(x.data.ptr)
        return x

    def device_histogram(self, x: Any, y: Any, bins: Any) -> Any:
        """`bins` is an array of edges, or the number of edges that are the integers from 0."""
        self._calls["cub.device_histogram"] += 1
        dtype = _supported(x.dtype, ValueError, "Counting items")
        has_edges = isinstance(bins, self._ndarray)
        if not has_edges and dtype.kind not in "bui":
            raise ValueError("only integer input is supported")
        if has_edges and (dtype.kind == "c" or bins.dtype.kind != "f"):
            raise ValueError("only real input with floats for edges is supported")
        if y.dtype != INT64 or y.size != (bins.size if has_edges else bins) - 1:
            raise ValueError("y: expected an int64 for each bin")
        if not y.size:
            return y
        # A list of its own keeps any copies alive until their kernel is queued.
        arrays = [x if x._c_contiguous else self._contiguous(x), y]
        if has_edges:
            arrays.append(bins if bins._c_contiguous else self._contiguous(bins))
        recipe = (_bins.histogram, dtype, bins.dtype) if has_edges else (_bins.bincount, dtype)
        launch = self._prepare(self._get_gpu(), recipe, *[(array.size,) for array in arrays])
        launch(*[array.data.ptr for array in arrays])
        return y
