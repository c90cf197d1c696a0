"""One call of each algorithm for any number of items, with the results that NumPy gives."""

import inspect

import numpy as np

from cccl_mlir import compute
from cccl_mlir.compute import OpKind, SortOrder

from .support import BLANK, Out, blank, out

CASES = {}


def case(function):
    CASES[function.__name__] = lambda n: function(np.random.default_rng(n), n)
    return function


def make(name, arguments, **more):
    """What `make_*` gives for the function's arguments."""
    factory = getattr(compute, f"make_{name}")
    known = arguments | {f"h_{key}": value for key, value in arguments.items()}
    taken = known.keys() & inspect.signature(factory).parameters.keys()
    return factory(**{key: known[key] for key in taken}, **more)


def numbers(rng, n, dtype="i4"):
    return rng.integers(-100, 100, n).astype(dtype)


def runs(rng, n):
    """Keys that recur, and where each run of them starts and ends."""
    keys = (np.cumsum(rng.random(n) < 0.1) % 5).astype("u2")
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][:n])
    return keys, starts, np.r_[starts[1:], n][: len(starts)]


def segments(rng, n):
    """Out of order, with gaps, and with an empty one. The longest has a third of the items."""
    cuts = np.sort(np.r_[0, 0, rng.integers(0, n // 2 + 1, 40), n - n // 3, n])
    chosen = rng.permutation([i for i in range(len(cuts) - 1) if i % 4 != 1])
    starts, ends = cuts[chosen].astype("i4"), cuts[chosen + 1].astype("i8")
    table = {"start_offsets_in": starts, "end_offsets_in": ends, "num_segments": len(chosen)}
    return table, list(map(slice, starts, ends))


def scanned(x, pieces, init, *, exclusive):
    sums = blank(len(x), "i8")
    for piece in pieces:
        sums[piece] = init + np.cumsum(x[piece]) - x[piece] * exclusive
    return Out(sums)


@case
def reduce_into(rng, n):
    x, init = numbers(rng, n, "i1"), np.array([5], "i8")
    return {
        "d_in": x,
        "d_out": out([5 + x.sum()], "f8"),
        "op": OpKind.PLUS,
        "h_init": init,
        "num_items": n,
    }


@case
def segmented_reduce(rng, n):
    x, (table, pieces) = numbers(rng, n), segments(rng, n)
    sums = out([5 + x[piece].sum() for piece in pieces], "i8")
    return dict(d_in=x, d_out=sums, op=OpKind.PLUS, h_init=np.array([5], "i4"), **table)


@case
def reduce_by_key(rng, n):
    x, (keys, starts, ends) = numbers(rng, n), runs(rng, n)
    return {
        "d_in_keys": keys,
        "d_in_values": x,
        "d_out_keys": Out(keys[starts], n),
        "d_out_values": out([x[piece].sum() for piece in map(slice, starts, ends)], "i4", n),
        "d_num_runs_out": out([len(starts)], "i4"),
        "op": OpKind.PLUS,
        "num_items": n,
    }


@case
def reduce_by_index(rng, n):
    x, indices = numbers(rng, n), rng.integers(0, 256, n).astype("u1")
    sums = out(5 + np.bincount(indices, x, 256)[:200], "i4")
    return {
        "d_indices": indices,
        "d_in": x,
        "d_out": sums,
        "num_items": n,
        "num_bins": 200,
        "op": OpKind.PLUS,
        "h_init": 5,
    }


def _scan(rng, n, exclusive):
    x = numbers(rng, n, "i2")
    sums = scanned(x, [slice(n)], 5, exclusive=exclusive)
    return {
        "d_in": x,
        "d_out": sums,
        "op": OpKind.PLUS,
        "init_value": np.array([5], "i4"),
        "num_items": n,
    }


def _scan_by_key(rng, n, exclusive):
    x, (keys, starts, ends) = numbers(rng, n), runs(rng, n)
    sums = scanned(x, map(slice, starts, ends), 5, exclusive=exclusive)
    return {
        "d_in_keys": keys,
        "d_in_values": x,
        "d_out": sums,
        "op": OpKind.PLUS,
        "init_value": 5,
        "num_items": n,
    }


def _segmented_scan(rng, n, exclusive):
    x, (table, pieces) = numbers(rng, n), segments(rng, n)
    sums = scanned(x, pieces, 5, exclusive=exclusive)
    return dict(d_in=x, d_out=sums, op=OpKind.PLUS, init_value=5, num_items=n, **table)


@case
def inclusive_scan(rng, n):
    return _scan(rng, n, exclusive=False)


@case
def exclusive_scan(rng, n):
    return _scan(rng, n, exclusive=True)


@case
def inclusive_scan_by_key(rng, n):
    return _scan_by_key(rng, n, exclusive=False)


@case
def exclusive_scan_by_key(rng, n):
    return _scan_by_key(rng, n, exclusive=True)


@case
def segmented_inclusive_scan(rng, n):
    return _segmented_scan(rng, n, exclusive=False)


@case
def segmented_exclusive_scan(rng, n):
    return _segmented_scan(rng, n, exclusive=True)


@case
def unary_transform(rng, n):
    x = numbers(rng, n)
    return {"d_in": x, "d_out": out(x / 4, "f4"), "op": lambda v: v / 4, "num_items": n}


@case
def binary_transform(rng, n):
    x, y = numbers(rng, n, "i1"), numbers(rng, n, "f4")
    return {
        "d_in1": x,
        "d_in2": y,
        "d_out": out(x - 2 * y, "f8"),
        "op": lambda a, b: a - 2 * b,
        "num_items": n,
    }


@case
def adjacent_difference(rng, n):
    x = numbers(rng, n)
    return {"d_in": x, "d_out": out(np.diff(x, prepend=0), "i8"), "num_items": n}


def _sorted_pairs(keys, order, n):
    """The values are the keys' positions, which show whether a sort is stable."""
    return {
        "d_in_keys": keys,
        "d_in_values": np.arange(n, dtype="f4"),
        "d_out_keys": Out(keys[order]),
        "d_out_values": out(order, "f4"),
        "num_items": n,
    }


@case
def merge_sort(rng, n):
    keys = numbers(rng, n)
    pairs = _sorted_pairs(keys, np.argsort(abs(keys), stable=True), n)
    return dict(**pairs, op=lambda a, b: abs(a) < abs(b))


@case
def radix_sort(rng, n):
    keys = numbers(rng, n, "i2")
    pairs = _sorted_pairs(keys, np.argsort(-keys, stable=True), n)
    return dict(**pairs, order=SortOrder.DESCENDING)


@case
def segmented_sort(rng, n):
    keys, (table, pieces) = numbers(rng, n, "f4"), segments(rng, n)
    order = np.full(n, -1)
    for piece in pieces:
        order[piece] = piece.start + np.argsort(keys[piece], stable=True)
    pairs = _sorted_pairs(keys, order, n)
    for name in "d_out_keys", "d_out_values":
        pairs[name].expected[order < 0] = BLANK
    return dict(**pairs, **table, order=SortOrder.ASCENDING)


@case
def top_k(rng, n):
    keys, k = numbers(rng, n), (n + 2) // 3
    return dict(**_sorted_pairs(keys, np.argsort(-keys, stable=True)[:k], n), k=k)


@case
def select(rng, n):
    x = numbers(rng, n)
    kept = x[x % 3 != 0]
    count = out([len(kept)], "u8")
    return {
        "d_in": x,
        "d_out": Out(kept, n),
        "d_num_selected_out": count,
        "cond": lambda v: v % 3,
        "num_items": n,
    }


@case
def three_way_partition(rng, n):
    x = numbers(rng, n)
    first, second = x[x < -20], x[(x >= -20) & (x < 50)]
    return {
        "d_in": x,
        "d_first_part_out": Out(first, n),
        "d_second_part_out": out(second, "i8", n),
        "d_unselected_out": Out(x[x >= 50], n),
        "d_num_selected_out": out([len(first), len(second)], "i4"),
        "select_first_part_op": lambda v: v < -20,
        "select_second_part_op": lambda v: v < 50,
        "num_items": n,
    }


@case
def unique(rng, n):
    keys, starts, _ = runs(rng, n)
    count = out([len(starts)], "u2")
    return {
        "d_in": keys,
        "d_out": Out(keys[starts], n),
        "d_num_selected_out": count,
        "num_items": n,
    }


@case
def unique_by_key(rng, n):
    x, (keys, starts, _) = numbers(rng, n, "f8"), runs(rng, n)
    keys = keys * 10 + rng.integers(0, 10, n).astype("u2")
    return {
        "d_in_keys": keys,
        "d_in_items": x,
        "d_out_keys": Out(keys[starts], n),
        "d_out_items": Out(x[starts], n),
        "d_out_num_selected": out([len(starts)], "i4"),
        "op": lambda a, b: a // 10 == b // 10,
        "num_items": n,
    }


@case
def run_length_encode(rng, n):
    keys, starts, ends = runs(rng, n)
    return {
        "d_in": keys,
        "d_out_unique": Out(keys[starts], n),
        "d_out_counts": out(ends - starts, "u4", n),
        "d_num_runs_out": out([len(starts)], "i8"),
        "num_items": n,
    }


@case
def histogram_even(rng, n):
    x = numbers(rng, n, "f4")
    counts = np.bincount((x[(x >= -64) & (x < 64)].astype(int) + 64) // 8, minlength=16)
    return {
        "d_samples": x,
        "d_histogram": out(counts, "i4"),
        "num_output_levels": 17,
        "lower_level": np.float32(-64),
        "upper_level": np.float32(64),
        "num_samples": n,
    }


@case
def histogram_range(rng, n):
    x, levels = numbers(rng, n, "i1"), np.array([-90, -1, 0, 0, 7, 80], "i4")
    counts = out(np.histogram(x[x != 80], levels)[0], "u8")
    return {
        "d_samples": x,
        "d_histogram": counts,
        "num_output_levels": 6,
        "d_levels": levels,
        "num_samples": n,
    }


def _search(rng, n, side):
    data, values = np.sort(numbers(rng, n)), numbers(rng, n + 9, "f4") / 2
    found = out(np.searchsorted(data, values, side), np.uintp)
    return {"d_data": data, "num_items": n, "d_values": values, "num_values": n + 9, "d_out": found}


@case
def lower_bound(rng, n):
    return _search(rng, n, "left")


@case
def upper_bound(rng, n):
    return _search(rng, n, "right")


@case
def merge(rng, n):
    x, y = np.sort(numbers(rng, n)), np.sort(numbers(rng, n // 2, "i2"))
    merged = out(np.sort(np.r_[x, y]), "i4")
    return {"d_in1": x, "num_items1": n, "d_in2": y, "num_items2": n // 2, "d_out": merged}
