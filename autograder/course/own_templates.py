"""What the templates that a course copied from another release lack.

Ours names an edition in its first line once earlier copies would leave something out. A copy of another edition is
used with a note, unless the document at hand needs what it lacks.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from pathlib import Path

import autograder.templates
from autograder import files
from autograder.authoring import Problem
from autograder.course.folders import Folders
from autograder.errors import AutograderError

OURS = Path(autograder.templates.__file__).parent


class Feature(StrEnum):
    BOXES = "boxes in a table"
    SKETCHES = "sketches"
    LOGO = "a logo"
    COVER = "a cover page"
    PAGES = "a formula sheet, tables or appended pages"


_IN_PROBLEMS = Feature.BOXES, Feature.SKETCHES
_IN_FEEDBACK = "the rubric's items", "scanned pages"
# Any other that names an edition is a page or a script that the server can't use.
_LACKS: dict[str, tuple[str, ...]] = {
    "base.html": (Feature.BOXES, Feature.LOGO),
    "base.typ": (Feature.BOXES, Feature.LOGO, Feature.COVER, "room for the code that scanning needs"),
    "markup.typ": (Feature.BOXES, "pictures", "links to data files"),
    "sheet.css": ("styles for sketches, boxes in a table, scanned pages and small phones",),
    "sheet.html": (Feature.SKETCHES, Feature.PAGES),
    "sheet.js": (Feature.SKETCHES, "support for a shared computer"),
    "sheet.typ": (
        "the code without which handwriting can't be scanned",
        *_IN_PROBLEMS,
        Feature.COVER,
        Feature.PAGES,
    ),
    "solution.typ": (Feature.BOXES,),
    "feedback.html": _IN_FEEDBACK,
    "feedback.typ": _IN_FEEDBACK,
    "export/canvas_settings.xml": ("the settings that keep Canvas from showing solutions too early",),
    "export/moodle_question.xml": ("pictures and data files in a problem's text",),
    "export/one_step.html": (Feature.BOXES,),
    "export/question.html": (Feature.BOXES,),
    "report/report.html": ("the newer checks",),
}
_STEP = f"Start again from our copy in {OURS}, keep its first line and repeat your changes. Or delete yours."


def notes_on_outdated(folders: Folders) -> list[str]:
    """One note, if any template of a document is from another release."""
    lines = [
        f"  templates/{name} lacks {'; '.join(_LACKS[name])}."
        for name in _outdated(folders)
        if name in _LACKS
    ]
    heading = "These templates are from another release, and are used as they are:"
    return ["\n".join([heading, *lines, _STEP])] if lines else []


def features_of(problems: Iterable[Problem]) -> set[Feature]:
    steps = [step for problem in problems for step in problem.steps.values()]
    found = {
        Feature.BOXES: any(step.boxed_in for step in steps),
        Feature.SKETCHES: any(step.axes for step in steps),
    }
    return {feature for feature, is_used in found.items() if is_used}


def refuse_lacking(folders: Folders, needed: Collection[Feature], *, for_export: bool = False) -> None:
    lines = [
        f"templates/{name} is from another release, and can't show {' or '.join(lacking)}."
        for name in (_outdated(folders) if needed else ())
        if name.startswith("export/") == for_export
        and (lacking := [each for each in _LACKS.get(name, ()) if each in needed])
    ]
    if lines:
        raise AutograderError("\n".join([*lines, _STEP]))


def refuse_outdated(folders: Folders, *, for_server: bool = False) -> None:
    """Those with which answers could be lost. Offline, that is one script of a sheet without the other."""
    outdated = list(_outdated(folders))
    if for_server:
        names = [name for name in outdated if name not in _LACKS]
    else:
        names = [name for name in outdated if name == "fields.js" and "sheet.js" not in outdated]
    if names:
        listed = "".join(f"  templates/{name}\n" for name in names)
        raise AutograderError(
            f"These templates are from another release, and no longer work:\n{listed}{_STEP}"
        )


def _outdated(folders: Folders) -> Iterator[str]:
    for path in sorted(folders.templates.rglob("*")):
        name = path.relative_to(folders.templates).as_posix()
        if path.is_file() and (OURS / name).is_file():
            edition = re.search(rb"Template edition \d+ ", (OURS / name).read_bytes())
            if edition and edition[0].decode() not in files.read_text(path):
                yield name
