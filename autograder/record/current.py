"""The newest grades again, as rows that a page can search and count without opening each grade."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from autograder.record.database import Record, slots
from autograder.record.items import Item

if TYPE_CHECKING:
    from autograder.record.results import Grade, ItemMark

_fraction = lru_cache(4096)(Fraction)
_text = lru_cache(4096)(lambda ratio: str(Fraction(*ratio)))


class Total(NamedTuple):
    """A grade without its marks. `points` is None where there is no result."""

    run: int
    status: str
    points: Fraction | None
    max_points: Fraction
    days_late: int
    version: str
    has_marks: bool


class Row(NamedTuple):
    """One student's mark for one item."""

    student: int
    answer: str
    verdict: str
    points: Fraction
    max_points: Fraction
    marker: str


class Place(NamedTuple):
    """How many students have a mark for an item, and which of them come just before and after one."""

    students: int
    previous: int | None
    following: int | None


def replace(record: Record, assessment: int, run: int, grades: Iterable["Grade"]) -> None:
    for grade in grades:
        own, points = (assessment, grade.student), grade.points
        sums = None if points is None else str(points), str(grade.max_points)
        total = run, grade.status, *sums, grade.days_late, grade.version, bool(grade.marks)
        record.rows(f"INSERT OR REPLACE INTO totals VALUES (?, ?, {slots(total)})", *own, *total)
        record.rows("DELETE FROM marks WHERE assessment = ? AND student = ?", *own)
        rows = [(*own, *_columns(mark)) for mark in grade.marks] if points is not None else []
        record.many("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def totals(record: Record, assessment: int | None) -> dict[int, Total]:
    rows = record.rows(
        f"SELECT student, {', '.join(Total._fields)} FROM totals WHERE assessment = ?", assessment
    )
    return {
        student: Total(run, status, points and _fraction(points), _fraction(most), *rest)
        for student, run, status, points, most, *rest in rows
    }


def students_by_item(record: Record, assessment: int | None) -> dict[Item, int]:
    """How many students have a mark for each item."""
    rows = record.rows("SELECT item, count(*) FROM marks WHERE assessment = ? GROUP BY item", assessment)
    return {Item.named(item): count for item, count in rows}


def place_among(record: Record, assessment: int | None, item: Item, student: int) -> Place:
    sql = (
        "SELECT count(*), max(student) FILTER (WHERE student < ?3), min(student) FILTER (WHERE student > ?3) "
        "FROM marks INDEXED BY marks_of WHERE assessment = ?1 AND item = ?2"
    )
    return Place(*record.rows(sql, assessment, item, student)[0])


def label(record: Record, assessment: int | None, item: Item) -> str:
    """The item's label on one of the sheets."""
    sql = "SELECT label FROM marks INDEXED BY marks_of WHERE assessment = ? AND item = ? LIMIT 1"
    return record.value(sql, assessment, item, default="")


def rows_of(record: Record, assessment: int | None, item: Item) -> list[Row]:
    return _rows(record, "assessment = ? AND item = ?", assessment, item)


def with_same_question(record: Record, assessment: int | None, student: int, item: Item) -> list[Row]:
    """The marks of all who had this student's very question, and seem to have written the same."""
    own = "SELECT likeness FROM marks WHERE assessment = ?1 AND item = ?2 AND student = ?3 AND likeness != ''"
    return _rows(record, f"assessment = ?1 AND item = ?2 AND likeness = ({own})", assessment, item, student)


def points_and_answers(record: Record, assessment: int | None) -> dict[int, dict[str, tuple[Fraction, str]]]:
    """By student and item, in no particular order. Those without a result have none."""
    found: dict[int, dict[str, tuple[Fraction, str]]] = defaultdict(dict)
    sql = "SELECT student, item, points, answer FROM marks WHERE assessment = ?"
    for student, item, points, answer in record.rows(sql, assessment):
        found[student][item] = _fraction(points), answer
    return found


def credited_scans(record: Record, assessment: int | None) -> set[tuple[int, Item]]:
    """The students and items whose scanned answers earn credit by themselves. Only those are like no other."""
    sql = "SELECT student, item FROM marks WHERE assessment = ? AND likeness = '' AND verdict IN (?, ?)"
    rows = record.rows(sql, assessment, "correct", "follow-through")
    return {(student, Item.named(item)) for student, item in rows}


def kept_lines(record: Record, assessment: int | None, release: str) -> dict[int, bytes]:
    """Each student's lines of marks.csv, if this release of the program wrote them for their newest grade."""
    sql = "SELECT student, lines FROM csv_lines JOIN totals USING (assessment, student, run)"
    return dict(record.rows(f"{sql} WHERE assessment = ? AND release = ?", assessment, release))


def keep_lines(record: Record, assessment: int, release: str, new: Mapping[int, tuple[int, bytes]]) -> None:
    """`new` holds each student's lines, after the run whose grade they show."""
    rows = [(assessment, student, run, release, lines) for student, (run, lines) in new.items()]
    with record.transaction():
        record.many("INSERT OR REPLACE INTO csv_lines VALUES (?, ?, ?, ?, ?)", rows)


def _rows(record: Record, condition: str, *values: object) -> list[Row]:
    rows = record.rows(
        f"SELECT {', '.join(Row._fields)} FROM marks INDEXED BY marks_of WHERE {condition}", *values
    )
    return [
        Row(student, answer, verdict, _fraction(points), _fraction(most), marker)
        for student, answer, verdict, points, most, marker in sorted(rows)
    ]


def _columns(mark: "ItemMark") -> tuple[str, ...]:
    points = _stored(mark.points), _stored(mark.max_points)
    return mark.item, mark.label, _likeness(mark), mark.answer, mark.verdict, *points, mark.marker


def _likeness(mark: "ItemMark") -> str:
    """Equal for equal answers to the same question, and empty for an answer that is like no other."""
    return (
        mark.question and f"{mark.question}{crc32(' '.join(mark.answer.split()).encode(errors='replace')):x}"
    )


def _stored(points: Fraction) -> str:
    return _text(points.as_integer_ratio())
