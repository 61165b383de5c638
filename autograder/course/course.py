"""A course: its folder, its settings and its record."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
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
from autograder.record.students import Student

if TYPE_CHECKING:
    from filelock import BaseFileLock

_QUIET_SECONDS = 1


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

    def __repr__(self) -> str:
        return f"<Course in {self.folders.root}>"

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
        return self.directory().enrolled()

    def moment(self, time: datetime | str) -> datetime:
        """The time in the course's zone, which is also that of a time with no offset."""
        zone = ZoneInfo(self.settings.timezone)
        time = datetime.fromisoformat(time) if isinstance(time, str) else time
        return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)

    def show_time(self, time: datetime | str) -> str:
        """To the minute and in the course's zone, for a message."""
        return f"{self.moment(time):%Y-%m-%d %H:%M}"

    @contextmanager
    def taking_turns(self) -> Iterator[None]:
        """Commands that issue, grade or write files wait for each other. Saving an answer never waits."""
        outermost = not self._lock.is_locked
        self.folders.private.mkdir(mode=0o700, exist_ok=True)
        with self._await_turn():
            if outermost:
                with suppress(OSError):  # On a full disk, the work itself gives the better message.
                    self._turn_holder.write_text(self._activity(), encoding="utf-8", errors="replace")
                for leftover in self.folders.staging.glob("*"):
                    leftover.unlink(missing_ok=True)
            yield

    def _await_turn(self) -> AbstractContextManager[object]:
        from logging import getLogger

        with suppress(TimeoutError):
            return self._lock.acquire(timeout=_QUIET_SECONDS)
        holder = "another command"
        with suppress(OSError):
            holder = self._turn_holder.read_text(encoding="utf-8", errors="replace") or holder
        getLogger(__name__).warning("Waiting for %s, which is working in this course.", holder)
        return self._lock.acquire()

    def _activity(self) -> str:
        program, *arguments = sys.argv or ["python"]
        command = f"`{' '.join([Path(program).name, *arguments[:2]])}`"
        return f"{command} (process {os.getpid()})"

    @property
    def _turn_holder(self) -> Path:
        """Not the lock's own file, which Windows lets nobody else read."""
        return self.folders.private / ".lock-holder"

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.folders.private / ".lock")
