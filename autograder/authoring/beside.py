"""Finds the pictures and data files that a document names."""

import hashlib
import re
from functools import lru_cache
from glob import escape
from pathlib import Path, PurePath
from posixpath import normpath
from urllib.parse import unquote

from autograder.markup import REFERENCE

_FILE_NAME = re.compile(r"""["']([^"'\n]{1,200}\.\w{1,8})["']""")
_FOLDER = re.compile(r"""HERE\s*/\s*["']([^"'\n]+)["']""")
_JOINT = re.compile(r"""["']\s*/\s*[rf]?["']""")
_VARYING = re.compile(r"<<.*?>>|\{[^{}]*\}|\*+")


def files_beside(document: Path, source: str) -> dict[str, str]:
    """A digest of each, by its path from the document's folder.

    The name in `f"{story}.csv"` or `![](<< story >>.png)` stands for every file that it could mean.
    """
    names = {unquote(found["address"]) for found in REFERENCE.finditer(_VARYING.sub("*", source))}
    if "HERE" in source:
        source = _JOINT.sub("/", source)
        folders = ["", *(f"{folder}/" for folder in _FOLDER.findall(source))]
        names |= {folder + name for folder in folders for name in _FILE_NAME.findall(source)}
    if names:  # The name may also be a value, as in `picture = rng.choice(["a.png", "b.png"])`.
        names.update(_FILE_NAME.findall(source))
    paths = {path for name in names for path in _matches(document.parent, name)}
    return {normpath(path.relative_to(document.parent).as_posix()): _digest(path) for path in sorted(paths)}


def _matches(folder: Path, name: str) -> list[Path]:
    pattern = "*".join(map(escape, re.split(r"\*+", _VARYING.sub("*", name))))
    if PurePath(name).anchor or not pattern.strip("*./"):
        return []
    try:
        return [path for path in folder.glob(pattern) if path.is_file() and path.suffix != ".md"]
    except (OSError, ValueError):  # Not every text in quotes could be a file's name.
        return []


def _digest(path: Path) -> str:
    status = path.stat()
    return _digest_at(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1024)
def _digest_at(path: Path, changed: int, size: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
