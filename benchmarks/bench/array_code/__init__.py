"""Array code in each framework, timed from Python. The command is `benchmarks/array_code.py`."""
