"""Students' standing factors on time limits."""

from collections.abc import Sequence

from autograder.record import decisions
from autograder.record.database import Record, now, slots
from autograder.record.online import Step


def factors(
    record: Record, assessment: int | None = None, students: Sequence[int] | None = None
) -> dict[int, float]:
    """Those above 1, by student. One that was lowered still holds for an assessment that was begun under it."""
    start = "SELECT min(key) FROM visits WHERE assessment = ? AND visits.student = accommodations.student AND kind = ?"
    chosen = "" if students is None else f"WHERE student IN ({slots(students)})"
    sql = f"SELECT student, factor, newest_visit < ({start}) FROM accommodations {chosen} ORDER BY key"
    rows = record.rows(sql, assessment, Step.START, *students or ())
    current = {student: factor for student, factor, _ in rows}
    at_start = {student: factor for student, factor, is_earlier in rows if is_earlier}
    found = {student: max(factor, at_start.get(student, 1)) for student, factor in current.items()}
    return {student: factor for student, factor in found.items() if factor > 1}


def add(record: Record, student: int, factor: float, author: str = "") -> None:
    with record.transaction():
        newest = record.value("SELECT max(key) FROM visits", default=0)
        about = {"at": now(), "author": author or decisions.user(), "newest_visit": newest}
        record.insert("accommodations", student=student, factor=factor, **about)
