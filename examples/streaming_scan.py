"""A running total of data that is larger than the GPU, one chunk at a time.

Each scan starts from the last element that the one before it wrote. That element stays on the
device, so the host never waits for it. With no GPU, the same code runs on NumPy's arrays.
"""

import numpy as np

from cccl_mlir import compute


def running_totals(chunks, capacity, xp):
    """Yield the totals for each chunk of at most `capacity` items. `xp` is CuPy or NumPy."""
    totals = xp.empty(capacity, np.int64)
    carry = np.int64(0)
    for chunk in filter(len, chunks):
        n = len(chunk)
        compute.inclusive_scan(
            d_in=xp.asarray(chunk), d_out=totals, op=np.add, init_value=carry, num_items=n
        )
        carry = totals[n - 1 : n]
        yield totals[:n]


def array_library():
    try:
        import cupy
    except ImportError:
        return np
    return cupy if cupy.cuda.is_available() else np


if __name__ == "__main__":
    capacity = 1 << 20
    chunks = (np.full(capacity, 1000 * i, np.int32) for i in range(1, 9))
    for totals in running_totals(chunks, capacity, array_library()):
        print(totals[-1])
