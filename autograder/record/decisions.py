"""What people decided. Nothing is erased: a decision is undone by a later one."""

import getpass
import json
from enum import StrEnum
from typing import Any, NamedTuple

from autograder.record.database import Record, now, to_json


class Act(StrEnum):
    """What a decision does, with the fields of its data."""

    MARK = "mark"  # share of the points; answer and variant, as they stood; through, the last submission
    READ = "read"  # reading; answer and variant, as they stood
    DROP = "drop"
    GIVE = "give"
    EXTEND = "extend"  # until; minutes
    EXCUSE = "excuse"
    LATE = "late"  # use; days; through, the last submission that it covers
    VOID = "void"  # source
    ASSIGN = "assign"  # submissions; version
    HEADING = "heading"  # heading, which stands for the item, or for nothing
    IGNORE = "ignore"  # case; submissions
    DISPUTE = "dispute"  # deadline
    SETTLE = "settle"  # dispute; upheld
    ACCEPT = "accept"
    RELEASE = "release"
    UNDO = "undo"  # decision


class Decision(NamedTuple):
    key: int
    at: str
    act: Act
    student: int | None
    item: str
    data: dict[str, Any]
    reason: str
    author: str


def user() -> str:
    """Who is at the keyboard, for decisions that name no author."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "instructor"


def load(record: Record, assessment: int | None, students: list[int] | None = None) -> list[Decision]:
    """All decisions, or those about these students or about nobody in particular, oldest first."""
    sql = "SELECT key, at, kind, student, item, data, reason, author FROM decisions WHERE assessment = ?"
    if students is not None:
        sql += f" AND (student IS NULL OR student IN ({', '.join('?' * len(students))}))"
    return [
        Decision(key, at, Act(act), student, item, json.loads(data), reason, author)
        for key, at, act, student, item, data, reason, author in record.rows(
            f"{sql} ORDER BY key", assessment, *(students or [])
        )
    ]


def in_force(decisions: list[Decision]) -> list[Decision]:
    undone = {decision.data["decision"] for decision in decisions if decision.act is Act.UNDO}
    return [decision for decision in decisions if decision.key not in undone and decision.act is not Act.UNDO]


def open_disputes(standing: list[Decision]) -> list[Decision]:
    """The requests for a regrade that none of these decisions settles."""
    settled = {d.data["dispute"] for d in standing if d.act is Act.SETTLE}
    return [d for d in standing if d.act is Act.DISPUTE and d.key not in settled]


def voided(record: Record, assessment: int | None) -> dict[int, int]:
    """The imports that no longer count, each with the decision that voided it."""
    return {d.data["source"]: d.key for d in in_force(load(record, assessment)) if d.act is Act.VOID}


def add(
    record: Record,
    assessment: int,
    act: Act,
    author: str,
    *,
    student: int | None = None,
    item: str = "",
    reason: str = "",
    **data: Any,
) -> int:
    columns = {"kind": act, "student": student, "item": item, "reason": reason, "author": author}
    return record.insert("decisions", assessment=assessment, at=now(), data=to_json(data), **columns)
