"""Lengths of segments and runs, and NumPy's reduce and scan of groups that lie end to end."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from .support import DEFAULT, around, i32


class Bunch(NamedTuple):
    """Some groups of similar length."""

    groups: int
    shortest: int
    longest: int


def thresholds(tiling):
    """The longest groups that a lane, eight lanes and a warp fold without help."""
    items = 8 if tiling is DEFAULT else tiling.items_per_thread
    return items, 16 * items, 256 * items


def bunches(tiling):
    lane, team, chunk = thresholds(tiling)
    most = chunk + chunk // 2

    @st.composite
    def bunch(draw):
        longest = draw(st.sampled_from(around([1, lane, team, 2 * team])) | st.integers(0, most))
        groups = draw(st.integers(1, max(1, most // max(longest, lane))))
        return Bunch(groups, draw(st.sampled_from([0, longest])), longest)

    return st.lists(bunch(), min_size=1, max_size=3)


def fixed_bunches(tiling, device):
    lane, team, chunk = thresholds(tiling)
    cases = [
        [],
        [Bunch(70, 0, 0)],
        [Bunch(700, 0, 3)],
        [Bunch(1, length, length) for length in around([1, lane, team, 2 * team, chunk])],
        [Bunch(1, 3 * chunk, 4 * chunk)],
        [Bunch(2, 2 * chunk, 2 * chunk + 1), Bunch(9, lane, 3 * team), Bunch(200, 0, lane)],
    ]
    if device == "cuda":
        cases.append([Bunch(3, 20_000, 50_000), Bunch(100, 0, 2 * chunk), Bunch(20_000, 0, 5)])
    if device == "cuda" and tiling is DEFAULT:
        cases += [[Bunch(400_000, 3, 3)], [Bunch(8, 100_000, 200_000)], [Bunch(1, 2**21, 2**21)]]
    return cases


def draw_lengths(rng, bunches):
    parts = [rng.integers(low, high + 1, groups) for groups, low, high in bunches]
    lengths = np.concatenate([np.zeros(0, int), *parts])
    return rng.permutation(lengths) if rng.integers(2) else lengths


def totals(tiling, device):
    """Numbers of items around the ends of tiles."""
    if tiling is DEFAULT:
        # The tile depends on the op and its types, so try all likely ones where that is cheap.
        return around(range(256, 12_289, 256)) if device == "cuda" else [23_001]
    tile = tiling.block_threads * tiling.items_per_thread
    return around([1, 32 * tiling.items_per_thread, tile, 2 * tile, 8 * tile])


def lengths_with_total(rng, total, mean=3):
    """Positive lengths."""
    heads = np.flatnonzero((rng.random(total) * mean < 1) | (np.arange(total) == 0))
    return np.diff(heads, append=total)


def offsets_of(lengths):
    return np.append(0, lengths.cumsum())


def heads_of(lengths):
    return offsets_of(lengths)[:-1]


def positions_in(starts, ends):
    """The indices in each range in turn."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(starts - heads_of(lengths), lengths)


def keys_of(rng, lengths, dtype=i32):
    """Keys whose runs have these lengths. There are three values, so each comes back often."""
    return np.repeat(rng.integers(1, 3, len(lengths)).cumsum() % 3, lengths).astype(dtype)


def run_heads(*keys):
    """Where the runs of equal keys start."""
    is_head = np.arange(len(keys[0])) == 0
    for key in keys:
        is_head[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(is_head)


def restarting_prefixes(monoid, x, is_head):
    def extend(earlier, later, restarts):
        return np.where(restarts, later, monoid.combine(earlier.copy(), later.copy()))

    result = x.copy()
    if len(x) > 1:
        pairs = extend(x[:-1:2], x[1::2], is_head[1::2])
        result[1::2] = restarting_prefixes(monoid, pairs, is_head[:-1:2] | is_head[1::2])
        result[2::2] = extend(result[1:-1:2], x[2::2], is_head[2::2])
    return result


def scan_groups(monoid, x, lengths, init=None, old=None, flags=""):
    """`old` is what the output held, which an exclusive scan with no `init` shows."""
    if "reverse" in flags:
        flags, old = flags.replace("reverse", ""), None if old is None else old[::-1]
        return scan_groups(monoid, x[::-1], lengths[::-1], init, old, flags)[::-1]
    is_head = np.zeros(len(x), bool)
    is_head[heads_of(lengths)[lengths > 0]] = True
    result = restarting_prefixes(monoid, x, is_head)
    if init is not None:
        result = monoid.combine(np.full_like(result, init), result)
    if "exclusive" in flags:
        result = np.where(is_head, old if init is None else init, np.roll(result, 1))
    return result


def reduce_groups(monoid, x, lengths, init=None, old=None):
    """`old` is what the output held, which an empty group with no `init` shows."""
    result = np.zeros(len(lengths), x.dtype)
    if (fill := old if init is None else init) is not None:
        result[:] = fill
    result[lengths > 0] = scan_groups(monoid, x, lengths, init)[lengths.cumsum()[lengths > 0] - 1]
    return result
