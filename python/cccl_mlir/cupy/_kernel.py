"""One function of IR on flat arrays, which writes its results into its arguments."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .._ir.builder import Builder, Line, clause, commas, declared, typed
from .._ir.number import Number
from .._ir.types import DType, spell, spell_array
from .._operators.lambdas import make_lambda
from .._operators.values import Group

Body = Callable[..., Sequence[Number]]


class Array(NamedTuple):
    name: str
    dtype: DType
    rank: int

    @property
    def type(self) -> str:
        return spell_array(self.dtype, self.rank)


def operands(ins: Sequence[Array], outs: Sequence[Array]) -> str:
    return f"{clause('ins', ins)} {clause('outs', outs)}"


class Kernel:
    def __init__(self, name: str) -> None:
        self.name = name
        self.b = Builder()
        # Whether its only scratch is the stream's workspace, which needs no memset.
        self.uses_workspace = False
        self._parameters: dict[str, str] = {}

    def parameter(self, type_: str) -> str:
        name = self.b.name()
        self._parameters[name] = type_
        return name

    def array(self, dtype: DType, rank: int = 1) -> Array:
        """The next parameter."""
        return Array(self.parameter(spell_array(dtype, rank)), dtype, rank)

    def as_rows(self, *arrays: Array) -> list[Array]:
        """The arrays as matrices. The next two parameters are their shape."""
        shape = commas(self.parameter("index") for _ in range(2))
        return [
            Array(
                self.b.value(
                    f"memref.expand_shape {x.name} [[0, 1]] output_shape [{shape}] "
                    f": {x.type} into {spell_array(x.dtype, 2)}"
                ),
                x.dtype,
                2,
            )
            for x in arrays
        ]

    def allocate(self, dtype: DType, length: str) -> Array:
        return Array(self.b.value(f"memref.alloc({length}) : {spell_array(dtype, 1)}"), dtype, 1)

    def free(self, array: Array) -> None:
        self.b.emit(f"memref.dealloc {array.name} : {array.type}")

    def length(self, array: Array) -> str:
        return self.b.value(f"memref.dim {array.name}, {self.b.index(0)} : {array.type}")

    def element(self, array: Array, *indices: Number) -> Number:
        at = commas(index.to_index() for index in indices)
        loaded = self.b.value(f"memref.load {array.name}[{at}] : {array.type}")
        return Number(self.b, loaded, array.dtype)

    def using(self, dtypes: Sequence[DType], body: Body) -> str:
        """The clause for an operator."""
        return make_lambda(self.b, dtypes, lambda *values: Group(tuple(body(*values)))).clause

    def load(self, rank: int, dtypes: Sequence[DType], body: Body) -> None:
        """Give the last op a load region. `body` takes the indices, and then the elements."""
        self._region("load", "cccl.yield", rank, dtypes, body)

    def store(self, rank: int, dtypes: Sequence[DType], body: Body) -> None:
        """Give the last op a store region. `body` takes the indices, and then the result."""
        self._region("store", "cccl.write", rank, dtypes, body)

    def _region(self, word: str, end: str, rank: int, dtypes: Sequence[DType], body: Body) -> None:
        b = self.b
        indices = [b.name() for _ in range(rank)]
        values = [Number(b, b.name(), dtype) for dtype in dtypes]
        names, types = [x.name for x in values], map(spell, dtypes)
        with b.region(f"{word} ({declared(indices + names, [*['index'] * rank, *types])})"):
            self.finish_region(end, body(*(Number.from_index(b, i) for i in indices), *values))

    def finish_region(self, terminator: str, values: Sequence[Number]) -> None:
        self.b.emit(f"{terminator} {typed([x.name for x in values], [x.type for x in values])}")

    @property
    def ir(self) -> str:
        module = Builder()
        header = declared(list(self._parameters), list(self._parameters.values()))
        module.emit_region(f"func.func @{self.name}({header})", [*self.b.lines, Line("return")])
        return "".join(f"{line.text}\n" for line in module.lines)
