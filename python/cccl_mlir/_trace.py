"""One function of IR, made from the objects of one call."""

import hashlib
from collections.abc import Iterable, Sequence

from ._dispatch import Recording, Slot
from ._ir.builder import Builder, Line, commas, typed
from ._programs import Module


class Trace:
    def __init__(self, name: str, recording: Recording) -> None:
        self.name = name
        self.recording = recording
        self.b = Builder()
        self.prints = False
        self.arguments: list[Slot] = []
        # The arrays that an operator may store to.
        self.written: set[Slot] = set()
        # By parameter, the integers of Python's that a narrower dtype must hold, and not wrap.
        self.exact_integers: dict[str, Slot] = {}
        self._parameters: dict[tuple[int, str], str] = {}
        self._externs: dict[str, str] = {}
        self._link: dict[bytes | str, None] = {}

    def parameter(self, slot: Slot, type_: str) -> str:
        """The value that each call passes from this slot."""
        key = self.recording.locate(slot), type_
        if key not in self._parameters:
            self._parameters[key] = f"%arg{len(self._parameters)}"
            self.arguments.append(slot)
        return self._parameters[key]

    def declare_extern(self, name: str, declaration: str, link: Iterable[bytes | str]) -> None:
        if self._externs.setdefault(name, declaration) != declaration:
            raise TypeError(f"the external function {name!r} is used with two signatures")
        self._link.update(dict.fromkeys(link))

    def finish(self, names: Sequence[str] = (), types: Sequence[str] = ()) -> Module:
        """The function returns these values."""
        parameters = commas(f"{name}: {type_}" for (_, type_), name in self._parameters.items())
        arrow = f" -> ({commas(types)})" if types else ""
        module = Builder()
        module.lines += map(Line, self._externs.values())
        module.emit_region(
            f"func.func @{self.name}({parameters}){arrow}",
            [*self.b.lines, Line(f"return {typed(names, types)}".strip())],
        )

        digest = hashlib.sha256("\n".join(line.text for line in module.lines).encode())
        for item in self._link:
            digest.update(
                hashlib.sha256(item if isinstance(item, bytes) else ascii(item).encode()).digest()
            )
        ir = "".join(f"{text} loc({at})\n" if at else f"{text}\n" for text, at in module.lines)
        return Module(ir, digest.hexdigest(), tuple(self._link), self.prints)
