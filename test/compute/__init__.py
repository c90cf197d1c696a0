"""The tests of `cccl_mlir.compute`, with NumPy as the oracle."""
