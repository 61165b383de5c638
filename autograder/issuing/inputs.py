"""Digests of all that a document is made from. While its digest is the same, so is the document."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import autograder.problems
import autograder.reference
import autograder.templates
from autograder.course.exam import Exam
from autograder.course.folders import Folders
from autograder.course.materials import STARTED
from autograder.files import state_of
from autograder.issuing.documents import Job

_PACKAGES = autograder, autograder.problems, autograder.reference, autograder.templates
_FOR_TYPST = ".typ", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf"


def digests(exam: Exam, jobs: Mapping[str, Job]) -> dict[str, str]:
    shared = digest(_libraries(), _sources(exam.course.folders), exam.cover().extras.stamps)
    problems = {
        name: digest(entry.fingerprint, entry.settings, entry.exact_points)
        for name, entry in exam.assessment.entries.items()
    }
    return {
        stem: digest(
            shared,
            job.mode,
            job.cover,
            job.marks,
            *(
                part
                for slot, stored, code in job.slots
                for part in (slot, problems[slot.name], *stored, code)
            ),
        )
        for stem, job in jobs.items()
    }


def digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode(errors="backslashreplace")).hexdigest()[:32]


def _libraries() -> list[str]:
    """Python and all that is installed, since a problem may import anything. A package's folder names its version."""
    found = [sys.version]
    for folder in sys.path:
        with suppress(OSError):
            found += [name for name in os.listdir(folder) if name.endswith(".dist-info")]  # noqa: PTH208
    return sorted(set(found))


def _sources(folders: Folders) -> str:
    """The state of our code and templates, and of the course's. A document's own fingerprint covers it."""
    roots = [*(Path(package.__path__[0]) for package in _PACKAGES), folders.templates, folders.problems]
    paths = [path for root in roots for path in _below(root) if not path.casefold().endswith(".md")]
    states = {path: state_of(path) for path in [*paths, *_read_by_typst(folders)]}
    # What changed while this program ran may have been loaded before or after, so no later run relies on it.
    is_settled = all(state.modified < STARTED for state in states.values() if state)
    return str(sorted(states.items())) if is_settled else uuid4().hex


def _read_by_typst(folders: Folders) -> list[str]:
    """A course's Typst template may read any of its files: pictures, more Typst, or a file that one of those names."""
    if not any(folders.templates.rglob("*.typ")):
        return []
    paths = list(map(Path, _below(folders.root, folders.handouts, folders.private)))
    typst = b"".join(path.read_bytes() for path in paths if path.suffix == ".typ" and path.is_file())
    return [
        str(path)
        for path in paths
        if path.suffix.casefold() in _FOR_TYPST or os.fsencode(path.name) + b'"' in typst
    ]


def _below(root: Path, *skipped: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root, followlinks=True):
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__pycache__")) and Path(folder, name) not in skipped
        ]
        yield from (f"{folder}{os.sep}{name}" for name in names if not name.startswith("."))
