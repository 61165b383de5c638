"""Personal links to the server. Each is derived from the course's secret, so none is stored."""

import hmac
import re
from pathlib import Path

from autograder.course.course import Course
from autograder.errors import AutograderError
from autograder.record.database import now
from autograder.record.students import Student
from autograder.tables import write_csv

DEFAULT_PORT = 8000
INSTRUCTOR = 0
"""Stands in a token where a student's key would."""

_TOKEN = re.compile(r"([0-9]{1,12})-[0-9a-f]{40}")
_BASE_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[\w.~-]+)*", re.ASCII)


def link(course: Course, student: Student | None, base_url: str = "") -> str:
    """The student's link, or with None the instructor's. The address is by default the remembered one."""
    base = _checked(base_url) if base_url else remembered_url(course) or f"http://127.0.0.1:{DEFAULT_PORT}"
    return f"{base}/link/{_token(course, student.key if student else INSTRUCTOR)}"


def owner(course: Course, token: str) -> int | None:
    """The key of the student whose token it is, or INSTRUCTOR. None if it is made up or revoked."""
    found = _TOKEN.fullmatch(token)
    return int(found[1]) if found and hmac.compare_digest(token, _token(course, int(found[1]))) else None


def revoke(course: Course, student: Student | None) -> None:
    """End the link, and those of records merged into the student. `link` then gives a new one."""
    directory = course.directory()
    own = [
        key
        for key, each in directory.students.items()
        if student and directory.person(each).key == student.key
    ]
    with course.record.transaction():
        for key in own if student else [None]:
            course.record.insert("revocations", at=now(), student=key)


def remembered_url(course: Course) -> str:
    """The address at which students reach the server, or nothing if none was ever given."""
    return next((url for (url,) in course.record.rows("SELECT url FROM server")), "")


def write_links(course: Course, base_url: str = "") -> Path:
    """Write private/links.csv for a mail merge, and remember the address."""
    with course.taking_turns():
        if base_url:
            course.record.rows("INSERT OR REPLACE INTO server VALUES (1, ?)", _checked(base_url))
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
