"""Personal links to the server. Each is derived from the course's secret, so none is stored."""

import hmac
import re
from pathlib import Path
from typing import Literal

from autograder import files
from autograder.course.course import Course
from autograder.errors import AutograderError
from autograder.record.database import now
from autograder.record.students import Student
from autograder.tables import write_csv

Address = Literal["public", "local"]

INSTRUCTOR = 0
"""Stands in a token where a student's key would."""

_DEFAULT_URL = "http://127.0.0.1:8000"
_TOKEN = re.compile(r"([0-9]{1,12})-[0-9a-f]{40}")
_BASE_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[\w.~-]+)*", re.ASCII)


def link(course: Course, student: Student | None, base_url: str = "") -> str:
    """The student's link, or with None the instructor's. The address is by default the remembered one."""
    base = _checked(base_url) if base_url else remembered_url(course) or remembered_url(course, "local")
    return f"{base or _DEFAULT_URL}/link/{_token(course, student.key if student else INSTRUCTOR)}"


def owner(course: Course, token: str) -> int | None:
    """The key of the student whose token it is, or INSTRUCTOR. None if it is made up or revoked."""
    found = _TOKEN.fullmatch(token)
    return int(found[1]) if found and hmac.compare_digest(token, _token(course, int(found[1]))) else None


def revoke(course: Course, student: Student | None) -> None:
    """End the link, and those of records merged into the student. `link` then gives a new one."""
    directory = course.directory()
    keys = directory.records(directory.students[student.key]) if student else [None]
    with course.record.transaction():
        for key in keys:
            course.record.insert("revocations", at=now(), student=key)


def remembered_url(course: Course, which: Address = "public") -> str:
    """The address at which students reach the server, or at which it last listened; else nothing."""
    return next((url for (url,) in course.record.rows("SELECT url FROM server WHERE key = ?", which)), "")


def remember_url(course: Course, base_url: str, which: Address = "public") -> None:
    course.record.rows("INSERT OR REPLACE INTO server VALUES (?, ?)", which, _checked(base_url))


def write_instructor_link(course: Course) -> Path:
    """It waits for no other command, so that a server always starts at once."""
    course.folders.private.mkdir(mode=0o700, exist_ok=True)
    return files.write(course.folders.private / "instructor-link.txt", f"{link(course, None)}\n".encode())


def write_links(course: Course) -> Path:
    """Write private/links.csv for a mail merge."""
    with course.taking_turns():
        rows = [[each.id, each.name, each.email, link(course, each)] for each in course.students()]
        table = write_csv(["student", "name", "email", "url"], rows)
        return course.folders.write(course.folders.private / "links.csv", table)


def _token(course: Course, key: int) -> str:
    [[revoked]] = course.record.rows("SELECT count(*) FROM revocations WHERE student IS ?", key or None)
    return f"{key}-{course.record.keyed_hash('link', key, revoked)[:20].hex()}"


def _checked(base_url: str) -> str:
    if not _BASE_URL.fullmatch(base := base_url.strip().rstrip("/")):
        raise AutograderError(
            f"{base_url!r} is no address for a server. Write it as https://stats.example.edu."
        )
    return base
