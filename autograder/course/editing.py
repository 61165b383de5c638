"""Changes a settings file as a person would, so that its comments and layout stay."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Any

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.items import InlineTable

from autograder import files
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError

# A heading, with the comments right above it. One with a dot, as [problem.steps.mean], continues its table.
_HEADING = re.compile(r"""(?m)^(?:[ \t]*#.*\n)*[ \t]*\[\[?[ \t]*["']?\w+["']?[ \t]*\]""")
_TEXT_OR_COMMENT = re.compile(
    r"""(?s)"{3}(?:\\.|.)*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"])*"|'[^']*'|(#[^\n]*)"""
)
_editing = Lock()


class ChangedMeanwhile(AutograderError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} was changed elsewhere in the meantime, so nothing was saved.")


class Draft:
    """The file in parts: its head, and each table with the comments above it.

    tomlkit alone would leave those comments with the table before, when a table is moved or removed.
    """

    def __init__(self, file: SettingsFile) -> None:
        file.parse()
        self.path, self.original = file.path, file.text
        text = file.text if file.text.endswith("\n") else f"{file.text}\n"
        starts = [found.start() for found in _HEADING.finditer(text) if _is_whole(text[: found.start()])]
        self._parts = [tomlkit.parse(text[start:end]) for start, end in pairwise([0, *starts, len(text)])]

    @property
    def file(self) -> SettingsFile:
        texts = [part.as_string() for part in self._parts]
        return SettingsFile(self.path, "".join(texts).rstrip("\n") + "\n")

    def set(self, name: str, value: object) -> None:
        """A setting at the top of the file. None takes it out."""
        place = next((place for place, part in enumerate(self._parts) if name in part), 0)
        with self._changing(place) as part:
            if isinstance(value, Mapping) and name in part:
                for key, each in {**dict.fromkeys(part[name]), **value}.items():
                    _put(part[name], key, each)
            else:
                _put(part, name, value)

    def count(self, name: str) -> int:
        return len(self._places(name))

    def values(self, name: str, index: int) -> dict[str, Any]:
        """What the table [[name]] of this index holds."""
        found: dict[str, Any] = self._parts[self._places(name)[index]].unwrap()[name][0]
        return found

    def update(self, name: str, index: int, values: Mapping[str, object]) -> None:
        with self._changing(self._places(name)[index]) as part:
            for key, value in values.items():
                _put(part[name][0], key, value)

    def append(self, name: str, values: Mapping[str, object]) -> None:
        self.splice(name, self.count(name), 0, [values])

    def splice(self, name: str, index: int, count: int, new: list[Mapping[str, object]]) -> None:
        """Put new tables in the place of some. The first of them takes over their comments."""
        places = self._places(name)
        old = places[index : index + count]
        comments = "".join(_comments(self._parts[place].as_string()) for place in old)
        at = old[0] if old else places[index - 1] + 1 if index else len(self._parts)
        for place in reversed(old):
            del self._parts[place]
        self._parts[at:at] = [_table(name, each, comments * (n == 0)) for n, each in enumerate(new)]
        self._space(range(at - 1, at + len(new)))

    def swap(self, name: str, one: int, other: int) -> None:
        first, second = (self._places(name)[index] for index in (one, other))
        self._parts[first], self._parts[second] = self._parts[second], self._parts[first]
        self._space([first, second])

    def _places(self, name: str) -> list[int]:
        head = self._parts[0]
        if name in head:  # Written as name = [{…}, {…}].
            rows, comments = head.unwrap()[name], _comments(tomlkit.item(head[name]).as_string())
            _put(head, name, None)
            self._parts[1:1] = [_table(name, row, comments * (n == 0)) for n, row in enumerate(rows)]
            self._space(range(len(rows) + 1))
        return [place for place, part in enumerate(self._parts) if name in part]

    @contextmanager
    def _changing(self, place: int) -> Iterator[Any]:
        """A new setting goes above the blank lines and comments that close the part."""
        text = self._parts[place].as_string()
        closing = re.search(r"(?m)(^[ \t]*\n([ \t]*(#.*)?\n)*)?\Z", text)
        cut = closing.start() if closing and _is_whole(text[: closing.start()]) else len(text)
        yield (body := tomlkit.parse(text[:cut]))
        self._parts[place] = tomlkit.parse(body.as_string() + text[cut:])

    def _space(self, places: Iterable[int]) -> None:
        for place in places:
            self._parts[place] = tomlkit.parse(self._parts[place].as_string().rstrip("\n") + "\n\n")


@contextmanager
def editing(path: Path, check: Callable[[SettingsFile], object]) -> Iterator[Draft]:
    """Save the block's changes, unless `check` raises an error or the file has been changed elsewhere."""
    with _editing:
        yield (draft := Draft(SettingsFile(path)))
        check(draft.file)
        replace_text(path, draft.original, draft.file.text)


def replace_text(path: Path, old: str, new: str) -> None:
    """Write the new text if the file still holds the old one. Its line endings stay."""
    text = files.read_text(path)
    if SettingsFile(path, text).text != old:
        raise ChangedMeanwhile(path)
    if new != old:
        files.write(path.resolve(), new.replace("\n", "\r\n" if "\r\n" in text else "\n").encode())


def _put(table: Any, name: str, value: object) -> None:
    """None takes the setting out, and leaves its comment."""
    if value is not None and (name not in table or table[name] != value):
        table[name] = _item(value)
    elif value is None and name in table:
        trivia = getattr(table.item(name), "trivia", None)
        del table[name]
        if trivia and trivia.comment and not isinstance(table, InlineTable):
            table.add(tomlkit.comment(f"{name}: {trivia.comment.lstrip('# ')}"))


def _item(value: object) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return tomlkit.item(value)


def _table(name: str, values: Mapping[str, object], comments: str) -> TOMLDocument:
    settings = tomlkit.document()
    for key, value in values.items():
        _put(settings, key, value)
    return tomlkit.parse(f"{comments}[[{name}]]\n{settings.as_string()}")


def _comments(text: str) -> str:
    return "".join(f"{comment}\n" for comment in _TEXT_OR_COMMENT.findall(text) if comment)


def _is_whole(text: str) -> bool:
    """False if it ends inside a text or a list."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True
