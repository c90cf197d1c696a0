"""Reports test functions, where pytest counts each case of their parameters."""

import re

# pytest's cases, and the classes that CuPy makes for those of a `unittest.TestCase`.
PARAMETERS = re.compile(r"_param_\d+_[^\n]*?(?=::)|\[.*")


def pytest_terminal_summary(terminalreporter):
    def functions(*outcomes):
        reports = (report for name in outcomes for report in terminalreporter.stats.get(name, ()))
        return {PARAMETERS.sub("", report.nodeid) for report in reports}

    failed = functions("failed", "error")
    passed = functions("passed") - failed
    others = functions("skipped", "xfailed") - passed - failed
    terminalreporter.section("test functions")
    terminalreporter.line(
        f"{len(passed)} passed, {len(failed)} failed, and {len(others)} "
        "were skipped or expected to fail by the peer itself"
    )
