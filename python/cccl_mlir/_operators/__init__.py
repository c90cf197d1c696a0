"""Compiles Python's callables to IR, by running their bytecode on values of the IR."""
