"""What a row of the table is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from .arrays import Array, Arrays, Maker, compare, poison

_CUB_BACKEND_TARGET = 0.95


@dataclass(frozen=True)
class Ir:
    """A function in `programs/`, and the CUDA files there that it links."""

    file: str
    function: str
    link: tuple[str, ...] = ()
    name: ClassVar[str] = "IR"


@dataclass(frozen=True)
class Cub:
    """A function that a file in `native/` exports."""

    symbol: str
    name: str = "CUB"


@dataclass(frozen=True)
class Row:
    """One job. Each side takes the inputs, the outputs and then `peer_inputs`."""

    name: str
    ours: Ir
    # The target for each peer's time over ours, if there is one.
    peers: Mapping[Cub | Ir, float | None]
    inputs: Sequence[Maker]
    outputs: Sequence[Maker]
    # From the inputs to the expected output, or to a tuple of them.
    reference: Callable[..., Array]
    tolerance: float = 0.0
    items: int = 2**28
    # The most that our time may be, as a multiple of the floor.
    floor_target: float | None = None
    # From the inputs to arrays that only a peer reads, and that the floor omits.
    peer_inputs: Sequence[Callable[..., Array]] = ()
    # Whether the CUB back end must do other work than the peer to keep the contract.
    adapts_cub: bool = False

    def on_cub(self) -> "Row":
        """The same job, with the targets of the CUB back end."""
        target = None if self.adapts_cub else _CUB_BACKEND_TARGET
        return replace(self, peers=dict.fromkeys(self.peers, target), floor_target=None)


class Problem:
    """A row's arguments, and the results that are expected from them."""

    def __init__(self, row: Row, arrays: Arrays, items: int) -> None:
        inputs = [make(arrays, items) for make in row.inputs]
        outputs = [make(arrays, items) for make in row.outputs]
        expected = row.reference(*inputs)
        if not isinstance(expected, tuple):
            expected = (expected,)
        self._results = list(zip(outputs, expected, strict=True))
        self._tolerance = row.tolerance
        self.arguments = inputs + outputs + [derive(*inputs) for derive in row.peer_inputs]
        self.fewest_bytes: int = sum(array.nbytes for array in inputs) + sum(
            output.itemsize * values.size for output, values in self._results
        )

    def check(self, call: Callable[[Sequence[Array]], None]) -> None:
        """Raises unless `call` writes the expected results."""
        for output, _ in self._results:
            poison(output)
        call(self.arguments)
        for output, expected in self._results:
            compare(output, expected, self._tolerance)
