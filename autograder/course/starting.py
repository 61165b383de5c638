"""Starts a course's folder."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from autograder import files
from autograder.course.folders import Folders
from autograder.course.own_templates import OURS
from autograder.course.settings import AssessmentSettings, CourseSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError, suggest
from autograder.record import Record

STARTERS = OURS / "starters"

_COURSE = """\
title = {title}  # Printed above each assessment's title.
paper = "letter"  # Or "a4".
timezone = {zone}  # Of deadlines, and of times that name no zone.
"""
_IGNORED = "# These hold the secret, keys and students' records.\ncourse.db*\nhandouts/\nprivate/\n"


def starters() -> list[str]:
    """The ready assessments."""
    return sorted(path.stem for path in STARTERS.glob("*.toml"))


def init(
    path: Path | str = ".", assessments: Sequence[str] = (), *, earlier: Path | str | None = None
) -> list[Path]:
    """Start a course with an empty class and a new secret. No file is overwritten.

    It copies in the ready `assessments`, and the settings, assessments, problems and templates of an `earlier` course.
    """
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
    if earlier is not None:
        contents |= _reusable_files(Folders(Path(earlier).resolve()), folders)
    written = [files.write(target, content) for target, content in contents.items() if not target.exists()]
    for folder in folders.problems, folders.templates:
        folder.mkdir(exist_ok=True)
    if not folders.record.exists():
        Record.create(folders.record)
        written.append(folders.record)
    return written


def left_to_do(paths: Sequence[Path]) -> list[str]:
    """Advice on the assessments' files among these copies."""

    def naming(setting: str) -> str:
        texts = {path.name: files.read_text(path) for path in paths if path.suffix == ".toml"}
        return ", ".join(name for name, text in texts.items() if re.search(rf"(?m)^\s*{setting}", text))

    dated, offline = naming(r"(opens|\w*deadline)\s*="), naming(r"online\s*=\s*false")
    notes = [f"Set the new dates in {dated}."] if dated else []
    if offline:
        notes.append(
            f"So that nothing opens early, these are not online until you put them there: {offline}."
        )
    return notes


def offline_copy(file: SettingsFile) -> bytes:
    """An assessment's file. As it is, an online one would open at once, with its old dates, and fix its numbers."""
    from autograder.course.editing import Draft

    with suppress(AutograderError):  # Not every such file is an assessment that works.
        if file.read(AssessmentSettings).is_online:
            (draft := Draft(file)).set("online", False)
            return draft.file.text.encode()
    return file.path.read_bytes()


def _reusable_files(earlier: Folders, new: Folders) -> dict[Path, bytes]:
    """What the instructor wrote, by its new path. Rosters, answers and all that was issued stay behind."""
    if not earlier.settings.is_file():
        raise AutograderError(f"{earlier.root} is not a course's folder: it has no course.toml.")
    if new.record.exists():
        raise AutograderError(
            f"{new.root} already has a course.db, with its secret and class. Name a new folder."
        )
    paths = [*earlier.problems.rglob("*"), *earlier.templates.rglob("*")]
    paths += (path for path in _named_files(earlier) if path.resolve().is_relative_to(earlier.root))
    return {
        new.root / path.relative_to(earlier.root): path.read_bytes()
        for path in sorted(paths)
        if path.is_file() and "__pycache__" not in path.parts
    } | {new.root / path.name: offline_copy(SettingsFile(path)) for path in earlier.root.glob("*.toml")}


def _named_files(course: Folders) -> Iterator[Path]:
    """Logos, formula sheets and appended pages."""
    from autograder.course.extras import extras_of

    settings = SettingsFile(course.settings).read(CourseSettings)
    yield from [course.root / settings.logo] if settings.logo else []
    for path in course.root.glob("*.toml"):
        with suppress(AutograderError):  # Not every such file is an assessment that works.
            yield from extras_of(course, settings, SettingsFile(path).read(AssessmentSettings)).paths
