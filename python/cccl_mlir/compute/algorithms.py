"""`cuda.compute` has its algorithms at this path too."""

from . import *  # noqa: F403
from . import __all__ as __all__
