"""What was written to a folder, and from what. It is kept outside the record, so it shows if that falls behind."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from autograder.course.exam import Exam
from autograder.files import State, state_of

HANDOUTS = "handouts"


class Made(NamedTuple):
    """One document's files."""

    inputs: str
    """A digest of all that went into them."""
    files: dict[str, State | None]
    """Each one's state once it was written."""
    keys: dict[str, str]
    """A solution's keys, by item."""
    code: str = ""
    """The name under which the record keeps a sheet's PDF."""


_DOCUMENTS = TypeAdapter(dict[str, Made])


class Manifest:
    """The file private/EXAM/.NAME: a line for each sheet that students may hold, and then the documents as JSON."""

    def __init__(self, exam: Exam, name: str, folder: Path) -> None:
        self.exam, self.folder, self.path = exam, folder, exam.private / f".{name}"
        self._saved = self.path.read_bytes() if self.path.is_file() else b""
        sheets, brace, documents = self._saved.partition(b"{")
        self.sheets = sheets.decode(errors="replace").split()
        self.documents: dict[str, Made] = {}
        """By the stem of their files' names."""
        with suppress(ValidationError):  # Then everything is written anew.
            self.documents = _DOCUMENTS.validate_json(brace + documents)

    def current(self, stem: str, inputs: str) -> set[str]:
        """The names of the document's files that were made from these inputs, and are still as they were left."""
        if (made := self.documents.get(stem)) is None or made.inputs != inputs:
            return set()
        return {name for name, state in made.files.items() if state_of(self.folder / name) == state}

    def delete(self, names: Iterable[str]) -> None:
        for name in names:
            (self.folder / Path(name).name).unlink(missing_ok=True)

    def save(self) -> None:
        content = "".join(f"{sheet}\n" for sheet in self.sheets).encode() + _DOCUMENTS.dump_json(
            self.documents
        )
        if content != self._saved:
            self.exam.write(self.path, content)
            self._saved = content
