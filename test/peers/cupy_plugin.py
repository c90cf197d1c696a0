"""Installs cccl_mlir.cupy. CuPy's tests pass without it too, so each entry must get a call."""

from collections import Counter

import pytest

from cccl_mlir.cupy import ENTRIES, call_counts, install

workers_calls = Counter()


def count_calls():
    total = workers_calls + call_counts()
    return {entry: total[entry] for entry in ENTRIES}


def pytest_configure():
    install()


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    # A worker that crashed has no output.
    workers_calls.update(getattr(node, "workeroutput", {}).get("cupy_calls", {}))


def pytest_sessionfinish(session):
    config = session.config
    if hasattr(config, "workeroutput"):
        config.workeroutput["cupy_calls"] = count_calls()
    elif not (session.exitstatus or config.option.collectonly or all(count_calls().values())):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("calls that reached cccl_mlir.cupy")
    for entry, calls in count_calls().items():
        terminalreporter.line(f"{entry:<28}{calls or 'none, which is a failure'}", red=not calls)
