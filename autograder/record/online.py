"""What students did on the server: when they started and handed in, and what their boxes hold."""

from enum import StrEnum
from typing import Literal, NamedTuple

from autograder.record.database import Record, now

Address = Literal["public", "local"]


class Step(StrEnum):
    START = "start"
    HAND_IN = "hand-in"
    SOLUTION = "solution"


class Visit(NamedTuple):
    student: int
    at: str
    kind: str
    sheet: str
    newest_decision: int


class Box(NamedTuple):
    """`edited` orders a student's edits, whichever arrives first. `at` is when the server took it."""

    item: str
    variant: str
    text: str
    edited: int
    at: str


def visits(record: Record, assessment: int | None, student: int) -> list[Visit]:
    sql = "SELECT student, at, kind, sheet, newest_decision FROM visits WHERE assessment = ? AND student = ?"
    return [Visit(*row) for row in record.rows(f"{sql} ORDER BY key", assessment, student)]


def visits_of_class(record: Record, assessment: int | None) -> dict[int, list[Visit]]:
    sql = "SELECT student, at, kind, sheet, newest_decision FROM visits WHERE assessment = ? ORDER BY key"
    found: dict[int, list[Visit]] = {}
    for row in record.rows(sql, assessment):
        found.setdefault(row[0], []).append(Visit(*row))
    return found


def add_visit(record: Record, assessment: int, visit: Visit) -> None:
    record.insert("visits", assessment=assessment, **visit._asdict())


def boxes(record: Record, assessment: int | None, student: int) -> list[Box]:
    sql = "SELECT item, variant, text, edited, at FROM boxes WHERE assessment = ? AND student = ?"
    return [Box(*row) for row in record.rows(sql, assessment, student)]


def put_boxes(record: Record, assessment: int, student: int, new: list[Box]) -> None:
    sql = "INSERT OR REPLACE INTO boxes VALUES (?, ?, ?, ?, ?, ?, ?)"
    record.many(sql, [(assessment, student, *box) for box in new])


def url(record: Record, which: Address) -> str:
    return record.value("SELECT url FROM server WHERE key = ?", which, default="")


def set_url(record: Record, which: Address, new: str) -> None:
    record.rows("INSERT OR REPLACE INTO server VALUES (?, ?)", which, new)


def revocations(record: Record, student: int) -> int:
    return record.value("SELECT count(*) FROM revocations WHERE student = ?", student, default=0)


def add_revocation(record: Record, student: int) -> None:
    record.insert("revocations", at=now(), student=student)


def handed_in(record: Record, assessment: int | None) -> dict[int, int]:
    """For each student who has handed in, the newest decision at the time when they last did."""
    sql = (
        "SELECT student, max(newest_decision) FROM visits WHERE assessment = ? AND kind = ? GROUP BY student"
    )
    return dict(record.rows(sql, assessment, Step.HAND_IN))
