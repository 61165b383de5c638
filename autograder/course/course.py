"""A course: its folder, its settings and its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self
from zoneinfo import ZoneInfo

from autograder.course.directory import Directory
from autograder.course.folders import Folders
from autograder.course.settings import CourseSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError
from autograder.record import Record, students
from autograder.record.students import Standing, Student

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Course:
    """Opens the course that holds the path. Use it in a `with` block, or `close` it."""

    def __init__(self, path: Path | str = ".") -> None:
        if (folders := Folders.find(Path(path))) is None:
            raise AutograderError(
                f"{Path(path).resolve()} is not in a course: there is no course.toml. Go to your course's "
                "folder, or start one with `autograder init`."
            )
        self.folders = folders
        self.settings = SettingsFile(folders.settings).read(CourseSettings)
        self.record = Record(folders.record)
        self.in_browser = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.record.close()

    def directory(self) -> Directory:
        """Everyone who was ever on the roster."""
        return Directory(students.load(self.record))

    def students(self) -> list[Student]:
        """The class, in the roster's order."""
        return [
            student for student in students.load(self.record).values() if student.standing != Standing.LEFT
        ]

    def moment(self, time: datetime | str) -> datetime:
        """The time in the course's zone, which is also that of a time with no offset."""
        zone = ZoneInfo(self.settings.timezone)
        time = datetime.fromisoformat(time) if isinstance(time, str) else time
        return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)

    def advice(self, command: str, page: str) -> str:
        """A fix in the terms of whoever will read it: at the command line, or on one of the server's pages."""
        return page if self.in_browser else command

    @contextmanager
    def taking_turns(self) -> Iterator[None]:
        """Commands that issue, grade or write files wait for each other. Saving an answer never waits."""
        outermost = not self._lock.is_locked
        self.folders.private.mkdir(mode=0o700, exist_ok=True)
        with self._lock:
            if outermost:
                for leftover in self.folders.staging.glob("*"):
                    leftover.unlink(missing_ok=True)
            yield

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.folders.private / ".lock")
