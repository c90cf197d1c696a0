"""Markdown tables of what `run.py` and `array_code.py` saved."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from .report import format_bytes

Json: TypeAlias = Mapping[str, Any]

_NOT_SETTINGS = {"rows", "errors", "geometric_mean", "geometric_mean_target"}
_LONGEST_REASON = 200


def to_markdown(document: Json) -> str:
    """A figure that misses its target or limit is bold."""
    settings = (f"{key}: {value}" for key, value in document.items() if key not in _NOT_SETTINGS)
    parts = [", ".join(settings)]
    if "geometric_mean" in document:
        parts += _array_code(document)
    else:
        parts += [_native(rows) for rows in _split_by_peer(document["rows"])]
    if errors := document["errors"]:
        reasons = (" ".join(error.split())[:_LONGEST_REASON] for error in errors)
        parts += ["These failed:", "\n".join(f"- {reason}" for reason in reasons)]
    return "\n\n".join(parts)


def _table(lines: Sequence[Mapping[str, str]]) -> str:
    """Leaves out the columns that are empty."""
    columns = [column for column in lines[0] if any(line[column] for line in lines)]
    rows: list[Iterable[str]] = [columns, *([line[column] for column in columns] for line in lines)]
    heading, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([heading, "|---" * len(columns) + "|", *body])


def _bold(text: str, is_bold: bool) -> str:
    return f"**{text}**" if is_bold else text


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def _against_targets(row: Json) -> dict[str, str]:
    ratio, target = row["ratio"], row["target"]
    multiple, limit = row["floor_multiple"], row["floor_target"]
    return {
        "Ratio": _bold(_figure(ratio), bool(ratio and target and ratio < target)),
        "Target": f"{target:g}" if target else "",
        "Times the floor": _bold(_figure(multiple), bool(multiple and limit and multiple > limit)),
        "Limit": f"{limit:g}" if limit else "",
    }


def _split_by_peer(rows: Sequence[Json]) -> list[list[Json]]:
    """The main rows, their variations, and those that are beside themselves unfused."""
    tables: list[list[Json]] = [[], [], []]
    for row in rows:
        tables[2 if row["peer_name"] == "unfused" else row["row"].startswith("vary-")].append(row)
    return [table for table in tables if table]


def _native(rows: Sequence[Json]) -> str:
    has_one_peer = len({row["peer_name"] for row in rows}) == 1
    peer = (rows[0]["peer_name"] if has_one_peer else None) or "Peer"

    def size(value: int | None) -> str:
        return "" if value is None else format_bytes(value)

    def to_line(row: Json) -> dict[str, str]:
        ours, theirs = (row[side] and row[side]["median_ms"] for side in ("ours", "peer"))
        return {
            "Row": f"`{row['row']}`",
            "Tuning": row["tuning"],
            "cccl-mlir, ms": _figure(ours),
            "Peer": "" if has_one_peer else row["peer_name"] or "",
            f"{peer}, ms": _figure(theirs),
            **_against_targets(row),
            "Scratch": _bold(size(row["our_scratch"]), row["exceeds_scratch"]),
            "Peer's scratch": size(row["peer_scratch"]),
        }

    return _table(list(map(to_line, rows)))


def _array_code(document: Json) -> list[str]:
    def table(rows: Sequence[Json], unit: str, scale: float) -> str:
        sides = dict.fromkeys(side for row in rows for side in row["ms"])
        return _table(
            [
                {"Row": f"`{row['row']}`"}
                | {
                    f"{side}, {unit}": _figure((ms := row["ms"].get(side)) and ms * scale)
                    for side in sides
                }
                | {"Against": row["peer_name"] or ""}
                | _against_targets(row)
                for row in rows
            ]
        )

    def starting(*prefixes: str) -> list[Json]:
        return [row for row in document["rows"] if row["row"].startswith(prefixes)]

    others = starting("ufunc-", "call-")
    pipelines = [row for row in document["rows"] if row not in others]
    parts = [table(pipelines, "ms", 1)] if pipelines else []
    if mean := document["geometric_mean"]:
        target = document["geometric_mean_target"]
        figure = _bold(_figure(mean), mean < target)
        parts.append(f"The geometric mean of these ratios is {figure}, and its target {target:g}.")
    groups = (starting("ufunc-"), "ms", 1), (starting("call-"), "us", 1e3)
    return parts + [table(*group) for group in groups if group[0]]
