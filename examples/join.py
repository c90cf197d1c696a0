"""An inner join of two dataframes by sort and search. A dataframe is a dict of columns."""

import numpy as np

import cccl_mlir


@cccl_mlir.jit
def join(left, right, on):
    """Each pair of rows with equal keys, in the order of `left` and then of `right`."""
    order = np.argsort(right[on], kind="stable")
    keys = right[on][order]
    first = np.searchsorted(keys, left[on], side="left")
    matches = np.searchsorted(keys, left[on], side="right") - first
    left_rows = np.repeat(np.arange(len(matches)), matches)
    starts = np.cumsum(matches) - matches
    right_rows = order[(first - starts)[left_rows] + np.arange(len(left_rows))]
    return {name: column[left_rows] for name, column in left.items()} | {
        name: column[right_rows] for name, column in right.items() if name != on
    }


if __name__ == "__main__":
    orders = {"customer": np.int32([7, 3, 9, 7]), "amount": np.float32([10, 20, 30, 40])}
    cards = {"customer": np.int32([7, 5, 3, 3]), "card": np.int64([70, 50, 30, 31])}
    joined = join(orders, cards, on="customer")
    print(joined["amount"], joined["card"])  # prints [10. 20. 20. 40.] [70 30 31 70]
