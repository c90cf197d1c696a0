"""Python callables as operators, against the same callables run by Python."""
