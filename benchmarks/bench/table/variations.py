"""The main algorithms, with one thing changed at a time from 2^28 aligned, random u32."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from typing import Any

import numpy as np

from ..arrays import (
    WIDE,
    Array,
    Arrays,
    Maker,
    constant,
    count_of,
    empty,
    module_of,
    random_bits,
    resized,
    scalar,
    small_odd_floats,
    unaligned,
    uniform,
)
from ..row import Cub, Ir, Row, camel_case
from .basic import ODD_LENGTH, add_triple, prefix_sum, total, widen
from .groups import even_segments, keys_in_runs_of_8
from .histograms import count_in_bins
from .keyed import first_of_runs, sum_runs
from .segmented import reduce_segments, sort_in_segments
from .sorting import ascending, sort_masked, sort_pairs, sorted_keys

_TARGET = 0.85
_BINS = 256
_SEGMENTS = even_segments("1k", 2**10)


@dataclass(frozen=True)
class _Case:
    width: int = 4
    items: int = 2**28
    is_aligned: bool = True
    # In place of the algorithm's usual keys.
    keys: Maker | None = None
    kept: float = 0.5

    @property
    def dtype(self) -> np.dtype[Any]:
        return WIDE if self.width == WIDE.itemsize else np.dtype(f"u{self.width}")

    def place(self, make: Maker) -> Maker:
        return make if self.is_aligned else unaligned(make)

    def input(self) -> Maker:
        return self.place(self.keys or random_bits(self.dtype))

    def output(self) -> Maker:
        return self.place(empty(self.dtype))

    def row(
        self,
        file: str,
        function: str,
        inputs: list[Maker],
        outputs: list[Maker],
        reference: Callable[..., Array],
    ) -> Row:
        peer = Cub(f"{camel_case(function)}U{8 * self.width}")
        if self.dtype == WIDE:
            ours = Ir("wide.mlir", function)
        else:
            ours = Ir(file, function, item=f"i{8 * self.width}")
        return Row("", ours, {peer: _TARGET}, inputs, outputs, reference, items=self.items)


def _halves(x: Array) -> tuple[Array, Array]:
    words = x.view(np.uint64)
    return words[0::2].copy(), words[1::2].copy()


def _join(low: Array, high: Array) -> Array:
    low, high = (module_of(half).asarray(half).reshape(-1) for half in (low, high))
    words = module_of(low).empty(2 * low.size, np.uint64)
    words[0::2], words[1::2] = low, high
    return words.view(WIDE)


def _on_each_half(reference: Callable[..., Array]) -> Callable[..., Array]:
    def apply(*inputs: Array) -> Array:
        if inputs[0].dtype != WIDE:
            return reference(*inputs)
        lows, highs = zip(*map(_halves, inputs), strict=True)
        return _join(reference(*lows), reference(*highs))

    return apply


def _keep_below(x: Array, bound: Array) -> Array:
    halves = _halves(x) if x.dtype == WIDE else (widen(x),)
    keep = halves[-1] < np.uint64(bound.item())
    kept = [half[keep] for half in halves]
    return _join(*kept) if x.dtype == WIDE else kept[0], count_of(kept[0])


def _ascending(x: Array) -> Array:
    if x.dtype != WIDE:
        return ascending(x)
    low, high = sort_pairs(*_halves(x))
    high, low = sort_pairs(high, low)
    return _join(low, high)


def _transform(case: _Case) -> Row:
    inputs, reference = [case.input()] * 2, _on_each_half(add_triple)
    return case.row("integers.mlir", "add_triple", inputs, [case.output()], reference)


def _reduce(case: _Case) -> Row:
    outputs = [scalar(case.dtype)]
    return case.row("integers.mlir", "sum", [case.input()], outputs, _on_each_half(total))


def _scan(case: _Case) -> Row:
    reference = _on_each_half(prefix_sum)
    return case.row("integers.mlir", "prefix_sum", [case.input()], [case.output()], reference)


def _select(case: _Case) -> Row:
    width = min(case.width, 8)
    bound = np.dtype(f"u{width}").type(int(case.kept * 256**width))
    inputs, outputs = [case.input(), constant(bound)], [case.output(), scalar(np.uint32)]
    return case.row("integers.mlir", "keep_below", inputs, outputs, _keep_below)


def _sort(case: _Case) -> Row:
    row = case.row("integers.mlir", "sort", [case.input()], [case.output()], _ascending)
    # A struct is sorted by keys that a region computes, and CUB needs those in memory.
    return replace(row, adapts_cub=case.dtype == WIDE)


def _sort_pairs(case: _Case) -> Row:
    inputs = [case.input(), case.place(random_bits(case.dtype))]
    return case.row("sorting.mlir", "sort_pairs", inputs, [case.output()] * 2, sort_pairs)


def _merge_sort(case: _Case) -> Row:
    # With no bits in the mask, sorted keys are in the comparator's order too.
    inputs = [case.input(), constant(case.dtype.type(0))]
    return case.row("sorting.mlir", "sort_masked", inputs, [case.output()], sort_masked)


def _by_key(
    case: _Case, function: str, values: Maker, dtype: type, reference: Callable[..., Array]
) -> Row:
    def keys(arrays: Arrays, length: int) -> Array:
        return (case.keys or keys_in_runs_of_8)(arrays, length).astype(case.dtype, copy=False)

    inputs = [case.place(keys), case.place(values)]
    outputs = [case.output(), case.place(empty(dtype)), scalar(np.uint32)]
    return case.row("keyed.mlir", function, inputs, outputs, reference)


def _reduce_by_key(case: _Case) -> Row:
    return _by_key(case, "sum_runs", small_odd_floats, np.float32, sum_runs)


def _unique_by_key(case: _Case) -> Row:
    return _by_key(case, "first_of_runs", random_bits(np.uint32), np.uint32, first_of_runs)


def _histogram(case: _Case) -> Row:
    def items(arrays: Arrays, length: int) -> Array:
        if not case.keys:
            return uniform(arrays, length)
        top_bits = case.keys(arrays, length) // np.uint32(2**8)
        return top_bits.astype(np.float32) * np.float32(2**-24)

    return Row(
        "",
        Ir("histogram.mlir", "count_in_bins"),
        peers={Cub("countInBins"): _TARGET},
        inputs=[case.place(items)],
        outputs=[resized(empty(np.uint32), lambda _: _BINS)],
        reference=lambda x: count_in_bins(x, _BINS),
        items=case.items,
    )


def _segmented_reduce(case: _Case) -> Row:
    row = reduce_segments(_SEGMENTS, _TARGET)
    return replace(row, inputs=[case.place(small_odd_floats), _SEGMENTS.offsets], items=case.items)


def _segmented_sort(case: _Case) -> Row:
    row, inputs = sort_in_segments(_SEGMENTS, _TARGET), [case.input(), _SEGMENTS.offsets]
    return replace(row, inputs=inputs, outputs=[case.output()], items=case.items)


def _one_key(arrays: Arrays, length: int) -> Array:
    return arrays.module.full(length, 0x9E3779B9, np.uint32)


def _low_entropy(arrays: Arrays, length: int) -> Array:
    """One bit in 16 is set, which makes 0.34 bits of entropy in each."""
    return reduce(and_, (random_bits(np.uint32)(arrays, length) for _ in range(4)))


_CASES = {
    "1b": _Case(width=1),
    "2b": _Case(width=2),
    # No array has over 1 GiB, so that these rows take no longer than the others.
    "8b": _Case(width=8, items=2**27),
    "16b": _Case(width=16, items=2**26),
    "64k": _Case(items=2**16),
    "1m": _Case(items=2**20),
    "16m": _Case(items=2**24),
    "odd": _Case(items=ODD_LENGTH),
    "unaligned": _Case(items=ODD_LENGTH, is_aligned=False),
    "sorted": _Case(keys=sorted_keys),
    "constant": _Case(keys=_one_key),
    "low-entropy": _Case(keys=_low_entropy),
    "distinct": _Case(keys=random_bits(np.uint32)),
    "1-percent": _Case(kept=0.01),
    "99-percent": _Case(kept=0.99),
}

_LENGTHS = "64k 1m 16m unaligned"
_EVERY_SHAPE = f"1b 2b 8b 16b {_LENGTHS} odd"
_KEYS = "sorted constant low-entropy"

_TABLE = {
    "transform": (_transform, _EVERY_SHAPE),
    "reduce": (_reduce, _EVERY_SHAPE),
    "scan": (_scan, _EVERY_SHAPE),
    "select": (_select, f"{_EVERY_SHAPE} 1-percent 99-percent"),
    "sort": (_sort, f"{_EVERY_SHAPE} {_KEYS}"),
    "pairs": (_sort_pairs, f"1b 2b 8b {_LENGTHS} {_KEYS}"),
    "merge-sort": (_merge_sort, f"1b 2b 8b {_LENGTHS} {_KEYS}"),
    "reduce-by-key": (_reduce_by_key, f"1b 2b 8b {_LENGTHS} constant distinct"),
    "unique-by-key": (_unique_by_key, f"1b 2b 8b {_LENGTHS} constant distinct"),
    "histogram": (_histogram, f"{_LENGTHS} {_KEYS}"),
    "segmented-reduce": (_segmented_reduce, _LENGTHS),
    "segmented-sort": (_segmented_sort, f"{_LENGTHS} {_KEYS}"),
}

ROWS = [
    replace(make(_CASES[case]), name=f"vary-{algorithm}-{case}")
    for algorithm, (make, cases) in _TABLE.items()
    for case in cases.split()
]
