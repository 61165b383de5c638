"""The files in the folders that `grade` is given, in the order in which they were saved."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.errors import AutograderError
from autograder.submissions.archives import is_clutter

MAX_FILES = 50_000


def files_in(paths: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """Each file, with its name in messages."""
    for path in paths:
        if not path.is_dir():
            yield path, _printable(path.name)
            continue
        found = []
        for inner in path.rglob("*"):
            if inner.is_file() and not is_clutter(inner.relative_to(path).as_posix()):
                found.append(inner)
            if len(found) > MAX_FILES:
                raise AutograderError(f"{path} holds more than {MAX_FILES:,} files, which is the limit.")
        for inner in sorted(found, key=_download_order):
            yield inner, _printable(inner.relative_to(path).as_posix())


def _download_order(path: Path) -> list[object]:
    """A browser saves 'a.json', then 'a (2).json', then 'a (10).json'."""
    parts = re.split(r"([0-9]+)", str(path.with_suffix("")))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
