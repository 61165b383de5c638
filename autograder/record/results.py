"""The grades of each run. They open without any problem's code."""

import json
import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple

from autograder.record import current
from autograder.record.database import Record, now
from autograder.record.items import Item

_fraction = lru_cache(4096)(Fraction)


def total(points: Iterable[Fraction]) -> Fraction:
    """Their sum, several times as fast as `sum`, which reduces after every term."""
    ratios = [each.as_integer_ratio() for each in points]
    common = math.lcm(*{denominator for _, denominator in ratios})
    return Fraction(sum(numerator * common // denominator for numerator, denominator in ratios), common)


class ItemMark(NamedTuple):
    """One item's final mark, and all that explains it."""

    item: Item
    label: str
    answer: str
    read_as: str
    verdict: str
    """A verdict of marking, or 'by-hand' or 'dropped'."""
    points: Fraction
    max_points: Fraction
    reason: str
    """Markdown, for the student."""
    mistake: str
    submission: int | None
    decision: int | None
    marker: str
    days_late: int
    automatic: str
    """The verdict and credit before any decision, such as 'mistake 1/2'."""
    of_whole: bool = False
    """The problem was scored as a whole, so these points are only this item's share of that score."""
    bonus: bool = False
    """Its `max_points` are not part of the grade's."""
    question: str = ""
    """Equal for students with the same numbers, the same key and the same errors on the way here."""
    rubric: tuple[tuple[str, str], ...] = ()
    """The items of the rubric that applied: their points with a sign, and their words in Markdown."""
    rounded_key: str | None = None
    """The key's numbers, for the class report. None if marking did not round them, as in a blank problem."""
    rounded_answer: str = ""


MarkColumns = Mapping[str, Sequence[Any]]
"""One student's marks by the fields of `ItemMark`, with the values as JSON has them. Format 1 has fewer fields."""


class Move(NamedTuple):
    item: Item
    before: Fraction
    after: Fraction
    why: str
    by_code: bool = False


class Grounds(NamedTuple):
    """Digests of what a problem's automatic marks rest on. If these stay and a mark moves, the code did it."""

    answers: str
    settings: str
    doubted: bool | None = None
    """Whether follow-through was withheld for a misfit. None in marks that were made without asking that."""
    attempts: str = ""
    """Of all that decides which attempt is the best."""
    best: int = 0
    """That attempt's place among them."""


class Attempted(NamedTuple):
    """A problem that was checked: the generation of its best attempt, and the most that a check of it earned."""

    generation: int
    checked: Fraction


class Status(StrEnum):
    GRADED = "graded"
    REVIEW = "review"
    MISSING = "missing"
    EXCUSED = "excused"


class Grade(NamedTuple):
    student: int
    status: Status
    sheet: str
    """The code of the sheet that was marked, or nothing."""
    version: str
    max_points: Fraction
    marks: list[ItemMark]
    grounds: dict[str, Grounds]
    moves: list[Move]
    attempted: Mapping[str, Attempted] = {}

    def __repr__(self) -> str:
        score = "" if self.points is None else f", {float(self.points):g} of {float(self.max_points):g}"
        return f"<Grade: {self.status}{score}>"

    @property
    def has_result(self) -> bool:
        return self.status not in (Status.MISSING, Status.EXCUSED)

    @property
    def points(self) -> Fraction | None:
        """None where there is no result, which is not a zero."""
        return total([mark.points for mark in self.marks]) if self.has_result else None

    @property
    def checked_points(self) -> Fraction | None:
        """What the student may know before the release. `points` would tell whether unchecked answers are right."""
        if not (self.has_result and self.attempted):
            return None
        return total(each.checked for each in self.attempted.values())

    @property
    def generations(self) -> dict[str, int]:
        """Where the marks may be for earlier numbers than the sheet has."""
        return {problem: each.generation for problem, each in self.attempted.items()}

    @property
    def days_late(self) -> int:
        return max((mark.days_late for mark in self.marks), default=0)


def latest(record: Record, assessment: int | None, student: int | None = None) -> dict[int, Grade]:
    """Each student's current grade, or just this one's."""
    return {key: unpacked(data) for key, data in latest_packed(record, assessment, student).items()}


def latest_packed(record: Record, assessment: int | None, student: int | None = None) -> dict[int, bytes]:
    sql = "SELECT max(run), student, data FROM grades JOIN runs ON run = key WHERE assessment = ?"
    if student is None:
        rows = record.rows(f"{sql} GROUP BY student", assessment)
    else:
        rows = record.rows(f"{sql} AND student = ? GROUP BY student", assessment, student)
    return {key: data for _, key, data in rows}


def grade_of(record: Record, assessment: int | None, student: int) -> Grade | None:
    return latest(record, assessment, student).get(student)


def history(record: Record, assessment: int | None, student: int) -> list[tuple[str, Grade]]:
    sql = (
        "SELECT at, data FROM grades JOIN runs ON run = key WHERE assessment = ? AND student = ? ORDER BY run"
    )
    return [(at, unpacked(data)) for at, data in record.rows(sql, assessment, student)]


def add_run(record: Record, assessment: int, changed: Sequence[Grade]) -> None:
    run = record.insert("runs", assessment=assessment, at=now())
    rows = ((run, grade.student, packed(grade)) for grade in changed)
    record.many("INSERT INTO grades VALUES (?, ?, ?)", rows)
    current.replace(record, assessment, run, changed)


def packed(grade: object) -> bytes:
    """Compressed, since each check of a problem stores the student's whole grade again."""
    return zlib.compress(json.dumps(grade, default=str, separators=(",", ":")).encode(), 1)


def unpacked(data: bytes) -> Grade:
    grade, marks = in_columns(data)
    return grade._replace(marks=_marks(marks)) if marks else grade


def in_columns(data: bytes) -> tuple[Grade, MarkColumns]:
    """A packed grade without its marks, and those apart. For a whole class, this saves making each an object."""
    student, status, sheet, version, most, marks, grounds, moves, *rest = json.loads(zlib.decompress(data))
    moves = [Move(Item.named(item), _fraction(old), _fraction(new), *why) for item, old, new, *why in moves]
    grounds = {problem: Grounds(*digests) for problem, digests in grounds.items()}
    attempted = {name: Attempted(at, _fraction(best)) for own in rest for name, (at, best) in own.items()}
    grade = Grade(student, Status(status), sheet, version, _fraction(most), [], grounds, moves, attempted)
    return grade, by_field(marks)


def by_field(marks: Iterable[Sequence[Any]]) -> MarkColumns:
    return dict(zip(ItemMark._fields, zip(*marks, strict=True), strict=False))


def _rubric(items: list[list[str]]) -> tuple[tuple[str, ...], ...]:
    """JSON gives lists, with which an equal mark would differ."""
    return tuple(map(tuple, items)) if items else ()


# Most texts recur on every sheet, so a class's marks share one copy of each.
_FROM_JSON: dict[str, Callable[[Any], object]] = {
    "item": Item.named, "label": intern, "verdict": intern, "reason": intern,
    "points": _fraction, "max_points": _fraction, "rubric": _rubric,
}  # fmt: skip


def _marks(columns: MarkColumns) -> list[ItemMark]:
    """Converted a field at a time, which is twice as fast as a mark at a time."""
    converted = (map(_FROM_JSON[name], own) if name in _FROM_JSON else own for name, own in columns.items())
    return list(map(ItemMark, *converted))
