"""Personal links to the server. A student's is derived from the course's secret, so it is not stored."""

import hmac
import re
from pathlib import Path

from autograder import files
from autograder.course.course import Course
from autograder.errors import AutograderError
from autograder.record import online, staff, students
from autograder.record.online import Address
from autograder.record.staff import Staff
from autograder.record.students import Student
from autograder.tables import write_csv

_DEFAULT_URL = "http://127.0.0.1:8000"
_TOKEN = re.compile(r"([0-9]{1,12})-[0-9a-f]{40}")
_BASE_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[\w.~-]+)*", re.ASCII)


def link(course: Course, person: Student | Staff, base_url: str = "") -> str:
    """The address is by default the remembered one."""
    base = _checked(base_url) if base_url else remembered_url(course) or remembered_url(course, "local")
    return f"{base or _DEFAULT_URL}/link/{token(course, person)}"


def token(course: Course, person: Student | Staff) -> str:
    return person.token if isinstance(person, Staff) else _token(course, person.key)


def owner(course: Course, token: str) -> Student | Staff | None:
    """The person whose token it is. None if it is made up or revoked."""
    records = student_records(course, token)
    return records[0] if records else staff_member(course, token)


def staff_member(course: Course, token: str) -> Staff | None:
    return staff.with_token(course.record, token) if _TOKEN.fullmatch(token) else None


def student_records(course: Course, token: str) -> list[Student]:
    """Those of the student whose token it is, if it is a student's."""
    found = _TOKEN.fullmatch(token)
    if found and hmac.compare_digest(token, _token(course, key := int(found[1]))):
        return students.records_of(course.record, key)
    return []


def revoke(course: Course, person: Student | Staff) -> None:
    """End the link, and those of records merged into a student. `link` then gives a new one."""
    with course.record.transaction():
        if isinstance(person, Staff):
            staff.renew_token(course.record, person)
        else:
            for record in students.records_of(course.record, person.key):
                online.add_revocation(course.record, record.key)


def remembered_url(course: Course, which: Address = "public") -> str:
    """The address at which students reach the server, or at which it last listened; else nothing."""
    return online.url(course.record, which)


def remember_url(course: Course, base_url: str, which: Address = "public") -> None:
    online.set_url(course.record, which, _checked(base_url))


def write_instructor_link(course: Course) -> Path:
    """It waits for no other command, so that a server always starts at once."""
    course.folders.private.mkdir(mode=0o700, exist_ok=True)
    url = link(course, staff.first_instructor(course.record))
    return files.write(course.folders.private / "instructor-link.txt", f"{url}\n".encode())


def write_links(course: Course) -> Path:
    """Write private/links.csv for a mail merge."""
    with course.taking_turns():
        rows = [[each.id, each.name, each.email, link(course, each)] for each in course.students()]
        table = write_csv(["student", "name", "email", "url"], rows)
        return course.folders.write(course.folders.private / "links.csv", table)


def _token(course: Course, key: int) -> str:
    revoked = online.revocations(course.record, key)
    return f"{key}-{course.record.keyed_hash('link', key, revoked)[:20].hex()}"


def _checked(base_url: str) -> str:
    if not _BASE_URL.fullmatch(base := base_url.strip().rstrip("/")):
        raise AutograderError(
            f"{base_url!r} is no address for a server. Write it as https://stats.example.edu."
        )
    return base
