"""Reading users' files, and writing ours so that a kill never leaves half of one."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from autograder.errors import AutograderError, counted, first_few

MAX_TEXT_BYTES = 10_000_000
# What Windows and its spreadsheets save. Offering rarer encodings too would garble more short files.
_ENCODINGS = [
    *("utf-16", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp1255", "cp1256", "iso-8859-1", "iso-8859-9"),
    *("cp932", "cp949", "gb18030", "big5"),
]
# A few names are little evidence. Without these, Núñez would often be read as Central European: Núńez.
_WEIGHTS: dict[str | None, float] = {"Windows-1252": 1.25, "Windows-1250": 0.7}
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass
class Written:
    """The files that a command wrote, and what the instructor should know."""

    paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    """Those of the paths that were up to date already."""

    def __repr__(self) -> str:
        names = first_few([path.name for path in self.paths], 3)
        return f"<Wrote {counted(len(self.paths), 'file')}: {names}; {counted(len(self.notes), 'note')}>"


class State(NamedTuple):
    """Writing to a file changes this."""

    size: int
    modified: int


def state_of(path: Path | str) -> State | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return State(status.st_size, status.st_mtime_ns)


def read_limited(path: Path, limit: int) -> bytes:
    if not path.is_file():
        raise AutograderError(f"There is no file {path}. Check its name, and the folder that you are in.")
    if path.stat().st_size > limit:
        raise AutograderError(f"{path} is larger than {limit // 10**6} MB, which is the limit.")
    return path.read_bytes()


def decode(data: bytes) -> str | None:
    """The text, or None if the bytes are in no usual encoding."""
    with suppress(UnicodeDecodeError):  # Valid UTF-8 is never left to a guess, which takes 0.1 s to load.
        return data.decode("utf-8-sig")
    from chardet import detect_all

    guesses = detect_all(
        data, ignore_threshold=True, include_encodings=_ENCODINGS, prefer_superset=True, max_bytes=len(data)
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _WEIGHTS.get(guess["encoding"], 1))
    with suppress(UnicodeDecodeError):
        return data.decode(best["encoding"]) if best["encoding"] else None
    return None


def read_text(path: Path) -> str:
    if (text := decode(read_limited(path, MAX_TEXT_BYTES))) is None:
        raise AutograderError(f"{path} is not text in a usual encoding. Save it as UTF-8.")
    return text


@contextmanager
def replacing(path: Path, staging: Path | None = None) -> Iterator[Path]:
    """A scratch file that takes the path's place once it is whole. `staging` must be on the same disk."""
    for folder in path.parent, staging or path.parent:
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
    scratch = (staging or path.parent) / f".{os.urandom(16).hex()}.partial"
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        hint = (
            " If another program has it open, close it there." if isinstance(error, PermissionError) else ""
        )
        raise AutograderError(f"{path} can't be written: {error.strerror}.{hint}") from error
    finally:
        scratch.unlink(missing_ok=True)


def write(path: Path, content: bytes, staging: Path | None = None) -> Path:
    with replacing(path, staging) as scratch:
        scratch.write_bytes(content)
    return path


def safe_name(text: str) -> str:
    """The text as the stem of a file name that every system takes, and that no shell takes for an option."""
    name = re.sub(r"[^\w@.+-]", "_", unicodedata.normalize("NFC", text)).strip(".")[:60]
    return f"_{name}" if not name or name[0] in "-+@" or _WINDOWS_DEVICE.fullmatch(name) else name
