"""Whose marks are older than what is on record. Marking one student needs nothing of the others."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from autograder.record.database import Record, to_json


class Basis(NamedTuple):
    """What everyone's marks rest on. While it stays the same, only a student's own changes move theirs."""

    changes: int
    """How many imports and decisions about the whole class there were."""
    merges: int
    settings: str
    roster: int = 0
    code: str = ""
    own_problems: str | None = None
    """Of the course's own problems alone. None in marks of format 1."""
    release: str = ""


def touch(record: Record, assessment: int, students: Iterable[int]) -> None:
    sql = "INSERT INTO changes VALUES (?, ?, 1, 0) ON CONFLICT (assessment, student) DO UPDATE SET made = made + 1"
    record.many(sql, [(assessment, student) for student in students])


def touch_if_active(record: Record, assessment: int, students: Iterable[int]) -> None:
    """Only those of the students who have handed something in, or about whom something was decided."""
    sql = "UPDATE changes SET made = made + 1 WHERE assessment = ? AND student = ?"
    record.many(sql, [(assessment, student) for student in students])


def touch_everyone(record: Record, assessment: int) -> None:
    record.rows("UPDATE assessments SET changes = changes + 1 WHERE key = ?", assessment)


def of_everyone(record: Record, assessment: int | None) -> int:
    return record.value("SELECT changes FROM assessments WHERE key = ?", assessment, default=0)


def made(record: Record, assessment: int | None, student: int) -> int:
    """How often the student was touched. Read it before all else that their marks rest on."""
    sql = "SELECT made FROM changes WHERE assessment = ? AND student = ?"
    return record.value(sql, assessment, student, default=0)


def is_overtaken(record: Record, assessment: int, seen: Mapping[int, int]) -> bool:
    """Whether marks that rest on more than these counts of changes have been stored."""
    sql = "SELECT 1 FROM changes WHERE assessment = ? AND student = ? AND marked > ?"
    return any(record.rows(sql, assessment, *each) for each in seen.items())


def set_marked(record: Record, assessment: int, seen: Mapping[int, int]) -> None:
    sql = "UPDATE changes SET marked = ?3 WHERE assessment = ?1 AND student = ?2 AND marked < ?3"
    record.many(sql, [(assessment, *each) for each in seen.items()])


def unmarked(record: Record, assessment: int | None) -> list[int]:
    sql = "SELECT student FROM changes WHERE assessment = ? AND made > marked"
    return [student for (student,) in record.rows(sql, assessment)]


def is_unmarked(record: Record, assessment: int | None, students: Iterable[int]) -> bool:
    sql = "SELECT 1 FROM changes WHERE assessment = ? AND student = ? AND made > marked"
    return any(record.rows(sql, assessment, student) for student in students)


def basis(record: Record, assessment: int | None) -> Basis | None:
    """That on which the whole class was last marked, if it ever was."""
    rows = record.rows("SELECT basis FROM assessments WHERE key = ? AND basis IS NOT NULL", assessment)
    return Basis(*json.loads(rows[0][0])) if rows else None


def set_basis(record: Record, assessment: int, new: Basis) -> None:
    record.rows(
        "UPDATE assessments SET basis = ?2 WHERE key = ?1 AND basis IS NOT ?2", assessment, to_json(new)
    )
