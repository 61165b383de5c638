"""The people who teach the course. Each signs in with a link of their own."""

import hmac
import secrets
from enum import StrEnum
from typing import NamedTuple

from autograder.record.database import Record


class Role(StrEnum):
    INSTRUCTOR = "instructor"
    MARKER = "marker"


class Staff(NamedTuple):
    key: int
    name: str
    role: Role
    token: str


def load(record: Record) -> list[Staff]:
    """Those who have not been removed, oldest first."""
    rows = record.rows("SELECT key, name, role, token FROM staff WHERE token IS NOT NULL ORDER BY key")
    return [Staff(key, name, Role(role), token) for key, name, role, token in rows]


def first_instructor(record: Record) -> Staff:
    """A course gets one as soon as one is needed."""
    with record.transaction():
        found = next((each for each in load(record) if each.role is Role.INSTRUCTOR), None)
        return found or add(record, "Instructor", Role.INSTRUCTOR)


def with_token(record: Record, token: str) -> Staff | None:
    given = token.encode(errors="replace")
    return next((each for each in load(record) if hmac.compare_digest(each.token.encode(), given)), None)


def add(record: Record, name: str, role: Role) -> Staff:
    token = _new_token()
    return Staff(record.insert("staff", name=name, role=role, token=token), name, role, token)


def save(record: Record, member: Staff) -> None:
    record.rows("UPDATE staff SET name = ?, role = ? WHERE key = ?", member.name, member.role, member.key)


def remove(record: Record, member: Staff) -> None:
    record.rows("UPDATE staff SET token = NULL WHERE key = ?", member.key)


def renew_token(record: Record, member: Staff) -> None:
    record.rows("UPDATE staff SET token = ? WHERE key = ? AND token IS NOT NULL", _new_token(), member.key)


def _new_token() -> str:
    """It looks like a student's, so that whatever keeps those out of logs keeps it out too."""
    return f"0-{secrets.token_hex(20)}"
