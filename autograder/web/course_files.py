"""The course's files as they last loaded, so that a typing error in one stops no running exam."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

from autograder.answers import Kind
from autograder.course.assessment import Assessment
from autograder.course.course import Course
from autograder.course.exam import files_of
from autograder.course.extras import extras_of, try_extras
from autograder.course.settings import CourseSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError
from autograder.files import state_of
from autograder.record import Record, issued
from autograder.record.items import Item

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Served:
    """An assessment's file, and the sheets that were rendered from it, and their answer kinds."""

    name: str
    assessment: Assessment
    pages: dict[object, "Future[bytes]"] = field(default_factory=dict)
    kinds: dict[str, dict[Item, Kind[Any]]] = field(default_factory=dict)


class CourseFiles:
    """Loads a file again when it has changed. `faults` says, by file name, why one no longer loads."""

    def __init__(self, course: Course) -> None:
        self._course, self._folders, self._lock = course, course.folders, Lock()
        self._loaded: dict[Path, Any] = {self._folders.settings: course.settings}
        self._stamps: dict[Path, object] = {}
        self.faults: dict[str, str] = {}
        self.notice_code()

    def settings(self) -> CourseSettings:
        settings: CourseSettings = self._load(
            self._folders.settings, None, lambda file: file.read(CourseSettings)
        )
        return settings

    def all(self) -> list[Served]:
        paths = files_of(self._course)
        for name in self.faults.keys() - {path.name for path in (*paths, self._folders.settings)}:
            self.faults.pop(name, None)
        return [served for path in paths if (served := self._served(path))]

    def titles(self) -> dict[str, str]:
        return {served.name: served.assessment.settings.title for served in self.all()}

    def get(self, name: str) -> Served | None:
        """The name comes from a URL, so it is only ever compared with those of the files."""
        known = [path for path in list(self._loaded) if path.stem == name] or files_of(self._course)
        return next((self._served(path) for path in known if path.stem == name != "course"), None)

    def notice_code(self) -> None:
        """Load the assessments again if one of the course's own problems has changed."""
        paths = sorted(self._folders.problems.rglob("*.*"))
        self._code = [(path, state_of(path)) for path in paths if path.suffix != ".pyc"]

    def _served(self, path: Path) -> Served | None:
        course, last = self._loaded[self._folders.settings], self._loaded.get(path)
        extras = extras_of(self._folders, course, last.assessment.settings).stamps if last else ()
        context = self._code, course, extras
        served: Served | None = self._load(path, context, self._read_assessment)
        return served if self._stamps[path] != (None, context) else None

    def _read_assessment(self, file: SettingsFile) -> Served:
        with closing(Record(self._folders.record)) as record:  # Any of the server's threads may be here.
            as_issued = issued.as_issued(record, issued.find_assessment(record, file.path.stem)[0])
        assessment = Assessment(self._folders, file, as_issued)
        if file.path in self._loaded:  # A fault in an edited formula sheet must not cost the rendered pages.
            try_extras(self._loaded[self._folders.settings], assessment)
        return Served(file.path.stem, assessment)

    def _load(self, path: Path, context: object, read: Callable[[SettingsFile], object]) -> Any:
        if (stamp := (state_of(path), context)) != self._stamps.get(path):
            with self._lock:
                if stamp != self._stamps.get(path):
                    try:
                        self._loaded[path] = read(SettingsFile(path))
                        self.faults.pop(path.name, None)
                    except (AutograderError, OSError) as error:
                        self.faults[path.name] = str(error)
                        log.warning("%s", error)
                    self._stamps[path] = stamp
        return self._loaded.get(path)
