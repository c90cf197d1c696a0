"""Top-p (nucleus) sampling of the next token, for a batch of rows of logits."""

import numpy as np

import cccl_mlir


@cccl_mlir.jit
def sample(logits, uniforms, p, temperature=1.0):
    """For each row, draw from the fewest likeliest tokens whose probabilities reach `p`.

    `uniforms` has one random number in [0, 1) for each row.
    """
    order = np.argsort(-logits, axis=-1, kind="stable")
    ranked = np.take_along_axis(logits, order, axis=-1) / temperature
    weights = np.exp(ranked - ranked.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    totals = np.cumsum(weights, axis=-1)
    is_kept = totals - weights < p
    mass = np.max(totals, axis=-1, where=is_kept, initial=0, keepdims=True)
    rank = np.argmax(totals >= uniforms[:, None] * mass, axis=-1, keepdims=True)
    return np.take_along_axis(order, rank, axis=-1)[:, 0]


if __name__ == "__main__":
    logits = np.log(np.float32([[0.1, 0.5, 0.1, 0.3]] * 3))
    print(sample(logits, np.float32([0.1, 0.7, 0.99]), p=0.75))  # prints [1 3 3]
