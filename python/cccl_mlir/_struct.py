"""Record classes, whose instances serve on the host and in operators."""

import functools
import typing
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from ._ir.types import DType, spell


class Struct:
    """A record. Its fields are attributes, and it is made from them by position or by name."""

    __slots__ = ("__weakref__", "_record")
    _record: np.void
    dtype: ClassVar[DType]
    # The classes of the fields that are records.
    _classes: ClassVar[Mapping[str, type["Struct"]]]

    def __init__(self, /, *args: object, **kwargs: object) -> None:
        if len(args) == 1 and isinstance(args[0], Mapping):
            kwargs = {**args[0], **kwargs}
            args = args[1:]
        fields = order_fields(type(self).__name__, self.dtype.names or (), args, kwargs)
        self._record = _make_record(self.dtype, fields)

    def __getitem__(self, field: int | str) -> Any:
        return getattr(self, field if isinstance(field, str) else (self.dtype.names or ())[field])

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Struct) and self.dtype == other.dtype
        return is_alike and bool(self._record == other._record)  # type: ignore[attr-defined]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        # `np.array` of a record would share its memory.
        return np.array(self._record, dtype).copy()

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={self[name]}" for name in self.dtype.names or ())
        return f"{type(self).__name__}({fields})"

    def __reduce__(self) -> tuple[Any, ...]:
        return load_struct, (self._record, type(self).__name__)


def _field_property(name: str) -> property:
    def read(self: Struct) -> Any:
        field = self._record[name]
        return _view(self._classes[name], field) if name in self._classes else field

    def write(self: Struct, value: object) -> None:
        self._record[name] = _make_field(self.dtype[name], value)

    return property(read, write)


def load_struct(record: np.void, name: str) -> Struct:
    """Pickles of a Struct name this."""
    # Only a record in an array can be written to.
    return _view(_find_class(name, record.dtype), np.array([record], record.dtype)[0])


def _view(kind: type[Struct], record: np.void) -> Struct:
    made = object.__new__(kind)
    made._record = record
    return made


def order_fields(
    what: str, names: tuple[str, ...], args: typing.Sequence[Any], kwargs: Mapping[str, Any]
) -> list[Any]:
    if len(args) > len(names) or set(kwargs) != set(names[len(args) :]):
        raise TypeError(f"{what} takes the fields {', '.join(names)}, each once")
    return [*args, *(kwargs[name] for name in names[len(args) :])]


def _make_record(dtype: DType, fields: typing.Sequence[object]) -> np.void:
    record: np.void = np.zeros(1, dtype)[0]
    for name, field in zip(dtype.names or (), fields, strict=True):
        record[name] = _make_field(dtype[name], field)
    return record


def _make_field(dtype: DType, value: Any) -> Any:
    if isinstance(value, Struct):
        return value._record
    if dtype.names and isinstance(value, Mapping | tuple):
        args, kwargs = (value, {}) if isinstance(value, tuple) else ((), value)
        return _make_record(dtype, order_fields("the record", dtype.names, args, kwargs))
    return value


def _make_class(name: str, dtype: DType, specs: Mapping[str, Any]) -> type[Struct]:
    def class_of(field: str) -> type[Struct]:
        spec = specs.get(field)
        is_class = isinstance(spec, type) and issubclass(spec, Struct)
        return spec if is_class else _find_class(field, dtype[field])  # type: ignore[return-value]

    classes = {field: class_of(field) for field in dtype.names or () if dtype[field].names}
    members = {field: _field_property(field) for field in dtype.names or ()}
    return type(name, (Struct,), {**members, "__slots__": (), "dtype": dtype, "_classes": classes})


# A call is traced again for each new class.
@functools.cache
def _find_class(name: str, dtype: DType) -> type[Struct]:
    return _make_class(name, dtype, {})


def to_dtype(spec: Any) -> DType:
    """The dtype of a field's type, or of an annotation."""
    if isinstance(spec, Mapping):
        return np.dtype([(name, to_dtype(field)) for name, field in spec.items()], align=True)
    if isinstance(own := getattr(spec, "dtype", None), np.dtype):
        return own
    dtype: DType = np.dtype(spec)
    return dtype


def gpu_struct(field_dict: Mapping[str, Any] | DType | type, name: str = "AnonymousStruct") -> Any:
    """Make a record class, from an annotated class, a dict of types or a structured dtype.

    The fields are laid out as in C, and may be records themselves. The class has a `dtype`.
    """
    fields: Any = field_dict
    if isinstance(field_dict, type):
        name, fields = field_dict.__name__, typing.get_type_hints(field_dict)
    elif isinstance(field_dict, np.dtype):
        fields = {field: field_dict[field] for field in field_dict.names or ()}
    if not isinstance(fields, Mapping) or not fields:
        raise TypeError(
            f"gpu_struct: expected a class, dict or dtype with fields, found {field_dict!r}"
        )
    for field in fields:
        if (
            not isinstance(field, str)
            or not field.isidentifier()
            or field in ("dtype", "_classes", "_record")
        ):
            raise ValueError(f"gpu_struct: {field!r} cannot be the name of a field")
    dtype = to_dtype(fields)
    spell(dtype)
    made = _make_class(name, dtype, fields)
    if isinstance(field_dict, type):
        # So that pickle finds it.
        made.__module__, made.__qualname__ = field_dict.__module__, field_dict.__qualname__
    return made
