"""Starts a course's folder."""

import json
from collections.abc import Sequence
from pathlib import Path

import autograder.templates
from autograder import files
from autograder.course.folders import Folders
from autograder.errors import AutograderError, suggest
from autograder.record import Record

STARTERS = Path(autograder.templates.__file__).parent / "starters"

_COURSE = """\
title = {title}  # Printed above each assessment's title.
paper = "letter"  # Or "a4".
timezone = {zone}  # Of deadlines, and of times that name no zone.
"""
_IGNORED = "# These hold the secret, keys and students' records.\ncourse.db*\nhandouts/\nprivate/\n"


def starters() -> list[str]:
    """The ready assessments."""
    return sorted(path.stem for path in STARTERS.glob("*.toml"))


def init(path: Path | str = ".", assessments: Sequence[str] = ()) -> list[Path]:
    """Start a course with an empty class, and copy in ready assessments. No file is overwritten."""
    from tzlocal import get_localzone_name

    folders = Folders(Path(path).resolve())
    for name in assessments:
        if name not in starters():
            raise AutograderError(f"There is no ready assessment {name!r}. {suggest(name, starters())}")
    title, zone = json.dumps(folders.root.name, ensure_ascii=False), json.dumps(get_localzone_name() or "UTC")
    contents = {
        folders.settings: _COURSE.format(title=title, zone=zone).encode(errors="replace"),
        folders.root / ".gitignore": _IGNORED.encode(),
    } | {folders.root / f"{name}.toml": (STARTERS / f"{name}.toml").read_bytes() for name in assessments}
    written = [files.write(target, content) for target, content in contents.items() if not target.exists()]
    for folder in folders.problems, folders.templates:
        folder.mkdir(exist_ok=True)
    if not folders.record.exists():
        Record.create(folders.record)
        written.append(folders.record)
    return written
