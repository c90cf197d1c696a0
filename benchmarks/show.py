#!/usr/bin/env python3
"""Shows the results that run.py and array_code.py saved. Needs no GPU."""

import argparse
import json
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from bench import BenchmarkError
from bench.chart import draw_chart
from bench.markdown import Json, to_markdown


def load(path: Path, patterns: str) -> Json:
    try:
        document: dict[str, Any] = json.loads(path.read_text())
        rows = [
            row
            for row in document["rows"]
            if any(fnmatchcase(row["row"], pattern) for pattern in patterns.split(","))
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise BenchmarkError(f"{path} holds no results: {error!r}") from error
    return document | {"rows": rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="JSON")
    add("--rows", default="*", help="names or globs, such as 'reduce-f32,scan-*'")
    add("--markdown", action="store_true", help="print tables (the default without --chart)")
    add("--chart", type=Path, metavar="SVG", help="draw each ratio against its target")
    options = parser.parse_args()
    documents = [load(path, options.rows) for path in options.files]
    if not any(document["rows"] for document in documents):
        raise BenchmarkError(f"no row matches '{options.rows}'")
    if options.chart:
        options.chart.write_text(draw_chart(documents), encoding="utf-8")
    if options.markdown or not options.chart:
        print("\n\n".join(map(to_markdown, documents)))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
