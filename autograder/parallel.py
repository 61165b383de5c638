"""Runs many small jobs on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how many are done and how many there are."""

MAX_WORKERS = 8  # Each takes about 100 MB.
_CHUNK = 8
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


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
    # Unlike the standard library's, loky's workers need no guard in the caller's script, and they
    # stop by themselves when the caller is killed.
    import loky

    workers = min(loky.cpu_count(), MAX_WORKERS)
    pool = loky.get_reusable_executor(workers, timeout=5, env=_ONE_THREAD)
    waiting: deque[Any] = deque()
    try:
        for start in range(0, len(jobs), _CHUNK):
            waiting.append(pool.submit(_each, function, jobs[start : start + _CHUNK]))
            if len(waiting) > 3 * workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _each(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return [function(job) for job in jobs]
