"""Selections and runs."""

import numpy as np

from cccl_mlir import compute
from cccl_mlir.compute import CountingIterator, DiscardIterator, ReverseIterator, ZipIterator

from .support import MANY, Out, out, records


def test_predicate_runs_once_for_each_item(xp):
    visits = xp.put(np.zeros(MANY, "i4"))

    def is_even(i):
        visits[i] += 1
        return i % 2 == 0

    xp.check(
        compute.select,
        d_in=CountingIterator(0),
        d_out=Out(np.arange(0, MANY, 2), MANY),
        d_num_selected_out=DiscardIterator(),
        cond=is_even,
        num_items=MANY,
    )
    xp.assert_holds(visits, np.ones(MANY))


def test_records_are_selected_into_a_zip(xp, rng):
    x = records([("key", "i4"), ("weight", "f4")], range(MANY), rng.random(MANY))
    kept, weights = x[x["weight"] > 0.5], xp.blank(MANY, "f8")
    xp.check(
        compute.select,
        d_in=x,
        d_out=ZipIterator(DiscardIterator(), weights),
        d_num_selected_out=out([len(kept)], "u4"),
        cond=lambda item: item.weight > 0.5,
        num_items=MANY,
    )
    xp.assert_holds(weights[: len(kept)], kept["weight"])


def test_one_operator_in_two_roles(xp):
    def always(_):
        return True

    x, counts = np.arange(9, dtype="i4"), xp.blank(2, "i2")
    xp.check(
        compute.three_way_partition,
        d_in=x,
        d_first_part_out=Out(x),
        d_second_part_out=DiscardIterator(),
        d_unselected_out=DiscardIterator(),
        d_num_selected_out=ReverseIterator(counts),
        select_first_part_op=always,
        select_second_part_op=always,
        num_items=9,
    )
    xp.assert_holds(counts, [0, 9])


def test_nan_equals_no_key(xp):
    xp.check(
        compute.run_length_encode,
        d_in=np.float32([np.nan, np.nan, 1, 1, 0, -0.0]),
        d_out_unique=out([np.nan, np.nan, 1, 0], "f4", 6),
        d_out_counts=out([1, 1, 2, 2], "i4", 6),
        d_num_runs_out=out([4], "i4"),
        num_items=6,
    )


def test_runs_of_records_can_be_only_counted(xp):
    xp.check(
        compute.run_length_encode,
        d_in=records("i4,f4", [1, 1, 1, 2], [5, 5, 6, 6]),
        d_out_unique=DiscardIterator(),
        d_out_counts=DiscardIterator(),
        d_num_runs_out=out([3], "i4"),
        num_items=4,
    )


def test_unique_of_a_column(xp):
    matrix = xp.put(np.int32([[1, 2], [3, 4], [5, 4]]))
    kept, count = xp.blank(3, "i4"), xp.blank(1, "i4")
    compute.unique(d_in=matrix[:, -1], d_out=kept, d_num_selected_out=count, num_items=3)
    xp.assert_holds(count, [2])
    xp.assert_holds(kept[:2], [2, 4])


def test_zipped_keys_of_a_reduction(xp):
    xp.check(
        compute.reduce_by_key,
        d_in_keys=ZipIterator(xp.put([1, 1, 1, 2]), xp.put(np.uint8([5, 5, 6, 6]))),
        d_in_values=np.uint8([200, 100, 3, 4]),
        d_out_keys=DiscardIterator(),
        d_out_values=out([310, 13, 14], "i4", 4),
        d_num_runs_out=out([3], "i4"),
        op=lambda a, b: a + b,
        h_init=np.int32(10),
        num_items=4,
    )
