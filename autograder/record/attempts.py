"""What students checked before the end, and what they were told. The answers themselves are submissions."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from autograder.record.database import Record, slots, to_json
from autograder.record.issued import VariantId
from autograder.record.students import Standing


class Told(NamedTuple):
    verdict: str
    mistake: str = ""


class Check(NamedTuple):
    """One press of a problem's button. `told` has every step that is marked by machine, blank ones too."""

    submission: int
    student: int
    variant: VariantId
    uses_try: bool
    is_last: bool
    """It finished the problem, so the student may have seen the solution for these numbers."""
    told: dict[str, Told]


_CHECKS = "SELECT submission, student, holder, name, generation, uses_try, is_last, told FROM checks"


def checks(record: Record, assessment: int | None, students: Sequence[int]) -> list[Check]:
    """Oldest first."""
    return _select(record, f"assessment = ? AND student IN ({slots(students)})", assessment, *students)


def checks_since(record: Record, assessment: int | None, submission: int) -> list[Check]:
    return _select(record, "+assessment = ? AND submission > ?", assessment, submission)


def add_check(record: Record, assessment: int, check: Check) -> None:
    submission, student, variant, uses_try, is_last, told = check
    row = submission, assessment, student, *variant, uses_try, is_last, to_json(told)
    record.rows(f"INSERT INTO checks VALUES ({slots(row)})", *row)


def generations(record: Record, assessment: int | None, current: VariantId) -> range:
    """Those that count: the current one, and all from which the student went on to it with new numbers."""
    sql = "SELECT generation FROM restarts WHERE assessment = ? AND holder = ? AND name = ?"
    asked_for, first = {each for (each,) in record.rows(sql, assessment, *current[:2])}, current.generation
    while first in asked_for:
        first -= 1
    return range(first, current.generation + 1)


def add_restart(record: Record, assessment: int, variant: VariantId) -> None:
    record.insert("restarts", assessment=assessment, **variant._asdict())


def with_same_data(
    record: Record, assessment: int | None, variant: VariantId, names: Sequence[str]
) -> set[VariantId]:
    """The variants under these names that have this one's data, and so its solution. It is among them."""
    data = "json_extract(data, '$.given')"
    own = f"SELECT {data} FROM variants WHERE assessment = ? AND holder = ? AND name = ? AND generation = ?"
    sql = f"SELECT holder, name, generation FROM variants WHERE assessment = ? AND name IN ({slots(names)})"
    return {
        VariantId(*row)
        for row in record.rows(f"{sql} AND {data} = ({own})", assessment, *names, assessment, *variant)
    }


def lacks_sheets(record: Record, assessment: int | None) -> bool:
    """Whether someone in the class has no sheet of their own yet."""
    own = "SELECT 1 FROM sheets WHERE assessment = ? AND holder = 'student:' || students.key"
    sql = f"SELECT 1 FROM students WHERE standing != ? AND NOT EXISTS ({own}) LIMIT 1"
    return bool(record.rows(sql, Standing.LEFT, assessment))


def _select(record: Record, condition: str, *values: object) -> list[Check]:
    rows = record.rows(f"{_CHECKS} WHERE {condition} ORDER BY submission", *values)
    return [
        Check(submission, student, VariantId(*variant), bool(uses_try), bool(is_last), _told(told))
        for submission, student, *variant, uses_try, is_last, told in rows
    ]


def _told(text: str) -> dict[str, Told]:
    return {step: Told(*each) for step, each in json.loads(text).items()}
