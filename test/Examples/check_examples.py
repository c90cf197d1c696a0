"""Runs each `mlir` code block of the ODS and the docs through cccl-opt."""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^ *```mlir\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def find_examples(root):
    for pattern in ("include/**/*.td", "README.md", "docs/**/*.md"):
        for path in sorted(root.glob(pattern)):
            text = path.read_text(encoding="utf-8")
            for block in BLOCK.finditer(text):
                # With this padding, a diagnostic has the line of the file.
                yield path, "\n" * text.count("\n", 0, block.start(1)) + block[1]


def is_valid(path, source):
    command = ["cccl-opt", "--verify-roundtrip"]
    result = subprocess.run(command, input=source, capture_output=True, encoding="utf-8")
    sys.stderr.write(result.stderr.replace("<stdin>", str(path)))
    return result.returncode == 0


def main(root):
    outcomes = [is_valid(path, source) for path, source in find_examples(root)]
    print(f"{sum(outcomes)} of {len(outcomes)} examples are valid")
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
