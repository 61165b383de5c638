"""One thread writes all saves, so that those which arrive together share one wait for the disk."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

from autograder.record import Record

Result = TypeVar("Result")


class Writer:
    def __init__(self, record: Record) -> None:
        self._record, self._thread = record, ThreadPoolExecutor(1, "writer")
        self._waiting: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()

    def commit(self, change: Callable[[], Result]) -> Result:
        """Make the change through the writer's record. It is on disk when this returns."""
        done: Future[Result] = Future()
        self._waiting.put((change, done))
        self._thread.submit(self._write_waiting)
        return done.result()

    def fold_log(self) -> None:
        """Between two batches. From another connection, it would make saves sleep until their next try at the lock."""
        self._thread.submit(self._record.fold_log).result()

    def close(self) -> None:
        self._thread.shutdown()

    def _write_waiting(self) -> None:
        if batch := [self._waiting.get() for _ in range(self._waiting.qsize())]:
            self._write(batch)

    def _write(self, batch: list[tuple[Callable[[], Any], "Future[Any]"]]) -> None:
        try:
            with self._record.transaction():
                results = [change() for change, _ in batch]
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
            else:  # One student's fault must not fail the others.
                for one in batch:
                    self._write([one])
        else:
            for (_, done), result in zip(batch, results, strict=True):
                done.set_result(result)
