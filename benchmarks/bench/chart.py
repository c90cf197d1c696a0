"""Draws each row's ratio against its target."""

import importlib
import math
import re
from collections.abc import Sequence
from io import StringIO
from typing import Any

from . import BenchmarkError
from .markdown import Json

_MET, _MISSED = "#0969da", "#d1570a"
# A bar stops at this factor from its target.
_REACH = 2
_ROWS_IN_A_PANEL, _MOST_PANELS = 20, 3
_CAPTION = "A ratio is the peer's time over ours.\nEach bar is its row's ratio / target."
_STYLE = {
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    # Text stays text, which keeps the file small; equal results give equal files.
    "svg.fonttype": "none",
    "svg.hashsalt": "cccl-mlir",
}


def draw_chart(documents: Sequence[Json]) -> str:
    """An SVG with its own white background, so that it reads on a dark page too."""
    rows = [
        row for document in documents for row in document["rows"] if row["ratio"] and row["target"]
    ]
    if not rows:
        raise BenchmarkError("no row has both a ratio and a target")
    try:
        matplotlib, figures = map(importlib.import_module, ("matplotlib", "matplotlib.figure"))
    except ImportError as error:
        raise BenchmarkError(f"the chart needs matplotlib: {error}") from error

    count = min(math.ceil(len(rows) / _ROWS_IN_A_PANEL), _MOST_PANELS)
    height = math.ceil(len(rows) / count)
    cards = ", ".join(dict.fromkeys(str(document.get("card")) for document in documents))
    met = sum(row["ratio"] >= row["target"] for row in rows)
    svg = StringIO()
    with matplotlib.rc_context(_STYLE):
        figure = figures.Figure((1 + 3.3 * count, 0.9 + 0.16 * height), layout="constrained")
        figure.suptitle(f"{met} of {len(rows)} ratios meet their targets\n{cards}")
        figure.supxlabel(_CAPTION, size="medium")
        for i, axes in enumerate(figure.subplots(1, count, squeeze=False)[0]):
            _draw_panel(axes, rows[i * height : (i + 1) * height], height)
        figure.savefig(svg, format="svg", facecolor="white", metadata={"Date": None})
    return re.sub(r"(\.\d\d)\d{4}\b", r"\1", re.sub(r" *\n *", "\n", svg.getvalue()))


def _draw_panel(axes: Any, rows: Sequence[Json], height: int) -> None:
    """Each name is left of its bar, and the ratio and the target are right of it."""
    beside = axes.get_yaxis_transform()
    for y, row in enumerate(rows):
        ratio, target = row["ratio"], row["target"]
        colour = _MET if ratio >= target else _MISSED
        length = min(max(math.log(ratio / target, _REACH), -1), 1)
        axes.barh(y, length, height=0.7, color=colour)
        axes.text(-0.03, y, row["row"], ha="right", va="center", transform=beside)
        figures = f"{ratio:#.3g}".rstrip(".") + f" / {target:g}"
        axes.text(1.03, y, figures, va="center", color=colour, transform=beside)
    axes.axvline(0, color="black", linewidth=0.6)
    axes.set(xlim=(-1, 1), ylim=(height - 0.4, -0.6), yticks=[])
    axes.set_xticks([-1, 0, 1], [f"≤{1 / _REACH:g}", "1", f"≥{_REACH}"])
    axes.spines[["left", "right", "top"]].set_visible(False)
