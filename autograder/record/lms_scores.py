"""The columns of the LMS's gradebook, and each score that was sent to one or waits to be."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from autograder.record.database import Record, now


class State(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    REFUSED = "refused"
    """It is tried again, more and more rarely."""
    DIFFERS = "differs"
    """The LMS has a grade that did not come from here. It stays until the instructor says otherwise."""
    WITHDRAWN = "withdrawn"


class Score(NamedTuple):
    """`run` stored the grade that it comes from. A try is counted before it is made."""

    key: int
    gradebook_column: int
    member: int
    run: int
    points: float
    max_points: float
    state: State
    reason: str
    at: str
    tries: int
    next_try: float
    overwrites: bool
    is_final: bool
    """False for the points that a student was told before the release."""


class Cell(NamedTuple):
    """One student's place in one column, with the run of their newest grade and their newest score."""

    column: int
    member: int
    student: int
    run: int | None
    score: Score | None


class Addressed(NamedTuple):
    score: Score
    url: str
    user: str


_UNSENT = "state IN ('waiting', 'refused', 'differs')"
_CELLS = """
    SELECT c.key, m.key, m.student,
        (SELECT max(run) FROM grades JOIN runs ON runs.key = run WHERE student = m.student AND assessment = ?2)
        AS newest, s.*
    FROM lms_columns c JOIN lms_courses ON lms_courses.key = c.lms_course
    JOIN lms_members m ON m.lms_course = c.lms_course
    LEFT JOIN lms_scores s
        ON s.key = (SELECT max(key) FROM lms_scores WHERE gradebook_column = c.key AND member = m.key)
    WHERE c.assessment = ?1 AND NOT c.gone AND confirmed AND m.student IS NOT NULL"""


def note_launched_column(record: Record, lms_course: int, url: str, assessment: str) -> None:
    """Most launches tell nothing new, and then write nothing."""
    known = "SELECT 1 FROM lms_columns WHERE lms_course = ? AND url = ? AND assessment = ? AND NOT gone"
    if not record.rows(known, lms_course, url, assessment):
        record.rows(
            "INSERT INTO lms_columns (lms_course, url, assessment) VALUES (?1, ?2, ?3) "
            "ON CONFLICT (lms_course, url) DO UPDATE SET assessment = ?3, gone = 0",
            lms_course, url, assessment,
        )  # fmt: skip


def note_listed_columns(record: Record, lms_course: int, tags: Mapping[str, str]) -> None:
    """A tag names an assessment. It overrules what a launch said only when it changes."""
    with record.transaction():
        record.rows("UPDATE lms_columns SET gone = 1 WHERE lms_course = ? AND tag IS NOT NULL", lms_course)
        record.many(
            "INSERT INTO lms_columns (lms_course, url, assessment, tag) VALUES (?1, ?2, ?3, ?3) "
            "ON CONFLICT (lms_course, url) DO UPDATE SET assessment = iif(tag != ?3, ?3, assessment), tag = ?3, "
            "gone = 0",
            [(lms_course, url, tag) for url, tag in tags.items()],
        )


def stamp(record: Record, assessment: str, key: int | None) -> tuple[object, ...]:
    """It changes when the assessment gets another decision or column, or the LMS another student."""
    sql = """SELECT (SELECT max(key) FROM decisions WHERE assessment = ?2), (SELECT count(student) FROM lms_members),
        (SELECT group_concat(key) FROM lms_columns WHERE assessment = ?1 AND NOT gone)"""
    return tuple(record.rows(sql, assessment, key)[0])


def newest_run(record: Record) -> int:
    return record.value("SELECT max(key) FROM runs", default=0)


def cells(record: Record, assessment: str, key: int | None) -> list[Cell]:
    return [_cell(*row) for row in record.rows(_CELLS, assessment, key)]


def unsettled_cells(
    record: Record, assessment: str, key: int | None, released: bool, since: int
) -> list[Cell]:
    """Those with a grade from after the run `since`, but for those to which it has been sent."""
    if not record.rows("SELECT 1 FROM runs WHERE key > ? AND assessment = ? LIMIT 1", since, key):
        return []
    sql = f"{_CELLS} AND newest > ?4 AND (s.state IS NOT 'sent' OR s.run != newest OR s.is_final != ?3)"
    return [_cell(*row) for row in record.rows(sql, assessment, key, released, since)]


def add(record: Record, cell: Cell, points: float, max_points: float, is_final: bool) -> None:
    place = {"gradebook_column": cell.column, "member": cell.member, "run": cell.run}
    record.insert("lms_scores", **place, points=points, max_points=max_points, is_final=is_final, at=now())


def confirm(record: Record, score: Score, run: int | None, is_final: bool) -> None:
    """The score is also that of a later grade."""
    record.rows("UPDATE lms_scores SET run = ?, is_final = ? WHERE key = ?", run, is_final, score.key)


def next_to_send(record: Record, lms_course: int, time: float, assessments: list[str]) -> Addressed | None:
    """One that keeps failing goes behind the others. None goes to a column that now has another assessment."""
    rows = record.rows(
        "SELECT s.*, url, user FROM lms_scores s INDEXED BY lms_scores_to_send "
        "JOIN lms_columns c ON c.key = gradebook_column JOIN lms_members m ON m.key = member "
        "JOIN runs ON runs.key = run JOIN assessments a ON a.key = runs.assessment AND salt = c.assessment "
        "WHERE state IN ('waiting', 'refused') AND next_try <= ? AND c.lms_course = ? AND NOT gone "
        f"AND student IS NOT NULL AND salt IN ({', '.join('?' * len(assessments))}) "
        "ORDER BY next_try, s.key LIMIT 1",
        time, lms_course, *assessments,
    )  # fmt: skip
    return Addressed(_score(*rows[0][:-2]), *rows[0][-2:]) if rows else None


def offered(record: Record, score: Score) -> list[Score]:
    """The scores for the same student and column that may have reached the LMS."""
    sql = "SELECT * FROM lms_scores WHERE gradebook_column = ? AND member = ? AND (tries OR state = 'sent')"
    return [_score(*row) for row in record.rows(sql, score.gradebook_column, score.member)]


def count_try(record: Record, score: Score) -> None:
    record.rows("UPDATE lms_scores SET tries = tries + 1 WHERE key = ?", score.key)


def set_state(record: Record, score: Score, state: State, reason: str = "", next_try: float = 0) -> None:
    sql = f"UPDATE lms_scores SET state = ?, reason = ?, next_try = ?, at = ? WHERE key = ? AND {_UNSENT}"
    record.rows(sql, state, reason, next_try, now(), score.key)


def withdraw(record: Record, score: Score) -> None:
    """Unless it has been sent."""
    set_state(record, score, State.WITHDRAWN)


def try_again(record: Record, score: Score, *, overwrite: bool = False) -> None:
    sql = f"UPDATE lms_scores SET state = 'waiting', next_try = 0, overwrites = ? WHERE key = ? AND {_UNSENT}"
    record.rows(sql, overwrite, score.key)


def _cell(column: int, member: int, student: int, run: int | None, *score: Any) -> Cell:
    return Cell(column, member, student, run, _score(*score) if score[0] else None)


def _score(*row: Any) -> Score:
    return Score(*row)._replace(state=State(row[6]))
