"""Keeps sheets that students may hold from being replaced unawares, after a file was renamed or a record lost."""

from collections.abc import Collection, Iterable, Mapping

from autograder.course.exam import Exam, files_of
from autograder.errors import AutograderError, Remedy
from autograder.issuing.manifest import HANDOUTS, Manifest
from autograder.record import issued
from autograder.record.issued import Sheet

PILES = frozenset({"print", "bubbles"})
"""The stems of the handouts that hold everyone's sheets."""


def note_handouts(manifest: Manifest, sheets: Iterable[Sheet]) -> None:
    """List the sheets before any of them is written."""
    manifest.sheets = list(map(_stamp, sheets))
    manifest.save()


def refuse_foreign_handouts(
    exam: Exam, stems: Mapping[str, str], history: Mapping[str, list[Sheet]], new: Collection[Sheet]
) -> None:
    """`stems` are the holders' file names. A restored record may go on if its `new` sheets are the lost ones."""
    present = {path.stem for path in exam.handouts.glob("*.*")} & {*stems.values(), *PILES}
    if present and (listed := Manifest(exam, HANDOUTS, exam.handouts).sheets):
        known = {_stamp(sheet) for own in [*history.values(), new] for sheet in own}
        foreign = not known.issuperset(listed)
    else:
        unissued = {stem for holder, stem in stems.items() if holder not in history}
        foreign = bool(present & unissued if history else present)
    if not foreign:
        return
    if former := former_name(exam):
        remedy = f"{exam.path.name} may be {former}.toml. {exam.advice(Remedy.RENAME, former=former)}"
    else:
        remedy = "If course.db was lost or replaced by an older copy, put back the one that issued them."
    raise AutograderError(
        f"handouts/{exam.name} holds sheets that this course.db did not issue, and answers to them would be "
        f"marked on other numbers. {remedy} If nobody has those sheets, move or delete that folder."
    )


def former_name(exam: Exam) -> str | None:
    """For a file that was never issued: an issued assessment that has lost its file, and had most of these problems."""
    if exam.key is not None:
        return None
    filed = {path.stem.casefold() for path in files_of(exam.course)}
    problems, shares = {entry.problem.id for entry in exam.assessment.entries.values()}, {}
    for name, key in issued.assessments(exam.record).items():
        if name.casefold() not in filed:
            theirs = set(issued.problems(exam.record, key).values())
            shares[name] = len(problems & theirs) / len(problems | theirs)
    return max((name for name in shares if shares[name] >= 0.5), key=shares.__getitem__, default=None)


def _stamp(sheet: Sheet) -> str:
    """A code tells only the holder and how many sheets they had before, so the generations are added."""
    return "-".join([sheet.code, *(str(slot.generation) for slot in sheet.slots)])
