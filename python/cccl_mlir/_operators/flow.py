"""A function's control flow, as blocks of `cf` that the compiler then lifts to `scf`.

Blocks are traced in the order of their code. A branch on a constant traces one side only. A jump
back to a block may need a wider form for its variables, and the function is then traced again.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from .._ir.builder import Builder, Line, commas, declared, typed
from .._ir.number import Number
from .._ir.types import spell
from .merging import conform, fill, form_of, join
from .values import Parameter, Value

# The variables, and then the stack.
State = tuple[Value | None, ...]
# Tells blocks apart, and orders them.
Place = tuple[float, ...]

EXIT: Place = (float("inf"),)


class Jump(NamedTuple):
    place: Place
    state: State


class Branch(NamedTuple):
    condition: Number
    # Each is called once, in the block that the branch leads to.
    if_true: Callable[[], Jump]
    if_false: Callable[[], Jump]


def _join_states(a: State, b: State) -> State:
    forms = (None if y is None else form_of(y) for y in b)
    return tuple(
        y if x is None else x if y is None else join(x, y) for x, y in zip(a, forms, strict=True)
    )


class EndlessLoopError(Exception):
    """No path leads from `place` to the exit, and `scf` cannot say that."""

    def __init__(self, place: Place) -> None:
        self.place = place


def emit_flow(b: Builder, entry: Jump, run_block: Callable[[Jump], Jump | Branch]) -> Value:
    """Give the one value in the state of the jumps to EXIT.

    `run_block` emits the ops of the block at a place, and says how it ends.
    """
    loop_forms: dict[Place, State] = {}
    while True:
        attempt = _Attempt(b, run_block, loop_forms)
        try:
            attempt.run(entry)
            if not attempt.has_widened:
                return attempt.finish()
        finally:
            # Their tracebacks hold the attempt, and the arguments of all its callers.
            attempt.errors.clear()


class _Attempt:
    def __init__(
        self, b: Builder, run_block: Callable[[Jump], Jump | Branch], loop_forms: dict[Place, State]
    ) -> None:
        self.b = b
        self.run_block = run_block
        self.loop_forms = loop_forms
        self.has_widened = False
        # A block may fail only because the forms are still too narrow.
        self.errors: list[Exception] = []
        # For each block that is still to come, the open ends of its predecessors.
        self.waiting: dict[Place, list[tuple[list[Line], State]]] = {}
        # The label and forms of each block. One that continues its only predecessor has no label.
        self.done: dict[Place, tuple[str, State]] = {}
        self.blocks: list[list[Line]] = []
        self.current: Place = ()
        self.predecessors: defaultdict[Place, list[Place]] = defaultdict(list)

    def run(self, entry: Jump) -> None:
        self.arrive(self.open_block(None), entry)
        while places := self.waiting.keys() - {EXIT}:
            place = self.current = min(places)
            lines, state = self.enter(place)
            try:
                self.trace(lines, Jump(place, state))
            except Exception as error:
                self.errors.append(error)

    def open_block(self, header: str | None) -> list[Line]:
        self.blocks.append([Line(f"{header}:")] if header else [])
        return self.blocks[-1]

    def trace(self, lines: list[Line], start: Jump) -> None:
        with self.b.diverted(lines):
            end = self.run_block(start)
            if isinstance(end, Jump):
                self.arrive(lines, end)
                return
            labels = self.b.label(), self.b.label()
            self.b.emit(f"cf.cond_br {end.condition.name}, {commas(labels)}")
        for label, go_on in zip(labels, (end.if_true, end.if_false), strict=True):
            with self.b.diverted(self.open_block(label)) as side:
                self.arrive(side, go_on())

    def arrive(self, lines: list[Line], jump: Jump) -> None:
        self.predecessors[jump.place].append(self.current)
        if jump.place not in self.done:
            self.waiting.setdefault(jump.place, []).append((lines, jump.state))
            return
        label, forms = self.done[jump.place]
        wider = _join_states(self.loop_forms.get(jump.place, forms), jump.state)
        if label and wider == forms:
            self.close(lines, label, jump.state, forms)
        else:
            self.loop_forms[jump.place] = _join_states(wider, forms)
            self.has_widened = True

    def give(self, state: State, forms: State) -> str:
        numbers = [n for pair in zip(state, forms, strict=True) for n in conform(self.b, *pair)]
        return typed([n.name for n in numbers], [n.type for n in numbers])

    def close(self, lines: list[Line], label: str, state: State, forms: State) -> None:
        with self.b.diverted(lines):
            operands = self.give(state, forms)
            self.b.emit(f"cf.br {label}({operands})" if operands else f"cf.br {label}")

    def receive(self, forms: State) -> tuple[State, list[str], list[str]]:
        """New values for `forms`, and their names and types."""
        names, types = [], []

        def make(parameter: Parameter) -> Number:
            names.append(self.b.name())
            types.append(spell(parameter.dtype))
            return Number(self.b, names[-1], parameter.dtype)

        return tuple(None if form is None else fill(form, make) for form in forms), names, types

    def enter(self, place: Place) -> tuple[list[Line], State]:
        ends = self.waiting.pop(place)
        forms = self.loop_forms.get(place, (None,) * len(ends[0][1]))
        for _, state in ends:
            forms = _join_states(forms, state)
        if len(ends) == 1 and place not in self.loop_forms:
            self.done[place] = "", forms
            return ends[0]
        label = self.b.label()
        self.done[place] = label, forms
        for lines, state in ends:
            self.close(lines, label, state, forms)
        state, names, types = self.receive(forms)
        return self.open_block(f"{label}({declared(names, types)})" if names else label), state

    def check_ends(self) -> None:
        ending, pending = set(), [EXIT]
        while pending:
            if (place := pending.pop()) not in ending:
                ending.add(place)
                pending += self.predecessors[place]
        if endless := (self.loop_forms.keys() & self.done.keys()) - ending:
            raise EndlessLoopError(min(endless))

    def finish(self) -> Value:
        if self.errors:
            raise self.errors[0]
        self.check_ends()
        lines, state = self.enter(EXIT)
        if len(self.blocks) == 1:
            self.b.lines += lines
        else:
            forms = self.done[EXIT][1]
            with self.b.diverted(lines):
                self.b.emit(f"scf.yield {self.give(state, forms)}")
            state, names, types = self.receive(forms)
            body = [line for block in self.blocks for line in block]
            self.b.emit_region(f"scf.execute_region -> ({commas(types)})", body, names)
        assert state[0] is not None
        return state[0]
