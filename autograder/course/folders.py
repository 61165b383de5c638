"""Where things are in a course's folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder import files


@dataclass(frozen=True)
class Folders:
    root: Path

    @classmethod
    def find(cls, path: Path) -> "Folders | None":
        """The course that holds this path."""
        here = path.resolve()
        return next((cls(folder) for folder in (here, *here.parents) if cls(folder).is_course), None)

    @property
    def is_course(self) -> bool:
        return self.settings.is_file() or self.record.is_file()

    @cached_property
    def settings(self) -> Path:
        return self.root / "course.toml"

    @property
    def record(self) -> Path:
        return self.root / "course.db"

    @property
    def problems(self) -> Path:
        return self.root / "problems"

    @property
    def templates(self) -> Path:
        return self.root / "templates"

    @property
    def handouts(self) -> Path:
        """Only what students may see before an exam."""
        return self.root / "handouts"

    @property
    def private(self) -> Path:
        return self.root / "private"

    @cached_property
    def staging(self) -> Path:
        """Files wait here until they are whole."""
        return self.private / ".partial"

    def write(self, path: Path, content: bytes) -> Path:
        return files.write(path, content, self.staging)
