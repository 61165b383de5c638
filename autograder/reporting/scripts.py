"""Each student's marks beside the keys that they were issued. All of it comes from the record."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.answers import Kind, Numeric, Unreadable, from_spec
from autograder.authoring import Frozen
from autograder.course.exam import Exam
from autograder.grading.scoring import BY_HAND
from autograder.marking import Verdict
from autograder.record import issued
from autograder.record.items import Item
from autograder.record.results import Grade, ItemMark
from autograder.record.students import Student

Numbers = tuple[float, ...]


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
    scripts = []
    for student, grade in grades.items():
        if sheet := by_code.get(grade.sheet) or by_holder.get(issued.student_holder(student.key)):
            marks = {} if grade.points is None else {mark.item: mark for mark in grade.marks}
            script = Script(student, sheet.version, marks, {})
            for slot in sheet.slots:
                frozen = variants[sheet.variant_id(slot)].frozen
                script.readings.update(readings(slot.name, frozen, marks))
            scripts.append(script)
    return scripts


def readings(problem: str, frozen: Frozen, marks: Mapping[Item, ItemMark]) -> Iterator[tuple[Item, Reading]]:
    """Multiple choice is left out: its numbers were printed on the sheet, not worked out."""
    for step, spec in frozen["specs"].items():
        kind, item = _kind(json.dumps(spec)), Item.of(problem, step)
        if isinstance(kind, Numeric) and step not in frozen["options"]:
            solution = kind.value(frozen["key"][step])
            if key := _rounded(kind, solution):
                text = marks[item].read_as if item in marks else ""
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


@lru_cache(maxsize=1024)
def _kind(spec: str) -> Kind[Any]:
    return from_spec(json.loads(spec))


def _read(kind: Numeric[Any], text: str) -> Numbers:
    try:
        return _rounded(kind, kind.read(text))
    except Unreadable:  # Written out in full, a value can pass a limit on length.
        return ()


def _rounded(kind: Numeric[Any], value: Any) -> Numbers:
    return tuple(float(kind.numeral(number)) for number in kind.numbers(value))
