"""Tells whether the templates that a course replaces still fit ours.

A template names an edition once its earlier copies would fail, or leave something out. A course's copy must name the
same one. So raise the number when such a template is handed other values, or when others need more from it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import autograder.templates
from autograder import files
from autograder.course.folders import Folders
from autograder.errors import AutograderError

OURS = Path(autograder.templates.__file__).parent
# These set the look, so a sheet is whole without what they gained.
_LOOKS = {
    "base.typ": "prints no logo or cover page, and its text can run into the code that scanning needs",
    "sheet.css": "has no styles for sketches, boxes in tables, scanned pages or small phones",
}
_STEP = f"Start again from our copy in {OURS} and repeat your changes, or delete yours to use ours."


def refuse_outdated(folders: Folders, *, for_server: bool = False) -> None:
    """The server's pages stop only the server."""
    names = [
        name
        for name in _outdated(folders)
        if name not in _LOOKS and (for_server or not name.startswith("web/"))
    ]
    if names:
        listed = "".join(f"\n  templates/{name}" for name in names)
        raise AutograderError(
            f"These templates of the course were made for another release, and no longer fit:{listed}\n"
            f"{_STEP} Keep its first line, which names its edition."
        )


def notes_on_outdated(folders: Folders) -> list[str]:
    return [
        f"templates/{name} was made for another release, so it {_LOOKS[name]}. {_STEP}"
        for name in _outdated(folders)
        if name in _LOOKS
    ]


def _outdated(folders: Folders) -> Iterator[str]:
    for path in sorted(folders.templates.rglob("*")):
        name = path.relative_to(folders.templates).as_posix()
        if path.is_file() and (OURS / name).is_file():
            edition = re.search(rb"Template edition \d+ ", (OURS / name).read_bytes())
            if edition and edition[0].decode() not in files.read_text(path):
                yield name
