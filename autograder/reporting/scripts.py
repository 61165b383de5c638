"""Each student's marks beside the keys that they were issued. All of it comes from the record."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from autograder import parallel
from autograder.answers import Numeric, Unreadable
from autograder.authoring import Frozen
from autograder.course.exam import Exam
from autograder.grading.points.scoring import BY_HAND
from autograder.marking import Verdict
from autograder.marking.rarity import Numbers, numeric_keys, rounded
from autograder.record import issued
from autograder.record.issued import Stored
from autograder.record.items import Item
from autograder.record.results import Grade, ItemMark
from autograder.record.students import Student

_FEW = 600  # Sheets that are read in less time than workers take to start.


class Reading(NamedTuple):
    """The numbers in an item's key and in its answer, if there is one, both rounded as the sheet asks."""

    kind: Numeric[Any]
    solution: Any
    key: Numbers
    written: Numbers


@dataclass(eq=False)
class Script:
    """A student's sheet. It has no marks if they have no result, and readings only for numeric items."""

    student: Student
    version: str
    marks: dict[Item, ItemMark]
    readings: dict[Item, Reading]


def load(exam: Exam, grades: Mapping[Student, Grade]) -> list[Script]:
    history, variants = issued.sheets(exam.record, exam.key), issued.variants(exam.record, exam.key)
    by_code = {sheet.code: sheet for own in history.values() for sheet in own}
    by_holder = {holder: own[-1] for holder, own in history.items()}
    scripts, jobs = [], []
    for student, grade in grades.items():
        if sheet := by_code.get(grade.sheet) or by_holder.get(issued.student_holder(student.key)):
            marks = {} if grade.points is None else {mark.item: mark for mark in grade.marks}
            scripts.append(Script(student, sheet.version, marks, {}))
            slots = sheet.with_generations(grade.generations).slots
            problems = {slot.name: variants[sheet.variant_id(slot)] for slot in slots}
            jobs.append((problems, {item: mark.read_as for item, mark in marks.items()}))
    for script, own in zip(scripts, parallel.run(_read_sheet, jobs, "Reading", few=_FEW), strict=True):
        script.readings = own
    return scripts


def _read_sheet(job: tuple[Mapping[str, Stored], Mapping[Item, str]]) -> dict[Item, Reading]:
    problems, texts = job
    return dict(each for name, stored in problems.items() for each in readings(name, stored.frozen, texts))


def readings(problem: str, frozen: Frozen, texts: Mapping[Item, str]) -> Iterator[tuple[Item, Reading]]:
    """`texts` are the answers as they were read."""
    for step, kind, solution, key in numeric_keys(frozen):
        item = Item.of(problem, step)
        text = texts.get(item)
        yield item, Reading(kind, solution, key, _read(kind, text) if text else ())


def outcome(mark: ItemMark) -> str:
    """The automatic verdict, unless a person gave full marks."""
    if mark.verdict != BY_HAND:
        return mark.verdict
    return Verdict.CORRECT if mark.points == mark.max_points else mark.automatic.split()[0]


def credit(mark: ItemMark) -> float | None:
    """The share of the points before any late penalty. None if the item doesn't count or awaits a person."""
    if not mark.max_points or mark.verdict in (Verdict.REVIEW, Verdict.UNREADABLE):
        return None
    if mark.days_late and mark.verdict != BY_HAND:
        return float(Fraction(mark.automatic.split()[1]))
    return float(mark.points) / float(mark.max_points)


def _read(kind: Numeric[Any], text: str) -> Numbers:
    try:
        return rounded(kind, kind.read(text))
    except Unreadable:  # Written out in full, a value can pass a limit on length.
        return ()
