"""Compiles a NumPy function, by running it on arrays that record what is done to them."""
