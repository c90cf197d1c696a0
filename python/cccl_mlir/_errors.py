"""The failures that Python has no exception for."""


class Error(RuntimeError):
    """The base of this package's exceptions."""


class CompileError(Error):
    """The IR or a link input was rejected."""


class UnsupportedError(CompileError, TypeError):
    """A Python operator does something that cannot be compiled."""


class ExecutionError(Error):
    """A check in the program failed, or the device reported a fault."""


class DeviceUnavailableError(Error):
    """The driver, a GPU or one of CUDA's libraries is missing."""
