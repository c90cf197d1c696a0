"""`cuda.compute` has its algorithms at this path too."""

from . import *  # noqa: F403
