"""Who decided what, and in which words, without loading every decision."""

from collections.abc import Sequence
from typing import NamedTuple

from autograder.record.database import Record, slots, to_json
from autograder.record.decisions import IS_UNDONE, Comment, HandMark, Reading
from autograder.record.items import Item


class Action(NamedTuple):
    """The decisions from `first` to `last`, which were made together. The other fields are the first one's."""

    first: int
    last: int
    is_for_others_too: bool
    at: str
    kind: str
    student: int | None
    item: str
    reason: str
    author: str
    staff: int | None
    is_undone: bool


def actions(record: Record, assessment: int | None) -> list[Action]:
    """Newest first. Undoings show only in what they undid."""
    several = (
        "SELECT one.key, max(other.key), max(other.student IS NOT one.student) FROM decisions AS other "
        "JOIN decisions AS one ON other.made_with = one.key WHERE other.assessment = ? GROUP BY one.key"
    )
    rest = {first: more for first, *more in record.rows(several, assessment)}
    sql = f"SELECT key, at, kind, student, item, reason, author, staff, {IS_UNDONE} FROM decisions"
    rows = record.rows(f"{sql} WHERE assessment = ? AND made_with IS NULL AND undoes IS NULL", assessment)
    return [Action(key, *rest.get(key, (key, False)), *row) for key, *row in sorted(rows, reverse=True)]


def answers_marked(record: Record, assessment: int | None) -> list[tuple[str, int, str]]:
    """Each author, how many answers they marked or read, and when they last did."""
    return record.rows(
        "SELECT author, count(DISTINCT student || ' ' || item), max(at) FROM decisions "
        f"WHERE assessment = ? AND kind IN (?, ?) AND NOT {IS_UNDONE} GROUP BY author ORDER BY 2 DESC",
        assessment,
        HandMark.kind,
        Reading.kind,
    )


def comments(record: Record, assessment: int | None, item: Item, most: int) -> list[str]:
    """Those that were made on the item, the commonest first."""
    kinds: Sequence[str] = HandMark.kind, Comment.kind
    rows = record.rows(
        f"SELECT reason FROM decisions WHERE assessment = ? AND item = ? AND kind IN ({slots(kinds)}) "
        f"AND reason != '' AND NOT {IS_UNDONE} GROUP BY reason ORDER BY count(*) DESC, max(key) DESC LIMIT ?",
        *(assessment, item, *kinds, most),
    )
    return [reason for (reason,) in rows]


def students_given(record: Record, assessment: int | None, item: Item, id: str) -> set[int]:
    """Those who were ever given this item of a rubric."""
    sql = "SELECT student FROM decisions WHERE assessment = ? AND item = ? AND kind = ? AND instr(data, ?)"
    return {student for (student,) in record.rows(sql, assessment, item, HandMark.kind, f"[{to_json(id)},")}
