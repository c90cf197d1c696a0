"""Reduce and scan a partitioned array on a dask.distributed cluster.

The client compiles each algorithm once, and the workers get it in a pickle. A partition is an array
of CuPy's or of NumPy's. If the client has no GPU, make the algorithms with `compute_capability=`.

    python examples/dask_reduce_and_scan.py [SCHEDULER_ADDRESS]
"""

import sys

import dask.array as da
import numpy as np
from dask.distributed import Client

from cccl_mlir import compute


class Fold:
    """An associative operator, compiled for one dtype. It need not commute."""

    def __init__(self, op, dtype, **options):
        self.op = op
        array = compute.ProxyArray(dtype)
        common = {"d_in": array, "d_out": array, "op": op, **options}
        self._reduce = compute.make_reduce_into(**common)
        self._scan = compute.make_inclusive_scan(**common)
        self._scan_from = compute.make_inclusive_scan(
            **common, init_value=compute.ProxyValue(dtype)
        )

    def reduce(self, items):
        """A NumPy array of the total, which is empty if there are no items."""
        total = np.empty(min(len(items), 1), items.dtype)
        if len(items):
            self._reduce(d_in=items, d_out=total, op=self.op, num_items=len(items))
        return total

    def combine(self, *totals):
        return self.reduce(np.concatenate(totals))

    def scan(self, items, carry):
        """`carry` is the total of the earlier partitions."""
        out = np.empty_like(items)
        scan, init = (self._scan_from, carry[0]) if len(carry) else (self._scan, None)
        scan(d_in=items, d_out=out, op=self.op, init_value=init, num_items=len(items))
        return out


def reduce_and_scan(client, array, fold):
    """The total of a 1-d Dask array, and its inclusive scan as another."""
    fold = client.scatter(fold, broadcast=True, hash=False)
    partitions = client.compute(list(array.to_delayed()))
    carry, scans = np.empty(0, array.dtype), []
    for partition, length in zip(partitions, array.chunks[0], strict=True):
        scan = client.submit(Fold.scan, fold, partition, carry)
        scans.append(da.from_delayed(scan, (length,), meta=array._meta))
        # The partitions are reduced at once. Only their totals are combined in turn.
        carry = client.submit(
            Fold.combine, fold, carry, client.submit(Fold.reduce, fold, partition)
        )
    return carry.result(), da.concatenate(scans)


if __name__ == "__main__":
    local = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    with Client(sys.argv[1]) if sys.argv[1:] else Client(**local) as client:
        numbers = da.arange(1_000_000, chunks=150_000)
        total, totals = reduce_and_scan(client, numbers, Fold(lambda a, b: a + b, numbers.dtype))
        print(total[0], totals[[0, 1, 2, 500_000, -1]].compute())
