"""scripts/sanitize-kernels, with a stand-in for compute-sanitizer that only lists the tests."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "sanitize-kernels"

STAND_IN = """#!/bin/bash
tool=$2
while [[ $1 != "$PYTHON" ]]; do shift; done
[[ "$tool $*" != $FAILING ]] || exit 1
exec "$@" --collect-only
"""


@pytest.fixture
def sanitize(tmp_path):
    stand_in = tmp_path / "compute-sanitizer"
    stand_in.write_text(STAND_IN)
    stand_in.chmod(0o755)

    def run(tools, shards, *arguments, failing=""):
        environment = os.environ | {
            "PATH": f"{tmp_path}:{os.environ['PATH']}",
            "PYTHON": sys.executable,
            "SANITIZER_TOOLS": tools,
            "SANITIZER_SHARDS": shards,
            "FAILING": failing,
        }
        return subprocess.run([SCRIPT, *arguments], env=environment, capture_output=True, text=True)

    return run


def listed(process):
    assert process.returncode == 0, process.stdout + process.stderr
    return sorted(re.findall(r"^memcheck \d/\d: (test/\S+::.*)", process.stdout, re.MULTILINE))


def functions_of(tests):
    return sorted(test.partition("[")[0] for test in tests)


def test_the_shards_hold_one_case_of_each_function(sanitize):
    tests = listed(sanitize("memcheck", "2"))
    assert tests == listed(sanitize("memcheck", "1"))
    assert len(set(functions_of(tests))) == len(tests) > 100
    assert all(re.search(r"[\[-]cuda[\]-]", test) for test in tests)


def test_arguments_choose_before_the_first_cases_are_taken(sanitize):
    tests = listed(sanitize("memcheck", "1", "--devices=cub", "-k", "default"))
    assert tests
    assert all("cub" in test and "default" in test for test in tests)


def test_a_shard_that_fails_is_named(sanitize):
    process = sanitize("memcheck racecheck", "1", failing="racecheck *")
    assert process.returncode == 1
    assert process.stderr == "error: these found problems:\n  racecheck 1/1\n"


@pytest.mark.parametrize("shards", ["0", "many"])
def test_a_bad_number_of_shards(sanitize, shards):
    process = sanitize("memcheck", shards)
    assert process.returncode == 1
    assert f"SANITIZER_SHARDS is '{shards}'" in process.stderr
