"""Finding the compiled code for a call, without keeping any of its objects.

Tracing may look at Python's objects only through a Recording, which lists each read as a step.
What is read next depends only on what the guards of earlier steps saw, so the recordings of many
calls form a tree. A later call walks down it, and ends with a function and fresh arguments.
"""

import enum
import functools
import operator
import weakref
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ._native import describe, walk

Reader = Callable[..., Any]

# Classes that are made anew for each call would grow a tree without end.
_MOST_PATHS = 4096


class Guard(enum.IntEnum):
    """What chooses the branch after a step."""

    NONE = 0
    # An array's ArrayKind, the range of an int, or any other object's class.
    KIND = 1
    VALUE = 2
    # The step's reader is the target, and its inputs are the arguments.
    END = 3


class Step(NamedTuple):
    reader: Any
    inputs: tuple[int, ...]
    guard: int
    branches: dict[Hashable, "Step"]


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    rank: int
    # "C", "F" or "strided".
    layout: str
    read_only: bool
    on_gpu: bool


@dataclass(eq=False)
class Slot:
    """What a step gave. One with no index is the same in every call, and is never read again."""

    index: int | None
    value: Any
    kind: Any = None

    @property
    def array(self) -> ArrayKind | None:
        return ArrayKind(*self.kind) if isinstance(self.kind, tuple) else None


class StandIn:
    """While a function is traced, it takes the place of what a slot holds, if it has one."""

    slot: Slot | None


def fixed(value: object) -> Slot:
    """A slot for a small constant, or for one of this package's own objects."""
    return Slot(None, value)


# Equal readers must be the same object, so that steps can be compared.
attribute = functools.cache(operator.attrgetter)
item = functools.lru_cache(maxsize=None, typed=True)(operator.itemgetter)
method = functools.lru_cache(maxsize=None, typed=True)(operator.methodcaller)


@functools.cache
def _constant(value: Hashable, spelling: str) -> Reader:
    """The spelling tells equal values apart, such as 0, 0.0 and -0.0."""
    return functools.partial(operator.getitem, (value,), 0)


@dataclass(frozen=True)
class _Failure:
    """Reads which exception a reader raises."""

    reader: Reader

    def __call__(self, *inputs: Any) -> Hashable:
        try:
            self.reader(*inputs)
        except Exception as error:
            return weakref.ref(type(error))
        return None


class Recording:
    """The reads of one call."""

    def __init__(self, roots: Sequence[object], stream: int | None) -> None:
        self.roots = [Slot(index, root) for index, root in enumerate(roots)]
        self._slots = list(self.roots)
        self._stream = stream
        self._known: dict[Hashable, Slot] = {}
        self.path: list[tuple[Step, Hashable]] = []

    def read(self, reader: Reader | None, *inputs: Slot) -> Slot:
        """Read an object, whose kind the code may depend on. No reader gives the input itself."""
        return self._step(reader, inputs, Guard.KIND)

    def ask(self, reader: Reader | None, *inputs: Slot) -> Any:
        """Read a value that the code may depend on. It is kept, so it must hold no user's data."""
        return self._step(reader, inputs, Guard.VALUE).value

    def compute(self, reader: Reader, *inputs: Slot) -> Slot:
        """Read a value that the code does not depend on."""
        return self._step(reader, inputs, Guard.NONE)

    def unborrowed(self, slot: Slot) -> Slot:
        """The object itself, where reading its kind gave a view of its elements."""
        if not slot.array or slot.index is None:
            return slot
        step, _ = self.path[slot.index - len(self.roots)]
        inputs = [self._slots[index] for index in step.inputs]
        return self._step(step.reader, inputs, Guard.NONE)

    def locate(self, slot: Slot) -> int:
        """Where a walk keeps the slot."""
        if slot.index is not None:
            return slot.index
        return self.locate(self.compute(_constant(slot.value, repr(slot.value))))

    def _step(self, reader: Reader | None, inputs: Sequence[Slot], guard: Guard) -> Slot:
        is_fixed = bool(inputs) and all(slot.index is None for slot in inputs)
        indices = () if is_fixed else tuple(map(self.locate, inputs))
        if not is_fixed and (known := self._known.get((reader, indices, guard))):
            return known
        try:
            value = inputs[0].value if reader is None else reader(*(slot.value for slot in inputs))
        except Exception as error:
            # The function may catch it, and then its code is only for calls that fail alike.
            if reader and not is_fixed:
                step = Step(_Failure(reader), indices, int(Guard.VALUE), {})
                self._slots.append(Slot(len(self._slots), None))
                self.path.append((step, weakref.ref(type(error))))
            raise
        key = value if guard is Guard.VALUE else None
        if guard is Guard.KIND:
            value, key = describe(value, self._stream)
        if is_fixed:
            return Slot(None, value, key)
        slot = self._known[reader, indices, guard] = Slot(len(self._slots), value, key)
        self._slots.append(slot)
        self.path.append((Step(reader, indices, int(guard), {}), key))
        return slot

    def release(self) -> None:
        """Drop the call's objects now, even if a cycle or a traceback holds the recording."""
        for slot in self._slots:
            slot.value = None


Tracer = Callable[[Recording], tuple[Any, Sequence[Slot]]]


class Dispatcher:
    """Remembers what `trace` gives: a target, and the slots of its arguments."""

    _instances: ClassVar[weakref.WeakSet["Dispatcher"]] = weakref.WeakSet()

    def __init__(self) -> None:
        self._tree: dict[Hashable, Step] = {}
        # A walk ends at a step that raises, so the paths that go on from one are kept apart, by
        # which of their steps raised.
        self._trees_past_failures: dict[tuple[int, ...], dict[Hashable, Step]] = {}
        self._paths = 0
        self._instances.add(self)

    def find(
        self, roots: tuple[object, ...], stream: int | None, trace: Tracer
    ) -> tuple[Any, list[Any]]:
        return walk(self._tree, roots, stream) or self._add(roots, stream, trace)

    def _add(
        self, roots: tuple[object, ...], stream: int | None, trace: Tracer
    ) -> tuple[Any, list[Any]]:
        for tree in list(self._trees_past_failures.values()):
            if found := walk(tree, roots, stream):
                return found
        recording = Recording(roots, stream)
        try:
            target, arguments = trace(recording)
            end = Step(target, tuple(map(recording.locate, arguments)), int(Guard.END), {})
            self._insert([*recording.path, (end, None)])
            return target, [slot.value for slot in arguments]
        finally:
            recording.release()

    def _insert(self, path: Sequence[tuple[Step, Hashable]]) -> None:
        self._paths += 1
        if self._paths > _MOST_PATHS:
            self.clear()
        failed = tuple(i for i, (step, _) in enumerate(path) if isinstance(step.reader, _Failure))
        branches = self._trees_past_failures.setdefault(failed, {}) if failed else self._tree
        key: Hashable = None
        for step, outcome in path:
            present = branches.setdefault(key, step)
            if present[:3] != step[:3]:
                present = branches[key] = step
            branches, key = present.branches, outcome

    def clear(self) -> None:
        self._tree, self._trees_past_failures, self._paths = {}, {}, 0

    @classmethod
    def clear_all(cls) -> None:
        for dispatcher in list(cls._instances):
            dispatcher.clear()
