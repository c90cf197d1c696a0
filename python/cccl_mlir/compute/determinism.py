"""What a reduction promises of its bits."""

import enum

__all__ = ["Determinism"]


class Determinism(enum.IntEnum):
    NOT_GUARANTEED = 0
    RUN_TO_RUN = 1
    GPU_TO_GPU = 2
