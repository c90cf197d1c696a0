"""One call of a Python function, whose instructions run on traced values."""

import dis
import functools
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import CodeType
from typing import Any, NoReturn

from .._dispatch import Reader, Slot
from . import routines
from .access import get_attribute, set_item
from .arithmetic import apply, truth
from .bytecode import JUMPS, decode
from .capture import capture, capture_literal
from .context import Context
from .diagnostics import at_line, has_line, locate
from .flow import EXIT, Branch, EndlessLoopError, Jump, Place, emit_flow
from .merging import check_usable
from .printing import Text, to_text
from .sequences import ONE, ZERO, item_at, items_of, length_of, static_length
from .values import (
    NONE,
    Compound,
    Constant,
    Group,
    Keywords,
    List,
    Slice,
    Value,
    describe,
    unsupported,
)


@functools.cache
def global_reader(name: str) -> Reader:
    def read(function: Any) -> object:
        for scope in function.__globals__, function.__builtins__:
            if name in scope:
                return scope[name]
        raise NameError(f"name {name!r} is not defined")

    return read


@functools.cache
def cell_reader(index: int, name: str) -> Reader:
    def read(function: Any) -> object:
        try:
            return function.__closure__[index].cell_contents
        except ValueError:
            raise NameError(f"the captured variable {name!r} has no value yet") from None

    return read


@dataclass(frozen=True, kw_only=True)
class _Cursor(Compound):
    """A `for` loop's sequence, its length and the next position."""

    # The index of the loop's `next`.
    head: int
    # If this is not None the loop is unrolled, and the position is a constant.
    most_items: int | None


class Frame:
    """Each instruction that does not end a block is the method of its name."""

    def __init__(self, context: Context, function: Slot, code: CodeType) -> None:
        self._context = context
        self._function = function
        self._code = code
        self._is_routine = code.co_filename == routines.gcd.__code__.co_filename
        self._instructions = decode(code)
        self._targets = {x.argument for x in self._instructions if x.name in JUMPS}
        self._position = dis.Positions(code.co_firstlineno)
        self._variables: dict[str, Value | None] = dict.fromkeys(
            code.co_varnames + code.co_cellvars
        )
        self._stack: list[Value] = []

    def run(self, arguments: Mapping[str, Value]) -> Value:
        b = self._context.b
        self._variables.update(arguments)
        outer = b.location
        try:
            result = emit_flow(b, self._jump(0), self._run_block)
            return check_usable(result, f"the result of {self._code.co_name}")
        except EndlessLoopError as loop:
            self._position = self._instructions[int(loop.place[-1])].position
            self._fail(unsupported("a loop that never ends"))
        except Exception as error:
            if has_line(error):
                raise
            self._fail(error)
        finally:
            b.location = outer

    def _fail(self, error: Exception) -> NoReturn:
        # An error in one of our routines belongs to the line that called it.
        if not self._is_routine:
            error = at_line(error, self._code, self._position)
        try:
            raise error.with_traceback(None) from error.__cause__
        finally:
            # A cycle through this frame would keep its callers' arguments alive.
            del error

    def _place(self, index: int) -> Place:
        """Each round of an unrolled loop has blocks of its own."""
        place: list[float] = []
        for value in self._stack:
            if isinstance(value, _Cursor) and value.most_items is not None:
                position = value.parts[2]
                assert isinstance(position, Constant)
                place += value.head, 2 * position.value - (index != value.head)
        return *place, index

    def _jump(self, index: int) -> Jump:
        return Jump(self._place(index), (*self._variables.values(), *self._stack))

    def _run_block(self, start: Jump) -> Jump | Branch:
        self._variables = dict(zip(self._variables, start.state, strict=False))
        self._stack = [value for value in start.state[len(self._variables) :] if value is not None]
        index = int(start.place[-1])
        try:
            while (end := self._step(index)) is None:
                index += 1
                if index in self._targets:
                    return self._jump(index)
        except Exception as error:
            self._fail(error)
        return end

    def _step(self, index: int) -> Jump | Branch | None:
        name, argument, self._position = self._instructions[index]
        if not self._is_routine:
            self._context.b.location = locate(self._code, self._position)
        match name:
            case "return":
                return Jump(EXIT, (self._take(),))
            case "jump":
                return self._jump(argument)
            case "jump_if_true" | "jump_if_false":
                condition = self._take()
                sides = [self._jump(argument), self._jump(index + 1)]
                if_true, if_false = sides if name == "jump_if_true" else reversed(sides)
                return self._branch(condition, lambda: if_true, lambda: if_false)
            case "iterate":
                self._start_loop(index + 1)
            case "next":
                return self._next(index, argument)
            case _:
                getattr(self, name)(argument)
        return None

    def _branch(
        self, value: Value, if_true: Callable[[], Jump], if_false: Callable[[], Jump]
    ) -> Jump | Branch:
        condition = truth(self._context, value)
        if isinstance(condition, bool):
            return if_true() if condition else if_false()
        return Branch(condition, if_true, if_false)

    def _start_loop(self, head: int) -> None:
        sequence = self._take()
        parts = sequence, length_of(self._context, sequence), ZERO
        self._stack.append(_Cursor(parts, head=head, most_items=static_length(sequence)))

    def _next(self, index: int, after: int) -> Jump | Branch:
        context, cursor = self._context, self._take()
        assert isinstance(cursor, _Cursor)
        sequence, length, position = cursor.parts
        leave = self._jump(after)
        if position == Constant(cursor.most_items):
            return leave

        def enter() -> Jump:
            following = apply(context, operator.add, position, ONE)
            self._stack += (
                cursor.with_parts([sequence, length, following]),
                item_at(context, sequence, position),
            )
            return self._jump(index + 1)

        return self._branch(apply(context, operator.lt, position, length), enter, lambda: leave)

    def _take(self) -> Value:
        return check_usable(self._stack.pop(), "the value")

    def _take_many(self, count: int) -> tuple[Value, ...]:
        return tuple(reversed([self._take() for _ in range(count)]))

    def refuse(self, construct: str) -> None:
        raise unsupported(construct)

    def pop(self, _: None) -> None:
        self._stack.pop()

    def copy(self, depth: int) -> None:
        self._stack.append(self._stack[-depth])

    def swap(self, depth: int) -> None:
        self._stack[-1], self._stack[-depth] = self._stack[-depth], self._stack[-1]

    def constant(self, literal: object) -> None:
        self._stack.append(capture_literal(self._context.trace, literal))

    def load(self, name: str) -> None:
        if (value := self._variables[name]) is None:
            raise UnboundLocalError(f"{name!r} is used before it has a value")
        self._stack.append(check_usable(value, repr(name)))

    def store(self, name: str) -> None:
        self._variables[name] = self._stack.pop()

    def delete(self, name: str) -> None:
        self._variables[name] = None

    def _load_captured(self, reader: Reader) -> None:
        slot = self._context.recording.read(reader, self._function)
        self._stack.append(capture(self._context.trace, slot))

    def load_global(self, name: str) -> None:
        self._load_captured(global_reader(name))

    def load_cell(self, name: str) -> None:
        self._load_captured(cell_reader(self._code.co_freevars.index(name), name))

    def attribute(self, name: str) -> None:
        self._stack.append(get_attribute(self._context, self._take(), name))

    def store_attribute(self, name: str) -> None:
        value, owner = self._take_many(2)
        set_item(self._context, owner, Constant(name), value)

    def store_item(self, _: None) -> None:
        value, owner, key = self._take_many(3)
        set_item(self._context, owner, key, value)

    def unary(self, op: Callable[..., Any]) -> None:
        self._stack.append(self._context.call(Constant(op), self._take_many(1)))

    def binary(self, op: Callable[..., Any]) -> None:
        self._stack.append(self._context.call(Constant(op), self._take_many(2)))

    def build_slice(self, count: int) -> None:
        self._stack.append(Slice((*self._take_many(count), NONE)[:3]))

    def build_tuple(self, count: int) -> None:
        self._stack.append(Group(self._take_many(count)))

    def build_list(self, count: int) -> None:
        self._stack.append(List(self._take_many(count)))

    def extend(self, _: None) -> None:
        parts = (
            item for sequence in self._take_many(2) for item in items_of(self._context, sequence)
        )
        self._stack.append(List((*parts,)))

    def unpack(self, count: int) -> None:
        items = items_of(self._context, self._take(), count)
        if len(items) != count:
            raise ValueError(f"expected {count} values to unpack, found {len(items)}")
        self._stack += reversed(items)

    def unpack_starred(self, counts: int) -> None:
        items = items_of(self._context, self._take())
        after, before = divmod(counts, 256)
        if (end := len(items) - after) < before:
            raise ValueError(
                f"expected at least {before + after} values to unpack, found {len(items)}"
            )
        self._stack += reversed([*items[:before], List((*items[before:end],)), *items[end:]])

    def format(self, _: None) -> None:
        value, spec = self._take_many(2)
        if not isinstance(spec, Constant):
            raise unsupported("a format that is not a literal")
        self._stack.append(Text((value,), spec.value))

    def convert(self, conversion: Callable[[object], str]) -> None:
        self._stack.append(to_text(self._take(), conversion))

    def join_text(self, count: int) -> None:
        self._stack.append(Text(self._take_many(count)))

    def keywords(self, count: int) -> None:
        pairs = self._take_many(2 * count)
        self._stack.append(Keywords(pairs[1::2], _to_names(Group(pairs[::2]))))

    def named_keywords(self, count: int) -> None:
        names = _to_names(self._take())
        self._stack.append(Keywords(self._take_many(count), names))

    def merge_keywords(self, _: None) -> None:
        first, second = self._take_many(2)
        if not isinstance(first, Keywords) or not isinstance(second, Keywords):
            raise unsupported(f"`**` on a {describe(second)}")
        if repeated := set(first.names) & set(second.names):
            raise TypeError(f"the call is given {min(repeated)!r} twice")
        self._stack.append(Keywords(first.parts + second.parts, first.names + second.names))

    def call(self, count: int) -> None:
        names = _to_names(self._take())
        callee, *args = self._take_many(count + 1)
        split = len(args) - len(names)
        kwargs = dict(zip(names, args[split:], strict=True))
        self._stack.append(self._context.call(callee, args[:split], kwargs))

    def call_starred(self, _: None) -> None:
        callee, args, keywords = self._take_many(3)
        assert isinstance(keywords, Keywords)
        kwargs = dict(zip(keywords.names, keywords.parts, strict=True))
        self._stack.append(self._context.call(callee, items_of(self._context, args), kwargs))


def _to_names(names: Value) -> tuple[str, ...]:
    assert isinstance(names, Group)
    return tuple(name.value for name in names.parts if isinstance(name, Constant))
