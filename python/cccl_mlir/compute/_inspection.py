"""What an array or a nest of iterators holds, found without emitting anything."""

from collections.abc import Sequence

from .._dispatch import ArrayKind, attribute, item
from .._ir.types import (
    DType,
    ItemType,
)
from .._native import Array
from ._call import Argument, Call
from ._double_buffer import DoubleBuffer, halves
from .iterators import (
    CacheModifiedInputIterator,
    PermutationIterator,
    ReverseIterator,
    TransformIterator,
    ZipIterator,
    _AdvancedIterator,
)


def zipped(call: Call, argument: Argument) -> list[Argument]:
    parts = call.part(argument, "_parts").slot
    count = call.recording.ask(len, parts)
    return [Argument(argument.name, call.recording.compute(item(i), parts)) for i in range(count)]


def declared_type(call: Call, transform: Argument) -> DType | None:
    # As a key, None would equal float64.
    if call.read(call.part(transform, "_dtype")).value is None:
        return None
    return call.recording.ask(attribute("_dtype"), transform.slot)  # type: ignore[no-any-return]


def stored_type(call: Call, argument: Argument) -> ItemType | None:
    """What an output holds, if that does not depend on what it is given."""
    slot = call.read(argument)
    match slot.value:
        case Array() if slot.array:
            return slot.array.dtype
        case _AdvancedIterator() | ReverseIterator():
            return stored_type(call, call.part(argument, "_underlying"))
        case PermutationIterator():
            return stored_type(call, call.part(argument, "_values"))
        case TransformIterator():
            return declared_type(call, argument)
        case ZipIterator():
            parts = [stored_type(call, part) for part in zipped(call, argument)]
            known = tuple(part for part in parts if part is not None)
            return known if len(known) == len(parts) else None
    return None


def arrays_beneath(call: Call, argument: Argument) -> list[ArrayKind]:
    """Those whose elements are the argument's items or indices."""
    slot = call.read(argument)
    if slot.array:
        return [slot.array]
    parts: Sequence[Argument] = ()
    match slot.value:
        case (
            _AdvancedIterator()
            | CacheModifiedInputIterator()
            | ReverseIterator()
            | TransformIterator()
        ):
            parts = [call.part(argument, "_underlying")]
        case PermutationIterator():
            parts = [call.part(argument, "_values"), call.part(argument, "_indices")]
        case ZipIterator():
            parts = zipped(call, argument)
        case DoubleBuffer():
            parts = halves(call, argument)
    return [array for part in parts for array in arrays_beneath(call, part)]
