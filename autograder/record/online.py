"""What students did on the server: when they started and handed in, and what their boxes hold."""

from enum import StrEnum
from typing import NamedTuple

from autograder.record.database import Record
from autograder.record.students import Student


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


def records_of(record: Record, key: int) -> list[Student]:
    """One person's records, without their aliases: first the one that the others were merged into."""
    family = """
        WITH RECURSIVE family (key) AS (
            SELECT ? UNION SELECT merged_into FROM students JOIN family USING (key)
            UNION SELECT students.key FROM students JOIN family ON merged_into = family.key
        ) SELECT students.* FROM family JOIN students USING (key) ORDER BY merged_into IS NOT NULL, key"""
    return [Student(*row) for row in record.rows(family, key)]


def visits(record: Record, assessment: int | None, student: int) -> list[Visit]:
    sql = "SELECT student, at, kind, sheet, newest_decision FROM visits WHERE assessment = ? AND student = ?"
    return [Visit(*row) for row in record.rows(f"{sql} ORDER BY key", assessment, student)]


def add_visit(record: Record, assessment: int, visit: Visit) -> None:
    record.insert("visits", assessment=assessment, **visit._asdict())


def boxes(record: Record, assessment: int | None, student: int) -> list[Box]:
    sql = "SELECT item, variant, text, edited, at FROM boxes WHERE assessment = ? AND student = ?"
    return [Box(*row) for row in record.rows(sql, assessment, student)]


def put_boxes(record: Record, assessment: int, student: int, new: list[Box]) -> None:
    sql = "INSERT OR REPLACE INTO boxes VALUES (?, ?, ?, ?, ?, ?, ?)"
    record.many(sql, [(assessment, student, *box) for box in new])
