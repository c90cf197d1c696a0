"""From the cells to each row's ratio, and to the JSON document."""

from collections.abc import Mapping, Sequence
from statistics import geometric_mean
from typing import Any

from .jobs import COPY, CUPY, MEAN_TARGET, OURS, PIPELINES, Job
from .runner import Cell


class Results:
    def __init__(self, jobs: Sequence[Job], setting: Mapping[str, object]) -> None:
        self.setting = dict(setting)
        self.cells: dict[tuple[str, str], Cell] = {}
        self._jobs = jobs

    def to_document(self) -> dict[str, Any]:
        copy = self._get(COPY.name, CUPY)
        bytes_per_ms = copy.fewest_bytes / copy.ms if copy.ms else None
        rows = [self._to_row(job, bytes_per_ms) for job in self._jobs]
        ratios = {row["row"]: row["ratio"] for row in rows}
        of_pipelines = [ratio for job in PIPELINES if (ratio := ratios.get(job.name))]
        is_complete = len(of_pipelines) == len(PIPELINES)
        return {
            **self.setting,
            "copy_tb_per_s": round(bytes_per_ms / 1e9, 3) if bytes_per_ms else None,
            "rows": rows,
            "geometric_mean": geometric_mean(of_pipelines) if is_complete else None,
            "geometric_mean_target": MEAN_TARGET,
            "errors": [
                f"{name}: {side}: {cell.error}"
                for (name, side), cell in self.cells.items()
                if cell.error
            ],
        }

    def _get(self, name: str, side: str) -> Cell:
        return self.cells.get((name, side), Cell())

    def _to_row(self, job: Job, bytes_per_ms: float | None) -> dict[str, Any]:
        ours = self._get(job.name, OURS)
        rivals = [job.against] if job.against else [(job.name, side) for side in job.sides]
        times = [
            (ms, side) for name, side in rivals if side != OURS and (ms := self._get(name, side).ms)
        ]
        peer_ms, peer_name = min(times) if times else (None, None)
        ratio = peer_ms / ours.ms if peer_ms and ours.ms else None
        floor = multiple = None
        if ours.ms and bytes_per_ms and job.calls == 1:
            floor = ours.fewest_bytes / bytes_per_ms
            multiple = ours.ms / floor
        return {
            "row": job.name,
            "items": job.items,
            "ms": {side: self._get(job.name, side).ms for side in job.sides},
            "peer_name": peer_name,
            "ratio": ratio,
            "target": job.target,
            "floor_ms": floor,
            "floor_multiple": multiple,
            "floor_target": job.floor_target,
            "misses_target": bool(ratio and job.target and ratio < job.target)
            or bool(multiple and job.floor_target and multiple > job.floor_target),
        }
