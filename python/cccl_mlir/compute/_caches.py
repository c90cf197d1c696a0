"""What this process keeps of its compiles."""

from .._dispatch import Dispatcher
from .._programs import clear_programs


def clear_all_caches() -> None:
    """Forget what this process has compiled. The disk cache stays."""
    Dispatcher.clear_all()
    clear_programs()


def pch_cache_dir() -> None:
    """There are no precompiled headers, and so no folder of them."""


def clear_pch_cache() -> int:
    """The number of precompiled headers that were deleted, which is always 0."""
    return 0
