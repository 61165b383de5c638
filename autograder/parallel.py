"""Runs many small jobs on all cores."""

import gc
import os
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from autograder.errors import AutograderError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how many are done and how many there are."""

MAX_WORKERS = 5  # One that typesets takes about 170 MB, and all must fit in 1 GB.
_CHUNK = 8
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


def no_progress(doing: str, done: int, total: int) -> None:
    """For callers that show none."""


def run(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    doing: str,
    progress: Progress = no_progress,
    few: int = 24,
) -> Iterator[Result]:
    """Each job's result, in order. The function must be importable, and jobs and results picklable.

    `few` jobs take less time than starting the workers would, so they run here.
    """
    here = len(jobs) <= few or os.cpu_count() == 1
    for done, result in enumerate(map(function, jobs) if here else _in_workers(function, jobs), 1):
        progress(doing, done, len(jobs))
        yield result


def _in_workers(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    chunks = [jobs[start : start + _CHUNK] for start in range(0, len(jobs), _CHUNK)]
    for results in (_in_copies if _can_fork() else _in_fresh_processes)(partial(_each, function), chunks):
        yield from results


def _can_fork() -> bool:
    """Forking is safe on Linux in a process with one thread. Libraries' threads, such as Typst's, count too."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def _in_fresh_processes(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    # Unlike the standard library's, loky's workers need no guard in the caller's script, and they
    # stop by themselves when the caller is killed.
    import loky

    workers = min(loky.cpu_count(), MAX_WORKERS)
    pool = loky.get_reusable_executor(workers, timeout=5, env=ONE_THREAD)
    waiting: deque[Any] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(function, job))
            if len(waiting) > 3 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _in_copies(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """The same, sooner: forked workers have the modules and the jobs already."""
    from multiprocessing import Pipe, get_context

    count = min(len(os.sched_getaffinity(0)), MAX_WORKERS, len(jobs))
    readers: list[Connection] = []
    with ExitStack() as cleanup:
        for first in range(count):
            reader, writer = Pipe(duplex=False)
            readers.append(cleanup.enter_context(reader))
            arguments = function, jobs[first::count], writer, readers
            with writer:
                (worker := get_context("fork").Process(target=_work, args=arguments, daemon=True)).start()
            cleanup.callback(worker.join)
            cleanup.callback(worker.kill)
        for reader in islice(cycle(readers), len(jobs)):
            try:
                result, error = reader.recv()
            except EOFError:
                raise AutograderError("A worker was stopped. Free some memory and try again.") from None
            if error:
                raise error
            yield result


def _work(
    function: Callable[[Job], Result], jobs: Sequence[Job], writer: "Connection", readers: list["Connection"]
) -> None:
    """Ends with the caller, since sending fails once nobody else holds a reader."""
    for reader in readers:
        reader.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    gc.freeze()  # Collecting would touch, and so copy, all of the caller's memory.
    with suppress(BrokenPipeError):
        try:
            for job in jobs:
                writer.send((function(job), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            writer.send((None, error))


def _each(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return [function(job) for job in jobs]
