"""From NumPy's dtypes to the types of the IR."""

import functools
from typing import Any, TypeAlias

import numpy as np

from .builder import commas

DType: TypeAlias = np.dtype[Any]
# What an iterator gives at an index. Each dtype in it is one value of the IR, which is a column.
ItemType: TypeAlias = DType | tuple["ItemType", ...]

BOOL = np.dtype(np.bool_)
INT32 = np.dtype(np.int32)
INT64 = np.dtype(np.int64)
UINT64 = np.dtype(np.uint64)
FLOAT32 = np.dtype(np.float32)
FLOAT64 = np.dtype(np.float64)
COMPLEX128 = np.dtype(np.complex128)

# A number converts to a kind of its own rank or a greater one.
KIND_RANKS = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
NUMBERS = (bool, int, float, complex, np.generic)

_LARGEST_ELEMENT = 1024


def kind_of(dtype: DType) -> str:
    """As `dtype.kind`, but bfloat16 is a float too."""
    return "f" if dtype.type.__name__ == "bfloat16" else dtype.kind


def is_number(dtype: DType) -> bool:
    return kind_of(dtype) in "biufc"


def fits(integer: Any, dtype: DType) -> bool:
    return bool(np.iinfo(dtype).min <= integer <= np.iinfo(dtype).max)


def check_fit(number: Any, dtype: DType) -> None:
    if number != int(number):
        raise TypeError(f"{number} cannot be converted to {dtype}")
    if not fits(number, dtype):
        raise OverflowError(f"{number} is out of bounds for {dtype}")


def python_zero(dtype: DType) -> Any:
    """It stands for any number of Python's of that kind, which NumPy promotes by type alone."""
    return np.zeros((), dtype).item()


def promote(a: DType, b: DType) -> DType:
    try:
        return np.result_type(a, b)
    except TypeError:
        # NumPy cannot promote bfloat16 with most others.
        return np.result_type(*(FLOAT32 if kind_of(x) != x.kind else x for x in (a, b)))


def real_part(dtype: DType) -> DType:
    return np.dtype(f"f{dtype.itemsize // 2}")


def field_types(dtype: DType) -> tuple[DType, ...]:
    return tuple(dtype[name] for name in dtype.names or ())


def field_offsets(dtype: DType) -> list[int]:
    fields = dtype.fields
    return [fields[name][1] for name in dtype.names or ()] if fields else []


def alignment_of(dtype: DType) -> int:
    """As C would align it, whether or not the dtype was made with `align=True`."""
    if dtype.names is None:
        return dtype.alignment
    alignments = [alignment_of(field) for field in field_types(dtype)]
    natural = max(alignments, default=1)
    fits = all(o % a == 0 for o, a in zip(field_offsets(dtype), alignments, strict=True))
    return natural if fits and dtype.itemsize % natural == 0 else 1


@functools.cache
def spell(dtype: DType) -> str:
    """The element type. Raises TypeError if the IR has none."""
    kind, bits = kind_of(dtype), 8 * dtype.itemsize
    if dtype.itemsize > _LARGEST_ELEMENT:
        raise TypeError(
            f"an element has {dtype.itemsize} bytes, and the most is {_LARGEST_ELEMENT}"
        )
    if dtype.names:
        fields = zip(field_types(dtype), field_offsets(dtype), strict=True)
        body = commas(f"{spell(field)} at {offset}" for field, offset in fields)
        return f"!cccl.struct<{body}, size = {dtype.itemsize}, align = {alignment_of(dtype)}>"
    if dtype.isnative:
        if kind == "b":
            return "i1"
        if kind in "iu":
            return f"i{bits}"
        if kind == "f" and bits <= 64:
            return f"f{bits}" if dtype.kind == "f" else "bf16"
        if kind == "c" and bits <= 128:
            return f"complex<f{bits // 2}>"
        if dtype.type is np.void and dtype.subdtype is None and bits:
            return f"!cccl.opaque<size = {dtype.itemsize}, align = 1>"
    fix = "; view it as int64" * (kind in "mM")
    raise TypeError(f"the dtype {dtype} is not supported{fix}")


def spell_array(dtype: DType, rank: int, *, strided: bool = False) -> str:
    layout = f", strided<[{commas('?' * rank)}], offset: ?>" if strided and rank else ""
    return f"memref<{'?x' * rank}{spell(dtype)}{layout}>"


def spell_tensor(dtype: DType, rank: int) -> str:
    return f"tensor<{'?x' * rank}{spell(dtype)}>"


def columns_of(item: ItemType) -> list[DType]:
    if isinstance(item, tuple):
        return [column for part in item for column in columns_of(part)]
    return [item]


def spell_columns(item: ItemType) -> list[str]:
    return [spell(column) for column in columns_of(item)]


def parts_of(item: ItemType) -> tuple[ItemType, ...] | None:
    """The parts of a tuple or the fields of a record."""
    if isinstance(item, tuple):
        return item
    return field_types(item) if item.names else None


def without_records(item: ItemType) -> ItemType:
    parts = parts_of(item)
    return item if parts is None else tuple(map(without_records, parts))


def as_record(item: ItemType) -> DType:
    """A tuple as C would lay it out."""
    if not isinstance(item, tuple):
        return item
    return np.dtype([(f"field_{i}", as_record(part)) for i, part in enumerate(item)], align=True)


def describe_type(item: ItemType) -> str:
    return f"({commas(map(describe_type, item))})" if isinstance(item, tuple) else str(item)
