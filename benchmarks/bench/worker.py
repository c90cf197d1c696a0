"""An object in a child process, whose crash or hang becomes an exception."""

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from . import BenchmarkError

# CUDA does not survive a fork, so the parent must never have used it.
_FORK = multiprocessing.get_context("fork")
_EXIT_SECONDS = 5


class Worker:
    """`create` runs in the child, as part of the first call."""

    def __init__(self, create: Callable[[], object]) -> None:
        self._pipe, far_end = _FORK.Pipe()
        self._process = _FORK.Process(target=self._serve, args=(create, far_end), daemon=True)
        self._process.start()
        far_end.close()

    def call(self, method: str, *arguments: object, timeout: float | None = None) -> Any:
        if self.has_ended:
            raise BenchmarkError("the process has ended")
        try:
            self._pipe.send((method, arguments))
            if not self._pipe.poll(timeout):
                self.kill()
                raise BenchmarkError(f"no result after {timeout:g} s")
            result, failure = self._pipe.recv()
        except (EOFError, ConnectionError):
            self.close()
            raise BenchmarkError(f"the process died: {self._describe_exit()}") from None
        if failure is not None:
            raise BenchmarkError(failure)
        return result

    @property
    def has_ended(self) -> bool:
        return self._pipe.closed

    def kill(self) -> None:
        self._process.kill()
        self.close()

    def close(self) -> None:
        self._pipe.close()
        self._process.join(_EXIT_SECONDS)
        self._process.kill()

    def _describe_exit(self) -> str:
        code = self._process.exitcode
        return str(signal.strsignal(-code)) if code and code < 0 else f"status {code}"

    def _serve(self, create: Callable[[], object], pipe: Connection) -> None:
        self._pipe.close()
        target = None
        with suppress(EOFError):
            while True:
                method, arguments = pipe.recv()
                try:
                    target = target or create()
                    pipe.send((getattr(target, method)(*arguments), None))
                except (BenchmarkError, OSError) as error:
                    pipe.send((None, str(error)))
                except Exception as error:
                    pipe.send((None, f"{type(error).__name__}: {error}"))
