"""One step of k-means: assign each point to its nearest centre, and move the centres."""

import numpy as np

import cccl_mlir


@cccl_mlir.jit
def step(points, centres):
    """Return the new centres, each point's label, and the sum of the squared distances."""
    distances = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=-1)
    labels = distances.argmin(axis=1)
    sums = np.zeros_like(centres)
    np.add.at(sums, labels, points)
    sizes = np.bincount(labels, minlength=len(centres))[:, None]
    means = sums / np.maximum(sizes, 1).astype(sums.dtype)
    # A centre with no points stays where it is.
    return np.where(sizes > 0, means, centres), labels, distances.min(axis=1).sum()


if __name__ == "__main__":
    points = np.float32([[0, 0], [0, 2], [8, 8], [10, 8]])
    centres, labels, inertia = step(points, points[[0, 2]])
    print(centres.tolist(), labels)  # prints [[0.0, 1.0], [9.0, 8.0]] [0 0 1 1]
