"""What `cupy_routines.py` prints from its results."""

from typing import Any

from .cupy_table import BY_NAME

TARGET = 0.95

Cell = dict[str, Any]


def ratio(cell: Cell) -> float:
    return float(cell["stock"] / cell["ours"])


def _timed_by_routine(results: dict[str, Any]) -> dict[str, list[Cell]]:
    """Each list starts with the worst."""
    routines: dict[str, list[Cell]] = {}
    for cell in results["cells"]:
        if "ours" in cell:
            routines.setdefault(cell["routine"], []).append(cell)
    return {name: sorted(cells, key=ratio) for name, cells in routines.items()}


def summary(results: dict[str, Any]) -> list[str]:
    lines = []
    for name, cells in _timed_by_routine(results).items():
        lines.append(
            f"{name:<20}{ratio(cells[0]):6.2f} ({cells[0]['dtype']}) to {ratio(cells[-1]):.2f}"
        )
        if slow := [cell for cell in cells if ratio(cell) < TARGET]:
            times = (f"{x['dtype']} {x['stock'] * 1e6:.0f}/{x['ours'] * 1e6:.0f}" for x in slow)
            lines.append(f"  under {TARGET}, stock/ours in us: {', '.join(times)}")
    failures: dict[tuple[str, str], list[str]] = {}
    for cell in results["cells"]:
        if "error" in cell:
            failures.setdefault((cell["routine"], cell["error"][:160]), []).append(cell["dtype"])
    lines += [f"error: {name} of {', '.join(x)}: {why}" for (name, why), x in failures.items()]
    return lines + _first_calls(results)


def _first_calls(results: dict[str, Any]) -> list[str]:
    lines = []
    if results["first_calls"]:
        lines += [
            "",
            "| Entry | First call, stock, ms | Ours, ms | Our cached program, KB |",
            "|---|---|---|---|",
        ]
    for entry, sides in results["first_calls"].items():
        stock, ours = sides["stock"]["seconds"] * 1e3, sides["ours"]["seconds"] * 1e3
        lines.append(
            f"| `{entry}` | {stock:.1f} | {ours:.0f} | {sides['ours']['bytes'] / 1e3:.0f} |"
        )
    sizes = (f"{name} {size / 1e6:.1f} MB" for name, size in results["bytes"].items())
    return [*lines, "", f"Sizes: {', '.join(sizes)}."]


def markdown(results: dict[str, Any]) -> list[str]:
    lines = [
        f"One run: {results['gpu']}, CuPy {results['cupy']}, {results['items']} items.",
        "",
        "| Routine | Entry | Dtype | Stock, ms | Ours, ms | Worst ratio | Best |",
        "|---|---|---|---|---|---|---|",
    ]
    for name, cells in _timed_by_routine(results).items():
        shown = next((cell for cell in cells if cell["dtype"] == "float32"), cells[0])
        lines.append(
            f"| {name} | `{BY_NAME[name].entry}` | {shown['dtype']} | {shown['stock'] * 1e3:.3g} "
            f"| {shown['ours'] * 1e3:.3g} | {ratio(cells[0]):.2f}, {cells[0]['dtype']} "
            f"| {ratio(cells[-1]):.2f} |"
        )
    return lines + _first_calls(results)
