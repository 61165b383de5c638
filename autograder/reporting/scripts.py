"""Each student's marks beside the keys that they were issued. All of it comes from the record."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import isfinite
from string import ascii_uppercase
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
_AWAITS_A_PERSON = {Verdict.REVIEW, Verdict.UNREADABLE}


class Reading(NamedTuple):
    """The numbers in an item's key and in its answer, if there is one, both rounded as the sheet asks."""

    kind: Numeric[Any]
    frozen_key: Any
    key: Numbers
    written: Numbers

    @property
    def solution(self) -> Any:
        return self.kind.value(self.frozen_key)


@dataclass(eq=False)
class Script:
    """A student's sheet. It has no marks if they have no result, and readings only for numeric items."""

    student: Student
    version: str
    marks: dict[Item, ItemMark]
    readings: dict[Item, Reading] = field(default_factory=dict)
    picks: dict[Item, str] = field(default_factory=dict)
    """The words of the options that were picked by letter, since each sheet has its own order."""


def without_readings(student: Student, grade: Grade) -> Script:
    """Enough for all that is about points."""
    marks = {mark.item: mark for mark in grade.marks} if grade.has_result else {}
    return Script(student, grade.version, marks)


def load(exam: Exam, grades: Mapping[Student, Grade]) -> list[Script]:
    history, variants = issued.sheets(exam.record, exam.key), issued.variants(exam.record, exam.key)
    by_code = {sheet.code: sheet for own in history.values() for sheet in own}
    by_holder = {holder: own[-1] for holder, own in history.items()}
    scripts, jobs = [], []
    for student, grade in grades.items():
        if sheet := by_code.get(grade.sheet) or by_holder.get(issued.student_holder(student.key)):
            scripts.append(script := without_readings(student, grade))
            slots = (sheet.with_generations(grade.generations) if grade.attempted else sheet).slots
            problems = {slot.name: variants[sheet.variant_id(slot)] for slot in slots}
            jobs.append((problems, {item: mark.read_as for item, mark in script.marks.items()}))
    for script, own in zip(scripts, parallel.run(_read_sheet, jobs, "Reading", few=_FEW), strict=True):
        script.readings, script.picks = own
    return scripts


def _read_sheet(
    job: tuple[Mapping[str, Stored], Mapping[Item, str]],
) -> tuple[dict[Item, Reading], dict[Item, str]]:
    problems, texts = job
    numbers, picks = dict[Item, Reading](), dict[Item, str]()
    for name, stored in problems.items():
        numbers.update(readings(name, frozen := stored.frozen, texts))
        picks.update(_picks(name, frozen, texts))
    return numbers, picks


def _picks(problem: str, frozen: Frozen, texts: Mapping[Item, str]) -> Iterator[tuple[Item, str]]:
    for step, order in frozen["orders"].items():
        if text := texts.get(item := Item.of(problem, step)):
            letters, words = text.split(", "), frozen["specs"][step]["statements"]
            picked = [
                words[name] for letter, name in zip(ascii_uppercase, order, strict=False) if letter in letters
            ]
            yield item, "; ".join(sorted(picked))


def readings(problem: str, frozen: Frozen, texts: Mapping[Item, str]) -> Iterator[tuple[Item, Reading]]:
    """`texts` are the answers as they were read."""
    for step, kind, solution, key in numeric_keys(frozen):
        item = Item.of(problem, step)
        text = texts.get(item)
        yield item, Reading(kind, frozen["key"][step], key, _read(text, kind, solution, key) if text else ())


def outcome(mark: ItemMark) -> str:
    """The automatic verdict, unless a person gave full marks."""
    if mark.verdict != BY_HAND:
        return mark.verdict
    return Verdict.CORRECT if mark.points == mark.max_points else mark.automatic.split()[0]


def earned_and_worth(mark: ItemMark) -> tuple[float, float]:
    """The points before any late penalty, and the most. Both are 0 if the item awaits a person."""
    if mark.verdict in _AWAITS_A_PERSON:
        return 0, 0
    points = mark.points
    if mark.days_late and mark.verdict != BY_HAND:
        points = Fraction(mark.automatic.split()[1]) * mark.max_points
    (earned, earned_in), (worth, worth_in) = points.as_integer_ratio(), mark.max_points.as_integer_ratio()
    return earned / earned_in, worth / worth_in


def _read(text: str, kind: Numeric[Any], solution: Any, key: Numbers) -> Numbers:
    """Most answers are as many plain numbers as the key has, and need no parser."""
    if len(numbers := _plain_numbers(text)) == len(key) and isfinite(sum(numbers)):
        return key if numbers == key else rounded(kind, kind.with_numbers(solution, numbers))
    try:
        return rounded(kind, kind.read(text))
    except Unreadable:  # Written out in full, a value can pass a limit on length.
        return ()


def _plain_numbers(text: str) -> Numbers:
    try:
        return tuple(map(float, text.strip("[()]").split(",")))
    except ValueError:
        return ()
