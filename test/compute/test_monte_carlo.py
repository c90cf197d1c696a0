"""examples/monte_carlo.py, against the same paths in NumPy and against Black and Scholes."""

import math
import runpy
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest

import cccl_mlir

EXAMPLE = runpy.run_path(Path(__file__).parents[2] / "examples" / "monte_carlo.py")


def test_price(device):
    for spot, strike, rate, volatility, years, paths, seed in [
        (100.0, 110.0, 0.05, 0.2, 1.0, 20_000, 0),
        (42.0, 40.0, 0.1, 0.3, 0.5, 7777, 3),
    ]:
        with cccl_mlir.settings(device=device):
            found = EXAMPLE["price_call"](spot, strike, rate, volatility, years, paths, seed)

        counters = 2 * (np.arange(paths, dtype="u8") + (seed << 40))
        u, v = (EXAMPLE["uniform"](counters + i) for i in (1, 2))
        normal = np.sqrt(-2 * np.log(u)) * np.cos(2 * np.pi * v)
        drift, spread = (rate - volatility**2 / 2) * years, volatility * math.sqrt(years)
        discount = math.exp(-rate * years)
        gains = discount * np.maximum(spot * np.exp(drift + spread * normal) - strike, 0)
        assert found == pytest.approx((gains.mean(), gains.std() / math.sqrt(paths)), rel=1e-9)

        d, cdf = (math.log(spot / strike) + drift) / spread, NormalDist().cdf
        assert abs(found[0] - (spot * cdf(d + spread) - strike * discount * cdf(d))) < 4 * found[1]
