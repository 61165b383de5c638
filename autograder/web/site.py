"""What all requests share: the course's files, connections to its record, and the threads that work for it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from datetime import datetime
from threading import Event
from typing import Self, TypeVar

from autograder.course import links
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.course.materials import Materials
from autograder.errors import AutograderError
from autograder.record import Record
from autograder.record.students import Student
from autograder.web.shelf import Served, Shelf
from autograder.web.sitting import Sitting, clock
from autograder.web.workers import Chores
from autograder.web.writer import Writer

Result = TypeVar("Result")


class Desk:
    """The course with a connection of its own, for one thread at a time."""

    def __init__(self, course: Course) -> None:
        self.course = copy(course)
        self.course.in_browser = True
        self.course.record = Record(course.folders.record)
        self.course.record.rows("PRAGMA synchronous = FULL")
        self._exams: dict[str, Exam] = {}

    def exam(self, served: Served) -> Exam:
        exam = self._exams.get(served.name)
        if exam is None or exam.assessment is not served.assessment:
            exam = self._exams[served.name] = Exam(self.course, served.assessment.file.path)
            exam.assessment, exam.settings = served.assessment, served.assessment.settings
        return exam


class Site:
    """Use it in a `with` block. Meanwhile the record keeps a write-ahead log, so that no reader blocks a save."""

    def __init__(self, course: Course, clock: Callable[[], datetime] = clock) -> None:
        self.course, self.clock, self.closing = course, clock, Event()
        course.record.rows("PRAGMA journal_mode = WAL")
        self.base_url = links.remembered_url(course)
        self.shelf, self.chores = Shelf(course), Chores(course.folders.root)
        self.renderer = Materials(course.folders).renderer
        self.decided: dict[str, set[str]] = {}
        """By assessment, the review cases that were decided since it was last marked."""
        self._free: list[Desk] = []
        self._writing = Desk(course)
        self._writer = Writer(self._writing.course.record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._writer.close()
        self.chores.close()
        for desk in (self._writing, *self._free):
            desk.course.close()
        # If a command still has the record open, it folds the log into course.db as it ends.
        with suppress(AutograderError):
            self.course.record.rows("PRAGMA busy_timeout = 500")
            self.course.record.rows("PRAGMA journal_mode = DELETE")

    def take_desk(self) -> Desk:
        try:
            desk = self._free.pop()
        except IndexError:
            desk = Desk(self.course)
        desk.course.settings = self._writing.course.settings = self.shelf.settings()
        return desk

    def give_back(self, desk: Desk) -> None:
        self._free.append(desk)

    def change(
        self, served: Served, records: Sequence[Student], action: Callable[[Sitting], Result]
    ) -> Result:
        """Act on a sitting as it stood on arrival here, with no other change in between."""
        now = self.clock()
        return self._writer.commit(lambda: action(Sitting(self._writing.exam(served), records, now)))
