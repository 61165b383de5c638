"""Runs many small jobs on all cores."""

import gc
import os
import signal
import sys
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from autograder.errors import AutograderError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.sharedctypes import Synchronized

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how many are done and how many there are."""

# All must fit in 1 GB. A worker that typesets takes 160 MB, of which a forked one shares nearly half.
MAX_WORKERS, _MAX_FORKED = 5, 8
_LARGEST_BATCH = 32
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
    return run_batches(partial(_each, function), jobs, doing, progress, few)


def run_batches(
    function: Callable[[Sequence[Job]], Sequence[Result]],
    jobs: Sequence[Job],
    doing: str,
    progress: Progress = no_progress,
    few: int = 24,
) -> Iterator[Result]:
    """The same, for a function of several jobs. It gains a tenth by doing like things in a row."""
    batches = list(_batches(jobs))
    if len(jobs) <= few or os.cpu_count() == 1:
        results: Iterator[Sequence[Result]] = map(function, batches)
    else:
        results = (_in_copies if _can_fork() else _in_fresh_processes)(function, batches)
    for done, result in enumerate(chain.from_iterable(results), 1):
        progress(doing, done, len(jobs))
        yield result


def _batches(jobs: Sequence[Job]) -> Iterator[Sequence[Job]]:
    """They shrink towards the end, so that the workers finish together."""
    start, shares = 0, 3 * min(os.cpu_count() or 1, _MAX_FORKED)
    while start < len(jobs):
        size = min((len(jobs) - start) // shares + 1, _LARGEST_BATCH)
        yield jobs[start : (start := start + size)]


def _can_fork() -> bool:
    """Forking is safe on Linux in a process with one thread. Libraries' threads, such as Typst's, count too."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def _in_fresh_processes(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    # Unlike the standard library's, loky's workers need no guard in the caller's script, and they
    # stop by themselves when the caller is killed.
    import loky

    # An idle worker may stop just as a job arrives. loky starts another, so nothing is amiss.
    warnings.filterwarnings("ignore", "A worker stopped while", module="loky")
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
    """The same, sooner: forked workers have the modules and the jobs already, and each takes the next job."""
    from multiprocessing import get_context
    from multiprocessing.connection import wait

    context = get_context("fork")
    taken = context.Value("q", 0)
    readers: list[Connection] = []
    with ExitStack() as cleanup:
        for _ in range(min(len(os.sched_getaffinity(0)), _MAX_FORKED, len(jobs))):
            reader, writer = context.Pipe(duplex=False)
            readers.append(cleanup.enter_context(reader))
            with writer:
                worker = context.Process(
                    target=_work, args=(function, jobs, taken, writer, readers), daemon=True
                )
                worker.start()
            cleanup.callback(worker.join)
            cleanup.callback(worker.kill)
        finished: dict[int, tuple[Result, Exception | None]] = {}
        for index in range(len(jobs)):
            while index not in finished:
                for reader in cast("list[Connection]", wait(readers)):
                    try:
                        outcome = reader.recv()
                    except (EOFError, OSError):
                        raise AutograderError(
                            "A worker was stopped. Free some memory and try again."
                        ) from None
                    finished.update(outcome)
                    if not outcome:
                        readers.remove(reader)
            result, error = finished.pop(index)
            if error:
                raise error
            yield result


def _work(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    taken: "Synchronized[int]",
    writer: "Connection",
    readers: list["Connection"],
) -> None:
    """Sends each outcome by its index, and last an empty one. Sending fails once the caller is gone."""
    for reader in readers:
        reader.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    gc.freeze()  # Collecting would touch, and so copy, all of the caller's memory.
    with suppress(BrokenPipeError):
        while True:
            with taken.get_lock():
                index, taken.value = taken.value, taken.value + 1
            if index >= len(jobs):
                break
            try:
                writer.send({index: (function(jobs[index]), None)})
            except Exception as error:
                error.add_note(traceback.format_exc())
                writer.send({index: (None, error)})
                break
        writer.send({})


def _each(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return [function(job) for job in jobs]
