"""The conversions that the native module calls when its fast paths do not apply."""

import importlib
import math
import numbers
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype
from numpy.typing import NDArray

DType = np.dtype[Any]


def matches(found: DType, expected: DType) -> bool:
    """Whether elements of `found` can be read as `expected`.

    Integers are signless, and fields correspond by position, as in NumPy's casts.
    """
    if found.itemsize != expected.itemsize:
        return False
    if expected.names is not None:
        found_fields, expected_fields = _fields(found), _fields(expected)
        return len(found_fields) == len(expected_fields) and all(
            offset == expected_offset and matches(dtype, expected_dtype)
            for (dtype, offset), (expected_dtype, expected_offset) in zip(
                found_fields, expected_fields, strict=True
            )
        )
    if expected.kind == "i":
        return found.kind in "iu" and found.isnative
    return found == expected


def _fields(dtype: DType) -> list[tuple[DType, int]]:
    if dtype.fields is None or dtype.names is None:
        return []
    return [dtype.fields[name][:2] for name in dtype.names]


def pack_scalar(value: object, dtype: DType) -> NDArray[Any]:
    """A 0-d array of `dtype` that holds `value`, which must be in range."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, np.generic) and matches(value.dtype, dtype):
        return np.frombuffer(value.tobytes(), dtype).reshape(())
    if dtype.names is not None:
        return _pack_struct(value, dtype, dtype.names)
    if dtype.type is np.void:
        return _pack_opaque(value, dtype)
    if dtype.kind in "bi":
        return _pack_integer(value, dtype)
    return _pack_float(value, dtype)


def _mismatch(expected: object, value: object) -> TypeError:
    found = value.dtype if isinstance(value, np.generic) else type(value).__name__
    return TypeError(f"expected {expected}, found {found}")


def _pack_struct(value: object, dtype: DType, names: tuple[str, ...]) -> NDArray[Any]:
    if not isinstance(value, tuple):
        raise _mismatch(f"a tuple or {dtype}", value)
    if len(value) != len(names):
        raise TypeError(f"expected {len(names)} fields, found {len(value)}")
    struct = np.zeros((), dtype)
    for name, field in zip(names, value, strict=True):
        struct[name] = pack_scalar(field, dtype[name])
    return struct


def _pack_opaque(value: object, dtype: DType) -> NDArray[Any]:
    if not isinstance(value, bytes):
        raise _mismatch(f"bytes or {dtype}", value)
    if len(value) != dtype.itemsize:
        raise TypeError(f"expected {dtype.itemsize} bytes, found {len(value)}")
    return np.frombuffer(value, dtype).reshape(())


def _pack_integer(value: object, dtype: DType) -> NDArray[Any]:
    # NumPy counts timedelta64 as an integer.
    if not isinstance(value, numbers.Integral | np.bool_) or isinstance(value, np.timedelta64):
        raise _mismatch("an integer", value)
    limit = 2 if dtype.kind == "b" else 1 << 8 * dtype.itemsize
    lowest = 0 if dtype.kind == "b" else -limit // 2
    number = int(value)
    if not lowest <= number < limit:
        raise ValueError(f"expected {lowest} to {limit - 1}, found {number}")
    return np.array(number % limit, f"u{dtype.itemsize}").view(dtype)


def _pack_float(value: Any, dtype: DType) -> NDArray[Any]:
    is_complex = dtype.kind == "c"
    # The scalars of ml_dtypes are not registered with `numbers`.
    is_real = isinstance(value, numbers.Real) or (
        isinstance(value, np.generic) and np.can_cast(value.dtype, np.float64)
    )
    if not is_real and not (is_complex and isinstance(value, numbers.Complex)):
        raise _mismatch("a number" if is_complex else "a real number", value)
    try:
        number = complex(value)
        with np.errstate(over="ignore"):
            packed = np.array(number if is_complex else number.real, dtype)
        if _count_infinities(complex(packed)) == _count_infinities(number):
            return packed
    except OverflowError:
        pass
    raise ValueError(f"{value} is out of range for {dtype}")


def _count_infinities(number: complex) -> int:
    return math.isinf(number.real) + math.isinf(number.imag)


def stream_handle(stream: Any) -> int:
    """The CUstream of an integer or of a library's stream object."""
    if (protocol := getattr(stream, "__cuda_stream__", None)) is not None:
        # Early adopters of the protocol made it a property.
        _version, handle = protocol() if callable(protocol) else protocol
    else:
        handle = getattr(stream, "ptr", getattr(stream, "cuda_stream", stream))
    if not isinstance(handle, int | np.integer) or isinstance(handle, bool):
        raise _mismatch("a stream (an int, or an object with __cuda_stream__)", stream)
    if not 0 <= int(handle) < 1 << 64:
        raise ValueError(f"{handle} is not the handle of a stream")
    return int(handle)


def find_dtype(name: str) -> DType:
    """The dtype of a DLPack type, such as "float32"."""
    if name == "bfloat16":
        # This teaches NumPy the name.
        importlib.import_module("ml_dtypes")
    elif name not in np.sctypeDict:
        raise TypeError(f"arrays of {name} are not supported")
    dtype: DType = np.dtype(name)
    return dtype


def is_read_only(array: Any) -> bool:
    """What the array's other protocols say, since DLPack 0.x cannot. JAX needs this."""
    try:
        with memoryview(array) as view:
            return view.readonly
    except (TypeError, ValueError, BufferError):
        pass
    try:
        return bool(array.__cuda_array_interface__["data"][1])
    except (AttributeError, TypeError, RuntimeError):
        # JAX hides the interface of some dtypes, and none of its arrays may be written.
        return type(array).__module__.startswith("jax")


def read_dtype(interface: dict[str, Any]) -> DType:
    """That of `__cuda_array_interface__`."""
    dtype: DType = np.dtype(interface["typestr"])
    if dtype.kind != "V":
        return dtype
    descr = interface.get("descr") or []
    return descr_to_dtype(descr) if any(name for name, *_ in descr) else dtype


def write_cuda_array_interface(
    address: int,
    read_only: bool,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    dtype: DType,
    stream: int,
) -> dict[str, Any]:
    """Version 3 of the interface."""
    is_empty = 0 in shape
    is_row_major = is_empty or all(
        stride == dtype.itemsize * math.prod(shape[dim + 1 :]) for dim, stride in enumerate(strides)
    )
    return {
        "version": 3,
        "data": (0 if is_empty else address, read_only),
        "shape": shape,
        "strides": None if is_row_major else strides,
        "typestr": dtype.str,
        "descr": dtype.descr,
        "stream": stream,
    }
