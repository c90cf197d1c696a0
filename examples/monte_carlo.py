"""The Monte Carlo price of a European call, in one kernel that reads no array.

Each path makes its random number from its own index, so a counting iterator is the only input.
"""

import math

import numpy as np

from cccl_mlir import compute


@compute.gpu_struct
class Moments:
    total: np.float64
    squares: np.float64


def uniform(counter):
    """A number in (0, 1), from SplitMix64's mix of a uint64."""
    z = counter * 0x9E3779B97F4A7C15
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB
    return (((z ^ (z >> 31)) >> 12) + 0.5) / 2**52


def price_call(spot, strike, rate, volatility, years, paths, seed=0):
    """Return the price and its standard error. Other numbers compile nothing."""
    drift, spread = (rate - volatility**2 / 2) * years, volatility * math.sqrt(years)

    def payoff(path):
        radius = math.sqrt(-2 * math.log(uniform(2 * path + 1)))
        normal = radius * math.cos(2 * math.pi * uniform(2 * path + 2))
        gain = max(spot * math.exp(drift + spread * normal) - strike, 0)
        return Moments(gain, gain * gain)

    moments = np.zeros(1, Moments.dtype)
    compute.reduce_into(
        d_in=compute.TransformIterator(compute.CountingIterator(np.uint64(seed << 40)), payoff),
        d_out=moments,
        op=lambda a, b: Moments(a.total + b.total, a.squares + b.squares),
        h_init=Moments(0, 0),
        num_items=paths,
    )
    mean, mean_square = moments["total"][0] / paths, moments["squares"][0] / paths
    discount = math.exp(-rate * years)
    return discount * mean, discount * math.sqrt((mean_square - mean**2) / paths)


if __name__ == "__main__":
    price, error = price_call(100, 100, rate=0.05, volatility=0.2, years=1, paths=100_000)
    print(f"{price:.2f} +- {error:.2f}")  # prints 10.47 +- 0.05
