"""What a row of the table is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import PROGRAMS, BenchmarkError
from .arrays import Array, Arrays, Maker, compare, poison

_CUB_BACKEND_TARGET = 0.95

# From a side's arguments to the tensors that it returns.
Call: TypeAlias = Callable[[Sequence[Array]], Sequence[Array]]


@dataclass(frozen=True)
class Ir:
    """A function of a file in `folder`, and the CUDA files in `programs/` that it links."""

    file: str
    function: str
    link: tuple[str, ...] = ()
    folder: Path = PROGRAMS
    fuse: bool = True
    # The type of the file's alias `!item`.
    item: str = "i32"

    @property
    def name(self) -> str:
        return "IR" if self.fuse else "unfused"

    @property
    def path(self) -> Path:
        return self.folder / self.file

    @property
    def source(self) -> str:
        return self.path.read_text().replace("!item = i32", f"!item = {self.item}")

    @property
    def settings(self) -> dict[str, str]:
        """Options of the C API."""
        return {} if self.fuse else {"fuse": "false"}


@dataclass(frozen=True)
class Cub:
    """A function that a file in `native/` exports."""

    symbol: str
    name: str = "CUB"


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))


@dataclass(frozen=True)
class Row:
    """One job. Each side takes the inputs, the outputs and then `peer_inputs`."""

    name: str
    ours: Ir
    # The target for each peer's time over ours, if there is one.
    peers: Mapping[Cub | Ir, float | None]
    inputs: Sequence[Maker]
    outputs: Sequence[Maker]
    # From the inputs to the expected output, or to a tuple of the outputs and then the results.
    reference: Callable[..., Array]
    tolerance: float = 0.0
    # The absolute error that is allowed too, for floats that may be near zero.
    margin: float = 0.0
    # The element type of each tensor that the function returns.
    results: Sequence[DTypeLike] = ()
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
        peers = {
            peer: None if isinstance(peer, Ir) and not peer.fuse else target for peer in self.peers
        }
        return replace(self, peers=peers, floor_target=None)


class Problem:
    """A row's arguments, and the results that are expected from them."""

    def __init__(self, row: Row, arrays: Arrays, items: int) -> None:
        inputs = [make(arrays, items) for make in row.inputs]
        outputs = [make(arrays, items) for make in row.outputs]
        expected = row.reference(*inputs)
        if not isinstance(expected, tuple):
            expected = (expected,)
        self._outputs = list(zip(outputs, expected[: len(outputs)], strict=True))
        dtypes = [np.dtype(dtype) for dtype in row.results]
        self._results = list(zip(dtypes, expected[len(outputs) :], strict=True))
        self._compare = partial(compare, tolerance=row.tolerance, margin=row.margin)
        self.arguments = inputs + outputs + [derive(*inputs) for derive in row.peer_inputs]
        # CUB returns nothing, so it takes these after the arguments.
        self.peer_results = [
            arrays.module.empty(values.shape, dtype)
            for dtype, values in self._results
            if any(isinstance(peer, Cub) for peer in row.peers)
        ]
        self.input_bytes: int = sum(array.nbytes for array in inputs)
        self.fewest_bytes: int = self.input_bytes + sum(
            output.itemsize * values.size for output, values in self._outputs + self._results
        )

    def rehearse(self) -> None:
        """Has CuPy compile the kernels that `check` needs."""
        dtypes = [(output.dtype, expected) for output, expected in self._outputs]
        for dtype, expected in dtypes + self._results:
            self._compare(expected.astype(dtype), expected)

    def check_cub(self, call: Call) -> None:
        def fill_results(arguments: Sequence[Array]) -> Sequence[Array]:
            for result in self.peer_results:
                poison(result)
            call([*arguments, *self.peer_results])
            return self.peer_results

        self.check(fill_results)

    def check(self, call: Call) -> None:
        """Raises unless `call` writes and returns what is expected."""
        if self._results:
            # This poisons the pool's memory, where a timed call may have left the right answer.
            call(self.arguments)
        for output, _ in self._outputs:
            poison(output)
        results = call(self.arguments)
        for output, expected in self._outputs:
            self._compare(output, expected)
        if len(results) != len(self._results):
            raise BenchmarkError(f"{len(results)} results, expected {len(self._results)}")
        for result, (dtype, expected) in zip(results, self._results, strict=True):
            if (result.shape, result.itemsize) != (expected.shape, dtype.itemsize):
                raise BenchmarkError(
                    f"wrong result: {result.shape} elements of {result.itemsize} bytes, "
                    f"expected {expected.shape} of {dtype.itemsize}"
                )
            self._compare(result.reshape(-1).view(dtype), expected)
