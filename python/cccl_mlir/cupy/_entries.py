"""CuPy's seven entry points, with the signatures and the errors that its own have."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._ir.types import INT64, DType
from . import _bins, _folds, _sorts
from ._launcher import DTYPES, Launcher

_SUPPORTED = frozenset(DTYPES)
_UINT32 = np.dtype(np.uint32)
_IDENTITIES = {"sum": 0, "prod": 1}
# Kernels look at no more of an address than these bits.
_ALIGNMENT = 255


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


def _reduced_shape(x: Any, out_axis: tuple[int, ...], keepdims: bool) -> tuple[int, ...]:
    shape = x.shape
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
        launcher = Launcher(cupy.cuda, device)
        self._view, self._run = launcher.view, launcher.run

    def sort(self, dtype: Any, data_start: int, keys_start: int, shape: Sequence[int]) -> None:
        """`keys_start` is room for each item's row number, which a segmented sort does without."""
        self._calls["thrust.sort"] += 1
        dtype = _supported(dtype, NotImplementedError, "Sorting arrays")
        size, rows = _rows(shape)
        if size:
            self._run(
                (_sorts.sort, dtype, bool(rows)),
                (size, rows, data_start & _ALIGNMENT),
                self._view(data_start, dtype, size),
                *rows,
            )

    def argsort(
        self, dtype: Any, idx_start: int, data_start: int, keys_start: int, shape: Sequence[int]
    ) -> None:
        self._calls["thrust.argsort"] += 1
        dtype = _supported(dtype, NotImplementedError, "Sorting arrays")
        size, rows = _rows(shape)
        if size:
            self._run(
                (_sorts.argsort, dtype, bool(rows), _index_type(shape[-1])),
                (size, rows, data_start & _ALIGNMENT, idx_start & _ALIGNMENT),
                self._view(data_start, dtype, size),
                self._view(idx_start, INT64, size),
                *rows,
            )

    def lexsort(self, dtype: Any, idx_start: int, keys_start: int, k: int, n: int) -> None:
        self._calls["thrust.lexsort"] += 1
        dtype = _supported(dtype, TypeError, "Sorting keys")
        if n:
            self._run(
                (_sorts.lexsort, dtype, _index_type(n)),
                (k, n, keys_start & _ALIGNMENT, idx_start & _ALIGNMENT),
                self._view(keys_start, dtype, k * n),
                self._view(idx_start, INT64, n),
                k,
                n,
            )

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
        shape = (1,) * x.ndim if keepdims else ()
        if out is not None and out.ndim != len(shape):
            raise ValueError(
                "output parameter for reduction operation has the wrong number of dimensions"
            )
        if (operation := self._reductions.get(op)) is None:
            raise _unknown(op, self._reductions)
        dtype, size = x.dtype, x.size
        if dtype not in _SUPPORTED:
            _supported(dtype, ValueError, "Reducing arrays")
        locates = op not in self._row_reductions
        # Only a position depends on the order of the items.
        if not x._c_contiguous and (locates or not x._f_contiguous):
            x = self._contiguous(x)
        result_type = INT64 if locates else dtype
        y = self._ndarray(shape, result_type)
        if size:
            address = x.data.ptr
            self._run(
                (_folds.locate, operation, dtype, _index_type(size))
                if locates
                else (_folds.reduce, operation, dtype),
                (size, address & _ALIGNMENT),
                self._view(address, dtype, size),
                self._view(y.data.ptr, result_type),
            )
        elif operation in _IDENTITIES:
            y.fill(_IDENTITIES[operation])
        else:
            raise _no_identity(operation)
        if out is None:
            return y
        self._copy(y, out)
        return out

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
        if (operation := self._row_reductions.get(op)) is None:
            raise _unknown(op, self._row_reductions)
        dtype, size = x.dtype, x.size
        if dtype not in _SUPPORTED:
            _supported(dtype, ValueError, "Reducing arrays")
        length = contiguous_size or math.prod(x.shape[axis] for axis in reduce_axis)
        if not length and operation not in _IDENTITIES:
            raise _no_identity(operation)
        shape = _reduced_shape(x, out_axis, keepdims)
        if out is not None and out.shape != shape:
            raise ValueError("output parameter for reduction operation has the wrong shape")
        if x._c_contiguous:
            y = self._ndarray(shape, dtype)
        elif x._f_contiguous:
            y = self._ndarray(shape, dtype, order="F")
        else:
            raise RuntimeError("input is neither C- nor F- contiguous.")
        if size:
            address, rows = x.data.ptr, size // length
            self._run(
                (_folds.reduce_rows, operation, dtype),
                (rows, length, address & _ALIGNMENT),
                self._view(address, dtype, size),
                self._view(y.data.ptr, dtype, rows),
                rows,
                length,
            )
        elif y.size:
            y.fill(_IDENTITIES[operation])
        if out is None:
            return y
        self._copy(y, out)
        return out

    def device_scan(self, x: Any, op: int) -> Any:
        """In place, if `x` is contiguous."""
        self._calls["cub.device_scan"] += 1
        if (operation := self._scans.get(op)) is None:
            raise _unknown(op, self._scans)
        dtype, size = _supported(x.dtype, ValueError, "Scanning arrays"), x.size
        if size:
            if not x._c_contiguous:
                x = self._contiguous(x)
            address = x.data.ptr
            self._run(
                (_folds.scan, operation, dtype),
                (size, address & _ALIGNMENT),
                self._view(address, dtype, size),
            )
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
        self._run(
            (_bins.histogram, dtype, bins.dtype) if has_edges else (_bins.bincount, dtype),
            (x.size, y.size, *[array.data.ptr & _ALIGNMENT for array in arrays]),
            *[self._view(array.data.ptr, array.dtype, array.size) for array in arrays],
        )
        return y
