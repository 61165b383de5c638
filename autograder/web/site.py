"""What all requests share: the course's files, connections to its record, and the threads that work for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from threading import Event
from typing import Self, TypeVar

from autograder.course import links
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.course.materials import Materials
from autograder.course.own_templates import refuse_outdated
from autograder.lti.sending import Sender
from autograder.record import Record
from autograder.record.students import Student
from autograder.web.course_files import CourseFiles, Served
from autograder.web.sitting import Sitting, clock
from autograder.web.workers import Jobs
from autograder.web.writer import Writer

Result = TypeVar("Result")


class Connection:
    """The course with a connection of its own, for one thread at a time."""

    def __init__(self, course: Course) -> None:
        self.course = copy(course)
        self.course.record = Record(course.folders.record)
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
        refuse_outdated(course.folders, for_server=True)
        self.course, self.clock, self.closing = course, clock, Event()
        course.record.begin_log()
        self.base_url = links.remembered_url(course)
        self.files, self.jobs = CourseFiles(course), Jobs(course.folders.root)
        self.renderer = Materials(course.folders).renderer
        self.sender = Sender()
        self.tickets: dict[str, str] = {}
        """Tokens that work once, each with the lasting one for which it stands."""
        self._free: list[Connection] = []
        self._writing = Connection(course)
        self.writer = Writer(self._writing.course.record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.writer.close()
        self.jobs.close()
        for connection in (self._writing, *self._free):
            connection.course.close()
        self.course.record.end_log()

    def take_connection(self) -> Connection:
        try:
            connection = self._free.pop()
        except IndexError:
            connection = Connection(self.course)
        connection.course.settings = self._writing.course.settings = self.files.settings()
        return connection

    def give_back(self, connection: Connection) -> None:
        self._free.append(connection)

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        connection = self.take_connection()
        try:
            yield connection
        finally:
            self.give_back(connection)

    def change(
        self, served: Served, records: Sequence[Student], action: Callable[[Sitting], Result]
    ) -> Result:
        """Act on a sitting as it stood on arrival here, with no other change in between."""
        now = self.clock()
        return self.writer.commit(lambda: action(Sitting(self._writing.exam(served), records, now)))
