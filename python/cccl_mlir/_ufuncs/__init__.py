"""`vectorize`, `guvectorize` and `reduce`, as Numba has them for CUDA."""
