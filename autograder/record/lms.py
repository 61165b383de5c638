"""The LMS that the course is connected to: its registration, its courses, and who is who in them."""

import json
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from autograder.record.database import Record, now, slots, to_json


class Invitation(NamedTuple):
    """Lets an administrator of the LMS at `site` register it, once."""

    token: str
    site: str
    expires: float
    platform: int | None = None


class Platform(NamedTuple):
    """`site` is where people open the LMS, which for a hosted one is none of the other addresses."""

    site: str
    issuer: str
    client_id: str
    login_url: str
    keys_url: str
    token_url: str
    token_audience: str
    key: int = 0


class LmsCourse(NamedTuple):
    """A course from which a teacher has launched. Nobody gets in from it until it is confirmed."""

    platform: int
    deployment: str
    context: str
    title: str
    asked_by: str
    roster_url: str
    columns_url: str
    scopes: str
    confirmed: bool = False
    roster_at: str = ""
    roster_fault: str = ""
    columns_fault: str = ""
    key: int = 0


class LmsRole(StrEnum):
    TEACHER = "teacher"
    ASSISTANT = "assistant"
    STUDENT = "student"
    TEST_STUDENT = "test student"
    OTHER = "other"


class Member(NamedTuple):
    """`listed_as` is their role in the LMS's last roster, and `staff_role` what their last launch gave them."""

    lms_course: int
    user: str
    name: str
    sort_name: str
    identifiers: dict[str, str]
    listed_as: LmsRole | None = None
    student: int | None = None
    staff: int | None = None
    staff_role: str = ""
    key: int = 0


def private_key(record: Record) -> str:
    return record.value("SELECT private_key FROM lms_tool", default="")


def set_private_key(record: Record, key: str) -> None:
    record.insert("lms_tool", private_key=key)


def invitations(record: Record) -> list[Invitation]:
    return [Invitation(*row) for row in record.rows("SELECT * FROM lms_invitations ORDER BY expires")]


def put_invitation(record: Record, invitation: Invitation) -> None:
    record.rows("INSERT OR REPLACE INTO lms_invitations VALUES (?, ?, ?, ?)", *invitation)


def withdraw_invitations(record: Record) -> None:
    record.rows("DELETE FROM lms_invitations")


def platforms(record: Record) -> dict[int, Platform]:
    return {row[-1]: Platform(*row) for row in record.rows("SELECT * FROM lms_platforms ORDER BY key")}


def put_platform(record: Record, platform: Platform) -> int:
    """A second registration with the same issuer and client id corrects the first."""
    return _put(record, "lms_platforms", platform._asdict(), "issuer, client_id")


def courses(record: Record) -> list[LmsCourse]:
    return [LmsCourse(*row) for row in record.rows("SELECT * FROM lms_courses ORDER BY key")]


def add_course(record: Record, course: LmsCourse) -> int:
    return _put(record, "lms_courses", course._asdict(), "platform, deployment, context")


def change_course(record: Record, key: int, **columns: object) -> None:
    changes = ", ".join(f"{name} = ?" for name in columns)
    record.rows(f"UPDATE lms_courses SET {changes} WHERE key = ?", *columns.values(), key)


def note_roster(record: Record, key: int) -> None:
    change_course(record, key, roster_at=now(), roster_fault="")


def members(record: Record, lms_course: int) -> dict[str, Member]:
    rows = record.rows("SELECT * FROM lms_members WHERE lms_course = ? ORDER BY key", lms_course)
    return {member.user: member for member in map(_member, rows)}


def member(record: Record, lms_course: int, user: str) -> Member | None:
    rows = record.rows("SELECT * FROM lms_members WHERE lms_course = ? AND user = ?", lms_course, user)
    return next(map(_member, rows), None)


def put_members(record: Record, changed: Iterable[Member]) -> None:
    for each in changed:
        columns = each._asdict() | {"identifiers": to_json(each.identifiers)}
        _put(record, "lms_members", columns, "lms_course, user")


def move_members(record: Record, old_student: int, new_student: int) -> None:
    record.rows("UPDATE lms_members SET student = ? WHERE student = ?", new_student, old_student)


def use_nonce(record: Record, nonce: str, expires: float, time: float) -> bool:
    """False if it was used before. One that has expired is refused for that, and so can be forgotten."""
    with record.transaction():
        record.rows("DELETE FROM lms_nonces WHERE expires < ?", time)
        return bool(record.rows("INSERT OR IGNORE INTO lms_nonces VALUES (?, ?) RETURNING 1", nonce, expires))


def _put(record: Record, table: str, columns: dict[str, Any], unique: str) -> int:
    del columns["key"]
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
    sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({slots(list(columns))})"
    sql += f" ON CONFLICT ({unique}) DO UPDATE SET {updates} RETURNING key"
    key: int = record.rows(sql, *columns.values())[0][0]
    return key


def _member(row: tuple[Any, ...]) -> Member:
    found = Member(*row)
    return found._replace(identifiers=json.loads(row[4]), listed_as=row[5] and LmsRole(row[5]))
