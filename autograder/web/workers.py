"""Slow work runs in other processes, where it can't hold up a save."""

import gc
import os
import signal
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock, Timer
from typing import Any, TypeVar

from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.errors import worded
from autograder.parallel import ONE_THREAD
from autograder.web.remedies import WORDING

Result = TypeVar("Result")

_WORKERS, _IDLE_SECONDS, _SOON_SECONDS = 3, 60, 15
_submitting = Lock()


def submit(function: Callable[..., Result], *arguments: object) -> "Future[Result]":
    """The function must be importable, and its arguments and result picklable."""
    with _submitting:
        try:
            return _pool().submit(function, *arguments)
        except BrokenProcessPool:  # A worker was killed.
            _pool.cache_clear()
            return _pool().submit(function, *arguments)


def keep_awake() -> None:
    """A worker takes a second to start. It stops when idle, so that none outlives a killed server for long."""
    with suppress(OSError):  # Real work will report that none can start.
        submit(os.getpid)


@cache
def _pool() -> Executor:
    """loky's reusable pool won't do: each of the server's threads would get its own."""
    import loky

    pool: Executor = loky.ProcessPoolExecutor(
        _WORKERS, timeout=_IDLE_SECONDS, initializer=_step_back, env=ONE_THREAD
    )
    return pool


class Jobs:
    """Does what a command would do to an assessment, one at a time, so that workers stay free for students."""

    def __init__(self, root: Path) -> None:
        self._root, self._lane, self._lock = root, ThreadPoolExecutor(1, "jobs"), Lock()
        self._latest: dict[object, Future[Any]] = {}
        self._timers: dict[tuple[Callable[..., Any], str], Timer] = {}

    def ask(self, job: Callable[..., Result], name: str, *arguments: object) -> "Future[Result]":
        """Call `job(exam, *arguments)`. If the same call is still waiting for its turn, that one serves."""
        with self._lock:
            latest = self.latest(job, name, *arguments)
            if latest is None or latest.running() or latest.done():
                latest = self._latest[job, name, *arguments] = self.run(job, name, *arguments)
            return latest

    def run(self, job: Callable[..., Result], name: str, *arguments: object) -> "Future[Result]":
        """As `ask`, for a call that nobody else shares. Its result is not kept."""
        return self._lane.submit(
            lambda: submit(on_course, _on_exam, self._root, job, name, *arguments).result()
        )

    def ask_soon(self, job: Callable[[Exam], object], name: str) -> None:
        """Ask in a few seconds, so that one call serves a run of quick changes."""
        with self._lock:
            if (job, name) not in self._timers:
                timer = self._timers[job, name] = Timer(_SOON_SECONDS, self._ask_now, [job, name])
                timer.start()

    def _ask_now(self, job: Callable[[Exam], object], name: str) -> None:
        if timer := self._timers.pop((job, name), None):
            timer.cancel()
            self.ask(job, name)

    def latest(self, job: Callable[..., Result], name: str, *arguments: object) -> "Future[Result] | None":
        return self._latest.get((job, name, *arguments))

    def close(self) -> None:
        for waiting in list(self._timers):
            self._ask_now(*waiting)
        self._lane.shutdown()


def on_course(job: Callable[..., Result], root: Path, *arguments: object) -> Result:
    """For `submit`: call `job(course, *arguments)`."""
    with worded(WORDING), Course(root) as course:
        return job(course, *arguments)


def _on_exam(course: Course, job: Callable[..., Result], name: str, *arguments: object) -> Result:
    return job(Exam(course, course.folders.root / f"{name}.toml"), *arguments)


def _step_back() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which lets its work finish.
    gc.set_threshold(150_000)  # As in a command: little here forms cycles.
    if hasattr(os, "nice"):
        os.nice(2)
